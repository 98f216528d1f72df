"""Tell whether one trigger surely objects to all that another does. In doubt, it does not."""

from __future__ import annotations

from fdd_hooks import fields, kinds
from fdd_hooks.model import Pit, Trigger


def keeps(new: Trigger, old: Trigger) -> bool:
    if new.kind != old.kind or new.is_allowance():
        return False
    if new.needs_session and not old.needs_session:  # it has left the commit and CI
        return False
    kind = kinds.get(old.kind)
    for name, field in kind.all_fields().items():
        now, before = new.fields.get(name), old.fields.get(name)
        if now != before and not field.stricter(now, before):
            return False
    if kind.has_requirements and not set(new.pit.checks).issuperset(old.pit.checks):
        return False
    allowed_before = _allowances(old.pit)
    allows_no_more = all(each in allowed_before for each in _allowances(new.pit))
    return allows_no_more and _holds_as_widely(new.pit, old.pit)


def _allowances(pit: Pit) -> list[dict[str, object]]:
    return [_without_wording(trigger) for trigger in pit.triggers if trigger.is_allowance()]


def _without_wording(trigger: Trigger) -> dict[str, object]:
    declared = kinds.get(trigger.kind).all_fields()
    return {
        name: value
        for name, value in trigger.fields.items()
        if declared[name].stricter is not fields.wording_only
    }


def _holds_as_widely(new: Pit, old: Pit) -> bool:
    lasts = new.expires is None or (old.expires is not None and new.expires >= old.expires)
    return lasts and new.branch in (None, old.branch)
