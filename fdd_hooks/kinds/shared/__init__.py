"""The parts that kinds are built from. This file has the fields and words that several use."""

from __future__ import annotations

from fdd_hooks import fields
from fdd_hooks.kinds.kind import Kind
from fdd_hooks.model import OPERATIONS, Trigger
from fdd_hooks.support import globs, text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

FILE_EXAMPLE = '`update PATH` (or `create`, `delete`, `read`)'
OPERANDS = {
    'outside': 'the repository itself or a path outside it',
    'everything': "everything in the repository's root",
}
NO_EXCEPTION = 'The pit allows no exception (`exceptions: none`).'
_VERBS = {
    'block': 'blocks',
    'ask': 'asks about',
    'confirm': 'has the agent confirm',
    'warn': 'warns about',
    'allow': 'allows',
}
_MOST_LISTED = 4


class Forbidding(Kind):
    pattern = fields.Regex('what is forbidden', stricter=fields.neither_way)


class TextRules(Forbidding):
    must_match: fields.Regex = fields.LineRegex(
        'what is required, rather than forbidden', stricter=fields.neither_way
    )


class CommandFields(Forbidding):
    """Which commands are meant."""

    runs = fields.Commands(
        'a command, as one would type it, that is never run', stricter=fields.with_more
    )
    without = fields.Options('a flag that exempts a command of `runs`', stricter=fields.with_fewer)
    operands = fields.Choice(
        'only if an operand is outside the repository, or they are everything in its root',
        tuple(OPERANDS),
        stricter=fields.neither_way,
        agents_only=True,
    )
    cwd = fields.Choice(
        'only if it runs inside the repository',
        ('repo',),
        stricter=fields.neither_way,
        agents_only=True,
    )
    match = fields.Choice(
        '`raw` tries the line as typed', ('parsed', 'raw'), stricter=fields.neither_way
    )


class Operations(Kind):
    operations = fields.Choices(
        'only these operations count',
        OPERATIONS,
        stricter=fields.neither_way,
        default=list(OPERATIONS),
    )


class WhenChanged(Kind):
    when_changed = fields.Paths('the rule holds only if such a file changed')


class Requirements(Kind):
    """The required changes and commands."""

    must_change = fields.Globs('one of these must change too', stricter=fields.neither_way)
    must_add = fields.LineRegex(
        'that file must gain such a line; `<name>` is filled in', stricter=fields.when_present
    )
    must_run = fields.Commands('this must succeed and change no file', stricter=fields.neither_way)


def listed(items: list[str], joint: str = ', ') -> str:
    shown = joint.join(map(globs.readable, items[:_MOST_LISTED]))
    if len(items) > _MOST_LISTED:
        return f'{shown} and {len(items) - _MOST_LISTED} more'
    return shown


def one_of(items: list[str]) -> str:
    *others, last = items
    if others:
        return f'{", ".join(others)} or {last}'
    return last


def verb(rule: Kind) -> str:
    """What the rule does, as the first words of its description."""
    return _VERBS[rule.trigger.action]


def text_rules(rule: TextRules, matches: str = 'matches', lacks: str = 'lacks') -> str:
    faults = []
    if rule.pattern:
        faults.append(f'{matches} /{rule.pattern.typed}/')
    if rule.must_match:
        faults.append(f'{lacks} /{rule.must_match.typed}/')
    return ' or '.join(faults)


def when_changed(rule: WhenChanged) -> str:
    return f', when {listed(rule.when_changed)} changed' if rule.when_changed else ''


def in_folder(rule: Kind) -> str:
    folder = rule.trigger.pit.within
    return f' in {folder}/' if folder else ''


def holds_for(rule: WhenChanged, changed_paths: Callable[[], Iterable[str] | None]) -> bool:
    """By `when_changed`. The paths cost a call to git, so they are asked for only then."""
    if not rule.when_changed:
        return True
    paths = changed_paths()
    return paths is None or any(map(rule.covers, paths))


def or_ack(remedy: str, offer: str, trigger: Trigger, path: str | None = None) -> str:
    """The remedy, and after `offer` the command for an ack, if one would count."""
    if trigger.pit.exceptions == 'none':
        return f'{remedy}. {NO_EXCEPTION}'
    return f'{remedy}{offer}: {ack_command(trigger, path)}'


def ack_command(trigger: Trigger, path: str | None = None) -> str:
    if trigger.pit.is_personal:  # it takes no ack
        return f'$EDITOR {trigger.pit.path}'
    command = f'fdd ack {text.shell_word(trigger.pit.id)}'
    if path:
        command += f' --path {text.shell_word(path)}'
    return f'{command} --reason "..."'
