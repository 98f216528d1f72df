import sys

import pytest

from fdd_hooks.evidence import backtest
from fdd_hooks.evidence.backtest.window import Window
from fdd_hooks.pits import rulebook
from fdd_hooks.repo import checkout as checkouts
from testing.repo import FROZEN, NO_NPM

PAIR = {'kind': 'change', 'when_changed': 'api.py', 'must_change': 'api.md'}
ACK = 'pit: frozen\npaths: [migrations/1.sql]\nreason: never ran\n'


@pytest.fixture
def repo(repo):
    """The pits stay out of the commits, as when a team tries one before adopting it."""
    repo.write('.git/info/exclude', '.fdd/pits/\n')
    repo.write('migrations/1.sql')
    repo.save('root')
    return repo


def change(repo, subject, *paths, env=None):
    for path in paths:
        repo.write(path, f'{subject}\n')
    return repo.save(subject, env=env)


def merge(repo, branch, into='main'):
    repo.git('switch', '-q', into)
    repo.git('merge', '-q', '--no-ff', '-m', f'Merge branch {branch}', branch)


def outcome(repo, *args):
    result = repo.fdd('backtest', '--json', *args)
    assert result.code == 0, result.said
    (pit,) = result.json()['pits']
    return pit


def subjects(repo, sort='stopped'):
    return [hit['subject'] for hit in outcome(repo)[sort]]


def test_names_the_commits_and_their_share(repo):
    repo.pit('frozen', FROZEN)
    change(repo, 'add', 'migrations/2.sql')
    commit = change(repo, 'edit', 'migrations/1.sql')
    change(repo, 'other', 'app.py')
    out = repo.fdd('backtest', 'FROZEN').out
    assert 'would have stopped 1 of 4 commits (25.0%)' in out
    assert commit[:10] in out and 'migrations/1.sql: updated' in out
    assert outcome(repo)['share'] == 0.25
    assert outcome(repo, '-n', '1')['stopped'] == []
    assert outcome(repo, '-n', str(10**30))['commits'] == 4


def test_a_rename_is_a_delete_whatever_the_settings(repo):
    repo.pit('frozen', FROZEN)
    repo.git('mv', 'migrations/1.sql', 'migrations/one.sql')
    repo.save('move')
    repo.git('notes', 'add', '-m', ':a note')
    for setting in ('diff.renames=true', 'color.ui=always', 'diff.relative=true'):
        repo.git('config', *setting.split('='))
    repo.write('sub/file')
    assert 'stopped 1 of 2' in repo.fdd('backtest', cwd='sub').out


def test_the_root_commit_creates_its_files(repo):
    repo.rule(kind='protect', paths='migrations')
    repo.git('config', 'log.showRoot', 'false')
    assert subjects(repo) == ['root']


@pytest.mark.slow
@pytest.mark.parametrize('is_merged', [True, False])
def test_agrees_with_the_commit_gate_on_a_branch(repo, is_merged):
    repo.pit('frozen', FROZEN)
    repo.git('switch', '-qc', 'topic')
    stopped = []
    for subject, path, content in (
        ('draft', 'migrations/2.sql', 'a'),
        ('redraft', 'migrations/2.sql', 'b'),
        ('edit old', 'migrations/1.sql', 'c'),
        ('restore', 'migrations/1.sql', 'text\n'),
    ):
        repo.write(path, content)
        stopped += [subject] * repo.at_commit('fdd-protect').code
        repo.save(subject)
    if is_merged:
        merge(repo, 'topic')
    assert subjects(repo) == stopped == ['edit old']


def test_a_migration_is_frozen_once_its_branch_is_merged(repo):
    repo.pit('frozen', FROZEN)
    repo.git('branch', 'develop')
    for branch in ('first', 'second'):
        repo.git('switch', '-qc', branch, 'develop')
        change(repo, branch, 'migrations/2.sql')
        merge(repo, branch, 'develop')
    merge(repo, 'develop')
    assert subjects(repo) == ['second']


def test_a_branch_is_not_blamed_for_what_it_merged_in(repo):
    repo.pit('frozen', FROZEN)
    repo.git('switch', '-qc', 'topic')
    change(repo, 'work', 'app.py')
    repo.git('switch', '-q', 'main')
    change(repo, 'add', 'migrations/2.sql')
    change(repo, 'edit on main', 'migrations/1.sql')
    merge(repo, 'main', 'topic')
    change(repo, 'edit what came in', 'migrations/2.sql')
    merge(repo, 'topic')
    assert sorted(subjects(repo)) == ['edit on main', 'edit what came in']


def test_a_merge_is_judged_on_what_no_parent_had(repo):
    repo.pit('frozen', FROZEN)
    for branch in ('one', 'two'):
        repo.git('switch', '-qc', branch, 'main')
        change(repo, branch, branch)
    repo.git('switch', '-q', 'main')
    repo.git('merge', '--no-ff', '--no-commit', 'one', 'two')
    change(repo, 'octopus', 'migrations/1.sql')
    assert subjects(repo) == ['octopus']


@pytest.mark.parametrize(
    ('order', 'gates', 'stopped', 'later'),
    [
        (['api.md', 'api.py'], ['commit', 'ci'], [], []),
        (['api.py', 'api.md'], ['commit', 'ci'], [], ['api.py']),
        (['api.py', 'api.md'], ['commit'], ['api.py'], []),
        (['api.py', 'api.md'], ['ci'], [], []),
        (['api.py', 'other'], ['commit', 'ci'], ['api.py'], []),
        (['api.py', 'other'], ['ci'], ['api.py'], []),
    ],
)
def test_a_companion_counts_anywhere_on_the_branch(repo, order, gates, stopped, later):
    repo.rule(**PAIR, gates=gates)
    repo.git('switch', '-qc', 'topic')
    for path in order:
        change(repo, path, path)
    repo.git('switch', '-q', 'main')
    change(repo, 'meanwhile', 'notes' if 'api.md' in order else 'api.md')
    merge(repo, 'topic')
    assert (subjects(repo), subjects(repo, 'settled_later')) == (stopped, later)


def test_an_ack_holds_until_it_is_merged(repo):
    repo.pit('frozen', FROZEN)
    repo.git('switch', '-qc', 'topic')
    repo.write('.fdd/acks/frozen-1.yaml', ACK)
    repo.write('.fdd/acks/broken.yaml', '{')
    repo.save('ack')
    change(repo, 'excused', 'migrations/1.sql')
    merge(repo, 'topic')
    change(repo, 'spent', 'migrations/1.sql')
    assert (subjects(repo), subjects(repo, 'acknowledged')) == (['spent'], ['excused'])


def test_exempt_authors(repo):
    repo.rule(**PAIR, except_authors='renovate[bot]')
    change(repo, 'bot', 'api.py', env={'GIT_AUTHOR_NAME': 'renovate[bot]'})
    change(repo, 'person', 'api.py')
    assert subjects(repo) == ['person']


def test_only_added_lines_count(repo):
    repo.rule(kind='content', pattern='TODO')
    change(repo, 'TODO', 'a.py')
    repo.write('a.py', 'TODO\nmore\n')
    repo.save('extend')
    repo.git('mv', 'a.py', 'b.py')
    repo.save('move')
    assert subjects(repo) == ['TODO']


def test_commands_in_scripts(repo):
    repo.pit('bun', NO_NPM)
    change(repo, 'npm install', 'ci.sh')
    change(repo, 'npm install -D x', 'notes.md')
    assert subjects(repo) == ['npm install']
    assert 'typed commands' in repo.fdd('backtest').out


def test_messages_and_warnings(repo):
    repo.rule(kind='commit-message', pattern='^WIP', action='warn')
    repo.save('WIP')
    assert (subjects(repo), subjects(repo, 'warned')) == ([], ['WIP'])


def test_runs_nothing_and_leaves_the_tree_alone(repo):
    repo.rule(kind='change', when_changed='migrations', must_run='touch ran')
    repo.write('migrations/1.sql', 'uncommitted')
    before = repo.git('status', '--porcelain')
    assert (subjects(repo), subjects(repo, 'would_run')) == ([], ['root'])
    assert repo.git('status', '--porcelain') == before


@pytest.mark.parametrize(
    'trigger',
    [
        {'kind': 'branch', 'branches': 'main'},
        {'kind': 'ai-context', 'when_touching': '**', 'context': 'Mind.'},
        {'kind': 'external', 'tool': 'husky', 'ref': '.husky/pre-push'},
        {'kind': 'protect', 'paths': '**', 'gates': 'agent'},
        {'kind': 'protect', 'paths': '**', 'permissions': {'read': 'deny'}},
        {'kind': 'command', 'pattern': '^git push', 'unless_ran': '^pytest'},
    ],
)
def test_says_what_history_cannot_judge(repo, trigger):
    repo.rule(**trigger)
    assert 'it has no backtest' in repo.fdd('backtest').out
    assert outcome(repo)['share'] is None and outcome(repo)['limits']


def test_the_edge_of_a_shallow_clone_is_not_a_root(repo, tmp_path):
    change(repo, 'second', 'a')
    change(repo, 'third', 'b')
    clone = repo.clone(tmp_path / 'clone', '--depth=2')
    clone.rule(kind='protect', paths='migrations')
    out = clone.fdd('backtest').out
    assert 'stopped 0 of 1 commit ' in out and '--unshallow' in out


def test_a_missing_object_costs_one_commit(repo):
    repo.rule(kind='content', pattern='TODO')
    commit = change(repo, 'lost', 'a.py')
    blob = repo.git('rev-parse', 'HEAD:a.py')
    (repo.path / '.git/objects' / blob[:2] / blob[2:]).unlink()
    assert (outcome(repo)['commits'], outcome(repo)['unreadable']) == (1, [commit])


@pytest.mark.slow
def test_a_pattern_that_never_ends_is_given_up(repo):
    repo.rule(kind='content', pattern='^(a+)+$')
    change(repo, 'a' * 60 + '!', 'a.txt')
    result = repo.fdd('backtest')
    assert 'given up at' in result.out and 'would have stopped' not in result.out


def test_odd_names_and_messages_are_shown_inert(repo):
    repo.rule(kind='protect', paths='**', exclude='migrations')
    change(repo, ':100644 \x1b[31mred', ':odd\nname', 'caf\udce9')
    repo.git('commit', '-q', '--allow-empty', '--allow-empty-message', '-m', '')
    out = repo.fdd('backtest').out
    assert 'stopped 1 of 3' in out and '\x1b' not in out and ':odd\\nname' in out


def test_progress_shows_on_a_terminal_only(repo, monkeypatch, capsys):
    repo.pit('frozen', FROZEN)
    checkout = checkouts.find(str(repo.path))
    monkeypatch.setattr(backtest, 'PROGRESS_DELAY', 0)
    for is_terminal in (False, True):
        monkeypatch.setattr(sys.stderr, 'isatty', is_terminal.__bool__)
        backtest.run(Window(checkout, 9), rulebook.load(checkout).pits)
        assert ('0/1' in capsys.readouterr().err) == is_terminal


def test_a_history_longer_than_one_batch_is_judged_whole(repo, monkeypatch):
    monkeypatch.setattr(backtest.log, '_BATCH', 2)
    repo.pit('frozen', FROZEN)
    for number in range(4):
        change(repo, f'edit {number}', 'migrations/1.sql')
    assert 'stopped 4 of 5' in repo.fdd('backtest').out


def test_bad_input(repo):
    assert 'fdd init' in repo.fdd('backtest').err
    repo.pit('frozen', FROZEN)
    assert 'did you mean `frozen`' in repo.fdd('backtest', 'frozn').err
    assert repo.fdd('backtest', '-n', '0').code == 2
    repo.rule('broken', kind='protekt')
    result = repo.fdd('backtest')
    assert result.code == 1 and 'broken.md:2' in result.err and 'stopped 0 of 1' in result.out
    assert repo.fdd('backtest', 'frozen').code == 0


def test_no_commits_yet(repo):
    repo.git('switch', '-q', '--orphan', 'fresh')
    repo.pit('frozen', FROZEN)
    assert 'no commit to judge' in repo.fdd('backtest').out
