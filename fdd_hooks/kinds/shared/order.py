"""Order rules: a trigger that objects until the agent has run a command or read a file."""

from __future__ import annotations

from fdd_hooks import fields
from fdd_hooks.kinds import shared
from fdd_hooks.kinds.kind import Kind
from fdd_hooks.support import globs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from fdd_hooks.facts import Call, Step
    from fdd_hooks.model import Trigger

_KEYWORDS = ('edit', 'session')


def _voided_by(since: list[str] | None) -> list[str]:
    if not since or since[0].lower() == 'edit':
        return ['**']
    if since[0].lower() == 'session':
        return []
    return since


def _voids_more(now: list[str] | None, before: list[str] | None) -> bool:
    voiding = _voided_by(now)
    return voiding == ['**'] or set(voiding).issuperset(_voided_by(before))


class Precondition(Kind):
    unless_ran = fields.Regex(
        'allowed once such a command has succeeded', stricter=fields.when_absent, agents_only=True
    )
    unless_read = fields.Globs(
        'allowed once the agent has read one of these', stricter=fields.with_fewer, agents_only=True
    )
    since = fields.Globs(
        'what voids a run: `edit` (default), `session`, or these files', stricter=_voids_more
    )

    def expected_files(self) -> dict[str, list[str]]:
        expected = super().expected_files()
        if self.since and self.since[0].lower() in _KEYWORDS:
            del expected[Precondition.since.name]
        return expected


def is_ordered(trigger: Trigger) -> bool:
    return trigger.has(Precondition.unless_ran) or trigger.has(Precondition.unless_read)


def voiding_globs(trigger: Trigger) -> list[str]:
    """The files whose edit voids a run."""
    return _voided_by(trigger.read(Precondition.since))


def asked_run(trigger: Trigger) -> str:
    """`unless_ran`, as it was typed."""
    pattern = trigger.read(Precondition.unless_ran)
    return pattern.typed if pattern else ''


def unmet_precondition(
    rule: Precondition, call: Call, step: Step = None, bound: dict[str, str] | None = None
) -> str | None:
    """What the agent must do before this step: '' if the rule has no precondition, None if done."""
    ways, misses = [], []
    if wanted := rule.unless_read:
        miss = call.earlier.why_not_read(wanted, bound or {}, step)
        if miss is None:
            return None
        paths = [globs.fill(glob, bound or {}) for glob in wanted]
        ways.append(f'read {shared.listed(paths, " or ")}, in a call of its own')
        misses.append(miss)
    if pattern := rule.unless_ran:
        miss = call.earlier.why_not_run(rule.trigger, step)
        if miss is None:
            return None
        ways.append(
            f'run a command that matches /{pattern.typed}/{_when(rule)}. '
            'Run it alone or before `&&`: a pipe or `;` hides whether it passed'
        )
        misses.append(miss)
    if not ways:
        return ''
    return ' '.join([*filter(None, misses), f'First {", or ".join(ways)}.'])


def _when(rule: Precondition) -> str:
    voiding = voiding_globs(rule.trigger)
    if voiding == ['**']:
        return ', after your last edit'
    if voiding:
        return f', after your last edit of {shared.listed(voiding, " or ")}'
    return ''


def describe(rule: Precondition) -> str:
    """The words that follow the rule's own."""
    ways = []
    if wanted := rule.unless_read:
        ways.append(f'{shared.listed(wanted, " or ")} has been read')
    if pattern := rule.unless_ran:
        voiding = voiding_globs(rule.trigger)
        when = ''
        if not voiding:
            when = ' in the session'
        elif voiding != ['**']:
            when = f' since an edit of {shared.listed(voiding, " or ")}'
        ways.append(f'/{pattern.typed}/ has succeeded{when}')
    return f', until {" or ".join(ways)}' if ways else ''


def errors(rule: Precondition, *, has_captures: bool = False) -> Iterator[tuple[str, str]]:
    for glob in rule.unless_read:
        if globs.names(glob) and not has_captures:
            yield 'unless_read', f'nothing gives the name in `{glob}` a value. Write `*`.'
    since = rule.since
    if since and not rule.unless_ran:
        yield 'since', '`since` says what voids a run, so it goes with `unless_ran`. Add that.'
    if rule.unless_read and rule.trigger.is_allowance():
        yield 'unless_read', '`unless_read` does nothing on an `allow`. Move it to the ban.'
    for word in since:
        if word.lower() in _KEYWORDS:
            if len(since) > 1:
                yield 'since', f'`{word}` stands alone in `since`. Keep it, or the rest.'
        elif globs.names(word):
            yield 'since', f'`since` cannot carry a name, as `{word}` does. Write `*`.'
        elif _reads_as_keyword(word):
            fix = f'Write `edit` or `session`, or `./{word}` for a file of that name'
            yield 'since', f'`since` cannot be `{word}`. {fix}.'


def _reads_as_keyword(word: str) -> bool:
    """Taken for a glob that matches nothing, it would let a run count for ever."""
    import difflib

    is_close = difflib.get_close_matches(word.lower(), _KEYWORDS, cutoff=0.75)
    is_likely = is_close or word.lower() in ('turn', 'commit', 'prompt', 'always', 'never')
    return bool(is_likely) and set(word).isdisjoint('/.*')


def doubts(rule: Precondition) -> Iterator[tuple[str, str]]:
    if is_ordered(rule.trigger) and 'agent' not in rule.trigger.gates:
        yield 'gates', 'an order rule binds agents only, so this does nothing. Remove `gates`.'
    if _names_a_tool(asked_run(rule.trigger)):
        cause = '`unless_ran` sees only shell commands, so no call of this tool counts as a run'
        yield 'unless_ran', f'{cause}. Name a command.'


def _names_a_tool(typed: str) -> bool:
    if not typed:
        return False
    import re

    tools = r'mcp(__|:|_\w+_)|(web-fetch|web-search|WebFetch|WebSearch|Read|Bash|Skill)(\\b|\$|$)'
    return bool(re.search(rf'(^|[|(^]|\\b|\.\*|\(\?:)({tools})', typed))
