import pytest

from testing.agent import Agent

OLD = 'top\nBEGIN\na\nEND\nmiddle\nBEGIN\nb\nEND\nbottom\n'
PROTECT = {'kind': 'protect', 'paths': ['docs/**'], 'between': ['BEGIN', 'END']}
CHANGE = {'kind': 'change', 'when_changed': ['docs/**'], 'must_change': ['src/**']}
CHANGE['between'] = PROTECT['between']


@pytest.mark.parametrize(
    ('fields', 'after', 'said'),
    [
        ({}, {'docs/a': OLD.replace('middle', 'more\nlines')}, None),
        ({}, {'docs/a': OLD.replace('\n', '\r\n').encode()}, None),
        ({}, {'docs/a': None, 'docs/b': OLD}, None),
        ({}, {'docs/b': 'no markers\n'}, None),
        ({}, {'docs/a': OLD.replace('b\n', 'c\n')}, 'docs/a:7: changes the region'),
        ({}, {'docs/a': OLD.replace('a\n', '')}, 'docs/a:3: changes the region'),
        ({}, {'docs/a': OLD.replace('END', 'END.')}, 'docs/a:4: changes the region'),
        ({}, {'docs/a': OLD.replace('BEGIN\n', '')}, 'removes the region'),
        ({}, {'docs/a': None}, 'removes the region'),
        ({}, {'docs/a': None, 'elsewhere': OLD}, 'removes the region'),
        ({'between': ['middle']}, {'docs/a': f'new\n{OLD}'}, None),
        ({'between': 'middle'}, {'docs/a': f'{OLD}new\n'}, 'from /middle/ to the end'),
        ({'added': 'new'}, {'docs/a': f'{OLD}new\n'.replace('a\n', 'c\n')}, None),
        ({'added': 'new'}, {'docs/a': OLD.replace('a\n', 'new\n')}, 'adds `new`'),
    ],
)
def test_only_a_region_counts(judged, fields, after, said):
    result = judged(PROTECT | fields, {'docs/a': OLD}, after)

    assert result.code == bool(said)
    assert said in result.out if said else not result.out


@pytest.mark.parametrize(('old', 'code'), [('a\n', 1), ('middle\n', 0)])
def test_a_region_brings_a_requirement(judged, old, code):
    assert judged(CHANGE, {'docs/a': OLD}, {'docs/a': OLD.replace(old, 'c\n')}).code == code


@pytest.mark.parametrize(
    ('between', 'old', 'code'),
    [
        (['<v>', '</v>'], '<v>1</v>\nx\n<v>1</v>\n', 0),
        (['<v>', '</v>'], '<v>x</v>\n', 1),
        (['^---', '^---'], '---\na\n---\nx\n---\nb\n---\n', 0),
        (['BEGIN', 'END'], 'BEGIN, until END\nx\nEND\n', 1),
        (['^## Next', '^## '], '## Next\nx\n', 1),
    ],
)
def test_where_a_region_ends(judged, between, old, code):
    rule = PROTECT | {'between': between}

    assert (
        judged(
            rule, {'docs/a': old}, {'docs/a': old.replace('\nx', '\ny').replace('>x', '>y')}
        ).code
        == code
    )


@pytest.mark.parametrize('rule', [PROTECT, CHANGE])
@pytest.mark.parametrize(('old', 'marker'), [('top\n', '/BEGIN/'), ('top\nBEGIN\n', '/END/')])
def test_a_missing_marker_is_said(judged, repo, rule, old, marker):
    result = judged(rule, {'docs/a': old}, {'docs/a': f'new\n{old}'})

    assert result.code == 0 and f'line matches the marker {marker}' in result.out
    assert f'has the marker {marker}' in repo.fdd('validate').said


def test_the_agent_may_edit_the_rest(repo):
    repo.rule(**PROTECT)
    repo.write('docs/a', OLD)
    repo.save()
    agent = Agent(repo)
    agent.send('prompt')

    assert agent.edit('docs/a', 'middle', 'centre').verdict == 'allow'
    assert agent.edit('docs/a', 'a\n', 'c\n').verdict == 'deny'
    assert agent.shell('rm docs/a').verdict == 'deny'
    repo.write('docs/a', OLD.replace('a\n', 'c\n'))
    assert agent.send('stop').verdict == 'deny'


@pytest.mark.parametrize('between', [[], ['a', 'b', 'c'], ['a', '('], ['a', '']])
def test_mistakes_are_errors(repo, between):
    repo.rule(**PROTECT | {'between': between})

    result = repo.fdd('validate')

    assert result.code == 1 and '`between`' in result.said
