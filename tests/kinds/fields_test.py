"""A field's one declaration gives its value, and which way is stricter."""

import pytest

from fdd_hooks import fields, kinds
from fdd_hooks.kinds.protect import Protect
from fdd_hooks.kinds.shared import Requirements
from fdd_hooks.model import Pit
from fdd_hooks.pits import pit_file, strictness, writer


def protect(override=None, **given):
    trigger = {'kind': 'protect', 'paths': 'db/**', **given}
    record, _ = pit_file.parse(writer.render({'trigger': trigger}, ''), 'a.md')
    return Pit(record, override).triggers[0]


def test_a_rule_reads_its_fields_with_their_types():
    rule = kinds.of(protect(removed='^test', between=['start']))
    assert rule.paths == ['db/**']
    assert rule.removed.is_in('test a')
    assert (rule.between.start.typed, rule.between.end) == ('start', None)


def test_a_field_that_is_not_given_has_its_default():
    trigger = protect()
    rule = kinds.of(trigger)
    assert (rule.unless_changed, rule.added, rule.unless_replaced) == ([], None, False)
    assert (trigger.action, trigger.gates) == ('block', ['agent', 'commit', 'ci'])
    assert trigger.read(Requirements.must_run) == []
    assert not trigger.has(Protect.permissions)


def test_an_override_shows_in_the_typed_fields():
    trigger = protect({'action': 'warn', 'exclude': ['b']}, action='ask', exclude='a')
    assert (trigger.action, trigger.exclude) == ('warn', ['a', 'b'])


def test_a_field_must_say_which_way_is_stricter():
    with pytest.raises(TypeError, match='stricter'):
        fields.Flag('something new')


def test_a_field_for_agents_only_loosens_a_rule_whatever_else_it_says(monkeypatch):
    novel = fields.Flag('new', stricter=fields.when_present, agents_only=True, name='novel')
    monkeypatch.setitem(Protect.fields, 'novel', novel)
    assert protect(novel=True).binds_agents_only()
    assert not strictness.keeps(protect(novel=True), protect())


@pytest.mark.parametrize('name', kinds.NAMES)
def test_a_kind_names_only_fields_that_it_declares(name):
    kind = kinds.get(name)
    required = [field for group in kind.required for field in group]
    named = {kind.main_field, kind.other_main_field, *required} - {None}
    assert named <= set(kind.fields)
    assert sum(isinstance(field, fields.Paths) for field in kind.fields.values()) <= 1
