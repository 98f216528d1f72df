"""The list of the pits in force that a session or a sub-agent starts with, in words."""

from __future__ import annotations

from collections.abc import Iterator

from fdd_hooks import kinds
from fdd_hooks.clients.event import BEFORE_TOOL, COMPACTION, SESSION_START, SUB_AGENT_START
from fdd_hooks.gates.agent.context import HookContext, when
from fdd_hooks.gates.agent.screen import Watch
from fdd_hooks.kinds import shared
from fdd_hooks.model import SEVERITIES, Pit, Trigger
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.support import text

_EVENTS = (SESSION_START, COMPACTION)
_RESERVED = 1000  # bytes of the reply, for the first and last lines and for other notices
_PART_LENGTHS = (240, 140, 70)  # of a title, an advice or a rule: the first at which all pits fit


def watches(book: Rulebook) -> Iterator[Watch]:
    for event in (*_EVENTS, SUB_AGENT_START):
        yield Watch(event)
    yield Watch(BEFORE_TOOL, when('starts a sub-agent'))


def between_calls(hook: HookContext) -> None:
    if hook.event.name in _EVENTS:
        hook.decision.context += _of_session(hook)


def sub_agent_starts(hook: HookContext) -> None:
    hook.decision.context += _of_session(hook)


def before_call(hook: HookContext) -> None:
    """For a client that has no event for a sub-agent's start."""
    if hook.event.starts_sub_agent:
        hook.decision.for_sub_agent += _of_session(hook)


def _of_session(hook: HookContext) -> list[str]:
    home = hook.resolver.home
    if home is None:
        return []
    return _briefing(hook.resolver.book(home), hook.client.CONTEXT_LIMIT)


def _briefing(book: Rulebook, limit: int) -> list[str]:
    """`limit` is in bytes."""
    pits = book.in_force(book.checkout.branch())
    if not pits:
        return []
    # A note comes by itself when it is due, so the rules that can object go first.
    pits.sort(key=lambda pit: (not _objecting(pit), SEVERITIES.index(pit.severity)))
    for length in _PART_LENGTHS:
        lines = _lines_that_fit(pits, length, limit - _RESERVED)
        if len(lines) == len(pits):
            break
    else:
        lines.append(f'- and {len(pits) - len(lines)} more; `fdd list` shows them')
    noun = 'personal rule' if book.is_personal else 'rule'
    first = f'fdd enforces {text.counted(len(pits), noun)} here:'
    last = 'If one stops you, follow its advice or ask the user. Do not work around it.'
    return ['\n'.join([first, *lines, last])]


def _lines_that_fit(pits: list[Pit], length: int, room: int) -> list[str]:
    lines = []
    for pit in pits:
        line = text.printable(_line(pit, length))
        room -= len(text.encode(line)) + 1
        if room < 0:
            break
        lines.append(line)
    return lines


def _line(pit: Pit, length: int) -> str:
    title = '' if pit.title == pit.id else pit.title
    parts = [' '.join(part.split()) for part in (title, _advice(pit, length))]
    words = ': '.join(text.shorten(part, length) for part in dict.fromkeys(parts) if part)
    line = f'- [{pit.id}] {words}'.rstrip()
    rules = '; '.join(dict.fromkeys(filter(None, map(_rule, pit.triggers))))
    if rules and (len(rules) <= length or not words):  # half a list of globs would mislead
        line += f' ({text.shorten(rules, length)})'
    if not words and (not rules or any(map(_has_pattern, pit.triggers))):
        line += f' See {pit.path}.'
    return line


def _advice(pit: Pit, length: int) -> str:
    if pit.triggers and not _objecting(pit):
        return ''
    messages = [trigger.message for trigger in _objecting(pit)] or [pit.body]
    openings = list(dict.fromkeys(filter(None, map(_first_paragraph, messages))))
    while len(openings) > 1 and len(' '.join(openings)) > length:
        openings.pop()
    return ' '.join(openings) or ' '.join(pit.steps) or pit.root_cause


def _first_paragraph(markdown: str) -> str:
    lines = ('' if line.startswith('#') else line.strip() for line in text.lines(markdown))
    return '\n'.join(lines).strip().partition('\n\n')[0]


def _rule(trigger: Trigger) -> str:
    """What it covers. A regular expression tells a model less than the advice, so none is shown."""
    rule = kinds.of(trigger)
    if not _has_pattern(trigger):
        return rule.describe()
    if rule.path_field in trigger.fields:
        return f'in {shared.listed(rule.path_globs())}'
    return shared.in_folder(rule).strip()


def _has_pattern(trigger: Trigger) -> bool:
    given = (field for field in kinds.of(trigger).fields.values() if trigger.has(field))
    return any('pattern' in field.shape or field.shape == 'region' for field in given)


def _objecting(pit: Pit) -> list[Trigger]:
    return [trigger for trigger in pit.triggers if not kinds.of(trigger).is_note]
