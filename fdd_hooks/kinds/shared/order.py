"""Order rules: a trigger that is lifted once the agent has run a command or read a file."""

from __future__ import annotations

from fdd_hooks.kinds import shared
from fdd_hooks.kinds.kind import Field
from fdd_hooks.support import globs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from fdd_hooks.facts import Call, Step
    from fdd_hooks.model import Trigger

FIELDS = {
    'unless_ran': Field('pattern', 'allowed once such a command has succeeded'),
    'unless_read': Field('globs', 'allowed once the agent has read one of these'),
    'since': Field('globs', 'what voids a run: `edit` (default), `session`, or these files'),
}
_KEYWORDS = ('edit', 'session')


def is_ordered(trigger: Trigger) -> bool:
    return 'unless_ran' in trigger.fields or 'unless_read' in trigger.fields


def voiding_globs(trigger: Trigger) -> list[str]:
    """The files whose edit voids a run."""
    since: list[str] = trigger.get('since', ['edit'])
    return {'edit': ['**'], 'session': []}.get(since[0].lower(), since)


def asked_run(trigger: Trigger) -> str:
    """`unless_ran`, as it was typed."""
    pattern = trigger.pattern('unless_ran')
    return pattern.typed if pattern else ''


def names_files(trigger: Trigger, field: str) -> bool:
    """False where the field holds a keyword in place of globs."""
    return field != 'since' or trigger.get('since', ['edit'])[0].lower() not in _KEYWORDS


def owed(
    trigger: Trigger, call: Call, step: Step = None, bound: dict[str, str] | None = None
) -> str | None:
    """What the agent must do before this step: '' if nothing can lift the rule, None if done."""
    ways, misses = [], []
    if wanted := trigger.get('unless_read'):
        miss = call.earlier.why_not_read(wanted, bound or {}, step)
        if miss is None:
            return None
        paths = [globs.fill(glob, bound or {}) for glob in wanted]
        ways.append(f'read {shared.listed(paths, " or ")}, in a call of its own')
        misses.append(miss)
    if pattern := trigger.pattern('unless_ran'):
        miss = call.earlier.why_not_run(trigger, step)
        if miss is None:
            return None
        ways.append(
            f'run a command that matches /{pattern.typed}/{_when(trigger)}. '
            'Run it alone or before `&&`: a pipe or `;` hides whether it passed'
        )
        misses.append(miss)
    if not ways:
        return ''
    return ' '.join([*filter(None, misses), f'First {", or ".join(ways)}.'])


def _when(trigger: Trigger) -> str:
    voiding = voiding_globs(trigger)
    if voiding == ['**']:
        return ', after your last edit'
    if voiding:
        return f', after your last edit of {shared.listed(voiding, " or ")}'
    return ''


def describe(trigger: Trigger) -> str:
    """The words that follow the rule's own."""
    ways = []
    if wanted := trigger.get('unless_read'):
        ways.append(f'{shared.listed(wanted, " or ")} has been read')
    if pattern := trigger.pattern('unless_ran'):
        voiding = voiding_globs(trigger)
        when = ''
        if not voiding:
            when = ' in the session'
        elif voiding != ['**']:
            when = f' since an edit of {shared.listed(voiding, " or ")}'
        ways.append(f'/{pattern.typed}/ has succeeded{when}')
    return f' before {" or ".join(ways)}' if ways else ''


def errors(trigger: Trigger, *, has_captures: bool = False) -> Iterator[tuple[str, str]]:
    for glob in trigger.get('unless_read', ()):
        if globs.names(glob) and not has_captures:
            yield 'unless_read', f'nothing gives the name in `{glob}` a value. Write `*`.'
    since = trigger.get('since', [])
    if since and not trigger.get('unless_ran'):
        yield 'since', '`since` says what voids a run, so it goes with `unless_ran`. Add that.'
    if trigger.get('unless_read') and trigger.get('action') == 'allow':
        yield 'unless_read', '`unless_read` lifts a ban, not an `allow`. Move it to the ban.'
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


def doubts(trigger: Trigger) -> Iterator[tuple[str, str]]:
    if is_ordered(trigger) and 'agent' not in trigger.gates:
        yield 'gates', 'an order rule binds agents only, so this does nothing. Remove `gates`.'
    if _names_a_tool(asked_run(trigger)):
        cause = '`unless_ran` sees only shell commands, so no call of this tool lifts the rule'
        yield 'unless_ran', f'{cause}. Name a command.'


def _names_a_tool(typed: str) -> bool:
    if not typed:
        return False
    import re

    tools = r'mcp(__|:|_\w+_)|(web-fetch|web-search|WebFetch|WebSearch|Read|Bash|Skill)(\\b|\$|$)'
    return bool(re.search(rf'(^|[|(^]|\\b|\.\*|\(\?:)({tools})', typed))
