"""Repositories that earlier releases set up get the same verdicts after an upgrade in place.

The fixtures are what each commit's verbs wrote, with every kind and field that it had. That of the
first also has files in the spellings and encodings that it accepted. Nothing is generated again:
each call goes through the old hook commands, launcher and pointer.

What is expected is what that commit gave. To see it do so, set FDD_TEST_PYTHON to an interpreter
that has it installed, and select its tests with `-k COMMIT`.
"""

import functools
import json
import shutil
import sys

import pytest

from testing import releases
from testing.agent import Agent
from testing.releases import FIRST, FIXTURES, PYTHON, SECOND
from testing.repo import Repo

RECORDED = {
    commit: json.loads((FIXTURES / commit / 'json-output.json').read_text())
    for commit in releases.COMMITS
}
CLIENTS = ('claude', 'gemini', 'codex')
# The values of these JSON fields are not wording.
EXACT_FIELDS = {'id', 'pitfallId', 'kind', 'action', 'path', 'changedFiles', 'severity', 'verdict'}

first = pytest.mark.parametrize('commit', [FIRST])
second = pytest.mark.parametrize('commit', [SECOND])
both = pytest.mark.parametrize('commit', releases.COMMITS)


@pytest.fixture(scope='module')
def template(tmp_path_factory):
    return functools.cache(lambda commit: releases.set_up(commit, tmp_path_factory.mktemp('old')))


@pytest.fixture
def old(commit, template, tmp_path, monkeypatch):
    monkeypatch.setenv('HOME', str(tmp_path / 'home'))
    releases.move_in(commit, tmp_path / 'home')
    return Repo(shutil.copytree(template(commit).path, tmp_path.resolve() / 'my repo'))


def launch(repo, *args):
    return repo.run('sh', '.fdd/launch.sh', 'fdd', *args)


def fdd(repo, *args):
    return repo.fdd(*args) if sys.executable == PYTHON else launch(repo, *args)


def at_commit_and_in_ci(repo, message='Change it'):
    """The exit codes of `git commit` and of pre-commit in CI, and the pits that block there."""
    commit = repo.commit(message, env={'SKIP': 'fdd-generate'})  # or it would rewrite the launcher
    if commit.code:
        repo.save(message)
    ci = repo.run(PYTHON, '-m', 'pre_commit', 'run', '--all-files')
    report = fdd(repo, 'check', '--all', '--json').json()
    return commit.code, ci.code, [entry['pitfallId'] for entry in report if entry.get('blocked')]


def without_wording(value, field=''):
    """Each JSON field by its path, with its value, or with `str` in the place of prose."""
    name = field.rpartition('.')[2].partition('[')[0]
    if isinstance(value, str) and name not in EXACT_FIELDS:
        return {f'{field} = str'}
    fields = set()
    if isinstance(value, dict):
        for key, item in value.items():
            fields |= without_wording(item, f'{field}.{key}')
    elif isinstance(value, list):
        for item in value:
            fields |= without_wording(item, f'{field}[{pit_of(item)}]')
    else:
        fields.add(f'{field} = {value}')
    return fields


def pit_of(item):
    if isinstance(item, dict):
        return item.get('pitfallId', item.get('id', ''))
    return ''


def json_output(repo, command):
    repo.write('src/b.py', 'a = 1\nprint(a)\n')
    repo.write('migrations/1.sql')
    result = fdd(repo, *command.split(' ', 2))
    return {'code': result.code, 'fields': sorted(without_wording(result.json()))}


@pytest.mark.slow
@first
@pytest.mark.parametrize(
    ('path', 'content', 'in_agent', 'blocked_by'),
    [
        ('src/b.py', 'pprint(1)\n', 'allow', []),
        ('src/b.py', 'print(1)\n', 'deny', ['no-print']),
        ('src/b.js', 'debugger\n', 'deny', ['PIT-001']),
        ('src/broken', 'text\n', 'allow', ['PIT-003']),
        ('migrations/1.sql', 'drop table a;\n', 'deny', ['frozen']),
        ('migrations/2.sql', 'drop table b;\n', 'allow', []),
        ('migrations/3.sql', 'drop table c;\n', 'allow', []),
        ('vendor/lib.c', 'text\n', 'deny', ['windows-1252']),
        ('api/spec.txt', 'v2\n', 'allow', ['changelog']),
        ('build.sh', 'npm install\n', 'allow', ['bun']),
        ('package.json', '{}\n', 'allow', ['lint']),
    ],
)
def test_a_write_at_each_gate(old, path, content, in_agent, blocked_by):
    for client in CLIENTS:
        assert Agent(old, client, client, real=True).write(path, content).verdict == in_agent
    old.write(path, content)
    code = 1 if blocked_by else 0
    assert at_commit_and_in_ci(old) == (code, code, blocked_by)


@pytest.mark.slow
@both
def test_a_forbidden_branch_fails_the_agent_and_the_commit_but_not_ci(old):
    old.git('switch', '-c', 'release/1')
    for client in CLIENTS:
        assert Agent(old, client, client, real=True).write('src/b.py').verdict == 'deny'
    old.write('src/b.py')
    assert at_commit_and_in_ci(old)[:2] == (1, 0)


@pytest.mark.slow
@both
def test_a_forbidden_message_fails_the_commit_and_ci(old):
    old.write('src/b.py')
    assert at_commit_and_in_ci(old, 'WIP') == (1, 1, ['no-wip'])


@pytest.mark.slow
@both
@pytest.mark.parametrize(
    ('client', 'asks'), [('claude', 'ask'), ('gemini', 'deny'), ('codex', 'deny')]
)
def test_a_session(old, commit, client, asks):
    agent = Agent(old, client, real=True)
    expected = {
        'bun install': 'allow',
        'cd src && npm install': 'deny',
        'git push origin --force': 'deny' if commit == FIRST else 'allow',  # by an override
        'rm migrations/1.sql': 'deny',
        'make deploy': 'deny',  # by the script hook
        'terraform apply': asks,
        'rm .fdd/launch.sh': asks,
    }
    assert agent.send('start').verdict == agent.send('prompt', prompt='Go').verdict == 'allow'
    assert {line: agent.shell(line).verdict for line in expected} == expected
    assert 'present tense' in agent.context_of(agent.write('docs/a.md'))
    if commit == FIRST:
        assert 'Date each note' in agent.context_of(agent.write('notes/a.md'))
    agent.write('api/spec.txt', 'v2\n')
    old.write('api/spec.txt', 'v2\n')
    agent.finish()
    stop = agent.send('stop')
    assert stop.verdict == 'deny' and 'CHANGES.md' in stop.reason


@both
@pytest.mark.slow
def test_the_hook_ids_and_verbs_keep_their_exit_codes(old):
    old.write('src/b.py', 'print(1)\n')
    old.save()
    passing = 'protect change command ai-context external branch commit-message validate generate'
    expected = {f'hook fdd-{name}': 0 for name in passing.split()}
    expected |= {'hook fdd-content src/b.py': 1, 'hook fdd-all src/b.py': 1}
    expected |= {'check': 0, 'check --all': 1, 'check --no-such-flag': 2, 'test': 0}
    assert {line: launch(old, *line.split()).code for line in expected} == expected
    assert launch(old, '--version').out.startswith('fdd-hooks ')


@pytest.mark.slow
@pytest.mark.parametrize(
    ('commit', 'command'), [(commit, line) for commit in RECORDED for line in RECORDED[commit]]
)
def test_json_output_keeps_its_fields(old, commit, command):
    output, recorded = json_output(old, command), RECORDED[commit][command]
    assert output['code'] == recorded['code']
    assert set(recorded['fields']) - set(output['fields']) == set()


@both
def test_every_stored_pit_loads_and_its_examples_hold(old):
    stored = [path for path in old.path.glob('.fdd/p*/**/*.md') if path.name != 'README.md']
    files = {row['path']: row['errors'] for row in fdd(old, 'validate', '--json').json()}
    assert all(files[path.relative_to(old.path).as_posix()] == [] for path in stored)
    assert not any(files.values())
    examples = fdd(old, 'test', '--json').json()['examples']
    assert examples and all(example['holds'] for example in examples)


@second
@pytest.mark.slow
def test_a_change_that_breaks_each_pit(old):
    breaches = {
        'frozen': ('migrations/1.sql', 'drop table a;'),
        'lock': ('deps.lock', 'new'),
        'licence': ('NOTICE', 'Ours\n# start\n# end'),
        'no-latest': ('infra/main.tf', 'image:latest'),
        'keys': ('keys/a', 'text'),
        'changelog': ('api/spec.txt', 'v2'),
        'schema': ('schema/user.txt', 'name, age'),
        'builds': ('src/broken', 'text'),
        'lint': ('package.json', '{}'),
        'no-print': ('src/b.py', 'print(1)'),
        'no-breakpoint': ('legacy/new.py', 'breakpoint()'),
        'header': ('lib/a.c', 'Copyright'),
        'no-eval': ('src/c.py', 'eval(a)'),
        'no-exec': ('tool.py', 'exec(a)'),
        'ticket': ('ops/a', 'text'),
        'acme/no-todo': ('src/d.py', '# TODO'),
    }
    for path, content in breaches.values():
        old.write(path, f'{content}\n')
    at_commit, in_ci, blocked_by = at_commit_and_in_ci(old, 'fix a bug')
    assert (at_commit, in_ci, set(blocked_by)) == (1, 1, {*breaches, 'fixes'})


@second
@pytest.mark.slow
def test_a_change_that_acks_overrides_and_exemptions_let_through(old):
    near_misses = {
        'migrations/2.sql': 'acknowledged',
        'migrations/3.sql': 'acknowledged by a glob',
        'migrations/README.md': 'excluded',
        'deps.lock': 'new',
        'deps.txt': 'new',
        'NOTICE': 'Theirs\n# start\nlicence: MIT or BSD\n# end',
        'schema/user.txt': 'name, age',
        'CHANGES.md': 'A user has an age.',
        'lib/a.c': 'Copyright\nMIT',
        'legacy/old.py': 'breakpoint()\n# TODO',
        'src/b.py': 'if a:\n\teval("1")',
        'spike/a': 'on another branch',
    }
    for path, content in near_misses.items():
        old.write(path, f'{content}\n')
    assert at_commit_and_in_ci(old) == (0, 0, [])


@second
@pytest.mark.parametrize('client', ['claude', 'copilot', 'cursor', 'opencode'])
@pytest.mark.slow
def test_the_pits_that_bind_agents(old, client):
    agent = Agent(old, client, real=True)
    expected = {
        'with-env npm install': 'deny',
        'npm install --dry-run': 'allow',
        'chmod 600 /srv/a': 'deny',
        'make release': 'deny',
        'dropdb app': 'deny',
        'gh pr create --title "Draft: a" --body b': 'deny',
        'cat keys/a': 'deny',
        'git reset --hard': 'deny',  # by the built-in pack
        'curl example.com': 'deny',  # by the fetched one
        'sudo ls': 'deny',  # by a personal pit
        'cat .env': 'deny',  # by a personal pack
        'ls': 'allow',
    }
    if client != 'claude':
        expected = {'dropdb app': 'deny', 'ls': 'allow'}
    old.write('keys/a')
    old.write('.env')
    assert {line: agent.shell(line).verdict for line in expected} == expected


@second
@pytest.mark.slow
def test_tool_pits_and_order_rules(old):
    agent = Agent(old, real=True)
    assert agent.call('mcp__db__query', sql='DROP TABLE a').verdict == 'deny'
    assert agent.call('mcp__db__query', sql='DROP TABLE a', database='test').verdict == 'allow'
    assert agent.call('mcp__cloud__apply').verdict == 'deny'
    assert agent.edit('deploy/app.yaml').verdict == 'deny'
    agent.shell('make plan')
    agent.finish()
    for path in ('docs/a.md', 'deploy/README.md'):
        agent.read(path)
        agent.finish()
    assert agent.call('mcp__cloud__apply').verdict == 'allow'
    assert agent.edit('deploy/app.yaml').verdict == 'allow'


@second
def test_the_user_level_hook_enforces_personal_pits_in_any_folder(old, tmp_path):
    home = Repo(tmp_path / 'home')
    assert Agent(home, real=True).shell('sudo ls').verdict == 'deny'
    assert fdd(old, 'generate', '--user', '--check').code == 0


@second
def test_it_is_the_stored_trust_that_lets_a_strangers_script_run(old):
    assert Agent(old, real=True).shell('make deploy').reason.endswith('Deploys go through CI.')
    shutil.rmtree(old.path / '.git/fdd/trusted')
    assert Agent(old, real=True).shell('make deploy').verdict == 'allow'


@second
def test_the_log_is_read_and_continued(old):
    Agent(old, real=True).shell('dropdb app')
    entries = {entry['pit']: entry for entry in fdd(old, 'log', '--json').json()}
    assert entries.keys() == {'bun', 'no-print', 'PIT-004'}
    assert (entries['bun']['client'], entries['bun']['command']) == ('claude', 'npm install')
    assert (entries['no-print']['gate'], entries['no-print']['path']) == ('commit', 'src/b.py')


@second
@pytest.mark.slow
def test_the_packs_can_be_updated_and_removed(old):
    updated = fdd(old, 'pack', 'update')
    assert updated.code == 0 and 'no rule changed' in updated.out and 'edited' not in updated.out
    assert 'removed the overrides of acme/' in fdd(old, 'pack', 'remove', 'acme').out
    assert fdd(old, 'pack', '--user', 'update').code == 0
    assert fdd(old, 'validate').code == 0


SHAPES = (
    *('', 'a wiki page', '2 weeks', '30', 'true', '[a, b]', '[[a]]', '{url: x}', '{file: a.md}'),
    *('[{file: a.md, quote: b}, {line: 3}]', '|\n  two\n  lines', '"\\0"', '../..', '":(top)"'),
)


@second
@pytest.mark.parametrize('key', ['source', 'owner', 'within', 'exceptions'])
def test_a_pit_with_a_key_that_was_ignored_still_holds(old, key):
    for number, shape in enumerate(SHAPES):
        trigger = f'{{kind: protect, paths: kept/{number}.txt}}'
        old.write(f'.fdd/pits/kept-{number}.md', f'---\n{key}: {shape}\ntrigger: {trigger}\n---\n')
    old.save()
    assert fdd(old, 'validate').code == 0
    for number in range(len(SHAPES)):
        old.write(f'kept/{number}.txt')
    report = fdd(old, 'check', '--json').json()
    blocking = {entry['pitfallId'] for entry in report if entry.get('blocked')}
    assert blocking == {f'kept-{number}' for number in range(len(SHAPES))}
    assert Agent(old, real=True).edit('kept/2.txt').verdict == 'deny'


@second
def test_a_pit_whose_globs_already_name_its_folder_still_holds(old):
    trigger = '{kind: change, when_changed: web/*.ts, must_change: NEWS.md, must_run: ls web}'
    old.pit('news', f'within: web\ntrigger: {trigger}')
    old.write('web/a.ts')
    old.save()

    def is_blocked():
        report = fdd(old, 'check', '--json').json()
        return any(entry.get('blocked') for entry in report if entry['pitfallId'] == 'news')

    old.write('web/a.ts', 'new\n')
    assert is_blocked()
    old.write('NEWS.md')
    assert not is_blocked()
