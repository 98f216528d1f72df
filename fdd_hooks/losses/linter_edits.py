"""The edits that a formatter or a linter made by itself. Another run makes them again.

Somebody may edit a file while a linter runs, so only a change that keeps the code counts.
"""

from __future__ import annotations

import re
from collections import Counter

from fdd_hooks.repo import git
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.support import files, text

_STATE = 'linter-edits'
_MOST_FILES = 200
_IGNORE = re.compile(r'(?://|#) ?(?:nolint|noqa|eslint-disable|biome-ignore|rubocop:disable)\b.*')
_OPTIONAL_MARK = re.compile(r',(?=\s*[)\]}])|;(?=\s*$)', re.MULTILINE)
# A text in quotes, a word, or any other character but a space.
_TOKEN = re.compile(r"""("[^"\n]*"|'[^'\n]*'|\w+|\S)""")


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
    """After a linter's run."""
    candidates = sorted(_edited(checkout) - had_work)[:_MOST_FILES]
    noted = {path: _digest(checkout, path) for path in candidates if _keeps_code(checkout, path)}
    if noted:
        files.write_state(checkout.state(_STATE), files.pack(noted))
    else:
        files.remove(checkout.state(_STATE))


def _edited(checkout: Checkout) -> set[str]:
    options = ('--porcelain', '-z', '--no-renames', '--untracked-files=no', '--ignore-submodules')
    return {entry[3:] for entry in git.fields(git.run(checkout.root, 'status', *options))}


def _keeps_code(checkout: Checkout, path: str) -> bool:
    """It differs from HEAD only in layout, and in ignore comments that are gone."""
    data = files.read(checkout.path(path))
    if not data or not git.is_committed(checkout.root, path):
        return False
    old = text.decode(git.run(checkout.root, 'cat-file', 'blob', f'HEAD:{path}'))
    new = text.decode(data)
    return _tokens(old) == _tokens(new) and _ignores(new) <= _ignores(old)


def _tokens(code: str) -> list[str]:
    code = _OPTIONAL_MARK.sub('', _IGNORE.sub('', code))
    return [token.replace("'", '"') for token in _TOKEN.findall(code)]


def _ignores(code: str) -> Counter[str]:
    return Counter(map(str.rstrip, _IGNORE.findall(code)))


def _digest(checkout: Checkout, path: str) -> str:
    return files.digest(files.read(checkout.path(path)) or b'')
