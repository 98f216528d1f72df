"""Order rules and `must_run`: remember what the agent runs, calls and reads, and answer for it.

Others come in by this module, except the check of a turn, which uses `turn_end.py`.
"""

from __future__ import annotations

from fdd_hooks.clients.event import AFTER_TOOL, BEFORE_TOOL
from fdd_hooks.gates.agent.context import HookContext, stored
from fdd_hooks.gates.agent.screen import ANYTHING, Watch, ending, exactly
from fdd_hooks.gates.agent.topics import Marks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from fdd_hooks.facts import Earlier
    from fdd_hooks.gates.agent.predict.effects import PredictedEffects
    from fdd_hooks.gates.agent.predict.tool_call import ToolCall
    from fdd_hooks.gates.agent.screen import Condition
    from fdd_hooks.model import Trigger
    from fdd_hooks.pits.rulebook import Rulebook

_NO_EXIT_CODES = (
    'fdd: {} does not say how commands end in this session, so `unless_ran` counts every run.'
)
_TOLD = Marks('no-exit-codes')


def watches(book: Rulebook) -> Iterator[Watch]:
    if not _has_rules(book):
        return
    from fdd_hooks import kinds
    from fdd_hooks.gates.agent.order import history, state
    from fdd_hooks.kinds.shared import tool_names
    from fdd_hooks.kinds.shared.order import Precondition
    from fdd_hooks.support import globs

    for number, trigger in book.numbered_triggers():
        if not _waits(trigger):
            continue
        for conditions in _runs_for(trigger, book.checkout.root):
            yield Watch(BEFORE_TOOL, *conditions)
            yield Watch(AFTER_TOOL, *conditions, pit=number)
        if wanted := trigger.read(Precondition.unless_read):
            yield Watch(AFTER_TOOL, ('read', globs.literals(wanted)), pit=number)
        if tools := trigger.read(Precondition.unless_called):
            for conditions in tool_names.prefilters(tools):
                yield Watch(BEFORE_TOOL, *conditions)
                yield Watch(AFTER_TOOL, *conditions, pit=number)
            yield Watch(BEFORE_TOOL, ('tool', ('mcp:',)))  # another server's tool of that name
        if history.guards_files(trigger):
            for conditions in kinds.of(trigger).prefilter():
                yield Watch(BEFORE_TOOL, *conditions)
    for topic in state.TOPICS_THAT_MIND_EDITS:
        yield Watch(AFTER_TOOL, stored(topic), ('written anywhere', ANYTHING))


def _runs_for(trigger: Trigger, root: str) -> Iterator[tuple[Condition, ...]]:
    """The conditions of each sort of line that may hold a run which the trigger waits for."""
    from fdd_hooks.gates.agent.order import required_commands
    from fdd_hooks.kinds.shared import Requirements
    from fdd_hooks.kinds.shared.order import Precondition

    if pattern := trigger.read(Precondition.unless_ran):
        in_text = tuple(('command', group) for group in pattern.literals)
        yield in_text or (('program', ANYTHING),)
    for required in trigger.read(Requirements.must_run):
        for program, *operands in required_commands.fixed_words(required, root):
            with_operands = [('words', exactly([operand])) for operand in operands]
            yield ('words', ending([program])), *with_operands


def call_goes_ahead(hook: HookContext) -> None:
    if books := _books_with_rules(hook.call):
        from fdd_hooks.gates.agent.order import recording

        recording.allow_coming_changes(hook.call, hook.reported)
        if recording.start_runs(hook.call, books):
            hook.leaves_work = True  # an edit that is under way may void them
    if _waits_for_calls(hook.call):
        from fdd_hooks.gates.agent.order import tool_calls

        hook.leaves_work |= tool_calls.start(hook.call)


def after_call(hook: HookContext) -> None:
    hook.leaves_work = True
    is_guess = record(hook.call) and hook.event.succeeded is None
    if is_guess and _TOLD.mark(hook.session, 'told'):
        hook.decision.messages.append(_NO_EXIT_CODES.format(hook.client.TITLE))


def record(call: ToolCall) -> bool:
    """After a call; tell whether a run in it counts."""
    has_counted = False
    if books := _books_with_rules(call):
        from fdd_hooks.gates.agent.order import recording

        has_counted = recording.record(call, books)
    if _waits_for_calls(call):
        from fdd_hooks.gates.agent.order import tool_calls

        tool_calls.finish(call)
    return has_counted


def history_for(call: ToolCall, effects: PredictedEffects) -> Earlier | None:
    """What came before the call, if a trigger that it may fire asks."""
    if not _has_rules(effects.book) or not any(map(_waits, effects.candidates())):
        return None
    from fdd_hooks.gates.agent.order.history import RunHistory

    return RunHistory(call, effects.book)


def _books_with_rules(call: ToolCall) -> list[Rulebook]:
    return list(filter(_has_rules, dict.fromkeys(effects.book for effects in call.effects())))


def _has_rules(book: Rulebook) -> bool:
    def look() -> bool:
        return any(_waits(trigger) for _, trigger in book.numbered_triggers())

    return book.derived('has order rules', look)


def _waits_for_calls(call: ToolCall) -> bool:
    return any(map(_has_unless_called, call.resolver.books_in_use()))


def _has_unless_called(book: Rulebook) -> bool:
    def look() -> bool:
        from fdd_hooks.kinds.shared.order import Precondition

        return any(each.has(Precondition.unless_called) for _, each in book.numbered_triggers())

    return book.derived('waits for calls', look)


def _waits(trigger: Trigger) -> bool:
    from fdd_hooks.kinds.shared import Requirements, order

    return 'agent' in trigger.gates and (
        order.is_ordered(trigger) or trigger.has(Requirements.must_run)
    )
