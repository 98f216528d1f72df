"""Trust this clone's rules, and let the script hooks of this branch run as they are now.

Read them first: script hooks run outside the agent's sandbox. Those of the default branch, and
those that you wrote here, need no approval. Until a clone is trusted, the plugin and the user-level
hook show the model none of its pits' words.
"""

from __future__ import annotations

import argparse

from fdd_hooks.pits import layout, rulebook
from fdd_hooks.repo import checkout as checkouts
from fdd_hooks.repo import trusted_clone
from fdd_hooks.setup import script_hooks
from fdd_hooks.support import text
from fdd_hooks.support.errors import FddError

EXAMPLE = 'fdd trust'


def configure(parser: argparse.ArgumentParser) -> None:
    """It has no options."""


def run(args: argparse.Namespace) -> int:
    book = rulebook.load_existing(checkouts.here())
    was_trusted = trusted_clone.is_trusted(book.checkout)
    lines = script_hooks.trust_all(book)
    if not book.script_hooks:
        lines.append('There are no script hooks here.')
    elif not lines:
        lines.append('Every script hook is trusted already.')
    if not trusted_clone.is_trusted(book.checkout):
        folder = book.checkout.shared_state('')
        raise FddError(f'cannot record the trust. Make {folder} writable, and run this again.')
    if not was_trusted:
        lines.append("This clone is trusted now, so a user-level hook shows its pits' own words.")
    lines += [f'warning: {problem}' for problem in book.errors if problem.path == layout.CONFIG]
    print('\n'.join(map(text.inert, lines)))
    return 0
