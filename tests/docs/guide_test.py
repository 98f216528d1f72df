"""docs/guide.md is followed from the top, and what it shows is what comes out."""

import re
import shutil
from pathlib import Path

import pytest
import yaml

from testing import pinned
from testing.agent import Agent
from testing.repo import PROJECT, Repo

PAGE = (PROJECT / 'docs/guide.md').read_text(encoding='utf-8')
BLOCKS = re.findall(r'(?:^Save this as `(\S+)`:\n\n)?^```(\w+)\n(.*?)^```', PAGE, re.M | re.S)
WORKFLOW = '.github/workflows/fdd-packs.yml'
FILES = {name: content for name, _, content in BLOCKS if name}
FAILING = ('git commit -am "Edit a migration"', 'git add pay.py', 'fdd pack update --check')

# GitHub's side: a run's artifact is the log of a fresh clone, and calls are only recorded.
GH = """\
#!/bin/sh
echo "$*" >> "$HOME/gh-calls"
[ "$1 $2" = 'run download' ] || exit 0
logs=$PWD/$6
git clone -q . "$HOME/job" && cd "$HOME/job" && pre-commit run --all-files > /dev/null
sh .fdd/launch.sh fdd log --json > "$logs/fdd-log.json"
"""


class Terminal:
    """A shell that remembers its folder from one command to the next."""

    def __init__(self, folder):
        self.here = Repo(folder)

    def run(self, script):
        remember = 'trap \'pwd > "$HOME/folder"\' EXIT\nexec 2>&1\n'
        result = self.here.run('sh', '-c', remember + script)
        self.here = Repo(Path((Path.home() / 'folder').read_text().strip()))
        return result

    def follow(self, session):
        for line, shown in re.findall(r'^\$ (.*)\n((?:(?!\$ ).*\n)*)', session, re.M):
            result = self.run(line)
            assert re.fullmatch(as_pattern(shown), f'{result.out.strip()}\n'.lstrip()), result.said
            fails = line.startswith(FAILING) and 'acknowledged' not in shown
            assert result.code == int(fails), line


def as_pattern(shown):
    pattern = re.sub(r'^\\\.\\\.\\\.\\\n', r'(?:.*\\n)*', re.escape(shown), flags=re.M)
    pattern = re.sub(r'\d{4}\\-\d\d\\-\d\d', r'[0-9-]{10}', pattern)
    return re.sub(r'\b[0-9a-f]{8,10}\b', '[0-9a-f]+', pattern)


def end_trial(repo):
    """The one step that the guide gives in words."""
    config = yaml.safe_load(repo.read('.fdd/config.yaml'))
    del config['overrides']['rules/*']
    repo.write('.fdd/config.yaml', yaml.safe_dump(config))


def stop_in(repo, tmp_path):
    """In a copy, so that the guide's own log holds only what its commands did."""
    agent = Agent(repo.copy(tmp_path / 'agent'), 'claude')
    call = {'tool_name': 'Bash', 'tool_input': {'command': './deploy prod'}}
    return agent.send('PreToolUse', permission_mode='bypassPermissions', **call).message


@pytest.mark.slow
@pytest.mark.shortcut  # once is enough
@pytest.mark.skipif(not all(map(shutil.which, ('jq', 'column'))), reason='needs jq and column')
def test_the_guide_works_as_printed(tmp_path, monkeypatch):
    Repo(tmp_path).write('bin/gh', GH, executable=True)
    monkeypatch.setenv('PATH', str(tmp_path / 'bin'), prepend=':')
    (tmp_path / 'acme').mkdir()
    terminal = Terminal(tmp_path / 'acme')

    for name, language, content in BLOCKS:
        if name:
            terminal.here.write(name, content)
        elif language == 'console':
            if "Enforce the company's rules" in content:
                end_trial(terminal.here)
            terminal.follow(content)
        elif language == 'sh':
            is_loop = 'for lock in' in content  # there `--check` exits 1, and that is no failure
            result = terminal.run(content if is_loop else f'set -e\n{content}')
            assert result.code == 0, result.said
        else:
            assert stop_in(terminal.here, tmp_path) == content.strip()


@pytest.mark.slow
def test_the_scheduled_job_proposes_a_newer_tag(repo, tmp_path, monkeypatch):
    Repo(tmp_path).write('bin/gh', GH, executable=True)
    monkeypatch.setenv('PATH', str(tmp_path / 'bin'), prepend=':')
    source = pinned.publish_link(tmp_path / 'source')
    rules = Repo.create(tmp_path / 'rules')
    rules.write('pits/verify-tls.md', FILES['pits/verify-tls.md'])
    rules.save()
    rules.git('tag', 'v1.0')
    repo.write(pinned.CONFIG, pinned.entry(source.path.as_uri(), source.git('rev-parse', 'HEAD')))
    assert repo.fdd('pack', 'add', rules.path.as_uri(), '--rev', 'v1.0').code == 0
    assert repo.fdd('generate').code == 0
    repo.save()
    steps = yaml.safe_load(FILES[WORKFLOW])['jobs']['update']['steps']
    script = '\n'.join(step['run'] for step in steps if 'run' in step)

    def job(name):
        clone = repo.clone(tmp_path / name)
        return clone.run('sh', '-ec', script, env={'RUNNER_TEMP': str(tmp_path)})

    assert job('current').code == 0
    assert repo.git('branch', '--list', 'fdd-packs') == ''

    rules.write('pits/verify-tls.md', FILES['pits/verify-tls.md'].replace('*.py', '*.{py,pyi}'))
    rules.save()
    rules.git('tag', 'v1.1')
    result = job('behind')
    assert result.code == 0, result.said
    assert 'rev: v1.1' in repo.git('show', 'fdd-packs:.fdd/packs.lock')
    assert 'pr create --head fdd-packs' in (Path.home() / 'gh-calls').read_text()

    shutil.rmtree(rules.path)
    assert job('unreachable').code == 1


@pytest.mark.clients
def test_the_workflow_passes_actionlint(repo):
    repo.write(WORKFLOW, FILES[WORKFLOW])
    result = repo.run('actionlint', WORKFLOW)
    assert result.code == 0, result.said
