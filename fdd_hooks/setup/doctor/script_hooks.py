"""Doctor: each script hook is trusted, and so runs."""

from __future__ import annotations

from collections.abc import Iterator

from fdd_hooks.gates.agent.trust import record
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.setup.doctor.verdict import Diagnosis
from fdd_hooks.support import text


def examine(book: Rulebook) -> Iterator[Diagnosis]:
    waiting = [(script, record.untrusted(book.checkout, script)) for script in book.script_hooks]
    for script, parts in waiting:
        if parts:
            finding = f'`{script["name"]}` is not trusted, so it does not run'
            advice = f'Read {record.describe(parts)}, then run `fdd trust`.'
            yield Diagnosis('warn', 'scripts', finding, advice)
    if waiting and not any(parts for _, parts in waiting):
        yield Diagnosis('ok', 'scripts', f'{text.counted(len(waiting), "script hook")} trusted')
