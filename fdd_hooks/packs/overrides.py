"""The overrides of a pack: how each stands, and their removal with the pits that they name."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fdd_hooks.packs.changes import PackChange
from fdd_hooks.pits import layout, overriding
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.reports import wording
from fdd_hooks.setup import plan
from fdd_hooks.setup.config_edit import yaml_edit
from fdd_hooks.support.errors import FddError

if TYPE_CHECKING:
    from fdd_hooks.model import Override


def as_json(book: Rulebook, name: str) -> dict[str, object]:
    given = _of_pack(book, name)
    rows = [{**override, 'status': _status(book, override)} for override in given]
    trials = (row for row, each in zip(rows, given, strict=True) if overriding.is_trial(each))
    return {'trial': next(trials, None), 'overrides': rows}


def in_words(book: Rulebook, name: str) -> list[str]:
    lines = []
    for override in _of_pack(book, name):
        what = 'trial' if overriding.is_trial(override) else 'override'
        status = _status(book, override)
        lines.append(f'  {what} of {override["id"]} ({status}): {wording.override(override)}')
    return lines


def _of_pack(book: Rulebook, name: str) -> list[Override]:
    return [each for key, each in book.overrides.items() if key.startswith(f'{name.casefold()}/')]


def _status(book: Rulebook, override: Override) -> str:
    if overriding.has_lapsed(override, book.today):
        return 'lapsed'
    pits = book.overridden_pits()
    if any(pit.override == override for pit in pits):
        return 'active'
    return 'refused' if any(pit.refused_override == override for pit in pits) else 'unused'


def orphaned(book: Rulebook, due: list[PackChange]) -> list[str]:
    """Left behind, they would fail every hook."""
    return [pit_id for pit_id in book.overrides if any(change.drops(pit_id) for change in due)]


def remove(checkout: Checkout, pit_ids: list[str]) -> list[str]:
    """Returns the lines to show."""
    if not pit_ids:
        return []
    named = ', '.join(pit_ids)
    try:
        config = yaml_edit.YamlEditor(plan.read_text(checkout, layout.CONFIG) or '', layout.CONFIG)
        for key in list(config.root.get('overrides').members):
            if key.casefold() in pit_ids:
                config.remove(('overrides',), key)
        if not config.root.get('overrides').members:
            config.remove((), 'overrides')
        config.value()  # raises if an alias has lost its anchor
        plan.apply(checkout, {layout.CONFIG: plan.encode(config.source)})
    except FddError as error:
        return [f'warning: remove the overrides of {named} from {layout.CONFIG} by hand: {error}']
    return [f'removed the overrides of {named} from {layout.CONFIG}']
