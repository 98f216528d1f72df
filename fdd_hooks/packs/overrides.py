"""Remove the overrides of the pits that a pack loses. Left behind, they would fail every hook."""

from __future__ import annotations

from fdd_hooks.packs.changes import PackChange
from fdd_hooks.pits import layout
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.setup import plan
from fdd_hooks.setup.config_edit import yaml_edit
from fdd_hooks.support.errors import FddError


def orphaned(book: Rulebook, due: list[PackChange]) -> list[str]:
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
