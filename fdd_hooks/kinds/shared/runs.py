"""The field `runs` of the kind `command`, with `without` and `operands`."""

from __future__ import annotations

from fdd_hooks.shell.command_match import entry
from fdd_hooks.shell.command_match.entry import RunsEntry
from fdd_hooks.support import text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterator

    from fdd_hooks.facts import Call
    from fdd_hooks.kinds.kind import Prefilter
    from fdd_hooks.kinds.shared import CommandFields
    from fdd_hooks.shell.model import Command

_entries: dict[str, RunsEntry] = {}  # by text, since a scan asks once for each script


def matching(
    rule: CommandFields, commands: Collection[Command], call: Call | None
) -> list[Command]:
    operands = _operands_by_command(rule, commands, call)
    if not operands or not rule.operands:
        return list(operands)
    if call is None or call.root is None:
        return []
    if rule.operands == 'everything':
        from fdd_hooks.shell.command_match import whole_root

        return whole_root.takers(operands, commands, call.line or '', call.root)
    from fdd_hooks.shell.command_match.places import is_outside

    return [
        command
        for command, words in operands.items()
        if any(is_outside(word, command.cwd, call.root, call.home) for word in words)
    ]


def _operands_by_command(
    rule: CommandFields, commands: Collection[Command], call: Call | None
) -> dict[Command, list[str]]:
    """For each command that fits an entry, and that no flag exempts."""
    entries = _entries_of(rule)
    root, home = (call.root, call.home) if call else (None, None)
    exempts = rule.trigger.is_allowance()
    found: dict[Command, list[str]] = {}
    for command in commands:
        for given in entry.readings_that_fit(entries, command, home, root, exempts=exempts):
            if not any(entry.is_exempt(given, flags) for flags in rule.without):
                found.setdefault(command, []).extend(given.operands)
    return found


def prefilters(rule: CommandFields) -> list[Prefilter]:
    from fdd_hooks.shell.command_match import literals

    found = (literals.of(each) for each in _entries_of(rule))
    return list(dict.fromkeys(tuple(('command', group) for group in groups) for groups in found))


def errors(rule: CommandFields) -> Iterator[tuple[str, str]]:
    from fdd_hooks.shell.command_match import mistakes

    checks = (
        ('runs', rule.runs, mistakes.of_entry),
        ('without', rule.without, mistakes.of_exemption),
    )
    for name, entries, find in checks:
        for written in entries:
            if fault := find(written):
                yield f'{name} {written}', f'`{text.shorten(written, 60)}` in `{name}` {fault}.'


def doubts(rule: CommandFields) -> Iterator[tuple[str, str]]:
    from fdd_hooks.shell.command_match import mistakes

    entries = _entries_of(rule)
    for written, each in zip(rule.runs, entries, strict=True):
        for doubt in mistakes.doubts_about_entry(each):
            yield f'runs {written}', f'{doubt}.'
    for flags in rule.without:
        for doubt in mistakes.doubts_about_exemption(flags, entries):
            yield f'without {flags}', f'{doubt}.'


def _entries_of(rule: CommandFields) -> list[RunsEntry]:
    for written in rule.runs:
        if written not in _entries:
            _entries[written] = RunsEntry(entry.split(written))
    return [_entries[written] for written in rule.runs]
