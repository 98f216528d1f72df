"""Pick a pack's pits out of a repository's files, and refuse whatever leaves the pack."""

from __future__ import annotations

import os
import posixpath
import re
from typing import NamedTuple, Protocol

from fdd_hooks.packs.store import Files
from fdd_hooks.pits import layout, pit_file
from fdd_hooks.repo.objects import LINK, SUBMODULE
from fdd_hooks.support import text
from fdd_hooks.support.errors import FddError

MAX_PITS = 1000

_USUAL_FOLDERS = ('pits', layout.PITS)
_MOST_LINKS = 8
_PROJECT_PAGE = re.compile(
    r'(readme|changelog|changes|history|news|licen[cs]e|notice|authors|contributing|'
    r'code.of.conduct|security|support|agents|claude|gemini)([._-][\w-]+)?\.(md|markdown)',
    re.IGNORECASE,
)
_UNPORTABLE = re.compile(r'[\\:*?"<>|]')


class TreeEntry(NamedTuple):
    mode: str
    key: str  # what its source reads it by
    size: int


class Source(Protocol):
    """A fetched commit, or the working tree of the pack's author."""

    def tree(self) -> dict[str, TreeEntry]: ...

    def read(self, entry: TreeEntry) -> bytes: ...


def folder_of(typed: str) -> str:
    """`--path` as git spells it; empty for the root."""
    folder = posixpath.normpath(typed.replace('\\', '/'))
    if _leaves(folder):
        raise FddError(f'the path `{typed}` leaves the repository. Write it from its root.')
    return '' if folder == '.' else folder


def read(source: Source, folder: str | None) -> tuple[str, Files]:
    """The pack's folder, which is looked for if None, and its pits."""
    tree = source.tree()
    if folder is None:
        folder = find_folder(source, tree)
    if folder in tree:
        raise FddError(f'`{folder}` is a file, a link or a submodule. Give `--path` a folder.')
    inside = _under(tree, folder)
    wanted = [path for path in inside if is_loaded(path)]
    if sum(map(layout.is_markdown, wanted)) > MAX_PITS:
        raise FddError(f'a pack may hold {MAX_PITS} pits at most. Name a folder with `--path`.')
    pits = {}
    for path in wanted:
        entry = _follow(source, inside, path)
        if not layout.is_markdown(path):
            continue
        data = _read_file(source, path, entry)
        if not _is_project_page(path, data):
            pits[path] = data
    if not pits:
        where = f'`{folder}`' if folder else 'the repository'
        raise FddError(f'{where} holds no pit. Name their folder with `--path`.')
    if len({path.casefold() for path in pits}) < len(pits):
        raise FddError("two of the pack's files differ only in case. Rename one at the source.")
    return folder, pits


def find_folder(source: Source, tree: dict[str, TreeEntry]) -> str:
    for path, entry in tree.items():
        is_in_root = '/' not in path and is_loaded(path) and layout.is_markdown(path)
        if is_in_root and entry.mode != SUBMODULE and _has_front_matter(source.read(entry)):
            return ''
    for folder in _USUAL_FOLDERS:
        if any(map(is_loaded, _under(tree, folder))):
            return folder
    return ''


def _under(tree: dict[str, TreeEntry], folder: str) -> dict[str, TreeEntry]:
    prefix = f'{folder}/' if folder else ''
    return {path.removeprefix(prefix): tree[path] for path in tree if path.startswith(prefix)}


def is_loaded(path: str) -> bool:
    parts = path.split('/')
    if '..' in parts or '' in parts:
        raise FddError(f'the path `{path}` leaves the pack. Remove it at the source.')
    return not any(map(layout.is_skipped, parts))


def _follow(source: Source, inside: dict[str, TreeEntry], path: str) -> TreeEntry:
    """A link to another file of the pack is copied as that file."""
    fix = 'Put a copy in its place at the source, or name another folder with `--path`'
    target = path
    for _ in range(_MOST_LINKS):
        entry = inside.get(target)
        if entry is None or entry.mode == SUBMODULE:
            break
        if entry.mode != LINK:
            return entry
        link = os.fsdecode(source.read(entry))
        target = posixpath.normpath(posixpath.join(posixpath.dirname(target), link))
        if _leaves(target):
            raise FddError(f'{path}: this link leaves the pack, to `{link}`. {fix}.')
    raise FddError(f'{path}: this link or submodule leads to no file of the pack. {fix}.')


def _leaves(path: str) -> bool:
    return posixpath.isabs(path) or f'{path}/'.startswith('../')


def _read_file(source: Source, path: str, entry: TreeEntry) -> bytes:
    if _UNPORTABLE.search(path) or not path.isprintable():
        raise FddError(f'{path!a}: not every system allows this name. Rename it at the source.')
    if entry.size > pit_file.MAX_BYTES:
        raise FddError(f'{path}: a pit may hold 1 MB at most. Shorten it at the source.')
    return source.read(entry)


def _is_project_page(path: str, data: bytes) -> bool:
    """Any other page may be a pit that has lost its first line, so it is reported."""
    return bool(_PROJECT_PAGE.fullmatch(posixpath.basename(path))) and not _has_front_matter(data)


def _has_front_matter(data: bytes) -> bool:
    return text.decode(data).lstrip().startswith('---')
