"""Read and edit `.fdd/coverage.yaml`: the statements that a team has decided need no pit."""

from __future__ import annotations

import os
import posixpath
import textwrap
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

from fdd_hooks.authoring import coverage
from fdd_hooks.authoring.coverage.cache import Cache
from fdd_hooks.pits.shapes import NodeReader
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.support import files, globs, text, yamldoc
from fdd_hooks.support.errors import FddError, FileError

PATH = coverage.MARKS
FORMAT_VERSION = 1
STATUSES = ('prose', 'not-a-rule')
WITH_A_PIT = ('enforced', 'partly')  # a pack's pit has no `source` here, so a mark stands in

_KEYS = ('file', 'statement', 'quote', 'status', 'pit', 'reason')
_MOST_VALUES = 1_000_000  # a mark has up to eleven
_EMPTY = f"""\
# The statements of the instruction files that need no pit. `fdd coverage --mark` adds to it.
version: {FORMAT_VERSION}
marks:
"""


@dataclass(frozen=True)
class Mark:
    file: str
    quote: str
    status: str
    reason: str = ''
    pit: str = ''
    is_whole: bool = False  # the quote is all of a statement, and fits none that says more
    line: int = field(default=0, compare=False)


class MarkFile:
    """It is edited as text, so that the team's comments stay."""

    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        data = files.read(checkout.path(PATH))
        if data is None and os.path.lexists(checkout.path(PATH)):
            raise FileError(PATH, 1, 'cannot read it. Check its permissions, or where it links to.')
        self._data = data or b''
        self._source = text.decode(self._data)
        if not self._source.strip():
            self._source = _EMPTY
        rows = Cache(checkout).get(PATH, self._source, self._rows)
        self.marks = [Mark(**row) for row in rows]

    def _rows(self) -> list[dict[str, Any]]:
        _, marks = _parse(self._source)
        return list(map(vars, marks))

    def save(self, removed: Collection[Mark], added: Sequence[Mark]) -> None:
        source = self._edited(removed, added)
        wanted = {mark for mark in self.marks if mark not in removed} | set(added)
        try:
            _, marks = _parse(source)
        except FileError as error:
            raise _not_editable(error.message) from error
        if set(marks) != wanted:
            raise _not_editable('an edit would change its other marks.')
        line_end = '\r\n' if b'\r\n' in self._data else '\n'
        files.write(self._checkout.path_to_write(PATH), text.encode(source.replace('\n', line_end)))

    def _edited(self, removed: Collection[Mark], added: Sequence[Mark]) -> str:
        """A new mark follows the others of its file, so that two branches seldom conflict."""
        source = self._source.removesuffix('\n') + '\n'
        if not self.marks:
            return source.replace('marks: []', 'marks:') + _rendered(added, '  ')
        nodes, _ = _parse(source)
        spans = [_lines_of(node, source) for node in nodes]
        first_line = source[spans[0][0] :]
        indent = first_line[: len(first_line) - len(first_line.lstrip(' '))]
        last_of_file = {mark.file: number for number, mark in enumerate(self.marks)}
        last = len(self.marks) - 1
        pieces = []
        done = 0
        for number, (mark, (start, end)) in enumerate(zip(self.marks, spans, strict=True)):
            pieces.append(source[done : start if mark in removed else end])
            following = [new for new in added if last_of_file.get(new.file, last) == number]
            pieces.append(_rendered(following, indent))
            done = end
        return ''.join(pieces) + source[done:]


def _not_editable(cause: str) -> FddError:
    form = 'a `marks:` line, and below it a list with a `-` for each mark'
    return FddError(f'{PATH} is unchanged: {cause} It needs {form}.')


def _lines_of(node: yamldoc.Node, source: str) -> tuple[int, int]:
    _, last_value = node.pairs[-1]
    end = node.end if node.is_flow else last_value.end
    return source.rfind('\n', 0, node.start) + 1, source.index('\n', end - 1) + 1


def _rendered(marks: Sequence[Mark], indent: str) -> str:
    return textwrap.indent(yamldoc.dump(list(map(_stored, marks))), indent) if marks else ''


def _stored(mark: Mark) -> dict[str, str]:
    fields = {
        'file': mark.file,
        'statement' if mark.is_whole else 'quote': mark.quote,
        'status': mark.status,
        'pit': mark.pit,
        'reason': mark.reason,
    }
    return {key: value for key, value in fields.items() if value}


def _parse(source: str) -> tuple[list[yamldoc.Node], list[Mark]]:
    reader = NodeReader(PATH)
    top = reader.fields(yamldoc.parse(source, PATH, max_values=_MOST_VALUES), 'this file')
    version = reader.number(top.get('version'), 'version', 1, 10**6) or FORMAT_VERSION
    if version > FORMAT_VERSION:
        raise FileError(PATH, top.lines['version'], 'a newer fdd-hooks wrote this. Upgrade.')
    reader.reject_unknown(top, ('version', 'marks'), 'this file')
    nodes = reader.items(top.get('marks'))
    marks = [_mark(reader, node) for node in nodes]
    if reader.problems:
        raise FileError(PATH, reader.problems[0].line, reader.problems[0].message)
    return nodes, marks


def _mark(reader: NodeReader, node: yamldoc.Node) -> Mark:
    fields = reader.fields(node, 'a mark')
    reader.reject_unknown(fields, _KEYS, 'a mark')
    file = reader.text(fields.get('file'), 'file') or ''
    statement = reader.text(fields.get('statement'), 'statement')
    quote = statement or reader.text(fields.get('quote'), 'quote') or ''
    status = reader.choice(fields.get('status'), 'status', (*STATUSES, *WITH_A_PIT)) or ''
    pit = reader.text(fields.get('pit'), 'pit') or ''
    reason = reader.text(fields.get('reason'), 'reason') or ''
    if not (file and quote and status):
        message = 'a mark needs `file`, `status`, and `statement` or `quote`. Add what it lacks.'
        reader.fault(node.line, message)
    elif (status in WITH_A_PIT) != bool(pit):
        message = (
            'a mark has a `pit` just when it says `enforced` or `partly`. Correct one of them.'
        )
        reader.fault(node.line, message)
    path = posixpath.normpath(globs.normalise(file))
    return Mark(path, quote, status, reason, pit, is_whole=bool(statement), line=node.line)
