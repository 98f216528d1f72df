"""A marked secret is planted everywhere, and must come out of no verb, gate or format."""

import contextlib
import json
import shutil
import zlib

import pytest

from fdd_hooks import cli, clients, kinds, reports
from testing import transcripts
from testing.agent import Agent
from testing.repo import Repo

MARK = 'PlantedMark'
HEADER = ' '.join(['-----BEGIN', 'PRIVATE', 'KEY-----'])
FILES = {
    'service.json': f'{{"key": "{HEADER}\\nMIIEvQ{MARK}AAAA\\n-----END PRIVATE KEY-----"}} TODO\n',
    'notes/key.txt': f'{HEADER}\nMIIEvQAAAAAAAAAAAA\n{MARK}TODO\n',
    'vault/plans.txt': f'TODO {MARK} is only known to be secret by its place\n',
    'mine/diary.txt': f'TODO {MARK} is hidden by a personal pit\n',
    'prod.env': f'PLAIN={MARK}-of-a-file\nTODO={MARK}\n',
    'ignored/.env': f'PLAIN={MARK}-of-an-ignored-file\n',
}
# Ordinary code with a credential in it, and one in a shape that only its own pit knows.
CODE = {
    'app.py': f'print(password="{MARK}")  # TODO\n',
    'deploy.sh': f'#!/bin/sh\ncurl -u me:{MARK} http://localhost\n',
    'vendor.cfg': f'acme/{MARK}\n',
}
LINES = [
    f"curl -H 'Authorization: Bearer {MARK}' http://localhost",
    f'curl https://me:{MARK}@localhost/{"a" * 300}',
    f'TOKEN={MARK} pytest --password {MARK} | tail',
    f'pytest --password {MARK}',
    f'make deploy TOKEN={MARK}',
    f'git push --no-verify https://me:{MARK}@localhost/a.git',
    'cat prod.env',
    'grep -r PLAIN .',
]
PITS = {
    'vault': {'kind': 'protect', 'paths': 'vault/**', 'permissions': {'read': 'deny'}},
    'todo': {'kind': 'content', 'pattern': 'TODO'},
    'explained': {'kind': 'content', 'pattern': 'TODO', 'unless_comment': 'why'},
    'credentials': {'kind': 'content', 'pattern': 'acme/\\w+'},
    'added': {'kind': 'protect', 'paths': '**', 'added': 'TODO'},
    'removed': {'kind': 'protect', 'paths': '**', 'removed': 'TODO'},
    'owes': {'kind': 'change', 'when_changed': '**', 'added': 'TODO', 'must_change': 'NEWS'},
    'names': {
        'kind': 'change',
        'when_changed': 'prod.env',
        'added': '^TODO.=(?<value>.+)',
        'must_change': 'NEWS',
        'must_add': '<value>',
    },
    'runs': {'kind': 'change', 'when_changed': '*.py', 'must_run': 'sh show.sh'},
    'print': {'kind': 'syntax', 'language': 'python', 'code': 'print($$$)'},
    'small': {'kind': 'size', 'max_lines': 0, 'max_bytes': 1, 'scope': '**'},
    'curl': {'kind': 'command', 'runs': 'curl', 'action': 'ask'},
    'tested': {'kind': 'command', 'runs': 'make deploy', 'unless_ran': '^pytest$'},
    'called': {'kind': 'command', 'runs': 'make', 'unless_called': ['web-fetch', 'shell']},
    'ordered': {'kind': 'command', 'runs': 'git push', 'unless_ran': 'pytest'},
    'message': {'kind': 'commit-message', 'must_match': '^feat'},
    'request': {'kind': 'pull-request', 'part': 'title', 'must_match': '^feat'},
    'fetch': {'kind': 'tool', 'tools': 'web-fetch'},
    'note': {'kind': 'ai-context', 'when_touching': '**', 'context': 'Mind this.'},
    'branch': {'kind': 'branch', 'branches': 'topic', 'action': 'warn'},
    'linted': {'kind': 'external', 'tool': 'scripts', 'ref': 'package.json#scripts.lint'},
}
SUBJECT = f'Deploy with TOKEN={MARK}'
LINES.append(f"gh pr create --title '{SUBJECT}' --body x")
WITH_JSON = ([], ['--json'])
RUNS = {
    'init': [[]],
    'generate': [['--agent', 'claude'], ['--check']],
    'doctor': [[]],
    'allow': [[]],
    'add': [['Old text', '--content', 'TODO|acme']],
    'suggest': [[]],
    'coverage': [[], *([path, *flags] for path in FILES for flags in WITH_JSON)],
    'pack': [['add', 'honest-tests'], ['update'], ['add', f'http://me:{MARK}@127.0.0.1:1/a.git']],
    'list': WITH_JSON,
    'validate': WITH_JSON,
    'test': [['-v'], ['--json']],
    'explain': [
        *([path, *flags] for path in FILES | CODE for flags in WITH_JSON),
        *(['--command', line, *flags] for line in LINES for flags in WITH_JSON),
        ['--tool', f'web-fetch {{"url": "http://localhost/?token={MARK}"}}'],
    ],
    'backtest': [
        *WITH_JSON,
        ['todo'],
        *([*flags, '--sessions', '../session.jsonl'] for flags in WITH_JSON),
    ],
    'check': [
        ['-v'],
        ['--id', 'todo'],
        *([*scope, '--format', name] for scope in ([], ['--all']) for name in reports.FORMATS),
    ],
    'guard': [[*flags, line] for line in LINES for flags in WITH_JSON],
    'ack': [['todo', '--reason', 'once'], ['message', '--reason', 'once']],
    'archive': [['todo', '--reason', 'done']],
    'log': WITH_JSON,
    'stats': WITH_JSON,
    'trust': [[]],
    'install-hook': [['--shell', 'bash']],
}


def plant(repo, version):
    for name, content in (FILES | CODE).items():
        repo.write(
            name, content.replace('TODO', f'TODO{version}').replace('acme/', f'acme/{version}')
        )


@pytest.fixture(scope='module')
def template(tmp_path_factory):
    """With secrets in the history of a branch, and in its uncommitted changes."""
    top = Repo(tmp_path_factory.mktemp('template'))
    repo = Repo.create(top.path / 'repo')
    assert repo.fdd('pack', 'add', 'secrets').code == 0
    for name, trigger in PITS.items():
        examples = {'fires': ['print(1)']} if name == 'print' else {}
        repo.pit(name, f'trigger: [{json.dumps(trigger)}]\nexamples: {json.dumps(examples)}')
    repo.write('.gitignore', 'ignored/\n')
    repo.write('show.sh', 'cat prod.env ignored/.env vault/* service.json\necho $A_TOKEN\nexit 1\n')
    repo.save()
    assert repo.fdd('list').err == ''
    repo.git('switch', '-qc', 'topic')
    plant(repo, 1)
    repo.save(SUBJECT)
    plant(repo, 2)
    hidden = {'kind': 'protect', 'paths': 'mine/**', 'permissions': {'read': 'deny'}}
    top.write('home/.config/fdd/pits/mine.md', f'---\ntrigger: [{json.dumps(hidden)}]\n---\n')
    calls = [transcripts.call('Bash', command=line) for line in LINES]
    calls += [transcripts.call('Write', file_path=f'/repo/{n}', content=FILES[n]) for n in FILES]
    transcripts.write(top.path / 'session.jsonl', '/repo', calls)
    return top.path


@pytest.fixture
def project(template, tmp_path, monkeypatch):
    top = shutil.copytree(template, tmp_path.resolve() / 'top')
    monkeypatch.setenv('HOME', str(top / 'home'))
    monkeypatch.setenv('A_TOKEN', f'{MARK}-of-the-environment')
    monkeypatch.setenv('GIT_ALLOW_PROTOCOL', 'file')
    return Repo(top / 'repo')


def unpacked(data):
    """The bytes, and every compressed stream in them. Marshalled text is there as it is."""
    found = [data]
    for start in (at for at, byte in enumerate(data) if byte == 0x78):
        with contextlib.suppress(zlib.error):
            found.append(zlib.decompressobj().decompress(data[start:]))
    return b'\n'.join(found)


def assert_no_leak(repo, outputs):
    assert [line for said in outputs for line in said.split('\n') if MARK in line] == []
    folders = (repo.path / '.git/fdd', repo.path / '.fdd', repo.path.parent / 'home')
    kept = [path for folder in folders for path in folder.rglob('*') if path.is_file()]
    assert [str(path) for path in kept if MARK.encode() in unpacked(path.read_bytes())] == []


def test_every_verb_and_kind_is_covered():
    assert {*RUNS, 'hook', 'intercept'} == {*cli.VERBS, *cli.ENTRIES}
    assert {trigger['kind'] for trigger in PITS.values()} == set(kinds.NAMES)


def test_compressed_state_is_looked_into():
    assert MARK.encode() in unpacked(b'head' + zlib.compress(MARK.encode() * 9) + b'tail')


@pytest.mark.slow
@pytest.mark.parametrize('verb', RUNS)
def test_no_verb_lets_it_out(project, verb):
    if verb in ('log', 'stats'):
        assert Agent(project).shell(LINES[0]).verdict == 'ask' and project.at_commit().code == 1
    results = [project.fdd(verb, *arguments) for arguments in RUNS[verb]]
    assert [
        each.said for each in results if 'usage:' in each.err or 'unexpected' in each.said
    ] == []
    assert any(result.said for result in results)
    assert_no_leak(project, [result.said for result in results])


@pytest.mark.slow
@pytest.mark.parametrize('name', reports.FORMATS)
def test_no_hook_of_git_lets_it_out(project, name):
    project.write('.git/COMMIT_EDITMSG', SUBJECT)
    results = [
        project.at_commit('fdd-all', f'--format={name}'),
        project.fdd('hook', 'fdd-commit-message', f'--format={name}', '.git/COMMIT_EDITMSG'),
        project.in_ci('fdd-all', f'--format={name}'),
    ]
    assert [result.code for result in results] == [1, 1, 1]
    assert all(path in results[-1].out for path in FILES | CODE if path != 'ignored/.env')
    assert_no_leak(project, [result.said for result in results])


@pytest.mark.parametrize('client', clients.NAMES)
def test_no_reply_to_an_agent_lets_it_out(project, client):
    project.git('restore', *CODE)  # a turn is compared with a copy of ordinary uncommitted code
    agent = Agent(project, client)
    replies = [agent.send('start'), agent.send('prompt', prompt=SUBJECT)]
    for line in LINES:
        replies += [agent.shell(line), agent.finish(output=f'TOKEN={MARK}')]
    replies.append(agent.call('WebFetch', url=f'http://localhost/?token={MARK}'))
    replies += [agent.write(f'new/{name}', content) for name, content in CODE.items()]
    replies += [agent.write(name, f'TODO3 {content}') for name, content in FILES.items()]
    assert_no_leak(project, [])
    plant(project, 3)
    replies.append(agent.send('stop'))
    assert 'service.json' in replies[-1].reason
    assert_no_leak(project, [json.dumps(reply.raw).replace('\\n', '\n') for reply in replies])


def test_an_ack_holds_for_a_masked_subject(project):
    assert project.fdd('ack', 'message', '--reason', 'once').code == 0
    assert project.fdd('check', '--all', '--id', 'message').code == 0


def test_no_crash_lets_it_out(project, monkeypatch):
    def fail(*_):
        raise ValueError(f'cannot read {LINES[0]}')

    monkeypatch.setattr(kinds.get('content'), 'judge', fail)
    said = project.fdd('check').said
    assert 'cannot read curl' in said and project.exists('.git/fdd/crash.log')
    assert_no_leak(project, [said])


def test_no_script_hook_lets_it_out(project):
    project.write('.fdd/config.yaml', 'hooks: [{command: sh echo.sh, events: [tool.call.before]}]')
    project.write('echo.sh', 'cat >&2; exit 1\n')
    assert project.fdd('trust').code == 0
    reply = Agent(project).shell(LINES[3])
    assert 'pytest --password' in reply.message
    assert_no_leak(project, [json.dumps(reply.raw)])
