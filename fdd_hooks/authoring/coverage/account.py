"""Give each statement its status, from the pits that quote it and from the marks."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from fdd_hooks.authoring.coverage import citations
from fdd_hooks.authoring.coverage.citations import Citation
from fdd_hooks.authoring.coverage.documents import Document, Documents, governed_folder
from fdd_hooks.authoring.coverage.marks import Mark
from fdd_hooks.authoring.coverage.statements import Statement
from fdd_hooks.model import ACTIONS, GATES, Pit, Problem
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.reports.enforcement import by_gate

STATUSES = ('enforced', 'partly', 'prose', 'not-a-rule', 'open')


@dataclass(frozen=True)
class Enforcement:
    """What one pit does about a statement."""

    pit: str
    action: str  # the strictest at any gate
    gates: tuple[str, ...]  # where it does that
    partly: str  # what is left

    def is_full(self) -> bool:
        return self.action in ('block', 'ask') and not self.partly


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
        return self.marks[-1].status if self.marks else 'open'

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
        self._apply_pits(book)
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

    def _apply_pits(self, book: Rulebook) -> None:
        branch = book.checkout.branch()
        for pit in book.live_pits:
            for source in pit.sources:
                if not source['file']:
                    continue
                citation = citations.of_source(self._documents, pit, source)
                self._note(citation)
                if enforcement := _enforcement(pit, source['partly'], branch):
                    for row in self._rows_of(citation):
                        if enforcement not in row.enforcements:
                            row.enforcements.append(enforcement)

    def _apply_marks(self, marks: Iterable[Mark]) -> None:
        for mark in marks:
            citation = citations.of_mark(self._documents, mark)
            self._note(citation)
            if citation.is_lost and self._concerns(citation):
                self.lost_marks.append(mark)
            for row in self._rows_of(citation):
                row.marks.append(mark)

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


def _enforcement(pit: Pit, partly: str, branch: str | None) -> Enforcement | None:
    gates_by_action: dict[str, set[str]] = defaultdict(set)
    for trigger in pit.triggers:
        if not trigger.is_allowance():
            for gate, action in by_gate(trigger).items():
                gates_by_action[action].add(gate)
    if not gates_by_action:
        return None
    action = min(gates_by_action, key=ACTIONS.index)
    if not pit.holds_on(branch):
        partly = partly or f'it holds only on the branch {pit.branch}'
    acting = tuple(gate for gate in GATES if gate in gates_by_action[action])
    return Enforcement(pit.id, action, acting, partly)
