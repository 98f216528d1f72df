"""Put a call that nobody has made to the agent gate, and its changes to the end of a turn."""

from __future__ import annotations

from fdd_hooks import engine, kinds
from fdd_hooks.authoring.explain.outcome import Verdict
from fdd_hooks.clients.event import BEFORE_TOOL, Edit, Event
from fdd_hooks.facts import ToolUse
from fdd_hooks.gates.agent import judge, self_guard, trust
from fdd_hooks.gates.agent.personal_resolver import PersonalResolver
from fdd_hooks.gates.agent.predict.facts import acks_on_disk
from fdd_hooks.gates.agent.predict.tool_call import ToolCall
from fdd_hooks.gates.agent.resolver import CheckoutResolver
from fdd_hooks.gates.agent.session import Session
from fdd_hooks.gates.agent.turn.facts import of_turn
from fdd_hooks.model import Finding, Trigger
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.repo.span import Span
from fdd_hooks.support import files, text


def call_on_file(book: Rulebook, operation: str, path: str) -> ToolCall:
    """An update leaves the text as it is, and a new file is empty."""
    absolute = book.checkout.path(path)
    event = Event(BEFORE_TOOL, {})
    if operation == 'read':
        event.set_read([absolute])
    elif operation == 'delete':
        event.set_edits([Edit(absolute, deletes=True)])
    else:
        event.add_write(absolute, text.decode(files.read(absolute) or b''))
    return _call(book, event, book.checkout.root)


def call_of_line(book: Rulebook, line: str, cwd: str) -> ToolCall:
    event = Event(BEFORE_TOOL, {})
    event.arguments = {'command': line}
    event.set_command(line)
    return _call(book, event, cwd)


def call_of_tool(book: Rulebook, use: ToolUse) -> ToolCall:
    event = Event(BEFORE_TOOL, {})
    event.shared_names = use.names
    [event.arguments] = use.argument_sets
    return _call(book, event, book.checkout.root)


def _call(book: Rulebook, event: Event, cwd: str) -> ToolCall:
    level = PersonalResolver if book.is_personal else CheckoutResolver
    resolver = level(cwd)
    resolver.books[book.checkout.root] = book
    return ToolCall(event, resolver, Session(None, ''))


def before_call(call: ToolCall) -> Verdict:
    findings = judge.findings(call)
    return Verdict(findings, self_guard.reasons(call) + trust.reasons(call))


def at_end_of_turn(triggers: list[Trigger], span: Span) -> list[Finding]:
    """By the triggers that have no say before a call."""
    facts = of_turn(span.history, span.changes, span.branch(), span.messages())
    return engine.judge(filter(_waits_for_the_end, triggers), facts, lambda: acks_on_disk(facts))


def _waits_for_the_end(trigger: Trigger) -> bool:
    kind = kinds.of(trigger)
    return kind.judges_turns() and (kind.has_requirements or trigger.pit.is_removed)
