import pytest

from testing.repo import NO_NPM, Repo


@pytest.fixture
def ruled(repo):
    repo.rule('careful', kind='command', pattern='^(npm|yarn)', action='warn', message='Careful.')
    repo.rule('agents', kind='command', pattern='^git push', gates='agent')
    repo.pit('bun', NO_NPM)
    return repo


@pytest.mark.parametrize(('line', 'code'), [('ls', 0), ('cd a && npm install', 1), ('yarn', 2)])
def test_the_exit_codes_of_fdd_cli(ruled, line, code):
    result, quiet = ruled.fdd('guard', line), ruled.fdd('guard', '-q', line)
    assert (result.code, result.out, bool(result.err)) == (code, '', bool(code))
    assert (quiet.code, quiet.said) == (code, '')


def test_outside_a_repository_all_is_allowed(tmp_path):
    assert Repo(tmp_path).fdd('guard', 'npm install').code == 0


def test_json(ruled):
    results = ruled.fdd('guard', '--json', 'npm install').json()
    assert [(r['pitfallId'], r['blocked']) for r in results] == [('bun', True), ('careful', False)]


def test_a_person_is_not_bound_by_a_pit_for_agents(ruled):
    assert [ruled.fdd('guard', *flags, 'git push').code for flags in ([], ['--person'])] == [1, 0]


def test_a_line_that_is_not_quoted_keeps_its_flags(ruled):
    assert ruled.fdd('guard', 'npm', 'install', '-g', 'x').code == 1
    quiet = ruled.fdd('guard', 'npm install', '-q')
    assert (quiet.code, quiet.said) == (1, '')
