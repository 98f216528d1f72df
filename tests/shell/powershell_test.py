"""What the PowerShell corpus cannot show: text, reads, `cmd`, lines and limits. Nothing is run."""

import pytest

from fdd_hooks.shell.embedded import commands, script_kind
from fdd_hooks.shell.reader import read_line
from testing.corpus import label, score

STEPS = '    steps:\n    - run: |\n        $pm = "npm"\n        & $pm ci\n'


def read(line, shop):
    return read_line(line, str(shop), is_powershell=True)


def installs(command_texts):
    return [
        command_text for command_text in command_texts if command_text.found_by(label.RULE.search)
    ]


@pytest.mark.parametrize(
    ('line', 'text'),
    [
        ("Set-Content a 'x', 'y'", 'x\ny\n'),
        ('$n = 1; "v$n`tz" | Out-File a -NoNewline', 'v1\tz'),
        ("@'\r\n$x \"\r\n'@ > a", '$x "\n'),
        ("[IO.File]::WriteAllText('a', 'it''s')", "it's"),
        ("(gc gen/api.ts) -replace '1', '2' | Set-Content a", 'export const api = 2;\n'),
        ('Set-Content a \u201cit\u2019s \u2014 so\u201d \u2013NoNewline', 'it\u2019s \u2014 so'),
        ('Set-Content a (Get-Date)', None),
    ],
)
def test_the_text_that_is_written(shop, line, text):
    assert [write.text for write in read(line, shop).writes] == [text]


@pytest.mark.parametrize(
    ('line', 'offends'),
    [
        ('cmd /c "cd web && npm.cmd install"', True),
        ('cmd.exe /d /s /c npm ci', True),
        ('cmd /c "rd /s /q gen"', True),
        (r'cmd /c del /f gen\*.ts', True),
        (r'cmd /c "if exist .env del .env"', True),
        (r'cmd /c "echo x>gen\api.ts"', True),
        (r'cmd /c "ren gen\api.ts b.ts"', True),
        ('Start-Process cmd -ArgumentList "/c npm install"', True),
        ('powershell.exe -NoProfile -ep Bypass npm ci', True),
        (r'& "C:\Program Files\nodejs\NPM.CMD" ci', True),
        ('rm -rf gen', True),  # the program, outside Windows
        ('rm -i tmp/scratch.txt gen/api.ts', True),
        (r'sc gen\api.ts x', True),  # aliases in Windows PowerShell 5.1
        (r'curl -Uri https://example.com/a -OutFile gen\api.ts', True),
        ('wget https://example.com/a -OutFile .env', True),
        ('curl -o .env https://example.com/a', True),
        ('cd gen; sc query spooler', False),
        ('git pull; if (-not (Test-Path package.json)) { npm ci }', True),
        ('git pull; if (Select-String zod package.json -Quiet) { npm ci }', True),
        ('git pull; if (Get-Item yarn.lock) { npm ci }', True),
        ('npm test; npm ci "', True),
        ('if ($a { npm ci }', True),
        ('cmd /c "echo npm install ^& npm ci"', False),
        ('cmd /c rd gen', False),
        (r'cmd /c "copy gen\api.ts tmp 2>nul"', False),
        ('Invoke-Command -ComputerName build { npm ci }', False),
        ('pwsh -EncodedCommand é', False),
        ('Write-Host "npm install', False),
    ],
)
def test_lines_that_cannot_be_labelled_by_running_them_on_linux(shop, line, offends):
    reading = read(line, shop)
    assert bool(installs(reading.command_texts) or score.protected_writes(reading, shop)) == offends


@pytest.mark.parametrize(
    'line', ["pwsh -c 'npm ci'", "echo 'npm ci' | pwsh -Command -", "cmd //c 'npm ci'"]
)
def test_bash_hands_text_to_the_shells_of_windows(shop, line):
    assert installs(read_line(line, str(shop)).command_texts)


@pytest.mark.parametrize(
    ('path', 'text', 'lines'),
    [
        ('a.ps1', '<#\nnpm ci\n#>\nfunction f {\n  npm `\n  ci\n}\n', [(5, 6)]),
        ('a.PSM1', 'param([switch]$A = $false)\nif ($A) { npm ci }\nexit\nnpm i', [(2, 2), (4, 4)]),
        ('a.ps1', "$a = @'\nnpm ci\n'@\n)\niex 'npm ci'\n", [(5, 5)]),
        ('a', '#!/usr/bin/env pwsh\n& npm ci\n', [(2, 2)]),
        ('a.sh', 'ls\npwsh -c "\nls\n& npm ci"\n', [(4, 4)]),
        ('action.yml', f'runs:\n{STEPS}      shell: pwsh\n', [(5, 5)]),
        (
            'action.yml',
            'runs:\n  steps:\n  - shell: pwsh\n    run: a;\n      npm\n      ci',
            [(5, 6)],
        ),
        ('action.yml', f'jobs:\n  a:\n    runs-on: [self-hosted, Windows]\n{STEPS}', [(7, 7)]),
        ('action.yml', f'jobs:\n  a:\n    runs-on: ubuntu-latest\n{STEPS}', []),
        (
            'action.yml',
            'jobs:\n  a:\n    runs-on: ${{ matrix.os }}\n'
            f'    strategy: {{matrix: {{os: [macos-15, windows-2025]}}}}\n{STEPS}',
            [(8, 8)],
        ),
    ],
)
def test_committed_commands_keep_their_lines(path, text, lines):
    script = commands.of_text(script_kind(path, lambda: text), text, ())
    assert (
        sorted(
            {script.command_texts[command_text] for command_text in installs(script.command_texts)}
        )
        == lines
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    'line',
    [
        '$a = "xx"; ' + '$a = "$a$a"; ' * 60,
        '$a = 1, 2; ' + '$a += $a; ' * 60,
        '1..99 | % { ' * 6 + 'ls' + ' }' * 6,
        'function f { f; f }; f',
        "$a = 'iex $a'; iex $a",
        'while ($true) { ls }',
        "'" + 'a' * 60 + "' -match '(a+)+b'",
        '$t = @{}; $t.a = $t; $u = @{}; $u.a = $u; if ($x) { $t = $u }',
        'echo ' + '"$(' * 5000,
        '!' * 5000 + '1',
        'ls | ' * 5000 + 'ls',
    ],
    ids=lambda line: line[:24],
)
def test_a_line_that_explodes_or_never_ends_gets_a_reading(shop, line):
    assert read(f'git push\n{line}', shop).commands[0].words == ['git', 'push']
