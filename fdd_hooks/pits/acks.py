"""Exceptions on the record: the small files in `.fdd/acks/`."""

from __future__ import annotations

import os

from fdd_hooks.model import Problem
from fdd_hooks.pits import layout
from fdd_hooks.repo.change import FileContent
from fdd_hooks.support import globs, masking
from fdd_hooks.support.errors import FileError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from fdd_hooks.repo.history import History

FORMAT_VERSION = 1
EVERYTHING = '**'
PATHLESS = '/'  # covers only the findings that have no path, such as a commit with no files
_SUBJECT = '//'  # starts the subject of one commit message


class Ack:
    def __init__(self, path: str, pit_id: str, paths: list[str], reason: str, id: str) -> None:
        self.path = path
        self.pit_id = pit_id
        self.paths = set(paths)
        self.reason = reason
        # What a renamed or copied file still has in common with the original.
        self.identity = (id, pit_id.casefold(), frozenset(paths), reason)
        self._globs = [glob for glob in paths if not glob.startswith('/')]

    def covers(self, path: str | None, subject: str | None = None) -> bool:
        if path is None:
            as_typed = f'{_SUBJECT} {subject}'  # an ack may hold it unmasked
            return not self.paths.isdisjoint((EVERYTHING, pathless(subject), as_typed))
        if path == self.path:  # or an ack of a rule on all commits could not be committed
            return True
        return exact(path) in self.paths or globs.match(self._globs, path)


def exact(path: str) -> str:
    """How an ack names one file and no other: a leading slash turns the wildcards off."""
    # YAML cannot hold the bytes of a name that is not UTF-8.
    name = os.fsencode(path).decode('utf-8', 'backslashreplace')
    return f'/{name}' if any(char in name for char in '*?[{<\\') else name


def pathless(subject: str | None) -> str:
    """How an ack names a finding that is about a commit."""
    return PATHLESS if subject is None else f'{_SUBJECT} {masking.mask(subject)}'


def new_path(pit_id: str) -> str:
    """Random, so that two branches never clash and an expired ack's name is never reused."""
    stem = ''.join(c if c.isascii() and c.isalnum() else '-' for c in pit_id.lower()).strip('-')
    return f'{layout.ACKS}/{stem[:50] or "pit"}-{os.urandom(4).hex()}.yaml'


def render(pit_id: str, paths: list[str], reason: str) -> bytes:
    from fdd_hooks.support import yamldoc

    fields = {'version': FORMAT_VERSION, 'pit': pit_id, 'paths': paths, 'reason': reason}
    fields['id'] = os.urandom(4).hex()  # tells it from an earlier ack in the same words
    return yamldoc.dump(fields).encode()


def is_ack(path: str) -> bool:
    return path.startswith(f'{layout.ACKS}/') and path.endswith(('.yaml', '.yml'))


def on_disk(root: str) -> dict[str, FileContent]:
    found = {}
    for folder, _, names in os.walk(os.path.join(root, layout.ACKS)):
        for name in names:
            absolute = os.path.join(folder, name)
            path = os.path.relpath(absolute, root).replace(os.sep, '/')
            found[path] = FileContent.on_disk(absolute)
    return found


def in_force(contents: Mapping[str, FileContent], history: History) -> list[Ack]:
    """Of these files, the acks that the base does not hold yet. Every gate asks this."""
    unmerged = {p: contents[p] for p in contents if is_ack(p) and not history.base_contains(p)}
    return unspent(unmerged, history)


def unspent(new_files: Mapping[str, FileContent], history: History) -> list[Ack]:
    """The acks in these files, less those that only give a merged one another name."""
    acks, _ = read(new_files)  # `validate` reports the problems
    if not acks:
        return []
    merged, _ = read(history.files_at_fork(layout.ACKS))
    spent = {ack.identity for ack in merged}
    return [ack for ack in acks if ack.identity not in spent]


def read(contents: Mapping[str, FileContent]) -> tuple[list[Ack], list[Problem]]:
    acks = []
    problems = []
    for path in sorted(filter(is_ack, contents)):
        data = contents[path].data
        if data is None:
            message = 'this is a link or cannot be read, so it excuses nothing. Make it a file.'
            problems.append(Problem(path, 1, message, 'warning'))
            continue
        try:
            acks.append(_parse(data, path))
        except FileError as error:
            name = path.removeprefix(f'{layout.ACKS}/')
            is_stray = name.startswith('.') or '/' in name  # `fdd ack` writes no such name
            level = 'warning' if is_stray else 'error'
            problems.append(Problem(path, error.line, error.message, level))
    return acks, problems


def _parse(data: bytes, path: str) -> Ack:
    from fdd_hooks.pits.shapes import NodeReader
    from fdd_hooks.support import yamldoc

    reader = NodeReader(path)
    fields = reader.fields(yamldoc.parse(reader.decode(data), path), 'an ack')
    version = reader.number(fields.get('version'), 'version', 1, 10**6) or FORMAT_VERSION
    pit_id = reader.text(fields.get('pit'), 'pit')
    reason = reader.text(fields.get('reason'), 'reason')
    paths = [item.text for item in reader.items(fields.get('paths')) if item.text]
    if version > FORMAT_VERSION:
        raise FileError(path, fields.lines['version'], 'a newer fdd-hooks wrote this. Upgrade.')
    for problem in reader.problems:
        if problem.level == 'error':
            raise FileError(path, problem.line, problem.message)
    if not pit_id or not reason or not paths:
        raise FileError(
            path, 1, 'an ack needs `pit`, `paths` and `reason`. Redo it with `fdd ack`.'
        )
    return Ack(path, pit_id, paths, reason, fields['id'].text if 'id' in fields else '')
