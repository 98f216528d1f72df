"""Rules, through real pre-commit and real `git commit`."""

import pytest

from fdd_hooks import kinds
from testing.hooked import hook_up

SCRIPTS = '{"scripts": {"check": "tsc"}}\n'
# The trigger, the files of a commit that must fail, and of one that must pass.
CASES = {
    'protect': ({'paths': ['lock']}, {'lock': 'new\n'}, {'lock.md': 'new\n'}),
    'change': (
        {'when_changed': ['lock'], 'must_change': ['NEWS']},
        {'lock': 'new\n'},
        {'lock': 'new\n', 'NEWS': 'new\n'},
    ),
    'command': (
        {'pattern': r'^npm\s+install'},
        {'ci.sh': 'cd web && npm install\n'},
        {'ci.sh': '# npm install\nbun install\n'},
    ),
    'external': (
        {'tool': 'scripts', 'ref': 'package.json#scripts.check'},
        {'package.json': '{"scripts": {}}\n'},
        {'package.json': SCRIPTS.replace('tsc', 'tsc -b')},
    ),
    'content': ({'pattern': r'\bprint\('}, {'a.py': 'print(1)\n'}, {'a.py': 'pprint(1)\n'}),
    'branch': ({'branches': ['main'], 'paths': ['src']}, {'src/a': 'a\n'}, {'docs/a': 'a\n'}),
}
both_ids = pytest.mark.parametrize('by_own_id', [False, True], ids=['fdd-all', 'own id'])


def set_up(repo, kind, by_own_id, fields, **options):
    repo.rule('lesson', 'Mind the lesson.', kind=kind, **fields)
    repo.write('lock')
    repo.write('package.json', SCRIPTS)
    hook_up(repo, kinds.hook_id(kind) if by_own_id else 'fdd-all', **options)


@pytest.mark.slow
@both_ids
@pytest.mark.parametrize('kind', CASES)
def test_a_mistake_is_stopped_and_its_fix_passes(repo, kind, by_own_id):
    fields, bad, good = CASES[kind]
    set_up(repo, kind, by_own_id, fields)
    start = repo.git('rev-parse', 'HEAD')
    for name, content in bad.items():
        repo.write(name, content)
    stopped = repo.commit()
    assert stopped.code == 1
    assert stopped.said.count('blocked: lesson') == 1
    assert 'Mind the lesson.' in stopped.said
    assert repo.git('rev-parse', 'HEAD') == start

    repo.git('reset', '-q', '--hard')
    for name, content in good.items():
        repo.write(name, content)
    passed = repo.commit()
    assert passed.code == 0, passed.said
    assert 'lesson' not in passed.said


@pytest.mark.slow
@both_ids
def test_context_is_printed_and_never_fails(repo, by_own_id):
    set_up(repo, 'ai-context', by_own_id, {'when_touching': ['lock']})
    for name, is_told in (('lock', True), ('other', False)):
        repo.write(name, 'new\n')
        result = repo.commit()
        assert (result.code, 'Mind the lesson.' in result.said) == (0, is_told)


@both_ids
@pytest.mark.slow
def test_a_message_is_judged_at_commit_msg(repo, by_own_id):
    stages = ('pre-commit', 'commit-msg')
    set_up(repo, 'commit-message', by_own_id, {'must_match': '^(fix|chore): '}, stages=stages)
    repo.write('a')
    stopped = repo.commit('stuff')
    assert (stopped.code, stopped.said.count('blocked: lesson')) == (1, 1)
    assert repo.commit('fix: stuff').code == 0


@pytest.mark.slow
def test_warnings_and_reminders_show_on_a_commit_that_passes(repo):
    repo.rule('careful', 'Think twice.', kind='protect', paths=['a'], action='warn')
    repo.rule('unsure', 'Ask first.', kind='protect', paths=['a'], action='ask')
    repo.rule('docs', 'Update the docs.', kind='change', when_changed=['a'])
    hook_up(repo)
    repo.write('a')
    result = repo.commit()
    assert result.code == 0
    for heading in ('warning: careful', 'warning: unsure', 'reminder: docs'):
        assert heading in result.said
