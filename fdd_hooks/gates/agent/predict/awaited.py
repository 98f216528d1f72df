"""Tell, without loading a pit, whether a call may bear on an order rule or a `must_run`."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.gates.agent.predict.effects import PredictedEffects
    from fdd_hooks.gates.agent.session import Session
    from fdd_hooks.shell.model import Command, Reading

_WORD_BREAKS = str.maketrans(dict.fromkeys('/;&|()<>`\'"', ' '))


def may_matter(effects: PredictedEffects, reading: Reading | None, session: Session) -> bool:
    """If not, `turn/runs.py` would record nothing in this checkout."""
    book = effects.book
    if not book.recalls_runs:
        return False
    if effects.reads and book.awaited_reads:
        from fdd_hooks.support import globs

        if any(globs.match(book.awaited_reads, path) for path in effects.reads):
            return True
    writes = effects.writes or (reading and reading.writes)
    if writes:
        from fdd_hooks.gates.agent.order.state import OrderState

        if OrderState(session).minds_edits(book.checkout.root):
            return True
    if reading is None:
        return False
    command_texts = '\n'.join(
        command_text.text for command_text in reading.command_texts
    ).casefold()
    for groups in book.awaited_runs:
        if all(any(literal in command_texts for literal in group) for group in groups):
            return True
    return any(may_be_part_of(duty, each) for duty in book.duties for each in effects.commands)


def may_be_part_of(duty: str, command: Command) -> bool:
    """So that a duty with `git diff` does not have each `git log` recorded."""
    program, *operands = without_flags(command)
    if program == 'cd' or program not in duty.translate(_WORD_BREAKS).split():
        return False
    is_literal = set(duty).isdisjoint('<$`*?[{~\\\'"')
    return not is_literal or all(word in duty for word in operands)


def without_flags(command: Command) -> list[str]:
    """`python -m pytest -q` is as good as `pytest`."""
    program, *rest = command.words
    if os.path.basename(program).startswith('python') and rest[:1] == ['-m'] and rest[1:]:
        program, *rest = rest[1:]
    return [os.path.basename(program), *(word for word in rest if not word.startswith('-'))]
