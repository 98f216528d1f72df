"""Follow the quotes of pits and marks to their statements, and say which are lost or unclear."""

from __future__ import annotations

import difflib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from fdd_hooks.authoring.coverage import marks, words
from fdd_hooks.authoring.coverage.documents import Document, Documents
from fdd_hooks.authoring.coverage.marks import Mark
from fdd_hooks.authoring.coverage.quotes import Fit
from fdd_hooks.authoring.coverage.statements import Statement
from fdd_hooks.model import Pit, Problem
from fdd_hooks.pits import layout
from fdd_hooks.support import masking

if TYPE_CHECKING:
    from fdd_hooks.model import Source

_LONGEST_QUOTE = 60
_ALIKE = 0.6  # the share of a quote's words that its reworded statement still has


@dataclass(frozen=True)
class Citation:
    """What one quote stands for."""

    file: str
    statements: tuple[Statement, ...] = ()
    problem: Problem | None = None
    is_lost: bool = False
    has_moved: bool = False  # to another file


def of_source(documents: Documents, pit: Pit, source: Source) -> Citation:
    file, quote = source['file'], source['quote']
    fit = _find(documents.with_imports([file]), quote)
    if fit and not fit.is_ambiguous:
        return Citation(file, fit.statements)
    if layout.pack_of(pit.path):  # its words may stand in another repository
        return Citation(file)
    if fit:
        problem = Problem(pit.path, source['line'], _unclear(quote, fit), 'warning')
        return Citation(file, fit.statements if fit.is_whole else (), problem)
    moved = _find_anywhere(documents, quote)
    if len(moved) == 1 and documents.get(file) is None and not moved[0].is_ambiguous:
        renamed = moved[0].statements
        message = f'{file} is gone, and this quote is now in {renamed[0].file}. Change `file`.'
        return Citation(
            renamed[0].file, renamed, Problem(pit.path, source['line'], message, 'warning')
        )
    if moved:
        fix = f'It stands at {moved[0].statements[0].place}: if that is this rule, change `file`'
    elif reworded := _most_alike(documents.get(file), quote):
        fix = f'If it is now {reworded.place}, check that the pit still fits, and quote that'
    else:
        fix = 'Quote the rule as it stands now, or archive the pit if the rule is gone'
    message = f'{_gone(documents, file, quote)}. {fix}.'
    return Citation(file, (), Problem(pit.path, source['line'], message, 'warning'), is_lost=True)


def of_mark(documents: Documents, mark: Mark) -> Citation:
    wanted = words.of(mark.quote)
    own = documents.with_imports([mark.file])
    fit = _find_whole(own, wanted) if mark.is_whole else _find(own, mark.quote)
    if fit and fit.is_ambiguous and not fit.is_whole:
        problem = Problem(marks.PATH, mark.line, _unclear(mark.quote, fit), 'warning')
        return Citation(mark.file, (), problem)
    if fit:
        return Citation(mark.file, fit.statements)
    # A mark judges words alone, so it follows them. A few words may be part of any other rule.
    if moved := _find_whole(documents.everything, wanted):
        return Citation(mark.file, moved.statements, has_moved=True)
    if not mark.is_whole and documents.get(mark.file) is None:
        fits = _find_anywhere(documents, mark.quote)
        if len(fits) == 1 and not fits[0].is_ambiguous:
            return Citation(mark.file, fits[0].statements, has_moved=True)
    gone = _gone(documents, mark.file, mark.quote)
    if mark.is_whole and (longer := _find(own, mark.quote)) and longer.statements:
        gone = (
            f'the statement "{_short(mark.quote)}" is lost: {longer.statements[0].place} says more'
        )
    message = f'{gone}. `fdd coverage --prune` drops the mark.'
    return Citation(mark.file, (), Problem(marks.PATH, mark.line, message, 'warning'), is_lost=True)


def fits_several(quote: str, fit: Fit) -> str:
    return f'the quote "{_short(quote)}" fits {len(fit.statements)} statements, at {fit.places()}'


def _unclear(quote: str, fit: Fit) -> str:
    fix = 'Put its heading in front of it' if fit.is_whole else 'Quote more of the one you mean'
    return f'{fits_several(quote, fit)}. {fix}.'


def _find(documents: Iterable[Document], quote: str) -> Fit | None:
    fits = (document.index.find(quote) for document in documents)
    return next(filter(None, fits), None)


def _find_whole(documents: Iterable[Document], wanted: str) -> Fit | None:
    fits = (document.index.find_whole(wanted) for document in documents)
    return next(filter(None, fits), None)


def _find_anywhere(documents: Documents, quote: str) -> list[Fit]:
    """One for each file that has the words."""
    wanted = words.of(quote)
    holders = (each for each in documents.everything if each.index.has(wanted))
    return list(filter(None, (each.index.find(quote) for each in holders)))


def _gone(documents: Documents, file: str, quote: str) -> str:
    if documents.get(file) is None:
        return f'the quote "{_short(quote)}" is lost, since {file} is missing or cannot be read'
    return f'the quote "{_short(quote)}" is lost: {file} does not have these words'


def _most_alike(document: Document | None, quote: str) -> Statement | None:
    wanted = words.of(quote).split()
    best, most_kept = None, _ALIKE * len(wanted)
    for statement in document.parsed.statements if document else ():
        matcher = difflib.SequenceMatcher(None, wanted, statement.words.split(), autojunk=False)
        kept = sum(block.size for block in matcher.get_matching_blocks())
        if kept > most_kept:
            best, most_kept = statement, kept
    return best


def _short(quote: str) -> str:
    return masking.quote(' '.join(quote.split()), _LONGEST_QUOTE)
