"""What `doctor` and `suggest` say about the written rules."""

from __future__ import annotations

from fdd_hooks.authoring.coverage.account import Account
from fdd_hooks.authoring.coverage.marks import MarkFile
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.setup.doctor.verdict import Diagnosis
from fdd_hooks.support import text
from fdd_hooks.support.errors import FileError

_ADVICE = '`fdd coverage` lists them, and the fdd-record-pit skill works through them.'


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
