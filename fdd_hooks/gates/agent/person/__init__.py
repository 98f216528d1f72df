"""Whether a prompt is the person's own. No other prompt may grant or clear anything."""

from __future__ import annotations

from fdd_hooks.clients import event as events
from fdd_hooks.clients import prompts
from fdd_hooks.clients.prompts import says_allow
from fdd_hooks.gates.agent.context import when
from fdd_hooks.gates.agent.person import agents_shell, send_backs, sent_prompts
from fdd_hooks.gates.agent.screen import Watch, exactly

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from fdd_hooks.clients.event import Event
    from fdd_hooks.gates.agent.context import HookContext
    from fdd_hooks.pits.rulebook import Rulebook

__all__ = ('ends_turn', 'prompt_of', 'says_allow', 'words_in')

_BOUNDARIES = (events.SESSION_START, events.TURN_START, events.TURN_END, events.SESSION_END)
_CANNOT_SEND = (
    'fdd: only the user can say `fdd allow`, by typing it in the chat. Ask them, and end your turn.'
)


def prompt_of(hook: HookContext) -> str | None:
    """What the person wrote. None at any other event, and for a prompt that is not theirs."""
    words = words_in(hook.event)
    if words is None or hook.event.is_replayed:
        return words
    if _was_sent(hook) or agents_shell.has_started(hook):
        return None
    from fdd_hooks.clients import prompt_sources

    if send_backs.is_one(hook) or prompt_sources.is_automatic(hook.client.NAME, hook.event):
        return None
    return words


def words_in(event: Event) -> str | None:
    """As far as the event alone tells, which is all that a transcript has."""
    if event.name != events.TURN_START or event.is_notice:
        return None
    if event.sub_agent or event.after_send_back:
        return None
    return prompts.persons_part(event.prompt)


def watches(book: Rulebook) -> Iterator[Watch]:
    for name in _BOUNDARIES:
        yield Watch(name)
    for name in (events.BEFORE_TOOL, events.AFTER_TOOL):
        yield Watch(name, when('may send a prompt'))
    yield Watch(events.BEFORE_TOOL, ('program', prompts.PROGRAMS))
    yield Watch(events.BEFORE_TOOL, ('words', exactly(sent_prompts.TYPING_WORDS)))
    yield Watch(events.BEFORE_TOOL, ('words', sent_prompts.DELIVERING_WORDS))
    yield Watch(events.BEFORE_TOOL, ('written', (prompts.SCHEDULE_FILE,)))


def before_call(hook: HookContext) -> None:
    """Once it is under way, such a prompt could not be told from the person's own."""
    if any(map(says_allow, sent_prompts.in_call(hook.call))):
        hook.decision.object('deny', _CANNOT_SEND)


def call_goes_ahead(hook: HookContext) -> None:
    sent_prompts.note(hook.call)


def after_call(hook: HookContext) -> None:
    if hook.event.may_send_prompt():  # another hook may have rewritten the call
        sent_prompts.note(hook.call)


def between_calls(hook: HookContext) -> None:
    if hook.event.name not in _BOUNDARIES or hook.event.is_replayed:
        return
    if hook.event.name == events.TURN_START:
        _was_sent(hook)  # so that it does not count against a later prompt of the person's
    if not agents_shell.has_started(hook):
        agents_shell.note_terminal(hook.session)
        send_backs.note_boundary(hook)


def before_reply(hook: HookContext) -> None:
    if hook.event.name == events.TURN_END:
        send_backs.note_ours(hook)
    if hook.event.name not in _BOUNDARIES or hook.event.is_replayed:
        return
    if agents_shell.has_started(hook):
        return
    if hook.event.name == events.TURN_START:
        agents_shell.note_work(hook)
    elif ends_turn(hook):
        sent_prompts.forget_immediate(hook.session)
        if not hook.event.has_background_work:
            agents_shell.note_rest(hook.session)


def ends_turn(hook: HookContext) -> bool:
    """Once the verdict is final."""
    is_end = hook.event.name in (events.TURN_END, events.SESSION_END)
    return is_end and hook.decision.verdict != 'deny' and not hook.event.sub_agent


def _was_sent(hook: HookContext) -> bool:
    if hook.is_sent_prompt is None:
        hook.is_sent_prompt = sent_prompts.take(hook.session, words_in(hook.event) or '')
    return hook.is_sent_prompt
