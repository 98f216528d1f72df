"""Keys and `.env` files that lie where no pit denies reading, such as `~/.ssh/id_rsa`.

The session's own rules on reading hold for them. Other files out there are none of our business.
"""

from __future__ import annotations

import os

from fdd_hooks.gates.agent.screen import Screen
from fdd_hooks.support import files, folding, globs, masking, paths, text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from fdd_hooks.gates.agent.predict.effects import PredictedEffects
    from fdd_hooks.shell.model import RecursiveSearch

_MOST_ENTRIES = 5000  # of a searched folder, the nearest first
_LARGEST_KEY = 64 * 1024
_INSTALLED = ('node_modules', 'site-packages', '.git')


def denied(real: str, effects: PredictedEffects) -> str | None:
    """The file's name as it is put to the pits, if one of them denies it."""
    in_home = paths.below(paths.real(os.path.expanduser('~')), real)
    name = f'~/{in_home}' if in_home else paths.with_slashes(real)
    literals = Screen(effects.book).path_literals(('touched',))
    if not any(folding.key(literal) in folding.key(name) for literal in literals):
        return None
    from fdd_hooks import kinds

    for trigger in effects.book.hiding_files(effects.branch):
        anywhere = [glob for glob in kinds.of(trigger).path_globs() if glob.startswith('**/')]
        if globs.match(anywhere, name) and not trigger.excludes(name):
            return name if _is_secret(real, is_in_home=name.startswith('~/')) else None
    return None


def shown_by(search: RecursiveSearch, effects: PredictedEffects) -> list[str]:
    from fdd_hooks.gates.agent.predict import recursive_search

    folder = os.path.realpath(search.folder)
    names = {}
    for path in _likely_secrets(folder, effects.book.checkout.root):
        if name := denied(path, effects):
            names[path] = name
    return [names[path] for path in recursive_search.shown(search, list(names))]


def _is_secret(path: str, *, is_in_home: bool) -> bool:
    """Elsewhere a name is too little: an agent's scratch files and the system's certificates."""
    if not set(_INSTALLED).isdisjoint(path.split(os.sep)):
        return False
    if is_in_home and masking.is_secret_name(os.path.basename(path)):
        return True
    if not os.path.isfile(path) or os.path.getsize(path) > _LARGEST_KEY:
        return False
    return masking.holds_key(text.decode(files.read(path) or b''))


def _likely_secrets(start: str, root: str) -> Iterator[str]:
    folders = [start]
    budget = _MOST_ENTRIES
    for folder in folders:  # the list grows as it is walked
        try:
            with os.scandir(folder) as listing:
                entries = list(listing)
        except OSError:
            continue
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                if entry.path != root and entry.name not in _INSTALLED:
                    folders.append(entry.path)
            elif masking.is_secret_name(entry.name) or os.path.basename(folder) == '.ssh':
                yield entry.path
        budget -= len(entries)
        if budget < 0:
            return
