"""Which folders hold files that a rule covers.

A glob that starts wild, such as `**/*.lock`, holds in ignored folders too, except in those that a
tool fills and can fill again: `rm -rf node_modules` must pass, and quickly.
"""

from __future__ import annotations

import os

from fdd_hooks.gates.agent.screen import Screen
from fdd_hooks.repo import git
from fdd_hooks.support import folding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from fdd_hooks.pits.rulebook import Rulebook

MAX_IGNORED_FILES = 20_000
_MOST_ASKED = 300
_MOST_QUESTIONS = 4
# Tools write these beside the sources, also in a protected folder. A NUL stands for the path's end.
_CACHES = (
    *('/__pycache__/', '.pyc\0', '/.pytest_cache/', '/.mypy_cache/', '/.ruff_cache/'),
    *('/node_modules/', '/.DS_Store\0'),
)
_TOOLS_FOLDERS = frozenset(
    (
        *('node_modules', 'bower_components', 'vendor', 'deps', 'Pods', 'site-packages'),
        *('.venv', 'venv', '.tox', '.nox', '.eggs', '.pixi', '.direnv', '.yarn', '.pnpm-store'),
        *('build', '_build', '.build', 'dist', 'out', 'target', 'obj', '_site', 'DerivedData'),
        *('.next', '.nuxt', '.output', '.svelte-kit', '.angular', '.turbo', '.parcel-cache'),
        *('.cache', '.gradle', '.terraform', '.dart_tool', 'coverage', 'htmlcov', '__pycache__'),
    )
)
_TOOLS_MARKS = ('pyvenv.cfg', 'conda-meta', 'CACHEDIR.TAG', 'CMakeCache.txt')


class Guarded:
    def __init__(self, book: Rulebook, git_failures: list[str] | None = None) -> None:
        """With a list for git's failure, no file then counts as ignored. Without, it raises."""
        self._git_failures = git_failures
        self._has_git = book.checkout.has_git
        self.root = book.checkout.root
        self._screen = Screen(book)
        self.prefixes = tuple(self._screen.guarded_prefixes)
        self.wild_globs = self._screen.guarded_anywhere
        self._ignored: set[str] | None = None
        self._answers: dict[str, bool] = {}  # whether an entry is ignored, until all are listed
        self._touched: set[str] | None = None  # the literals of the watches on touched paths
        self._questions = 0
        self._made_by_a_tool: dict[str, bool] = {}

    def matters(self, folder: str) -> bool:
        start = f'{folder}/' if folder else ''
        if folding.leads_to(start, self.prefixes):
            return True
        return bool(self.wild_globs) and not self._is_in_tools_folder(start)

    def may_get_note(self, folder: str) -> bool:
        """A note guards nothing, yet whoever removes its files is due it."""
        start = f'{folder}/' if folder else ''
        if self._touched is None:
            self._touched = self._screen.path_literals(('touched',))
        literals = self._touched
        anchored = {literal for literal in literals if literal.startswith('\n') and literal != '\n'}
        if folding.leads_to(f'\n{start}', tuple(anchored)):
            return True
        return bool(literals - anchored) and not self._is_in_tools_folder(start)

    def is_disposable(self, path: str, *, is_named: bool) -> bool:
        """Whether no rule means to stop its removal. `is_named` unless it goes with its folder."""
        if self._is_cache(path):
            return self._is_ignored(path)
        is_wild_only = bool(self.wild_globs) and not folding.starts_with(path, self.prefixes)
        return is_wild_only and not is_named and self._is_in_tools_folder(path)

    def matters_if_ignored(self, folder: str) -> bool:
        """As `matters`, for an ignored folder with its final slash."""
        if folding.leads_to(folder, self.prefixes):
            return True
        return bool(self.wild_globs) and not self._is_made_by_a_tool(folder)

    def is_watched_though_ignored(self, path: str) -> bool:
        return not self._is_cache(path) and self.matters(path.rpartition('/')[0])

    def prepare_for_removal(self, paths: list[str]) -> None:
        """Ask once for all that `is_disposable` will need to know."""
        asked = list(filter(self._is_cache, paths))
        if self.wild_globs:
            wild = [path for path in paths if not folding.starts_with(path, self.prefixes)]
            for folder in set(map(_folder_of, wild)):
                asked += filter(self._is_made_by_a_tool, _with_folders(folder))
        self._ask_about(set(asked))

    def _ask_about(self, paths: Iterable[str]) -> None:
        """Have git tell at once which of these paths, and the folders above them, it ignores.

        That spares it a walk through the whole tree, which pays only for many paths or questions.
        """
        if self._ignored is not None or not self._has_git:
            return
        entries = {entry for path in paths for entry in _with_folders(path)} - self._answers.keys()
        if not entries:
            return
        self._questions += 1
        if len(entries) > _MOST_ASKED or self._questions > _MOST_QUESTIONS:
            self._ignored_entries()
            return
        present = [each for each in entries if os.path.lexists(os.path.join(self.root, each))]
        try:
            ignored = git.ignored(self.root, [each.removesuffix('/') for each in present])
        except git.GitError:  # the listing reports it
            self._ignored_entries()
            return
        self._answers.update({each: each.removesuffix('/') in ignored for each in entries})

    def ignored_files(self, prefixes: tuple[str, ...]) -> Iterator[str]:
        """The files that git ignores and that start so.

        A reader may stop early, so those near the top come first, and crowded folders last.
        """
        pending = sorted(self._ignored_entries(), key=lambda path: (path.count('/'), path))
        crowded: list[list[str]] = []
        while pending:
            for path in pending:  # which grows
                if self._is_cache(path):
                    continue
                if path and not path.endswith('/'):
                    if folding.starts_with(path, prefixes):
                        yield path
                elif folding.leads_to(path, prefixes) and self._is_watched_folder(path):
                    children = sorted(self._children(path))
                    if len(children) > MAX_IGNORED_FILES // 100:
                        crowded.append(children)
                    else:
                        pending += children
            crowded.sort(key=len, reverse=True)
            pending = crowded.pop() if crowded else []

    def _is_watched_folder(self, folder: str) -> bool:
        """Another checkout, such as a worktree, has its own pits."""
        if folding.leads_to(folder, self.prefixes):
            return True
        is_checkout = os.path.lexists(os.path.join(self.root, folder, '.git'))
        return not is_checkout and self.matters_if_ignored(folder)

    def _children(self, folder: str) -> list[str]:
        """Each folder with a final slash, as git lists them."""
        children = []
        try:
            with os.scandir(os.path.join(self.root, folder)) as entries:
                for entry in entries:
                    if entry.is_dir(follow_symlinks=False):
                        children.append(f'{folder}{entry.name}/')
                    else:
                        children.append(folder + entry.name)
        except OSError:
            pass
        return children

    def _is_cache(self, path: str) -> bool:
        names = [mark.strip('/\0') for mark in _CACHES if mark in f'/{path}\0']
        if not names:
            return False
        return not any(
            name in glob for name in names for glob in (*self.prefixes, *self.wild_globs)
        )

    def _is_ignored(self, path: str) -> bool:
        return self._outermost_ignored(path) is not None

    def _is_in_tools_folder(self, path: str) -> bool:
        folders = _with_folders(_folder_of(path))
        return any(self._is_made_by_a_tool(each) and self._is_ignored(each) for each in folders)

    def _is_made_by_a_tool(self, folder: str) -> bool:
        """Going by its name and its marks. A glob that names it means it all the same."""
        if folder not in self._made_by_a_tool:
            name = folder[:-1].rpartition('/')[2]
            marks = (os.path.join(self.root, folder, mark) for mark in _TOOLS_MARKS)
            is_made = name in _TOOLS_FOLDERS or any(map(os.path.lexists, marks))
            is_named = any(name in _names_in(glob) for glob in self.wild_globs)
            self._made_by_a_tool[folder] = is_made and not is_named
        return self._made_by_a_tool[folder]

    def _outermost_ignored(self, path: str) -> str | None:
        self._ask_about([path])
        for entry in _with_folders(path):
            if self._answers.get(entry) if self._ignored is None else entry in self._ignored:
                return entry
        return None

    def _ignored_entries(self) -> set[str]:
        if self._ignored is None:
            listed = self._list_ignored()
            # Git also lists a folder that is not ignored itself, just above all that it holds.
            self._ignored = {
                entry
                for entry, following in zip(listed, [*listed[1:], ''], strict=False)
                if not (entry.endswith('/') and following.startswith(entry))
            }
        return self._ignored

    def _list_ignored(self) -> list[str]:
        if not self._has_git:
            return []
        options = ('--others', '--ignored', '--exclude-standard', '--directory')
        try:
            return git.fields(git.run(self.root, 'ls-files', '-z', *options))
        except git.GitError as error:
            if self._git_failures is None:
                raise
            self._git_failures.append(str(error))
            return []


def _names_in(glob: str) -> list[str]:
    for separator in '{,}':
        glob = glob.replace(separator, '/')
    return [part.strip('*') for part in glob.split('/')]


def _folder_of(path: str) -> str:
    return path[: path.rfind('/') + 1]


def _with_folders(path: str) -> list[str]:
    """The folders above it, outermost first and each with its slash, then the path itself."""
    entries = [path[: at + 1] for at, char in enumerate(path[:-1]) if char == '/']
    return [*entries, path] if path else []
