"""Tell whether one trigger surely objects to all that another does. In doubt, it does not."""

from __future__ import annotations

from fdd_hooks import fields, kinds
from fdd_hooks.model import Pit, Trigger
from fdd_hooks.support import globs


def keeps(new: Trigger, old: Trigger) -> bool:
    if new.kind != old.kind or new.is_allowance():
        return False
    if new.needs_session and not old.needs_session:  # it has left the commit and CI
        return False
    if new.pit.allows_more_exceptions(old.pit):
        return False
    kind = kinds.get(old.kind)
    for name, field in kind.all_fields().items():
        now, before = new.fields.get(name), old.fields.get(name)
        if name == kind.path_field and _only_moves_up(new, old):
            continue
        if now != before and not field.stricter(now, before):
            return False
    if kind.goes_by_working_folder and not _holds_folder(new.pit, old.pit):
        return False
    if kind.has_requirements and not set(new.pit.checks).issuperset(old.pit.checks):
        return False
    allowed_before = _allowances(old.pit)
    allows_no_more = all(each in allowed_before for each in _allowances(new.pit))
    return allows_no_more and _holds_as_widely(new.pit, old.pit)


def _holds_folder(new: Pit, old: Pit) -> bool:
    return not new.within or f'{old.within}/'.startswith(f'{new.within}/')


def _only_moves_up(new: Trigger, old: Trigger) -> bool:
    """As `**/*.ts` does when `within` is widened or dropped."""
    if not old.pit.within or not _holds_folder(new.pit, old.pit):
        return False
    wanted = _at_any_depth(old)
    return None not in wanted and wanted <= _at_any_depth(new)


def _at_any_depth(trigger: Trigger) -> set[str | None]:
    """What follows the `**` at the start of its folder, in each glob. None for any other glob."""
    folder = trigger.pit.within
    start = globs.in_folder(folder, '**') if folder else '**'
    path_globs = kinds.of(trigger).path_globs()
    return {glob.removeprefix(start) if glob.startswith(start) else None for glob in path_globs}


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
