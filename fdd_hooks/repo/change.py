"""A change to one file, and the versions of its text."""

from __future__ import annotations

import io
import os

from fdd_hooks.support import files, text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Hashable, Sequence
    from typing import Any, TypeVar

    from fdd_hooks.repo.extents import Extent
    from fdd_hooks.repo.notebooks import NotebookLine

    Derived = TypeVar('Derived')

_UNREAD = b'unread'
_LFS_POINTER = b'version https://git-lfs.github.com/spec/'
_CONTROL_BYTES = frozenset([*range(32), 127]) - frozenset(b'\t\n\r')


class FileContent:
    """One state of a file, read only when somebody asks."""

    def __init__(
        self,
        load: Callable[[], bytes | None],
        *,
        is_submodule: bool = False,
        measure: Callable[[], Extent | None] | None = None,
    ) -> None:
        """`measure` is for a source that can be read a piece at a time."""
        self._load = load
        self._measure = measure
        self.is_submodule = is_submodule
        self._notebook: _Notebook | None = None
        self.release()

    @classmethod
    def of(cls, content: str | None) -> FileContent:
        return cls(lambda: None if content is None else text.encode(content))

    @classmethod
    def on_disk(cls, path: str) -> FileContent:
        """A symbolic link has no text of its own, as in git."""

        def measure() -> Extent | None:
            from fdd_hooks.repo import extents

            return extents.on_disk(path)

        return cls(lambda: None if os.path.islink(path) else files.read(path), measure=measure)

    def release(self) -> None:
        """Give the memory back; the next reader loads the file again."""
        self._data: bytes | None = _UNREAD
        self._text: str | None = None
        self._folded: str | None = None
        self._lines: list[str] | None = None
        self._derived: dict[Hashable, Any] = {}
        if self._notebook:
            self._notebook.release()

    def derived(self, work_out: Callable[..., Derived], *args: Hashable) -> Derived:
        """`work_out(self, *args)`, which is kept for the next caller until `release`."""
        key = (work_out, args)
        if key not in self._derived:
            self._derived[key] = work_out(self, *args)
        value: Derived = self._derived[key]
        return value

    @property
    def data(self) -> bytes | None:
        """None where the content cannot be known."""
        if self._data is _UNREAD:
            self._data = self._load()
        return self._data

    @property
    def text(self) -> str:
        if self._text is None:
            self._text = text.decode_as_git(self.data or b'')
        return self._text

    @property
    def folded(self) -> str:
        if self._folded is None:
            self._folded = self.text.casefold()
        return self._folded

    @property
    def lines(self) -> list[str]:
        if self._lines is None:
            self._lines = text.lines(self.text)
        return self._lines

    def extent(self) -> Extent | None:
        """None where the content cannot be known."""
        return self.derived(FileContent._measured)

    def _measured(self) -> Extent | None:
        from fdd_hooks.repo.extents import Extent

        if self._measure:
            return self._measure()
        return None if self.data is None else Extent.of([self.data])

    def as_scanned(self, path: str) -> FileContent:
        """What patterns are tried on. `line_in_file` leads back from its lines."""
        if not path.endswith('.ipynb') or self.data is None:
            return self
        if self._notebook is None:
            self._notebook = _Notebook(self)
        return self._notebook

    def line_in_file(self, line: int) -> int:
        return line

    def first_line(self) -> str:
        """Without the cost of decoding a large file."""
        return text.decode((self.data or b'')[:256]).partition('\n')[0]

    def code(self) -> str:
        """What a parser is given. It has the same line numbers as `text`."""
        return self.text

    def is_lfs_pointer(self) -> bool:
        return (self.data or b'').startswith(_LFS_POINTER)

    def is_text(self, path: str) -> bool:
        """What identify says, except that a byte order mark means text."""
        if self.data is None:
            return False
        head = self.data[:1024]
        if text.has_byte_order_mark(head) or _is_plain_text(path, head):
            return True
        from identify import identify

        tags = identify.tags_from_filename(path)
        if 'text' in tags or 'binary' in tags:
            return 'text' in tags
        return identify.is_text(io.BytesIO(head))


class _Notebook(FileContent):
    """A notebook's cells as they were typed, and then the lines of its JSON."""

    def __init__(self, stored: FileContent) -> None:
        super().__init__(self._encoded)
        self._stored = stored

    def _read(self) -> list[NotebookLine]:
        from fdd_hooks.repo import notebooks

        return notebooks.lines(self._stored.text)

    def _encoded(self) -> bytes:
        return text.encode(''.join(f'{line.text}\n' for line in self.derived(_Notebook._read)))

    def line_in_file(self, line: int) -> int:
        lines = self.derived(_Notebook._read)
        return lines[min(line, len(lines)) - 1].number if lines else line

    def code(self) -> str:
        return ''.join(f'{line.code}\n' for line in self.derived(_Notebook._read))


def _is_plain_text(path: str, head: bytes) -> bool:
    """Identify's usual answer, from its table alone: its functions cost the agent hook `re`."""
    from identify.extensions import EXTENSIONS

    extension = os.path.splitext(path)[1].removeprefix('.').lower()
    if 'binary' in EXTENSIONS.get(extension, ()):
        return False
    return _CONTROL_BYTES.isdisjoint(head)


class Change:
    """A create, update or delete. A rename is a delete and a create that know of each other."""

    __slots__ = (
        *('_find_partner', '_partner', 'after', 'before'),
        *('only_appends', 'op', 'path', 'whole'),
    )

    def __init__(
        self, op: str, path: str, before: Sequence[FileContent], after: FileContent | None
    ) -> None:
        self.op = op
        self.path = path
        self.before = before  # a merge has several; what any of them held is not new
        self.after = after
        self.only_appends = False  # known of a shell line, even where the new text is not
        self.whole: FileContent | None = None  # where `after` is only what a call spells out
        self._find_partner: Callable[[Change], Change | None] | None = None
        self._partner: Change | None = None

    @classmethod
    def between(cls, path: str, before: Sequence[FileContent], after: FileContent | None) -> Change:
        """From the versions that the file had, if any, to the one that it has, if any."""
        if after is None:
            return cls('delete', path, before, None)
        if not before:
            return cls('create', path, before, after)
        return cls('update', path, before, after)

    def with_earlier(self, version: FileContent) -> Change:
        """The same operation, where what this version held is not new either."""
        return Change(self.op, self.path, [*self.before, version], self.after)

    def other_end(self) -> Change | None:
        """Where a created file was moved from, or a deleted one moved to."""
        if self._find_partner:
            self._partner = self._find_partner(self)
            self._find_partner = None
        return self._partner

    def set_source(self, source: Change) -> None:
        """For a rename that is known, and need not be guessed from the texts."""
        self._find_partner = source._find_partner = None
        self._partner = source
        source._partner = self

    def earlier_versions(self) -> Sequence[FileContent]:
        if self.op == 'create' and (source := self.other_end()):
            return source.before
        return self.before

    def whole_after(self) -> FileContent | None:
        """All of the new content if that is known, as it is of a copy, and else what is."""
        if self.whole and self.whole.data is not None:
            return self.whole
        return self.after

    def edited_lines(self) -> list[str]:
        """The new text, as it is scanned, less the lines that it starts and ends with as before."""
        new = self.after.as_scanned(self.path).lines if self.after else []
        if self.op != 'update':
            return new
        old = self.before[0].as_scanned(self.path).lines
        if 'ignore-next-line' in self.before[0].folded:  # an edit can end another line's exemption
            return new
        start = _shared_length(old, new)
        end = _shared_length(old[start:][::-1], new[start:][::-1])
        return new[start : len(new) - end]

    def hides_its_lines(self) -> bool:
        """Git LFS keeps the earlier text elsewhere, so no line can be told to be new or gone."""
        return any(version.is_lfs_pointer() for version in self.earlier_versions())

    def is_of_submodule(self) -> bool:
        return any(version and version.is_submodule for version in (*self.before, self.after))


def link_renames(changes: list[Change]) -> list[Change]:
    """Let each create and delete look for its other end, if it is ever asked."""
    creates = [change for change in changes if change.op == 'create']
    deletes = [change for change in changes if change.op == 'delete']
    if not (creates and deletes):
        return changes
    for one_side, other_side in ((creates, deletes), (deletes, creates)):
        find = _partner_among(other_side)
        for change in one_side:
            change._find_partner = find
    return changes


def _partner_among(others: list[Change]) -> Callable[[Change], Change | None]:
    candidates = None

    def find(change: Change) -> Change | None:
        from fdd_hooks.repo import renames

        nonlocal candidates
        candidates = candidates or renames.Candidates(others)
        return candidates.partner(change)

    return find


def _shared_length(some: list[str], others: list[str]) -> int:
    for length, (one, other) in enumerate(zip(some, others, strict=False)):
        if one != other:
            return length
    return min(len(some), len(others))
