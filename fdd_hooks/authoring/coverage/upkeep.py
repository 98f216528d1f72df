"""Warn of the quotes that are lost or unclear, for `validate` and at a commit."""

from __future__ import annotations

from collections.abc import Collection

from fdd_hooks.authoring.coverage import citations
from fdd_hooks.authoring.coverage.documents import Documents
from fdd_hooks.authoring.coverage.marks import MarkFile
from fdd_hooks.model import Problem
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.support.errors import FileError

_MOST_MARKS = 3


def problems(book: Rulebook, changed: Collection[str] | None = None) -> list[Problem]:
    """With `changed`, only of the quotes from those files."""
    documents = Documents(book)

    def is_due(file: str) -> bool:
        if changed is None or file in changed:
            return True
        return any(document.path in changed for document in documents.with_imports([file]))

    of_pits = []
    for pit in book.live_pits:
        for source in pit.sources:
            if source['file'] and is_due(source['file']):
                of_pits.append(citations.of_source(documents, pit, source))
    try:
        marks = MarkFile(book.checkout).marks
    except FileError as error:
        return [*_warnings(of_pits), Problem(error.path, error.line, error.message, 'warning')]
    of_marks = [citations.of_mark(documents, mark) for mark in marks if is_due(mark.file)]
    return _warnings(of_pits) + _folded(_warnings(of_marks))


def _warnings(cited: list[citations.Citation]) -> list[Problem]:
    return [citation.problem for citation in cited if citation.problem]


def _folded(found: list[Problem]) -> list[Problem]:
    """One rewrite of a file may lose dozens of marks."""
    if len(found) <= _MOST_MARKS + 1:
        return found
    shown, rest = found[:_MOST_MARKS], found[_MOST_MARKS:]
    message = f'{len(rest)} more marks are lost or unclear. `fdd coverage --check` names them.'
    return [*shown, Problem(rest[0].path, rest[0].line, message, 'warning')]
