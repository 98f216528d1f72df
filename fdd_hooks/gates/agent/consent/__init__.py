"""The person's yes to a question: a reply of `fdd allow`, or an answer to the client's prompt."""

from __future__ import annotations

from collections.abc import Iterator

from fdd_hooks.clients import event as events
from fdd_hooks.gates.agent import person
from fdd_hooks.gates.agent.confirm import accepted
from fdd_hooks.gates.agent.consent import grants, prompted, replies, stops
from fdd_hooks.gates.agent.context import HookContext, stored, when
from fdd_hooks.gates.agent.person import agents_shell
from fdd_hooks.gates.agent.screen import Watch
from fdd_hooks.pits.rulebook import Rulebook


def watches(book: Rulebook) -> Iterator[Watch]:
    yield Watch(events.BEFORE_TOOL, when('asks'))
    yield Watch(events.AFTER_TOOL, stored(prompted.TOPIC), may_be_skipped=True)
    yield Watch(events.AFTER_TOOL, stored(accepted.RUNNING_TOPIC))
    yield Watch(events.TURN_START, when('names allow'))
    for name in (events.TURN_START, events.BEFORE_TOOL, events.TURN_END, events.SESSION_END):
        yield Watch(name, stored(grants.TOPIC))
    yield Watch(events.AFTER_TOOL, stored(grants.TOPIC), may_be_skipped=True)


def between_calls(hook: HookContext) -> None:
    if hook.event.name == events.TURN_START:
        replies.read(hook)


def before_reply(hook: HookContext) -> None:
    if person.ends_turn(hook):
        grants.clear(hook.session)


def before_call(hook: HookContext) -> None:
    if not hook.event.sub_agent:
        grants.drop_doubt(hook.session)


def after_call(hook: HookContext) -> None:
    if agents_shell.has_started(hook):
        return
    if not hook.event.sub_agent:
        replies.void_if_from_call(hook)
    if prompted.note_yes(hook):
        stops.settle(hook)
    reading = hook.call.reading
    is_still_running = hook.event.in_background or bool(reading and reading.background)
    accepted.note_end(hook.session, hook.event, is_still_running=is_still_running)


def find_answers(hook: HookContext) -> None:
    decision = hook.decision
    questions = [each for each in decision.questions if not prompted.is_covered(hook, each)]
    covered = [each for each in decision.questions if each not in questions]
    for question in covered:  # it interrupts nobody, so the log does not count it
        hook.reported = [finding for finding in hook.reported if finding not in question.findings]
    decision.withdraw(covered)
    if questions and (grant := grants.take(hook)):
        stops.let_through(hook, grant.stopped)


def put_questions(hook: HookContext) -> None:
    """The person never sees the reply to a payload that the agent made up."""
    if agents_shell.has_started(hook) or not stops.note(hook):
        return
    agents_shell.note_work(hook)  # as after another hook's send-back, with no prompt
    if hook.event.can_ask:
        prompted.note_question(hook)
    stops.offer(hook)
