"""Random pits on random histories: the three gates and `backtest` agree, and none crashes.

The differences that they may show are those that docs/pits.md lists.
`FDD_SEEDS=200 pytest tests/one_verdict_histories_test.py` tries more histories.
"""

import os
import random
from functools import partial

import pytest

from fdd_hooks import kinds
from fdd_hooks.fields import Flag, neither_way
from testing.histories import pits
from testing.histories.team import Team

HANDS = 3  # so many histories hold every field between them
SEEDS = int(os.environ.get('FDD_SEEDS', HANDS))


def steps_of(team, chance):
    """Each step once, so that every pit meets it, and a few of them again."""
    editor = team.editor
    changes = [editor.create, editor.update, editor.update_with_news, editor.delete, editor.rename]
    changes += [editor.rename_beside_a_hit, editor.move_a_line, editor.drop_the_check]
    steps = [partial(team.commit, change) for change in changes]
    steps += [team.merge, team.rebase, team.pull_request, team.weaken_a_pit, team.call_tools]
    steps += chance.choices([*steps, team.branch_off], k=2)
    chance.shuffle(steps)
    return steps


@pytest.mark.parametrize('seed', range(SEEDS))
def test_the_gates_agree(tmp_path, seed):
    chance = random.Random(seed)
    team = Team(tmp_path, chance, pits.deal(chance, seed, HANDS))
    for step in steps_of(team, chance):
        step()
    assert len(team.fired) > len(kinds.NAMES) / 2


def test_every_field_of_every_kind_can_be_drawn():
    for name, field in pits.all_fields():
        assert field in pits.draw(random.Random(0), name, field)['trigger']


def test_the_quick_run_holds_every_field():
    dealt = [pits.deal(random.Random(seed), seed, HANDS) for seed in range(HANDS)]
    triggers = [pit['trigger'] for hand in dealt for pit in hand.values()]
    held = {(trigger['kind'], field) for trigger in triggers for field in trigger}
    own = {(name, field) for name in kinds.NAMES for field in kinds.get(name).fields}
    assert own <= held
    assert {field for _, field in pits.all_fields()} <= {field for _, field in held}


def test_a_new_field_cannot_be_left_out(monkeypatch):
    monkeypatch.setitem(kinds.get('content').fields, 'novel', Flag('new', stricter=neither_way))
    with pytest.raises(pits.CannotDraw, match='content has no values for novel'):
        pits.deal(random.Random(0), 0, HANDS)
