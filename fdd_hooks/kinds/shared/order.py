"""Order rules: they object until the agent has run, called or read something, or was asked."""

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
    unless_called = fields.NameGlobs(
        'allowed once a call of one of these tools has succeeded',
        stricter=fields.with_fewer,
        agents_only=True,
    )
    unless_read = fields.Globs(
        'allowed once the agent has read one of these', stricter=fields.with_fewer, agents_only=True
    )
    unless_asked = fields.Texts(
        "allowed when the person's prompt asks for one of these words or slash commands",
        stricter=fields.with_fewer,
        agents_only=True,
        implies={'action': 'ask'},  # so a request that we miss costs one reply
    )
    since = fields.Globs(
        'what voids a run or a call: `edit` (default), `session`, or these files; '
        'with `session` a request lasts too',
        stricter=_voids_more,
    )

    def expected_files(self) -> dict[str, list[str]]:
        expected = super().expected_files()
        if self.since and self.since[0].lower() in _KEYWORDS:
            del expected[Precondition.since.name]
        return expected


def is_ordered(trigger: Trigger) -> bool:
    ways = (
        *(Precondition.unless_ran, Precondition.unless_called),
        *(Precondition.unless_read, Precondition.unless_asked),
    )
    return any(field.name in trigger.fields for field in ways)


def holds_for_session(trigger: Trigger) -> bool:
    """By `since: session`."""
    return not voiding_globs(trigger)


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
    if rule.unless_asked and call.earlier.was_asked(rule.trigger):
        return None
    ways, misses = [], []
    if rule.unless_asked:
        ways.append(f'have the user ask for {_requests(rule)}')
        misses.append(_not_asked(rule))
    if wanted := rule.unless_read:
        miss = call.earlier.why_not_read(wanted, bound or {}, step)
        if miss is None:
            return None
        paths = [globs.fill(glob, bound or {}) for glob in wanted]
        ways.append(f'read {shared.listed(paths, " or ")}, in a call of its own')
        misses.append(miss)
    if rule.unless_ran or rule.unless_called:
        miss = call.earlier.why_not_run(rule.trigger, step)
        if miss is None:
            return None
        misses.append(miss)
    if tools := rule.unless_called:
        ways.append(f'call {shared.listed(tools, " or ")}{_when(rule)}')
    if pattern := rule.unless_ran:
        ways.append(
            f'run a command that matches /{pattern.typed}/{shared.in_folder(rule)}{_when(rule)}. '
            'Run it alone or before `&&`: a pipe or `;` hides whether it passed'
        )
    if not ways:
        return ''
    return ' '.join([*filter(None, misses), f'First {", or ".join(ways)}.'])


def _requests(rule: Precondition) -> str:
    return shared.one_of([f'`{word}`' for word in rule.unless_asked])


def _not_asked(rule: Precondition) -> str:
    if holds_for_session(rule.trigger):
        return 'The user has not asked for this in the session.'
    return "The user's latest prompt does not ask for this."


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
    if rule.unless_asked:
        when = ' in the session' if holds_for_session(rule.trigger) else ''
        ways.append(f'the user asks for {_requests(rule)}{when}')
    if wanted := rule.unless_read:
        ways.append(f'{shared.listed(wanted, " or ")} has been read')
    if tools := rule.unless_called:
        ways.append(f'a call of {shared.listed(tools, " or ")} has succeeded{_since(rule)}')
    if pattern := rule.unless_ran:
        ways.append(f'/{pattern.typed}/ has succeeded{_since(rule)}')
    return f', until {" or ".join(ways)}' if ways else ''


def _since(rule: Precondition) -> str:
    voiding = voiding_globs(rule.trigger)
    if not voiding:
        return ' in the session'
    if voiding != ['**']:
        return f' since an edit of {shared.listed(voiding, " or ")}'
    return ''


def errors(rule: Precondition, *, has_captures: bool = False) -> Iterator[tuple[str, str]]:
    for glob in rule.unless_read:
        if globs.names(glob) and not has_captures:
            yield 'unless_read', f'nothing gives the name in `{glob}` a value. Write `*`.'
    if rule.unless_called:
        from fdd_hooks.kinds.shared import tool_names

        for message in tool_names.errors(rule.unless_called):
            yield 'unless_called', message
    since = rule.since
    if since and not (rule.unless_ran or rule.unless_called):
        if not rule.unless_asked:
            fix = 'it goes with `unless_ran`, `unless_called` or `unless_asked`. Add one of those'
            yield 'since', f'`since` says how long a run or a request counts, so {fix}.'
        elif not holds_for_session(rule.trigger):
            yield 'since', 'no edit voids a request. Write `since: session`, or remove `since`.'
    for word in rule.unless_asked:
        if not any(map(str.isalnum, word)):
            yield f'unless_asked {word}', f'no prompt can ask for `{word}`. Write a word.'
    for field in (Precondition.unless_asked, Precondition.unless_read, Precondition.unless_called):
        if rule.trigger.has(field) and rule.trigger.is_allowance():
            yield field.name, f'`{field.name}` does nothing on an `allow`. Move it to the ban.'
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
    for word in rule.unless_asked:
        if fix := _doubt_about_request(word):
            yield f'unless_asked {word}', f'`unless_asked` takes `{word}` as one phrase. {fix}.'
    if _names_a_tool(asked_run(rule.trigger)):
        cause = '`unless_ran` sees only shell commands, so no call of this tool counts as a run'
        yield 'unless_ran', f'{cause}. Name a command, or the tool under `unless_called`.'
    if rule.unless_called:
        yield from _doubts_about_tools(rule.unless_called)


def _doubts_about_tools(entries: list[str]) -> Iterator[tuple[str, str]]:
    from fdd_hooks.kinds.shared import tool_names

    for message in tool_names.doubts(entries):
        yield 'unless_called', message
    for entry in entries:
        if ' ' in entry and not entry.casefold().startswith('mcp:'):
            fix = 'A command goes under `unless_ran`'
            yield f'unless_called {entry}', f'no tool is named `{entry}`. {fix}.'


def _doubt_about_request(word: str) -> str | None:
    if ',' in word or '\uff0c' in word:
        return 'Write a list, as in [commit, push]'
    if not set(word).isdisjoint('|*^$\\'):
        return 'It is no pattern, so list plain words'
    if word.lower() in ('true', 'false'):
        return 'List the words that ask for the act, as in [commit]'
    return None


def _names_a_tool(typed: str) -> bool:
    if not typed:
        return False
    import re

    tools = r'mcp(__|:|_\w+_)|(web-fetch|web-search|WebFetch|WebSearch|Read|Bash|Skill)(\\b|\$|$)'
    return bool(re.search(rf'(^|[|(^]|\\b|\.\*|\(\?:)({tools})', typed))
