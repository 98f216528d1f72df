"""Doctor: the branches that work is merged into are known to be long-lived."""

from __future__ import annotations

import re
from collections.abc import Iterator

from fdd_hooks.pits import layout
from fdd_hooks.repo import bases_setting
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.repo.clone import Clone
from fdd_hooks.repo.long_lived import LongLived
from fdd_hooks.setup.doctor.verdict import Diagnosis
from fdd_hooks.support import files, yamldoc

_VERSION = r'v?\d+(?:\.(?:\d+|x))*'
_USUAL_NAME = re.compile(
    r'main|master|trunk|dev|devel|develop|development|next|staging|stable|maint|release|production'
    rf'|(?=.*[v.]){_VERSION}|{_VERSION}-(?:stable|maintenance|release|lts|branch)'
)
_USUAL_FAMILY = re.compile(
    rf'((?:releases?|stable|support|maint|maintenance|lts)(?:/|-(?={_VERSION}$)))[^/]+'
)
_MOST_SHOWN = 8


def examine(checkout: Checkout) -> Iterator[Diagnosis]:
    clone = Clone(checkout)
    long_lived = LongLived(clone)
    defaults = long_lived.defaults()
    if not defaults:
        return
    listed = bases_setting.parse(files.read(checkout.path(layout.CONFIG)) or b'')
    if pending := [pattern for pattern in listed if pattern not in long_lived.patterns()]:
        finding = f'{", ".join(pending)} in `bases` does not count yet'
        advice = f'`bases` is read from {defaults[0].shown}. Merge the config there.'
        yield Diagnosis('hint', 'bases', finding, advice)
        return
    names = {branch.name for branch in long_lived.on_remote(clone.remote_name)}
    names |= {branch.name for branch in long_lived.on_remote('upstream')}
    names -= {branch.name for branch in defaults}
    unlisted = [name for name in sorted(names) if not long_lived.is_named(name)]
    if suggested := list(dict.fromkeys(filter(None, map(_pattern_for, unlisted)))):
        shown = suggested[:_MOST_SHOWN]
        value = yamldoc.dump_flow([*long_lived.patterns(), *shown])
        finding = f'these branches look long-lived: {", ".join(shown)}'
        advice = (
            f'Work on them is now compared with {defaults[0].shown}. If they take merges, '
            f'put this in {layout.CONFIG} there:\nbases: {value}'
        )
        yield Diagnosis('hint', 'bases', finding, advice)


def _pattern_for(name: str) -> str | None:
    if family := _USUAL_FAMILY.fullmatch(name):
        return f'{family[1]}*'
    return name if _USUAL_NAME.fullmatch(name) else None
