import pytest

from testing.repo import FROZEN


@pytest.fixture
def team(repo):
    repo.pit('frozen', FROZEN)
    repo.rule('prints', kind='content', pattern='print')
    repo.write('migrations/1.sql')
    repo.write('app.py')
    repo.save()
    repo.git('switch', '-qc', 'feature')
    return repo


def codes(repo, *flags):
    """Of `check`, and of `check --all`."""
    return repo.fdd('check', *flags).code, repo.fdd('check', '--all', *flags).code


def test_a_clean_tree_passes(team):
    result = team.fdd('check')
    assert (result.code, result.out) == (0, 'Passed 2 pits.\n')


def test_staged_unstaged_and_untracked_changes_count_from_any_folder(team):
    team.write('migrations/1.sql', 'edited\n')
    team.git('add', '-A')
    team.write('app.py', 'print\n')
    team.write('new.py', 'print\n')
    team.write('ignored.py', 'print\n')
    team.write('.gitignore', 'ignored.py\n')
    result = team.fdd('check', cwd='migrations')
    assert result.code == 1
    assert all(place in result.out for place in ('migrations/1.sql', 'app.py:1', 'new.py:1'))
    assert 'ignored.py' not in result.out


def test_all_judges_the_branch_and_whole_files(team):
    team.write('migrations/1.sql', 'edited\n')
    team.save()
    assert codes(team) == (0, 1)
    assert codes(team, '--base', 'HEAD') == (0, 0)
    team.write('app.py', 'print\n')
    team.save()
    assert 'only_new' in team.fdd('check', '--all', '--base', 'HEAD').out


def test_a_reminder_sets_the_exit_code_of_plain_check_alone_and_says_so(team):
    team.rule(kind='change', when_changed=['app.py'])
    team.write('app.py', 'edited\n')
    assert codes(team) == (1, 0)
    assert 'would not stop a commit' in team.fdd('check').out


def test_context_and_external_never_set_it(team):
    team.rule('about', 'Old code.', kind='ai-context', when_touching=['app.py'])
    team.rule('linted', kind='external', tool='husky', ref='.husky/pre-push')
    team.write('app.py', 'edited\n')
    assert codes(team) == (0, 1)
    assert team.fdd('check').out.endswith('Passed 3 pits.\n')
    fired = {r['pitfallId']: r['triggered'] for r in team.fdd('check', '--json').json()}
    assert fired == {'about': True, 'frozen': False, 'linted': False, 'prints': False}


def test_one_pit(team):
    team.write('app.py', 'print\n')
    assert codes(team, '-i', 'FROZEN') == (0, 0)
    assert codes(team, '--id', 'prints') == (1, 1)
    assert len(team.fdd('check', '-i', 'prints', '--json').json()) == 1
    unknown = team.fdd('check', '-i', 'frozn')
    assert (unknown.code, '`frozen`' in unknown.err) == (1, True)


@pytest.mark.parametrize(
    ('pit', 'why'),
    [
        (f'{FROZEN}    archived: true', 'is not in force'),
        (f'{FROZEN}        gates: [agent]', 'no trigger that this check judges'),
    ],
)
def test_a_pit_that_was_not_judged_is_not_said_to_pass(team, pit, why):
    team.pit('other', pit)
    result = team.fdd('check', '-i', 'other')
    assert (result.code, why in result.out, 'Passed' in result.out) == (0, True, False)


def test_verbose_folds_no_list(team):
    for number in range(20):
        team.write(f'{number}.py', 'print\n')
    assert 'and 12 more' in team.fdd('check').out
    assert team.fdd('check', '-v').out.count('.py:1') == 20


def test_a_broken_pit_fails(team):
    team.write('.fdd/pits/broken.md', '---\ntrigger: [\n---\n')
    assert codes(team) == (1, 1)
    assert team.fdd('check', '--json').json()[-1]['kind'] == 'error'


def test_before_the_first_commit(repo):
    repo.rule(kind='content', pattern='text')
    repo.write('a')
    repo.git('add', '-A')
    assert codes(repo) == (1, 1)


def test_without_pits_it_says_how_to_start(repo):
    result = repo.fdd('check')
    assert (result.code, 'fdd init' in result.err) == (1, True)
    repo.write('.fdd/pits/README.md')
    result = repo.fdd('check')
    assert (result.code, 'fdd add' in result.out) == (0, True)


@pytest.mark.parametrize('flags', [['--format=xml'], ['--json', '--format=text'], ['app.py']])
def test_wrong_usage(team, flags):
    assert team.fdd('check', *flags).code == 2
