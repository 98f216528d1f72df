"""What `doctor`, `suggest` and `validate` say about the written rules."""

from __future__ import annotations

from fdd_hooks.authoring.coverage import citations
from fdd_hooks.authoring.coverage.account import Account
from fdd_hooks.authoring.coverage.documents import Documents
from fdd_hooks.authoring.coverage.marks import MarkFile
from fdd_hooks.model import Problem
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.setup.doctor.verdict import Diagnosis
from fdd_hooks.support import text
from fdd_hooks.support.errors import FileError

_ADVICE = '`fdd coverage` lists them, and the fdd-record-pit skill works through them.'
_MOST_LOST_MARKS = 3


def diagnoses(book: Rulebook) -> list[Diagnosis]:
    """None where there are no instruction files."""
    try:
        account = Account(book, MarkFile(book.checkout).marks, None)
    except FileError as error:
        return [Diagnosis('warn', 'coverage', 'the marks cannot be read', str(error))]
    found = []
    total = text.counted(len(account.rows), 'statement')
    if count := account.counts()['open']:
        verb = 'is' if count == 1 else 'are'
        finding = f'{count} of {total} in the instruction files {verb} open'
        found.append(Diagnosis('hint', 'coverage', finding, _ADVICE))
    elif account.rows:
        found.append(Diagnosis('ok', 'coverage', f'{total} in the instruction files, none open'))
    if account.lost:
        finding = f'{text.counted(len(account.lost), "quote")} lost from the instruction files'
        found.append(Diagnosis('warn', 'coverage', finding, '`fdd coverage --check` names them.'))
    return found


def quote_problems(book: Rulebook) -> list[Problem]:
    """The quotes that are lost or unclear, as warnings."""
    documents = Documents(book)
    sources = [(pit, source) for pit in book.live_pits for source in pit.sources if source['file']]
    cited = [citations.of_source(documents, pit, source) for pit, source in sources]
    found = [citation.problem for citation in cited if citation.problem]
    try:
        marks = MarkFile(book.checkout).marks
    except FileError as error:
        return [*found, Problem(error.path, error.line, error.message, 'warning')]
    cited = [citations.of_mark(documents, mark) for mark in marks]
    of_marks = [citation.problem for citation in cited if citation.problem]
    if len(of_marks) > _MOST_LOST_MARKS + 1:
        first, *others = of_marks[_MOST_LOST_MARKS:]
        message = f'{len(others) + 1} more marks are lost or unclear. `fdd coverage` names them.'
        of_marks[_MOST_LOST_MARKS:] = [Problem(first.path, first.line, message, 'warning')]
    return found + of_marks
