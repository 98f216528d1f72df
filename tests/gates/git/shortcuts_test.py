"""The commit and CI gates leave work out, and say the same as with FDD_JUDGE_ALL=1."""

import json
import shutil
import sys
from itertools import pairwise

import pytest

from fdd_hooks.ast_grep import program
from fdd_hooks.authoring import examples
from fdd_hooks.packs import builtin
from fdd_hooks.pits import cache
from fdd_hooks.repo.diff import Differ
from fdd_hooks.support import files
from fdd_hooks.support.errors import Unjudged
from testing.repo import Result

LONG = 'long' * 30
JUDGE_ALL = {'FDD_JUDGE_ALL': '1'}
# Each trigger, a name that it looks at, and a line that breaks it.
RULES = {
    'content': ({'kind': 'content', 'pattern': r'\bprint\('}, 'a.py', 'print({})\n'),
    'must_match': ({'kind': 'content', 'must_match': 'Copyright'}, 'a.py', 'value = {}\n'),
    'syntax': (
        {'kind': 'syntax', 'language': 'python', 'code': 'print($A)'},
        'a.py',
        'print({})\n',
    ),
    'command': ({'kind': 'command', 'runs': ['npm install']}, 'a.sh', 'npm install p{}\n'),
}
# What each does to a tree with old hits in `src/` and `lib/`, and the folders that then fail.
CHANGES = {
    'README': ('echo more >> README.md', []),
    'new file': ('mkdir src/new && cp hit src/new/$NAME', ['src/new']),
    'copy': ('mkdir src/copy && cp src/$NAME src/copy', ['src/copy']),
    'move in scope': ('mkdir src/moved && git mv src/$NAME src/moved', []),
    'move into scope': ('mkdir src/moved && git mv lib/$NAME src/moved', ['src/moved']),
    'move out of scope': ('mkdir out && git mv src/$NAME out', []),
    'edit beside a hit': ('echo "# note" >> src/$NAME', []),
}


def both_ways(gate, *args):
    quick, thorough = gate(*args), gate(*args, env=JUDGE_ALL)
    assert (quick.code, quick.said) == (thorough.code, thorough.said)
    return quick


def with_old_hits(repo, rule, **fields):
    trigger, name, line = RULES[rule]
    front_matter = {'trigger': trigger | fields}
    if rule == 'syntax':
        front_matter['examples'] = {'fires': 'print(1)'}
    repo.pit('rule', json.dumps(front_matter))
    repo.write('README.md')
    repo.write('hit', line.format(3))
    repo.write(f'src/{name}', line.format(1))
    repo.write(f'lib/{name}', line.format(2))
    repo.save()
    repo.git('switch', '-qc', 'work')
    return name


@pytest.fixture
def read(monkeypatch):
    """The paths of the files that are read."""
    paths = []
    real = files.read
    monkeypatch.setattr(files, 'read', lambda path: paths.append(path) or real(path))
    return paths


@pytest.fixture
def tested(monkeypatch):
    """The ids of the pits whose examples are run."""
    ids = []
    real = examples.outcomes
    monkeypatch.setattr(examples, 'outcomes', lambda pit: ids.append(pit.id) or real(pit))
    return ids


@pytest.mark.parametrize('is_committed', [True, False])
@pytest.mark.parametrize('change', CHANGES)
@pytest.mark.parametrize('kind', RULES)
def test_only_new_gives_the_verdict_of_a_whole_scan(repo, kind, change, is_committed):
    name = with_old_hits(repo, kind, only_new=True, scope=['src/**'])
    line, failing = CHANGES[change]
    assert repo.run('sh', '-c', line, env={'NAME': name}).code == 0
    repo.git('add', '-A')
    if is_committed:
        repo.save()
    result = both_ways(repo.in_ci)
    assert result.code == len(failing), result.said
    assert all(f'{folder}/{name}' in result.out for folder in failing)


@pytest.mark.parametrize('kind', RULES)
def test_only_new_reads_no_file_that_the_change_leaves_alone(repo, kind, read):
    name = with_old_hits(repo, kind, only_new=True, scope=['src/**'])
    old = str(repo.path / 'src' / name)
    repo.write('README.md', 'more\n')
    assert repo.in_ci().code == 0
    assert old not in read
    assert repo.in_ci(env=JUDGE_ALL).code == 0
    assert old in read


@pytest.mark.parametrize('kind', RULES)
def test_a_pit_that_judges_old_lines_still_finds_them_beside_one_that_does_not(repo, kind):
    name = with_old_hits(repo, kind)
    repo.rule('new', kind='content', pattern='.', scope=['src/**'], only_new=True)
    result = both_ways(repo.in_ci)
    assert result.code == 1
    assert f'src/{name}' in result.out
    assert f'lib/{name}' in result.out


def test_a_new_hit_is_found_in_any_batch_of_files(repo):
    for number in range(600):
        repo.write(f'src/m{number:03}.py', 'value = 1\n')
    with_old_hits(repo, 'syntax', only_new=True)
    for number in (0, 300, 599):
        repo.write(f'src/m{number:03}.py', f'print({number + 10})\n')
    assert both_ways(repo.in_ci).out.count('.py:1') == 3


def test_a_missing_ast_grep_fails_ci_though_no_code_has_changed(repo, monkeypatch):
    with_old_hits(repo, 'syntax', only_new=True)

    def locate(python=sys.executable):
        raise Unjudged('it needs ast-grep', 'Install it.')

    monkeypatch.setattr(program, 'locate', locate)
    result = both_ways(repo.in_ci, 'fdd-syntax')
    assert result.code == 1
    assert 'it needs ast-grep' in result.out


def with_example(repo, name, fires='npm install'):
    trigger = {'kind': 'command', 'runs': ['npm install']}
    repo.pit(name, json.dumps({'trigger': trigger, 'examples': {'fires': [fires]}}))


def test_examples_run_again_only_for_a_pit_that_has_changed(repo, tested):
    with_example(repo, 'one')
    with_example(repo, 'two')
    assert repo.at_commit().code == 0
    assert tested == ['one', 'two']
    repo.save()
    repo.write('README.md')
    assert repo.at_commit().code == repo.in_ci().code == 0
    assert tested == ['one', 'two']
    with_example(repo, 'two', 'npm i')
    assert repo.at_commit().code == 0
    assert tested == ['one', 'two', 'two']


@pytest.mark.parametrize('cause', ['switch', 'upgrade', 'damage', 'fresh clone', 'fdd test'])
def test_examples_that_held_run_again(repo, tested, monkeypatch, cause):
    with_example(repo, 'one')
    repo.save()
    assert repo.in_ci().code == 0
    if cause == 'switch':
        monkeypatch.setenv('FDD_JUDGE_ALL', '1')
    elif cause == 'upgrade':
        monkeypatch.setattr(cache, '__version__', '99.0')
    elif cause == 'damage':
        kept = repo.path / '.git/fdd/passed-examples'
        kept.write_bytes(kept.read_bytes()[:-3])
    elif cause == 'fresh clone':
        shutil.rmtree(repo.path / '.git/fdd')
    result = repo.fdd('test') if cause == 'fdd test' else repo.in_ci()
    assert result.code == 0
    assert tested == ['one', 'one']


def test_a_failing_example_keeps_failing(repo):
    with_example(repo, 'sound')
    with_example(repo, 'one')
    assert repo.at_commit().code == 0
    with_example(repo, 'one', 'npm test')
    repo.save()
    repo.git('switch', '-qc', 'work')
    repo.write('README.md')
    for gate in (repo.at_commit, repo.at_commit, repo.in_ci):
        result = both_ways(gate)
        assert result.code == 1
        assert 'the example `npm test` should fire' in result.said


def test_an_example_that_held_fails_once_the_config_drops_its_wrapper(repo):
    repo.write('.fdd/config.yaml', 'wrappers: [in-box]\n')
    with_example(repo, 'one', 'in-box npm install')
    assert repo.at_commit().code == 0
    repo.write('.fdd/config.yaml', '')
    assert 'should fire' in both_ways(repo.at_commit).said


def test_an_example_fails_once_its_pit_is_switched_on_again(repo):
    with_example(repo, 'sound')
    with_example(repo, 'one', 'npm test')
    repo.write('.fdd/config.yaml', 'overrides:\n  one: {action: "off", reason: Later.}\n')
    assert repo.at_commit().code == 0
    repo.write('.fdd/config.yaml', '')
    assert 'should fire' in both_ways(repo.at_commit).said


@pytest.mark.parametrize('pack', builtin.names())
def test_the_examples_of_a_built_in_pack_hold_and_so_need_no_run(repo, tested, pack):
    assert repo.fdd('pack', 'add', pack).code == 0
    repo.save()
    tested.clear()
    quick = repo.in_ci()
    assert not tested
    thorough = repo.in_ci(env=JUDGE_ALL)
    assert len(tested) == len(builtin.read(pack))
    assert (quick.code, quick.said) == (thorough.code, thorough.said)
    assert quick.code == 0


def test_an_edited_pit_of_a_built_in_pack_fails_its_examples_and_its_lock(repo):
    assert repo.fdd('pack', 'add', 'file-safety').code == 0
    repo.save()
    assert repo.at_commit().code == 0
    with_example(repo, '../packs/file-safety/no-rm-star', 'npm test')
    repo.save()
    for _ in range(2):
        said = both_ways(repo.at_commit).said
        assert 'should fire' in said
        assert 'differs from what .fdd/packs.lock pins' in said


def test_a_lock_that_was_sound_fails_once_it_is_edited(repo):
    assert repo.fdd('pack', 'add', 'file-safety').code == 0
    repo.save()
    assert repo.at_commit().code == 0
    repo.write('.fdd/packs.lock', repo.read('.fdd/packs.lock').replace('sha256:', 'sha256:0'))
    assert both_ways(repo.at_commit).code == 1


def test_a_team_s_wrappers_put_built_in_examples_to_the_test(repo, tested):
    assert repo.fdd('pack', 'add', 'file-safety').code == 0
    repo.write('.fdd/config.yaml', 'wrappers: [in-box]\n')
    tested.clear()
    assert repo.at_commit().code == 0
    assert len(tested) == len(builtin.read('file-safety'))


def in_parts(repo):
    """Calls the hook as pre-commit does for a long list: once for each folder of the tree."""

    def run(*flags, env=None):
        names = repo.git('ls-files').split('\n')
        starts = [0, *(names.index(f'{folder}/{LONG}0') for folder in 'bc'), len(names)]
        signs = {'PRE_COMMIT': '1', **(env or {})}
        parts = (names[start:end] for start, end in pairwise(starts))
        results = [repo.fdd('hook', 'fdd-all', *flags, *part, env=signs) for part in parts]
        return Result([each.code for each in results], ''.join(each.said for each in results), '')

    return run


@pytest.fixture
def long_tree(repo):
    for folder in 'abc':
        for number in range(20):
            repo.write(f'{folder}/{LONG}{number}')
    repo.rule('new', kind='content', pattern='fresh', only_new=True)
    repo.rule('any', kind='content', pattern='stale')
    repo.write('b/old', 'fresh, but older than the change\n')
    repo.save()
    return repo


def test_a_part_of_a_list_with_no_changed_file_takes_no_diff(long_tree, monkeypatch):
    diffs = []
    real = Differ.changes
    monkeypatch.setattr(Differ, 'changes', lambda *args: diffs.append(args) or real(*args))
    long_tree.git('switch', '-qc', 'work')
    long_tree.write(f'c/{LONG}1', 'edited\n')
    assert in_parts(long_tree)().code == [0, 0, 0]
    assert len(diffs) == 2
    assert in_parts(long_tree)(env=JUDGE_ALL).code == [0, 0, 0]
    assert len(diffs) == 5


def test_each_part_of_a_list_finds_its_new_and_its_old_hits(long_tree):
    long_tree.write('b/older', 'stale\n')
    long_tree.save()
    long_tree.git('switch', '-qc', 'work')
    assert both_ways(in_parts(long_tree)).code == [0, 1, 0]
    long_tree.write(f'c/{LONG}1', 'fresh\n')
    result = both_ways(in_parts(long_tree))
    assert result.code == [0, 1, 1]
    assert result.out.count('This is older than the change') == 1


def test_an_ack_holds_in_a_part_with_no_changed_file(long_tree):
    long_tree.write('b/older', 'stale\n')
    long_tree.save()
    long_tree.git('switch', '-qc', 'work')
    assert long_tree.fdd('ack', 'any', '--path', 'b/older', '--reason', 'It goes soon.').code == 0
    long_tree.save()
    assert both_ways(in_parts(long_tree)).code == [0, 0, 0]


def test_a_part_goes_by_no_changes_but_those_of_its_own_base(long_tree):
    long_tree.git('switch', '-qc', 'stacked')
    long_tree.write('c/new', 'fresh\n')
    long_tree.save()
    long_tree.git('switch', '-qc', 'work')
    long_tree.save()
    names = long_tree.git('ls-files').split('\n')
    last = names.index(f'c/{LONG}0')
    hook, env = ('hook', 'fdd-all', '--base'), {'PRE_COMMIT': '1'}
    assert long_tree.fdd(*hook, 'stacked', *names[:last], env=env).code == 0
    assert 'c/new:1: fresh' in long_tree.fdd(*hook, 'main', *names[last:], env=env).out
