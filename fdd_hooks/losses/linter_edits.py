"""The edits that a formatter or a linter made by itself. Another run makes them again."""

from __future__ import annotations

import re
from collections import Counter

from fdd_hooks.repo import git
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.support import files, text

_STATE = 'linter-edits'
_MOST_FILES = 200
_WORD = re.compile(r'\w+')


def standing(checkout: Checkout) -> dict[str, str]:
    """The files that are still as a linter left them, each with its digest."""
    noted = files.unpack(files.read(checkout.state(_STATE)) or b'')
    if not isinstance(noted, dict):
        return {}
    return {path: digest for path, digest in noted.items() if _digest(checkout, path) == digest}


def files_with_work(checkout: Checkout) -> set[str]:
    """Those whose uncommitted edits are not a linter's alone."""
    return _edited(checkout) - standing(checkout).keys()


def note(checkout: Checkout, had_work: set[str]) -> None:
    """After a linter's run. A new word may be the person's, who was typing meanwhile."""
    candidates = sorted(_edited(checkout) - had_work)[:_MOST_FILES]
    noted = {path: _digest(checkout, path) for path in candidates if _adds_no_word(checkout, path)}
    if noted:
        files.write_state(checkout.state(_STATE), files.pack(noted))
    else:
        files.remove(checkout.state(_STATE))


def _edited(checkout: Checkout) -> set[str]:
    options = ('--porcelain', '-z', '--no-renames', '--untracked-files=no', '--ignore-submodules')
    return {entry[3:] for entry in git.fields(git.run(checkout.root, 'status', *options))}


def _adds_no_word(checkout: Checkout, path: str) -> bool:
    old = git.ask(checkout.root, 'cat-file', 'blob', f'HEAD:{path}')
    new = files.read(checkout.path(path))
    return old is not None and bool(new) and not _words(new) - _words(old)


def _words(data: bytes | None) -> Counter[str]:
    return Counter(_WORD.findall(text.decode(data or b'').casefold()))


def _digest(checkout: Checkout, path: str) -> str:
    return files.digest(files.read(checkout.path(path)) or b'')
