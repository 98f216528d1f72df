import sys

import pytest

from fdd_hooks import kinds
from testing.repo import PROJECT
from testing.soaking import pits
from testing.soaking.soak import Soak


@pytest.fixture
def history(repo):
    repo.write('z.py', 'a.get(1)\n')
    repo.write('README.md', '# Shop\n')
    repo.save('Start')
    repo.git('mv', 'z.py', 'zz.py')
    repo.write('a.py', 'b.get(2)  # TODO\n')
    repo.save('Rename a file, and add another')
    return repo


def test_it_has_a_pit_of_every_kind():
    assert {pit['trigger']['kind'] for pit in pits.for_files([]).values()} == set(kinds.NAMES)


@pytest.mark.slow
def test_a_sound_history_is_clean_and_left_as_it_was(history):
    transcript = PROJECT / 'testing/transcripts/claude.jsonl'
    soak = (sys.executable, '-m', 'testing.soaking', str(history.path), str(transcript))
    result = history.run(*soak, env={'PYTHONPATH': str(PROJECT)})
    assert result.code == 0, result.said
    assert 'backtest: 2 commits' in result.out and ' of 1 sessions' in result.out
    assert result.out.endswith('clean\n')
    assert not history.git('status', '--porcelain', '--ignored')


@pytest.mark.slow
def test_an_unjudged_finding_fails_it(history, tmp_path, monkeypatch):
    slow = {'trigger': {'kind': 'content', 'pattern': '^(a+)+$'}}
    monkeypatch.setattr(pits, 'for_files', lambda paths: {'slow': slow})
    monkeypatch.setattr(pits, 'PACKS', ())
    history.write('long.txt', 'a' * 40 + 'b\n')
    history.save()
    soak = Soak(history.path, tmp_path)
    soak.add_pits()
    soak.backtest(commits=1)
    [fault] = soak.faults
    assert fault.startswith('backtest: slow: given up')
