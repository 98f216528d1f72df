"""The pits of a pack that this machine cannot try, for want of an extra such as ast-grep."""

from __future__ import annotations

import sys
from collections.abc import Iterator

from fdd_hooks import kinds
from fdd_hooks.model import Pit
from fdd_hooks.support import text
from fdd_hooks.support.errors import Unjudged


def lack(pit: Pit) -> Unjudged | None:
    """It is no fault of the pack."""
    errors = (kinds.of(trigger).missing_extra(sys.executable) for trigger in pit.triggers)
    return next(filter(None, errors), None)


def warnings(pits: list[Pit], *, has_preview: bool) -> Iterator[str]:
    untried = {pit: error for pit in pits if pit.is_live() and (error := lack(pit))}
    for pit, error in untried.items():
        words = f'{text.counted(len(pit.examples), "example")} of {pit.id} could not be run here'
        if has_preview:
            words += ', and the preview leaves that pit out'
        yield f'warning: {words}: {error.cause}.'
    if untried:
        packages = kinds.packages({trigger.kind for pit in untried for trigger in pit.triggers})
        install = f'{text.shell_word(sys.executable)} -m pip install {" ".join(packages)}'
        yield f'The gates need that too. Unless pre-commit installs fdd-hooks, run `{install}`.'
