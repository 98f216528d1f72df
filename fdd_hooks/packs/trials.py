"""Start a pack softly, with an override under which it only warns for some days."""

from __future__ import annotations

import contextlib
import datetime
from collections.abc import Iterator

from fdd_hooks.pits import layout, overriding
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.setup import plan
from fdd_hooks.setup.config_edit import ConfigEditor
from fdd_hooks.support import files, text
from fdd_hooks.support.errors import FddError

MOST_DAYS = 3650


@contextlib.contextmanager
def starting(book: Rulebook, name: str, days: int) -> Iterator[list[str]]:
    """Write the trial, and give the lines to show. It is taken back if the block fails."""
    checkout = book.checkout
    pack = overriding.whole_pack(name)
    present = book.overrides.get(pack.casefold())
    if present and not (overriding.is_trial(present) or overriding.has_lapsed(present, book.today)):
        raise FddError(
            f'{layout.CONFIG}:{present["line"]}: `{pack}` has an override that is no trial, so '
            'nothing was changed. Remove it, or drop `--trial`.'
        )
    until = datetime.date.fromisoformat(book.today) + datetime.timedelta(days=days)
    trial = {'action': 'warn', 'until': until, 'reason': f'A trial of {text.counted(days, "day")}.'}
    before = files.read(checkout.path(layout.CONFIG))
    plan.apply(checkout, _with_override(book, pack, trial))
    try:
        yield [
            f'{name} is on trial: it only warns until {until} (UTC), and holds in full from the '
            'next day.',
            f'To enforce it sooner, remove `{pack}` from `overrides` in {layout.CONFIG}.',
        ]
    except BaseException:
        plan.apply(checkout, {layout.CONFIG: before})
        raise


def left_out(book: Rulebook, name: str) -> list[str]:
    """A warning for each pit of the pack that its trial does not reach."""
    pits = [pit for pit in book.live_pits if layout.pack_of(pit.loaded_as) == name]
    return [f'warning: {cause}' for cause in map(overriding.outranking, pits) if cause]


def _with_override(book: Rulebook, pack: str, fields: dict[str, object]) -> plan.Plan:
    config = ConfigEditor(book.checkout, layout.CONFIG)
    section = _as_spelt(config.value, 'overrides')
    overrides = config.value.get(section)
    spelt = _as_spelt(overrides, pack)
    if isinstance(overrides, dict) and spelt in overrides:
        config.remove((section,), spelt)
        if not config.value[section]:
            config.remove((), section)
    config.put((section,), pack, fields)
    return config.changes()


def _as_spelt(mapping: object, key: str) -> str:
    """The loader takes a key in any letter case."""
    keys = map(str, mapping) if isinstance(mapping, dict) else ()
    return next((each for each in keys if each.casefold() == key.casefold()), key)
