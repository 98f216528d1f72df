"""Tell whether a search through a folder would show a file that is not to be read."""

from __future__ import annotations

import os

from fdd_hooks.repo import checkout as checkouts
from fdd_hooks.repo import git
from fdd_hooks.shell.model import RecursiveSearch, is_literal
from fdd_hooks.support import files
from fdd_hooks.support.paths import below, holds, native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.clients.event import Event
    from fdd_hooks.gates.agent.predict.effects import PredictedEffects


def of_search_tool(folder: str, event: Event) -> RecursiveSearch:
    """The clients' own tools run ripgrep on dotfiles too. A glob overrules what git ignores."""
    patterns = event.search_glob.split()
    if '{' not in event.search_glob:
        patterns = event.search_glob.replace(',', ' ').split()
    include = tuple(glob for glob in patterns if not glob.startswith('!'))
    exclude = tuple(glob[1:] for glob in patterns if glob.startswith('!'))
    ignored = bool(include) or event.searches_ignored
    return RecursiveSearch(folder, event.search, ignored=ignored, include=include, exclude=exclude)


def denied_files_shown(search: RecursiveSearch, effects: PredictedEffects) -> list[str]:
    """A search that has no match in such a file shows nothing of it, and passes."""
    from fdd_hooks.gates.agent.predict.covered import Covered
    from fdd_hooks.gates.agent.predict.guarded import Guarded

    book, checkout = effects.book, effects.book.checkout
    folder = os.path.realpath(search.folder)
    start = checkout.relative(folder) or ''
    if not holds(folder, checkout.path(start)):
        return []
    guarded = Guarded(book)
    near = Covered(book, guarded).searched(f'{start}/' if start else '')
    paths = [path for path in near if _reaches(search, below(folder, checkout.path(path)) or '')]
    if not paths:
        return []
    from fdd_hooks import kinds

    denying = book.hiding_files(effects.branch)
    paths = [path for path in paths if any(kinds.of(each).covers(path) for each in denying)]
    by_place = {checkout.path(path): path for path in sorted(paths)}
    paths = [by_place[place] for place in shown(search, list(by_place))]
    filled_by_tools = [path for path in paths if not guarded.is_watched_though_ignored(path)]
    if filled_by_tools and checkout.has_git:
        spared = git.ignored(checkout.root, filled_by_tools)
        if start and git.ignored(checkout.root, [start]):  # it was named, as `dist` may be
            spared = set(filter(_is_installed, spared))
        return [path for path in paths if path not in spared]
    return [path for path in paths if path not in filled_by_tools]


def shown(search: RecursiveSearch, paths: list[str]) -> list[str]:
    """Of these absolute paths below its folder, those that the search prints a line of."""
    folder = os.path.realpath(search.folder)
    paths = [path for path in paths if _reaches(search, below(folder, path) or '')]
    paths = [path for path in paths if _shows_a_line(search.pattern, path)]
    if not paths or (search.ignored and not search.tracked_only):
        return paths
    if search.tracked_only:
        tracked = _tracked(folder)
        return [path for path in paths if below(folder, path) in tracked]
    skipped = _skipped_as_ignored(folder, paths)
    return [path for path in paths if path not in skipped]


def _tracked(folder: str) -> set[str]:
    if checkouts.find(folder) is None:
        return set()
    return set(git.fields(git.run(folder, 'ls-files', '-z')))


def _skipped_as_ignored(folder: str, paths: list[str]) -> set[str]:
    """Each by the rules of its own repository, which may be a submodule."""
    by_root: dict[str, list[str]] = {}
    for path in paths:
        if checkout := checkouts.find(os.path.dirname(path)):
            by_root.setdefault(checkout.root, []).append(path)
    skipped = set()
    for root, inside in by_root.items():
        if _is_ignored(root, folder):  # a folder that is named outright is searched all the same
            continue
        outer = checkouts.find(os.path.dirname(root))
        if outer and below(folder, root) and _is_ignored(outer.root, root):
            skipped.update(inside)
            continue
        ignored = git.ignored(root, [below(root, path) or '' for path in inside])
        skipped.update(os.path.join(root, native(path)) for path in ignored)
    return skipped


def _is_ignored(root: str, folder: str) -> bool:
    name = below(root, folder)
    return bool(name and git.ignored(root, [name]))


def _is_installed(path: str) -> bool:
    return '/node_modules/' in f'/{path}' or '/site-packages/' in path


def _reaches(search: RecursiveSearch, name: str) -> bool:
    """`name` is the file's path below the searched folder."""
    from fdd_hooks.support import globs

    if not search.hidden and '/.' in f'/{name}':
        return False
    if search.include and not globs.match_exactly(map(_at_any_depth, search.include), name):
        return False
    return not globs.match_exactly(map(_at_any_depth, search.exclude), name)


def _at_any_depth(glob: str) -> str:
    return glob if '/' in glob else f'**/{glob}'


def _shows_a_line(pattern: str | None, path: str) -> bool:
    from fdd_hooks.support import text

    data = files.read(path)
    if data is None or pattern is None:
        return data is not None
    if is_literal(pattern):
        return pattern in text.decode(data)
    import re
    import warnings

    try:
        with warnings.catch_warnings():
            warnings.simplefilter('error')  # as for `[[:alpha:]]`, which Python would misread
            return re.search(pattern, text.decode(data), re.MULTILINE) is not None
    except (re.error, Warning):
        return True
