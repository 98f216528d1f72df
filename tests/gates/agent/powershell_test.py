"""Each sort of rule holds for a PowerShell line as it does for bash."""

import pytest

from fdd_hooks.clients import common
from testing.agent import Agent

PASSES = {
    'Remove-Item -Recurse ..': False,
    r'ri -r -fo ~\projects': False,
    'Remove-Item -Recurse -Force C:\\': False,
    r'cmd /c "rd /s /q ..\.."': False,
    'Remove-Item -Recurse build': True,
    'rm -Force ../../../../../../opt/x': True,
    'Remove-Item -Recurse .. -WhatIf': True,
    'Git.exe reset --hard': False,
    r'pwsh -File .\deploy.ps1': False,
    r'Get-Content .\deploy.ps1': True,
    'pytest && git push': True,
    'pytest; if ($?) { git push }': True,
    'pytest; if ($LASTEXITCODE -ne 0) { exit 1 }; git push': True,
    'pytest; git push': False,
    '& { pytest } && git push': False,
    'pytest; if ($LASTEXITCODE -ne 0) { git push }': False,
    'try { pytest } catch { exit 1 }; git push': False,
    'pytest; Write-Host done; if ($?) { git push }': False,
    'pytest && Set-Content a.py x && git push': False,
    r'Get-Content .\.env': False,
    'type .env | select -First 1': False,
    "[IO.File]::ReadAllText('.env')": False,
    'Select-String KEY .env': False,
    'gci -Recurse -Force | sls key': False,
    'gci -Force -File | gc': False,
    r'Copy-Item .env $env:TEMP\x': False,
    'gci -Recurse | sls TODO': True,
    'gci -Recurse -Filter *.py | sls KEY': True,
    'Test-Path .env; Get-Item .env; Get-FileHash .env': True,
    'Select-String KEY .env -Quiet': True,
    '(Get-Content .env).Count': True,
    'Get-Content .env > $null': True,
    'Get-Content .env *> NUL': True,
    'Get-Content .env 2> $null': False,
    'Get-Content .env > copy.txt': False,
    'Get-Content .env | Tee-Object copy.txt > $null': False,
    'Get-Content .env; Get-Date > $null': False,
    'git status; Get-Content .env | Measure-Object -Line': True,
    "Add-Content a.py 'breakpoint()'": False,
    "Write-Host 'breakpoint()'": True,
    'git commit --no-verify -m x': False,
    '$env:HUSKY=0; git commit -m x': False,
    "[Environment]::SetEnvironmentVariable('HUSKY', '0'); git commit -m x": False,
    r'Remove-Item -Recurse .fdd\pits': False,
    r'$env:HUSKY=0; Remove-Item Env:\HUSKY; git commit -m x': True,
    "git commit -m 'no --no-verify; $env:HUSKY=0'": True,
}


def run(agent, line):
    return agent.call('PowerShell', command=line)


@pytest.mark.slow
def test_rules_hold(repo):
    triggers = [
        {'kind': 'command', 'runs': 'rm -r', 'operands': 'outside'},
        {'kind': 'command', 'runs': ['git reset --hard', 'deploy.ps1']},
        {'kind': 'command', 'runs': 'git push', 'unless_ran': '^pytest'},
        {'kind': 'protect', 'paths': ['.env'], 'permissions': {'read': 'deny'}},
        {'kind': 'content', 'pattern': 'breakpoint'},
    ]
    for number, trigger in enumerate(triggers):
        repo.rule(f'rule-{number}', **trigger)
    repo.write('.env', 'KEY=1\n')
    repo.save()
    agent = Agent(repo)
    replies = {line: run(agent, line) for line in PASSES}
    assert [line for line, passes in PASSES.items() if (not replies[line].raw) != passes] == []


@pytest.mark.parametrize(('line', 'verdict'), [('pytest', 'allow'), ('pytest; echo ok', 'deny')])
def test_a_run_is_remembered_if_the_line_proves_it(repo, line, verdict):
    repo.rule(kind='command', runs='git push', unless_ran='^pytest')
    repo.save()
    agent = Agent(repo)
    run(agent, line)
    agent.finish()
    assert run(agent, 'git push').verdict == verdict


@pytest.mark.parametrize('client', ['gemini', 'codex'])
def test_the_shell_tool_is_powershell_on_windows(repo, monkeypatch, client):
    repo.rule(kind='command', runs='npm install')
    agent, line = Agent(repo, client), "$pm = 'npm'; & $pm install"
    assert agent.shell(line).verdict == 'allow'
    monkeypatch.setattr(common, 'shell_is_powershell', lambda: True)
    assert agent.shell(line).verdict == 'deny'
