"""What `fdd backtest` counts in today's files."""

import pytest

from testing.repo import FROZEN


def outcome(repo):
    result = repo.fdd('backtest', '--json')
    assert result.code == 0, result.said
    (pit,) = result.json()['pits']
    return pit


def places(repo):
    return [(sample['path'], sample['line']) for sample in outcome(repo)['existing_samples']]


@pytest.mark.parametrize(
    'more',
    [
        {},
        {'gates': ['agent']},
        {'gates': ['commit']},
        {'operations': ['update']},
        {'operations': ['create']},
        {'action': 'warn'},
        {'only_new': True},
    ],
)
def test_old_lines_count_whatever_spares_them_at_a_gate(repo, more):
    repo.write('src/a.py', 'TODO one\nfine\nTODO two\n')
    repo.write('src/vendor/b.py', 'TODO\n')
    repo.write('src/c.py', '# fdd: ignore-next-line rule\nTODO\n')
    repo.write('docs/d.py', 'TODO\n')
    repo.save()
    repo.rule(kind='content', pattern='TODO', scope='src/**', exclude='**/vendor/**', **more)
    assert outcome(repo)['existing'] == 2
    assert places(repo) == [('src/a.py', 1), ('src/a.py', 3)]
    assert "In today's tree: 2 hits.\n    src/a.py:1: TODO one" in repo.fdd('backtest').out


def test_the_tree_is_what_is_on_disk_and_not_ignored(repo):
    for name in ('gone.py', 'fixed.py'):
        repo.write(name, 'TODO\n')
    repo.write('.gitignore', 'build.py\n')
    repo.save()
    (repo.path / 'gone.py').unlink()
    repo.write('fixed.py')
    for name in ('build.py', 'new.py'):
        repo.write(name, 'TODO\n')
    repo.rule(kind='content', pattern='TODO')
    assert places(repo) == [('new.py', 1)]


def test_a_file_that_lacks_required_text_is_a_hit(repo):
    repo.write('a.py', '# SPDX\n')
    repo.write('b.py')
    repo.rule(kind='content', must_match='SPDX', scope='*.py', only_new=True)
    assert places(repo) == [('b.py', None)]


def test_two_triggers_on_one_line_are_one_hit(repo):
    repo.write('a.py', 'TODO FIXME\n')
    repo.pit('two', 'trigger: [{kind: content, pattern: TODO}, {kind: content, pattern: FIXME}]')
    assert outcome(repo)['existing'] == 1


def test_syntax_counts_code_and_not_comments(repo):
    repo.write('a.py', '# print(1)\nprint(2)\n')
    repo.save()
    trigger = "{kind: syntax, language: python, code: 'print($A)', only_new: true}"
    repo.pit('rule', f'trigger: {trigger}\nexamples: {{fires: print(1)}}')
    assert places(repo) == [('a.py', 2)]


@pytest.mark.parametrize(('gates', 'count'), [(['agent', 'ci'], 1), (['agent'], 0)])
def test_a_command_counts_in_scripts_unless_it_binds_agents_only(repo, gates, count):
    repo.write('build.sh', 'echo "npm install"\nnpm install\n')
    repo.write('notes.txt', 'npm install\n')
    repo.rule(kind='command', runs='npm install', gates=gates, only_new=True)
    assert outcome(repo)['existing'] == count
    assert ("In today's tree" in repo.fdd('backtest').out) == bool(count)


@pytest.mark.parametrize(
    'trigger',
    [
        {'kind': 'protect', 'paths': 'api/**'},
        {'kind': 'change', 'when_changed': 'api/**', 'must_change': 'docs/**'},
        {'kind': 'ai-context', 'when_touching': 'api/**', 'context': 'Careful.'},
    ],
)
def test_a_rule_on_paths_counts_the_files_that_it_covers(repo, trigger):
    for name in ('api/a.py', 'api/b.py', 'api/old.py', 'docs/api.md', 'web/api/c.py'):
        repo.write(name)
    repo.rule(exclude='**/old.py', **trigger)
    found = outcome(repo)
    assert (found['existing'], found['existing_files'], found['existing_hits']) == (2, 2, 0)
    assert 'its globs cover 2 files.\n    api/a.py\n    api/b.py' in repo.fdd('backtest').out


def test_a_glob_that_misses_says_so(repo):
    repo.write('db/migrations/1.sql')
    repo.pit('frozen', FROZEN)
    assert 'its globs cover 0 files' in repo.fdd('backtest').out


def test_protect_covers_an_ignored_file_but_enters_no_ignored_folder(repo):
    repo.write('.gitignore', '.env\nnode_modules/\n')
    repo.write('.env')
    repo.write('node_modules/x/.env')
    repo.rule(kind='protect', paths='**/.env')
    assert places(repo) == [('.env', None)]


def test_samples_come_from_all_over_the_tree(repo):
    for name in 'abc':
        repo.write(f'{name}.py', 'TODO\n' * 30)
    repo.rule(kind='content', pattern='TODO')
    out = repo.fdd('backtest').out
    assert all(f'    {name}.py:1: TODO' in out for name in 'abc') and 'and 87 more' in out
    assert outcome(repo)['existing'] == 90 and len(places(repo)) == 20


@pytest.mark.parametrize('flags', [[], ['--json']])
def test_a_secret_file_is_not_quoted(repo, flags):
    repo.write('.env', 'host=swordfish\n')
    repo.write('vault/a.txt', 'host=swordfish\n')
    repo.rule('hidden', kind='protect', paths='vault/**', permissions={'read': 'deny'})
    repo.rule(kind='content', pattern='host=')
    said = repo.fdd('backtest', 'rule', *flags).said
    assert 'vault/a.txt' in said and 'swordfish' not in said


def test_each_file_past_a_size_limit_counts_though_it_has_not_grown(repo):
    repo.write('long.py', 'x\n' * 4)
    repo.write('just.py', 'x\n' * 3)
    repo.save()
    repo.rule(kind='size', scope='*.py', max_lines=3)
    assert places(repo) == [('long.py', None)]
    assert 'long.py: 4 lines, over the limit of 3 lines' in repo.fdd('backtest').out


def test_a_match_with_its_comment_is_no_hit(repo):
    repo.write('a.py', 'eval(a)\n\neval(b)  # safe: a literal\n')
    repo.rule(kind='content', pattern='eval', unless_comment='safe:')
    assert places(repo) == [('a.py', 1)]


@pytest.mark.parametrize(
    'trigger',
    [
        '{kind: content, pattern: npm}',
        '{kind: command, runs: npm install}',
        "{kind: protect, paths: '*.sh'}",
    ],
)
def test_only_the_pits_folder_counts(repo, trigger):
    for name in ('build.sh', 'web/build.sh', 'website/build.sh'):
        repo.write(name, 'npm install\n')
    repo.save()
    repo.pit('rule', f'within: web\ntrigger: {trigger}')
    assert [path for path, _ in places(repo)] == ['web/build.sh']
