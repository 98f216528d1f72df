"""Give each statement its status, from the pits that quote it and from the marks."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from fdd_hooks.authoring.coverage import citations
from fdd_hooks.authoring.coverage.citations import Citation
from fdd_hooks.authoring.coverage.documents import Document, Documents, governed_folder
from fdd_hooks.authoring.coverage.enforcement import Enforcement, Enforcers
from fdd_hooks.authoring.coverage.marks import PATH, Mark
from fdd_hooks.authoring.coverage.statements import Statement
from fdd_hooks.model import Pit, Problem
from fdd_hooks.pits.rulebook import Rulebook

STATUSES = ('enforced', 'partly', 'prose', 'not-a-rule', 'open')


@dataclass
class Row:
    statement: Statement
    enforcements: list[Enforcement] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)

    @property
    def status(self) -> str:
        if any(enforcement.is_full() for enforcement in self.enforcements):
            return 'enforced'
        if self.enforcements:
            return 'partly'
        if self.marks and not self.marks[-1].pit:
            return self.marks[-1].status
        return 'open'

    @property
    def reason(self) -> str:
        return self.marks[-1].reason if self.marks and not self.enforcements else ''


class Account:
    """Of the named files and their imports, or else of all instruction files."""

    def __init__(self, book: Rulebook, marks: Iterable[Mark], paths: list[str] | None) -> None:
        self._documents = Documents(book)
        self._is_whole = paths is None
        if paths is None:
            self.documents = self._documents.everything
        else:
            self.documents = self._documents.with_imports(self._documents.expand(paths))
        self._listed = set(self.documents)
        self.rows: list[Row] = []
        self._row_of: dict[Statement, Row] = {}
        self._by_folder: dict[str, list[Document]] = defaultdict(list)
        self._add_rows()
        self.lost: list[Problem] = []
        self.lost_marks: list[Mark] = []
        self._unclear: list[Problem] = []
        self._book = book
        self._enforcers = Enforcers(book)
        self._apply_pits()
        self._apply_marks(marks)

    @property
    def problems(self) -> list[Problem]:
        return [*self._documents.problems, *self._unclear, *self.lost]

    def listed(self, path: str) -> Document | None:
        document = self._documents.get(path)
        return document if document in self._listed else None

    def row_of(self, statement: Statement) -> Row:
        return self._row_of[statement]

    def counts(self) -> Counter[str]:
        return Counter(row.status for row in self.rows)

    def _add_rows(self) -> None:
        """Files that are about one folder are often copies, so what they share gets one row."""
        for document in self.documents:
            earlier = self._by_folder[governed_folder(document.path)]
            for statement in document.parsed.statements:
                if twin := _twin(statement, earlier):
                    self._row_of[statement] = self._row_of[twin]
                else:
                    self._row_of[statement] = Row(statement)
                    self.rows.append(self._row_of[statement])
            earlier.append(document)

    def _apply_pits(self) -> None:
        for pit in self._book.live_pits:
            for source in pit.sources:
                if source['file']:
                    citation = citations.of_source(self._documents, pit, source)
                    self._note(citation)
                    self._credit(pit, source['partly'], citation)

    def _apply_marks(self, marks: Iterable[Mark]) -> None:
        for mark in marks:
            citation = citations.of_mark(self._documents, mark)
            self._note(citation)
            if citation.is_lost and self._concerns(citation):
                self.lost_marks.append(mark)
            rows = list(self._rows_of(citation))
            for row in rows:
                # The last one counts, and a statement's own mark outranks one that followed it.
                row.marks.insert(0 if citation.has_moved else len(row.marks), mark)
            if mark.pit and rows:
                self._credit_marked_pit(mark, citation)

    def _credit_marked_pit(self, mark: Mark, citation: Citation) -> None:
        pit = next((pit for pit in self._book.live_pits if pit.has_id(mark.pit)), None)
        if pit is None:
            message = f'no pit in force has the id `{mark.pit}`. Mark the statement anew.'
            self._unclear.append(Problem(PATH, mark.line, message, 'warning'))
        elif mark.status == 'partly':
            self._credit(pit, mark.reason or 'part of it', citation)
        else:
            self._credit(pit, '', citation)

    def _credit(self, pit: Pit, partly: str, citation: Citation) -> None:
        for row in self._rows_of(citation):
            enforcement = self._enforcers.of(pit, partly, row.statement)
            if enforcement and enforcement not in row.enforcements:
                row.enforcements.append(enforcement)

    def _rows_of(self, citation: Citation) -> Iterator[Row]:
        for statement in citation.statements:
            if statement in self._row_of:
                yield self._row_of[statement]
            elif twin := _twin(statement, self._by_folder[governed_folder(statement.file)]):
                yield self._row_of[twin]

    def _note(self, citation: Citation) -> None:
        if citation.problem and self._concerns(citation):
            problems = self.lost if citation.is_lost else self._unclear
            problems.append(citation.problem)

    def _concerns(self, citation: Citation) -> bool:
        return self._is_whole or self.listed(citation.file) is not None


def _twin(statement: Statement, documents: Iterable[Document]) -> Statement | None:
    for document in documents:
        if same := document.index.with_words(statement.words):
            under_same_heading = (each for each in same if each.heading == statement.heading)
            return next(under_same_heading, same[0])
    return None
