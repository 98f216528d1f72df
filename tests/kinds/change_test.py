import pytest

from testing.agent import Agent
from testing.samples import Sample

SAMPLE = Sample(
    {'kind': 'change', 'when_changed': ['api.yaml'], 'must_change': ['NEWS']},
    fires='create api.yaml\n+new',
    passes='create api.yaml\n+new\ncreate NEWS\n+new',
)

FILES = {'api/a.py': 'def one():\n'}
DOCS = {'must_change': 'docs/**'}


@pytest.mark.parametrize(
    ('fields', 'change', 'code'),
    [
        ({'action': 'block'}, {'api/a.py': 'x'}, 1),
        (DOCS, {'api/a.py': 'x'}, 1),
        (DOCS, {'api/a.py': None}, 1),
        (DOCS, {'api/a.py': 'x', 'docs/a.md': 'x'}, 0),
        (DOCS, {'other.py': 'x'}, 0),
        ({**DOCS, 'operations': 'create'}, {'api/a.py': 'x'}, 0),
        ({**DOCS, 'operations': 'create'}, {'api/b.py': 'x'}, 1),
        ({**DOCS, 'added': '^def '}, {'api/a.py': 'def one():\n  pass\n'}, 0),
        ({**DOCS, 'added': '^def '}, {'api/a.py': 'def one():\ndef two():\n'}, 1),
        ({**DOCS, 'added': '^def '}, {'api/a.py': None, 'api/b.py': 'def one():\n'}, 0),
        ({**DOCS, 'removed': '^def '}, {'api/a.py': None}, 1),
        ({'must_run': 'true'}, {'api/a.py': 'x'}, 0),
        ({'must_run': ['true', 'false']}, {'api/a.py': 'x'}, 1),
        ({'must_run': 'false'}, {'other.py': 'x'}, 0),
    ],
)
def test_requirements(judged, fields, change, code):
    assert (
        judged({'kind': 'change', 'when_changed': 'api/**', **fields}, FILES, change).code == code
    )


@pytest.mark.parametrize(
    ('change', 'code'),
    [
        ({'docs/a': ''}, 1),
        ({'docs/a': '\ufeff \n\n'}, 1),
        ({'docs/a': '- one\r\n- two\n\n'}, 1),
        ({'docs/a': '- one\n'}, 0),
        ({'docs/new': ''}, 0),
        ({'api/a.py': 'def  one():\n', 'docs/a': '- one\n- two\n'}, 0),
        ({'api/a.py': '', 'docs/a': ''}, 0),
    ],
)
def test_an_emptied_or_respaced_companion_meets_only_a_like_change(judged, change, code):
    trigger = {'kind': 'change', 'when_changed': 'api/**', **DOCS}
    before = {**FILES, 'docs/a': '- one\n  - two\n'}
    assert judged(trigger, before, {'api/a.py': 'x', **change}).code == code


def test_a_reminder_is_printed_and_passes(judged):
    result = judged({'kind': 'change', 'when_changed': 'api/**'}, FILES, {'api/a.py': 'x'})
    assert result.code == 0 and 'Mind the rule.' in result.out


def test_a_capture_names_the_companion(judged):
    trigger = {'kind': 'change', 'when_changed': 'l/<p>/src/**', 'must_change': 'l/<p>/tests/**'}
    result = judged(trigger, {}, {'l/a/src/x': 'x', 'l/b/src/x': 'x', 'l/b/tests/x': 'x'})
    assert 'l/a/tests/**' in result.out and 'l/b/' not in result.out


@pytest.mark.parametrize('name', ['a b', "it's", '$(touch hit)', '`touch hit`', 'x;touch hit', '"'])
@pytest.mark.parametrize('spelling', ['l/<p>/x', '"l/<p>/x"', "'l/<p>/x'"])
def test_a_capture_never_becomes_shell_syntax(repo, judged, name, spelling):
    trigger = {'kind': 'change', 'when_changed': 'l/<p>/**', 'must_run': f'test -f {spelling}'}
    assert judged(trigger, {}, {f'l/{name}/x': 'x'}).code == 0
    assert not repo.exists('hit')


def test_undoing_a_change_owes_no_companion(repo, judged):
    judged({'kind': 'change', 'when_changed': 'api/**', **DOCS}, FILES, {'api/a.py': 'x'})
    repo.save()
    repo.git('restore', '--source', 'main', 'api')
    assert repo.at_commit().code == 0


@pytest.mark.parametrize(
    ('command', 'code'), [('pytest libs/<pkg>/tests', 1), ("! grep -r '<script>' src", 0)]
)
def test_a_capture_in_a_command_needs_its_source(repo, command, code):
    repo.rule(kind='change', when_changed='libs/**', must_run=command)
    assert repo.fdd('validate').code == code


LISTED = {'kind': 'change', 'when_changed': ['plugins/<name>.py'], 'must_change': ['index']}
LISTED['must_add'] = '^- <name>$'
VARIABLES = LISTED | {'when_changed': ['plugins/**'], 'added': r'env\.(?<name>\w+)'}
FIX = {'kind': 'change', 'when_changed': ['src/**'], 'must_change': ['tests/**']}
FIX['when_message'] = '^fix:'


@pytest.mark.parametrize(
    ('rule', 'after', 'owed'),
    [
        (LISTED, {'plugins/a.b.py': '', 'index': '- old\n- a.b\n'}, None),
        (LISTED, {'plugins/c++(.py': '', 'index': '- c++(\n'}, None),
        (LISTED, {'plugins/a.b.py': '', 'index': '- old\n- axb\n'}, r'/^- a\.b$/ to index'),
        (LISTED, {'plugins/old.py': '', 'index': 'title\n- old\n'}, '/^- old$/'),
        (LISTED, {'plugins/a.py': ''}, '/^- a$/'),
        (VARIABLES, {'plugins/a.py': 'env.A, env.B\n', 'index': '- A\n- B\n'}, None),
        (VARIABLES, {'plugins/a.py': 'env.A, env.B\n', 'index': '- A\n'}, '/^- B$/'),
    ],
)
def test_the_companion_gains_a_line(judged, rule, after, owed):
    result = judged(rule, {'index': '- old\n'}, after)

    assert result.code == bool(owed) and (owed or '') in result.out


@pytest.mark.parametrize(
    ('fields', 'said'),
    [({'must_add': '<li>'}, 'write `[<]li>`'), ({'must_change': []}, 'Add `must_change`')],
)
def test_mistakes_in_must_add_are_errors(repo, fields, said):
    repo.rule(**LISTED | fields)

    result = repo.fdd('validate')

    assert result.code == 1 and said in result.said


@pytest.mark.slow
@pytest.mark.parametrize(
    ('commits', 'fails'),
    [
        ([('fix: a', 'src/a')], True),
        ([('feat: a', 'src/a'), ('fix: b', 'src/b')], True),
        ([('feat: a', 'src/a'), ('fix: typo', 'docs/a')], False),
        ([('feat: a\n\nfix: later', 'src/a')], False),
        ([('test: a', 'tests/a'), ('fix: a', 'src/a')], False),
    ],
)
def test_a_message_brings_the_requirement_at_every_gate(repo, commits, fails):
    repo.rule(**FIX)
    repo.save()
    repo.git('switch', '-qc', 'work')
    agent = Agent(repo)
    agent.send('prompt')
    at_commit = False
    for message, path in commits:
        repo.write(path)
        assert repo.at_commit('fdd-change').code == 0
        repo.write('.git/COMMIT_EDITMSG', message)
        code = repo.fdd('hook', 'fdd-change', '.git/COMMIT_EDITMSG').code
        # The launcher names this id for the whole stage.
        assert repo.fdd('hook', 'fdd-commit-message', '.git/COMMIT_EDITMSG').code == code
        at_commit |= bool(code)
        repo.save(message)

    assert at_commit == fails
    assert repo.in_ci('fdd-change').code == fails
    assert (agent.send('stop').verdict == 'deny') == fails
    assert ('fix:' in repo.fdd('backtest').out.replace('^fix:', '')) == fails
