"""Work out the marks that `fdd coverage --mark` adds and removes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from fdd_hooks.authoring.coverage import citations, marks, words
from fdd_hooks.authoring.coverage.account import Account, Row
from fdd_hooks.authoring.coverage.documents import Document
from fdd_hooks.authoring.coverage.marks import Mark
from fdd_hooks.authoring.coverage.quotes import Fit
from fdd_hooks.authoring.coverage.statements import Statement
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.support import masking
from fdd_hooks.support.errors import FddError

_RANGE = r'\d+(?:-\d+)?'
_PLACES = re.compile(rf'(?P<file>.+):(?P<lines>{_RANGE}(?:,{_RANGE})*)')
_LONGEST_QUOTE = 60


@dataclass
class Edit:
    rows: list[Row] = field(default_factory=list)  # those that it marks
    removed: set[Mark] = field(default_factory=set)
    added: list[Mark] = field(default_factory=list)


@dataclass(frozen=True)
class Decision:
    status: str
    reason: str
    pit: str

    def mark(self, statement: Statement, quote: str, *, is_whole: bool) -> Mark:
        return Mark(statement.file, quote, self.status, self.reason, self.pit, is_whole)


def is_place(argument: str) -> bool:
    return _PLACES.fullmatch(argument) is not None


def plan(checkout: Checkout, account: Account, decision: Decision, quotes: list[str]) -> Edit:
    """A quote may be `FILE:LINES`, which stands for the statements that are there now."""
    edit = Edit()
    for quote in quotes:
        for row, mark in _marks(checkout, account, decision, quote):
            _check(row, decision.status)
            edit.rows.append(row)
            edit.removed.update(row.marks)
            if decision.status != 'open':
                edit.added.append(mark)
    edit.added += _for_the_others(account, edit)
    edit.added = list(dict.fromkeys(edit.added))
    return edit


def _marks(
    checkout: Checkout, account: Account, decision: Decision, quote: str
) -> Iterator[tuple[Row, Mark]]:
    places = _PLACES.fullmatch(quote)
    path = checkout.typed_path(places['file']) if places else None
    if places and (document := account.listed(path or '')):
        is_reopening = decision.status == 'open'
        for row in _at_lines(account, document, places['lines'], is_reopening=is_reopening):
            yield row, _of_whole_statement(account, decision, row.statement)
        return
    typed = masking.mask(' '.join(quote.split()))
    for row in _with_quote(account, quote):
        is_whole = words.of(typed) == row.statement.words
        yield row, decision.mark(row.statement, typed, is_whole=is_whole)


def _check(row: Row, status: str) -> None:
    place = row.statement.place
    marked = {mark.pit for mark in row.marks}
    quoting = [each.pit for each in row.enforcements if each.pit not in marked]
    if status == 'open' and not row.marks:
        raise FddError(f'{place} has no mark to remove.')
    if status in marks.STATUSES and quoting:
        raise FddError(
            f'{place} needs no mark: the pit {quoting[0]} quotes it. Change its `source`.'
        )


def _for_the_others(account: Account, edit: Edit) -> list[Mark]:
    """A mark that goes may have stood for further statements, which keep their status."""
    chosen = {row.statement for row in edit.rows}
    kept = []
    for row in account.rows:
        if row.statement not in chosen and row.marks and row.marks[-1] in edit.removed:
            old = row.marks[-1]
            decision = Decision(old.status, old.reason, old.pit)
            kept.append(_of_whole_statement(account, decision, row.statement))
    return kept


def _at_lines(account: Account, document: Document, lines: str, *, is_reopening: bool) -> list[Row]:
    rows = []
    for part in lines.split(','):
        first, _, last = part.partition('-')
        if last:
            inside = _starting_in(document, range(int(first), int(last) + 1))
            found = [account.row_of(statement) for statement in inside]
            # A range is a sweep of what is left, so it undoes no decision by accident.
            rows += [row for row in found if (row.marks if is_reopening else row.status == 'open')]
        else:
            rows.append(account.row_of(_at_line(document, int(first))))
    if not rows:
        wanted = 'marked' if is_reopening else 'open'
        raise FddError(f'no {wanted} statement starts in {document.path}:{lines}.')
    return list({row.statement: row for row in rows}.values())


def _starting_in(document: Document, lines: range) -> list[Statement]:
    return [statement for statement in document.parsed.statements if statement.line in lines]


def _at_line(document: Document, line: int) -> Statement:
    """The innermost, where a list item holds others."""
    for statement in reversed(document.parsed.statements):
        if statement.line <= line <= statement.end_line:
            return statement
    raise FddError(f'{document.path}:{line} is in no statement. `fdd coverage` gives their lines.')


def _with_quote(account: Account, quote: str) -> list[Row]:
    fits = [fit for document in account.documents if (fit := document.index.find(quote))]
    fits = [fit for fit in fits if fit.is_whole] or fits
    found = [account.row_of(statement) for fit in fits for statement in fit.statements]
    rows = list({row.statement: row for row in found}.values())
    if not rows:
        raise FddError(
            f'no statement has the words "{masking.quote(quote, _LONGEST_QUOTE)}". '
            'Copy them from `fdd coverage`, or give FILE:LINE.'
        )
    is_one_place = not fits[0].is_ambiguous and len(rows) == len(fits[0].statements)
    if not is_one_place:
        everywhere = Fit(tuple(row.statement for row in rows))
        raise FddError(
            f'{citations.fits_several(quote, everywhere)}. Quote more, or give FILE:LINE.'
        )
    return rows


def _of_whole_statement(account: Account, decision: Decision, statement: Statement) -> Mark:
    """With its heading, if the same words stand under another."""
    document = account.listed(statement.file)
    assert document
    quote = statement.text
    if any(
        each.heading != statement.heading for each in document.index.with_words(statement.words)
    ):
        quote = f'{statement.heading}: {quote}'
    return decision.mark(statement, ' '.join(quote.split()), is_whole=True)
