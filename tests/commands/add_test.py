import errno
import json
import os
import re
import sys
from pathlib import Path

import pytest
import yaml

from fdd_hooks import kinds
from testing.agent import Agent
from testing.repo import Repo

PROTECT = {'kind': 'protect', 'paths': ['src/**']}
RECORD = {
    'title': 'Use bun',
    'severity': 'high',
    'tags': ['tools'],
    'origin': 'inductive',
    'scope': {'type': 'permanent'},
    'trigger': [{'kind': 'command', 'pattern': r'^npm\b', 'strength': 'weak', 'action': 'block'}],
    'replay': {'root_cause': 'npm writes a second lock file'},
    'action': [{'level': 'low', 'kind': 'run', 'steps': ['Run: bun install']}],
    'verify': {'level': 'V0', 'checks': ['test ! -e package-lock.json']},
    'evidence': {'error_snippet': 'one\n---\ntwo'},
    'regression': {'repro': ['npm install'], 'expected': 'blocked'},
    'edge': {'negative_case': [], 'expected': 'none', 'waiver': True, 'waiver_reason': 'none'},
}


@pytest.fixture(scope='module')
def template(tmp_path_factory):
    repo = Repo.create(tmp_path_factory.mktemp('template'))
    repo.write('src/app.py', 'print(1)\n')
    repo.write('package.json', '{"scripts": {"check": "tsc"}}')
    assert repo.fdd('init').code == 0
    repo.save()
    return repo


@pytest.fixture
def repo(template, tmp_path):
    return template.copy(tmp_path / 'my repo')


def add_json(repo, fields, *flags):
    result = repo.fdd('add', '--json', json.dumps(fields), *flags)
    answer = json.loads(result.out.splitlines()[-1])
    assert result.code == (0 if answer['success'] else 1)
    return answer


def written(repo):
    """The front matter of the one pit, as another tool would read it."""
    (pit,) = repo.fdd('list', '--json').json()
    return yaml.safe_load(re.split('^---\n', repo.read(pit['path']), flags=re.M)[1])


def changed(repo):
    return repo.git('status', '--porcelain', '--untracked-files=all', '--ignored', ':!*.local.json')


def test_json_in_the_form_of_fdd_cli(repo):
    answer = add_json(repo, RECORD)

    assert list(answer) == ['success', 'id', 'path', 'warnings', 'hooksSynced']
    assert re.fullmatch('PIT-[0-9A-F]{6}', answer['id'])
    assert Path(answer['path']) == repo.path / f'.fdd/pits/{answer["id"].lower()}-use-bun.md'
    assert ['weak' in warning for warning in answer['warnings']] == [True]
    synced = {'protect': False, 'context': False, 'autocheck': True, 'guard': True}
    assert answer['hooksSynced'] == synced
    assert written(repo).items() >= RECORD.items()
    assert repo.fdd('validate').code == 0
    assert Agent(repo).shell('npm i').verdict == 'deny'


@pytest.mark.slow
@pytest.mark.parametrize('encoding', ['utf-8', 'utf-8-sig', 'utf-16'])
def test_short_pit_on_standard_input(repo, encoding):
    fields = {'title': '别动', 'tags': 'a', 'trigger': PROTECT, 'body': 'Why.\n---\nMore.'}
    argv = (sys.executable, '-m', 'fdd_hooks', 'add', '--json', '-', '-s', 'LOW', '-t', 'a, b')

    answer = repo.run(*argv, stdin=json.dumps(fields, ensure_ascii=False).encode(encoding)).json()

    assert answer['path'].endswith('-untitled.md')
    assert written(repo).items() >= {'title': '别动', 'severity': 'low', 'tags': ['a', 'b']}.items()
    assert repo.read(answer['path']).endswith('---\nWhy.\n---\nMore.\n')


@pytest.mark.parametrize(
    ('data', 'error'),
    [
        ('', 'line 1, column 1'),
        ('{"title": "\\d"}', 'Double each backslash'),
        ('[]', 'one object'),
        ('[' * 100_000, 'levels deep'),
        ('{"a":' * 400 + '1' + '}' * 400, 'levels deep'),
        ('{"title": 1, "title": 2}', 'twice'),
        ('{"title": 1, "Title": 2}', 'twice'),
        ({'title': 'x'}, 'no `trigger`'),
        ({'title': ['x'], 'trigger': ['protect']}, 'must be text'),
        ({'trigger': PROTECT, 'body': 1}, '`body`'),
        ({'trigger': PROTECT, 'id': '../x'}, 'cannot be an id'),
        ({'trigger': {'kind': 'comand'}}, 'did you mean `command`'),
        ({'trigger': {'kind': 'command', 'pattern': '('}}, 'regular expression'),
        ({'trigger': {'kind': 'command', 'pattern': '\bnpm'}}, 'control character'),
        ({'trigger': {'kind': 'external', 'tool': 'husky', 'ref': '.husky/pre-push'}}, 'husky'),
        ({'trigger': PROTECT, 'examples': {'passes': 'update src/a'}}, 'should pass'),
        *(({**RECORD, key: None}, key) for key in ('evidence', 'regression', 'edge', 'replay')),
        *(({**RECORD, key: None}, key) for key in ('action', 'verify')),
    ],
    ids=lambda value: str(value)[:30],
)
def test_refused_json_writes_nothing(repo, data, error):
    result = repo.fdd('add', '--json', data if isinstance(data, str) else json.dumps(data))

    assert (result.code, result.json()['success']) == (1, False)
    assert error in result.json()['error']
    assert changed(repo) == ''


@pytest.mark.parametrize(
    'title',
    [
        *(
            '不要用 npm',
            'Größe ändern 🚫',
            '../../etc/passwd',
            'a\n---\nb',
            '"a" \'b\': #c',
            '1.10',
        ),
        *('null', 'no', '_draft', 'README', 'C:\\nul', 'x' * 300, 'a\u2028b\x85c\x1b', 'a --- b'),
    ],
    ids=ascii,
)
def test_any_title_gives_a_safe_name_and_reads_back(repo, title):
    assert repo.fdd('add', title, '--protect', 'src').code == 0

    (pit,) = repo.fdd('list', '--json').json()
    assert pit['title'] == written(repo)['title'] == title
    assert re.fullmatch(r'\.fdd/pits/pit-[0-9a-f]{6}-[a-z0-9-]{1,50}\.md', pit['path'])


FLAGS = [
    (
        '--protect a --unless-recoverable',
        {'kind': 'protect', 'paths': ['a'], 'unless_recoverable': True},
    ),
    (
        '--protect a --removed d --unless-replaced --unless-obsolete',
        {'kind': 'protect', 'paths': ['a'], 'removed': 'd'}
        | {'unless_replaced': True, 'unless_obsolete': True},
    ),
    (
        '--protect a b --deny update,read --unless-changed c --removed d --exclude e --action ask',
        {'kind': 'protect', 'paths': ['a', 'b'], 'unless_changed': ['c'], 'removed': 'd'}
        | {'permissions': {'update': 'deny', 'read': 'deny'}, 'exclude': ['e'], 'action': 'ask'},
    ),
    (
        '--when-changed a --must-change {b,c} --must-run d --operations create --added e',
        {'kind': 'change', 'when_changed': ['a'], 'must_change': ['{b,c}'], 'must_run': ['d']}
        | {'operations': ['create'], 'added': 'e'},
    ),
    (
        '--command ^a --unless-ran b --match raw --gates agent,ci --message no',
        {'kind': 'command', 'pattern': '^a', 'unless_ran': 'b', 'match': 'raw'}
        | {'gates': ['agent', 'ci'], 'message': 'no'},
    ),
    (
        '--protect a --unless-ran b --since src lib --unless-read c --unless-asked d /e',
        {'kind': 'protect', 'paths': ['a'], 'unless_ran': 'b', 'since': ['src', 'lib']}
        | {'unless_read': ['c'], 'unless_asked': ['d', '/e']},
    ),
    (
        '--runs a --unless-called mcp:b/* web-search --since session',
        {'kind': 'command', 'runs': ['a'], 'unless_called': ['mcp:b/*', 'web-search']}
        | {'since': ['session']},
    ),
    (
        '--when-changed a --between b c --when-message ^fix --must-change d --must-add e',
        {'kind': 'change', 'when_changed': ['a'], 'between': ['b', 'c'], 'when_message': '^fix'}
        | {'must_change': ['d'], 'must_add': 'e'},
    ),
    (
        '--when-touching a --context b',
        {'kind': 'ai-context', 'when_touching': ['a'], 'context': 'b', 'gates': ['agent']},
    ),
    (
        '--external package.json#scripts.check --tool scripts',
        {'kind': 'external', 'ref': 'package.json#scripts.check', 'tool': 'scripts'},
    ),
    (
        '--content zzz --except-generated',
        {'kind': 'content', 'pattern': 'zzz', 'except_generated': True},
    ),
    (
        '--content zzz --unless-comment b',
        {'kind': 'content', 'pattern': 'zzz', 'unless_comment': 'b'},
    ),
    (
        '--max-lines 500 --max-bytes 1MB --scope a',
        {'kind': 'size', 'max_lines': 500, 'max_bytes': '1MB', 'scope': ['a']},
    ),
    (
        '--content a --scope b --multiline --only-new',
        {'kind': 'content', 'pattern': 'a', 'scope': ['b'], 'multiline': True, 'only_new': True},
    ),
    (
        '--syntax f($A) --language py --constraints {"A":{"matches":"b"}} --fires f(c) '
        '--utils {"b":{"kind":"identifier"}}',
        {'kind': 'syntax', 'code': 'f($A)', 'language': 'py'}
        | {'constraints': {'A': {'matches': 'b'}}, 'utils': {'b': {'kind': 'identifier'}}},
    ),
    (
        '--syntax --language py --rule {"kind":"lambda"} --fires lambda:1',
        {'kind': 'syntax', 'language': 'py', 'rule': {'kind': 'lambda'}},
    ),
    (
        '--runs rm --runs rmdir --without -i --without --help --operands outside --cwd repo',
        {'kind': 'command', 'runs': ['rm', 'rmdir'], 'without': ['-i', '--help']}
        | {'operands': 'outside', 'cwd': 'repo'},
    ),
    (
        '--runs rm --only-if loses-work',
        {'kind': 'command', 'runs': ['rm'], 'only_if': 'loses-work'},
    ),
    (
        '--tools mcp:db/* shell --arguments sql=a=b dryRun=c --unless-arguments d=e',
        {'kind': 'tool', 'tools': ['mcp:db/*', 'shell']}
        | {'arguments': {'sql': 'a=b', 'dryRun': 'c'}, 'unless_arguments': {'d': 'e'}},
    ),
    (
        '--pull-request a --part body --must-match b --if-changed c',
        {'kind': 'pull-request', 'pattern': 'a', 'part': 'body'}
        | {'must_match': 'b', 'when_changed': ['c']},
    ),
    ('--branch --must-match a --paths b', {'kind': 'branch', 'must_match': 'a', 'paths': ['b']}),
    (
        '--commit-message --must-match a --except-authors bot',
        {'kind': 'commit-message', 'must_match': 'a', 'except_authors': ['bot']},
    ),
]


@pytest.mark.parametrize(('flags', 'trigger'), FLAGS)
def test_flags_spell_a_trigger(repo, flags, trigger):
    result = repo.fdd('add', 'Title', *flags.split())

    assert result.code == 0, result.said
    assert written(repo)['trigger'] == [trigger]


def test_every_kind_and_field_has_a_flag():
    assert {trigger['kind'] for _, trigger in FLAGS} == set(kinds.NAMES)
    spelt = {field for _, trigger in FLAGS for field in trigger} | {'branches'}
    assert spelt >= {field for name in kinds.NAMES for field in kinds.get(name).fields}


def test_several_rules_with_scope_and_examples(repo):
    flags = '--protect src --command ^npm --allow view --deny delete --expires 2999-01-01'
    examples = ('--fires', 'npm i', 'delete src/a', '--passes', 'npm view')

    assert repo.fdd('add', 'Title', *flags.split(), *examples).code == 0

    assert written(repo)['scope'] == {'type': 'temporary', 'expires': '2999-01-01'}
    assert len(written(repo)['trigger']) == 3
    assert '3 examples' in repo.fdd('test').out


@pytest.mark.parametrize(
    ('flags', 'code', 'said'),
    [
        ('Title', 2, '--protect'),
        ('--protect src Title', 2, 'Put it first'),
        ('Title --protect src --must-run a', 2, 'goes with --when-changed'),
        ('Title --protect src --allow a', 2, 'goes with --runs or --command'),
        ('--json {} --protect src', 2, '--json'),
        ('Title --content', 1, '`pattern` or `must_match`'),
        ('Title --protect src --deny updat', 1, 'did you mean `update`'),
        ('Title --protect src --deny ,', 2, 'is empty'),
        ('Title --protect src --expires soon', 1, 'Write a date'),
        ('Title --command ^npm --fires yarn', 1, 'should fire'),
    ],
)
def test_refused_flags_write_nothing(repo, flags, code, said):
    result = repo.fdd('add', *flags.split())

    assert (result.code, changed(repo)) == (code, '')
    assert said in result.err


@pytest.mark.parametrize(
    'flags',
    [
        ('--runs', 'x', '--unless-asked', ''),
        ('--runs', 'x', '--unless-asked', 'commit', ' '),
        ('--runs', 'x', '--only-if', ''),
        ('--content', 'x', '--scope', ''),
        ('--protect', 'src', ''),
    ],
)
def test_an_empty_value_is_refused(repo, flags):
    result = repo.fdd('add', 'Title', *flags)

    assert (result.code, changed(repo)) == (2, '')
    assert 'is empty. Give it a value' in result.err


def test_an_empty_message_leaves_the_rule_as_it_is(repo):
    added = repo.fdd('add', 'Title', '--runs', 'deploy', '--message', '')

    assert added.code == 0
    assert 'Title' in repo.fdd('explain', '--command', 'deploy now').said


@pytest.mark.parametrize('words', [[], ['']])
def test_a_stored_condition_that_is_empty_gets_a_warning(repo, words):
    repo.rule('empty', kind='command', runs=['x'], unless_asked=words)

    result = repo.fdd('validate')

    assert result.code == 0
    assert '`unless_asked` is empty' in result.said


@pytest.mark.parametrize(
    'flags',
    [
        '--runs x --only-if loses-work',
        '--runs x --cwd repo',
        '--runs x --operands outside',
        '--runs x --unless-asked go',
        '--protect src --unless-recoverable',
    ],
)
def test_a_rule_for_agents_without_their_gate_gets_a_warning(repo, flags):
    warning = 'binds agents only, so this does nothing'

    assert warning not in repo.fdd('add', 'One', *flags.split(), '--gates', 'agent', 'ci').out
    assert warning in repo.fdd('add', 'Two', *flags.split(), '--gates', 'commit').out
    assert warning in repo.fdd('validate').said


def test_a_kind_without_any_of_its_gates_gets_a_warning(repo):
    result = repo.fdd('add', 'Title', '--branch', 'release', '--gates', 'ci')

    assert 'judged only at `agent` and `commit`' in result.out


@pytest.mark.slow
def test_pattern_that_gets_stuck_on_the_tree_is_refused(repo):
    repo.write('src/long.txt', 'a' * 60 + '!b\n')
    repo.save()

    result = repo.fdd('add', 'Title', '--content', '(a+)+b')

    assert (result.code, changed(repo)) == (1, '')
    assert 'nested repeats' in result.err


def test_id_that_is_taken(repo):
    assert repo.fdd('add', 'One', '--id', 'mine', '--protect', 'src').code == 0

    result = repo.fdd('add', 'Two', '--id', 'MINE', '--protect', 'src')

    assert result.code == 1
    assert 'taken by .fdd/pits/mine-one.md' in result.err


@pytest.mark.slow
def test_tree_that_breaks_the_rule_gets_only_new(repo):
    result = repo.fdd('add', 'No print', '--content', r'print\(', '--scope', 'src')

    assert 'src/app.py:1' in result.out
    assert written(repo)['trigger'][0]['only_new'] is True
    assert repo.in_ci().code == 0
    repo.write('src/new.py', 'print(2)\n')
    assert repo.commit().code == 1


@pytest.mark.parametrize(
    ('flags', 'only_new'),
    [
        ('--command ^tsc', True),
        ('--content --must-match SPDX --scope src', True),
        ('--content absent-text', None),
        ('--content print --gates agent commit', None),
        ('--content print --no-only-new', False),
    ],
)
def test_when_only_new_is_set(repo, flags, only_new):
    result = repo.fdd('add', 'Title', *flags.split())

    assert written(repo)['trigger'][0].get('only_new') is only_new
    assert ('already breaks' in result.out) == (only_new is not None)


@pytest.mark.parametrize(
    ('flags', 'warning'),
    [
        ('--protect *.py', 'did you mean `**/*.py`'),
        ('--protect src --expires 2001-01-01', 'in the past'),
        ('--branch main', 'cannot be committed on main'),
        ('--external package.json#scripts.lint --tool scripts', 'is dead'),
    ],
)
def test_warnings(repo, flags, warning):
    result = repo.fdd('add', 'Title', *flags.split())

    assert result.code == 0
    assert warning in result.out


@pytest.mark.parametrize(
    ('listed', 'warning'), [('fdd-command', 'Add `fdd-protect`'), ('other', 'Run `fdd init`')]
)
def test_kind_that_no_listed_hook_enforces(repo, listed, warning):
    config = '.pre-commit-config.yaml'
    repo.write(config, repo.read(config).replace('fdd-all', listed))

    assert warning in repo.fdd('add', 'Title', '--protect', 'src').out


@pytest.mark.slow
def test_message_rule_holds_at_the_next_commit(repo):
    repo.fdd('add', 'No WIP', '--commit-message', '^WIP')

    assert 'No WIP' in repo.commit('WIP').said
    assert repo.commit('Add a rule').code == 0


def test_stale_agent_files_are_refreshed(repo):
    (repo.path / '.fdd/launch.sh').unlink()

    assert 'wrote .fdd/launch.sh' in repo.fdd('add', 'Title', '--protect', 'src').out


def test_broken_agent_settings_are_kept_and_reported(repo):
    broken = repo.read('.claude/settings.json')[:-5]
    repo.write('.claude/settings.json', broken)

    answer = add_json(repo, {'trigger': PROTECT})

    assert '.claude/settings.json' in answer['warnings'][0]
    assert not any(answer['hooksSynced'].values())
    assert repo.read('.claude/settings.json') == broken


def test_repository_that_is_not_set_up(repo):
    repo.git('rm', '-rq', '.fdd', '.pre-commit-config.yaml')

    assert 'fdd init' in add_json(repo, RECORD)['error']
    assert not repo.exists('.fdd')


def test_disk_that_fills_up_at_the_flush(repo, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, 'fsync', full)

    assert 'No space left' in add_json(repo, RECORD)['error']
    assert changed(repo) == ''


@pytest.mark.slow
def test_write_that_is_cut_short(repo):
    """A limit on the size of files stops the write part of the way, as a full disk does."""
    argv = (sys.executable, '-Bm', 'fdd_hooks', 'add', 'Title', '--protect', 'src')

    result = repo.run('sh', '-c', 'ulimit -f 4; exec "$@"', 'sh', *argv, '--body', 'x' * 20_000)

    assert result.code == 1
    assert 'free space' in result.err
    assert changed(repo) == ''


@pytest.mark.parametrize(
    ('flags', 'gates'),
    [
        (['--when-touching', 'db/**', '--body', 'Mind.', '--fires', 'update db/a'], ['agent']),
        (['--when-touching', 'db/**', '--body', 'Mind.', '--gates', 'commit'], ['commit']),
        (
            ['--json', '{"trigger": {"kind": "ai-context", "when_touching": "a", "context": "A"}}'],
            ['agent'],
        ),
        (['--protect', 'db/**'], None),
    ],
)
def test_a_new_note_is_for_agents_unless_told_otherwise(repo, flags, gates):
    repo.write('.fdd/config.yaml', '')
    result = repo.fdd('add', 'Title', *flags)
    assert result.code == 0, result.said
    (path,) = repo.path.glob('.fdd/pits/pit-*.md')
    assert yaml.safe_load(path.read_text().split('---\n')[1])['trigger'][0].get('gates') == gates
