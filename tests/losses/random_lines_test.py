"""Random lines are judged and then run, in random states of a real repository.

`FDD_SEEDS=200 pytest -s tests/losses/random_lines_test.py` tries more, and prints the figures.
"""

import os
import shutil

import pytest

from testing.losses import states, trials

SEEDS = int(os.environ.get('FDD_SEEDS', '6'))
LINES_FOR_EACH_STATE = 10


@pytest.mark.slow
def test_no_line_that_lost_work_had_passed(tmp_path):
    folder, template = tmp_path / 'now', tmp_path / 'template'
    states.first_commits(folder)
    shutil.copytree(folder, template)
    tried = []
    for seed in range(SEEDS):
        tried += trials.trials(template, folder, seed, LINES_FOR_EACH_STATE)

    losing = [trial for trial in tried if trial.lost]
    harmless = [trial for trial in tried if not trial.lost]
    false_alarms = [trial for trial in harmless if trial.objections]
    print(f'{len(losing)} lines lost work; {len(false_alarms)} of {len(harmless)} others stopped')
    assert losing
    assert [trial for trial in losing if not trial.objections] == []
    assert len(false_alarms) <= len(harmless) / 4, false_alarms
