"""The backtest of `pack add` and `pack update` has limits, and says when it met one."""

import itertools

import pytest

from fdd_hooks.evidence.backtest import bounded
from testing import packs


@pytest.fixture
def source(tmp_path, monkeypatch):
    monkeypatch.setattr(bounded, '_processor_time', lambda: 1.0)
    return packs.publish(tmp_path / 'acme.git')


def commit_prints(repo, count):
    for number in range(count):
        repo.write(f'file_{number}.py', f'print({number})\n')
        repo.save(f'Print {number}')


def added(repo, source):
    result = repo.fdd('pack', 'add', source.path.as_uri())
    assert result.code == 0, result.said
    return result.out


@pytest.mark.parametrize(('count', 'is_cut'), [(3, False), (4, True)])
def test_it_says_how_far_it_looked_only_if_there_is_more(repo, source, monkeypatch, count, is_cut):
    monkeypatch.setattr(bounded, 'MOST_COMMITS', 3)
    commit_prints(repo, count)
    out = added(repo, source)
    assert 'would have stopped 3 of 3 commits' in out
    assert ('looked at the last 3 commits.' in out) == ('`--commits N`' in out) == is_cut


@pytest.mark.parametrize('place', [0, 1, 2])
@pytest.mark.parametrize('huge', ['files', 'bytes'])
def test_a_huge_commit_is_left_out_and_the_others_are_judged(repo, source, huge, place):
    for number in range(3):
        repo.write(f'a_{number}.py', 'print(1)\n')
        if number == place and huge == 'files':
            for each in range(bounded.MOST_FILES):
                repo.write(f'lib/{each}.py')
        elif number == place:
            repo.write('tables.py', 'x' * bounded.MOST_BYTES)
        repo.save()
    out = added(repo, source)
    assert 'would have stopped 2 of 2 commits' in out
    assert 'looked at the last 3 commits, and left out 1 as too large.' in out
    assert 'stopped 3 of 3' in repo.fdd('backtest').out


def test_with_only_huge_commits_no_pit_passes_for_clean(repo, source):
    repo.write('tables.py', 'print(1)\n' * bounded.MOST_BYTES)
    repo.save()
    out = added(repo, source)
    assert 'left out 1 as too large' in out
    assert 'would have stopped' not in out and 'No backtest' not in out


def test_out_of_time_it_still_judges_one_commit(repo, source, monkeypatch):
    commit_prints(repo, 3)
    monkeypatch.setattr(bounded, '_processor_time', itertools.count(1).__next__)
    out = added(repo, source)
    assert 'would have stopped 1 of 1 commit' in out and 'looked at the last 1 commit.' in out


def test_an_update_has_the_same_limits(repo, source, monkeypatch):
    monkeypatch.setattr(bounded, 'MOST_COMMITS', 2)
    commit_prints(repo, 2)
    packs.add(repo, source)
    source.write('no-todo.md', packs.NO_TODO)
    source.save()
    out = repo.fdd('pack', 'update').out
    assert 'none of 2 past commits' in out and 'looked at the last 2 commits' in out


def test_a_huge_file_is_not_measured_either(repo, source):
    source.write('no-print.md', '---\ntrigger: {kind: size, max_lines: 10}\n---\n')
    source.save()
    repo.write('tables.py', '\n' * (bounded.MOST_BYTES + 1))
    repo.save()
    assert 'left out 1 as too large' in added(repo, source)


@pytest.mark.parametrize(('folder', 'is_ignored'), [('web', False), ('api', True)])
def test_within_means_what_it_will_mean_at_the_gates(repo, source, folder, is_ignored):
    source.write('no-print.md', packs.NO_PRINT.replace('title:', 'within: web\ntitle:'))
    source.save()
    assert source.fdd('validate').code == 0
    repo.write(f'{folder}/a.txt')
    commit_prints(repo, 1)
    out = added(repo, source)
    assert ('stopped 1 of 1' in out) == ('holds in the whole repository' in out) == is_ignored
