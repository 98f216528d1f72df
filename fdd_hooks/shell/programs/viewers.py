"""Tell where a command's output goes, and whether it puts a file before the reader."""

from __future__ import annotations

import os

from fdd_hooks.shell.model import UNKNOWN, Command, Reading
from fdd_hooks.support import paths

_VIEWERS = {
    *('cat', 'tac', 'nl', 'head', 'tail', 'less', 'more', 'bat', 'batcat', 'sed', 'awk'),
    *('fold', 'get-content', 'gc', 'type', 'select-object', 'select', 'out-string'),
}
_GIT_VIEWERS = {'show', 'cat-file'}


def piped_into(reading: Reading, command: Command) -> list[str]:
    """The later stages of the command's pipeline."""
    texts = (
        command_text.text
        for command_text in reading.command_texts
        if command_text.command is command
    )
    return max((text.split(' | ')[1:] for text in texts), key=len, default=[])


def showing(reading: Reading, lines: list[str] | None = None) -> list[Command]:
    """The commands that would print some of a file's lines, rather than search or store them."""
    from fdd_hooks.shell.programs import excerpts

    writers = {write.position for write in reading.writes}
    have_run = _sure_to_run(reading.commands)
    found = []
    for position, command in enumerate(reading.commands):
        if command not in have_run:
            continue
        end = position + 1 + len(piped_into(reading, command))
        stages = reading.commands[position:end]
        is_stored = not writers.isdisjoint(range(position, end)) or stages[-1].is_captured
        if is_stored or not all(_is_viewer(stage.words) for stage in stages):
            continue
        shown = lines or excerpts.UNKNOWN_FILE
        for stage in stages:
            shown = excerpts.printed(_as_cmdlet(reading, stage) or stage.words, shown)
        if excerpts.has_text(shown):
            found.append(command)
    return found


def _sure_to_run(commands: list[Command]) -> set[Command]:
    """What follows `||` runs only if something failed, and the line's status does not tell."""
    found: set[Command] = set()
    for command in commands:
        if all(tried and tried in found and _must_fail(tried) for tried in command.fallback_for):
            found.add(command)
    return found


def _must_fail(command: Command) -> bool:
    """As the first command of `cat docs/GUIDE.md || cat GUIDE.md` does, without that file."""
    program, *args = command.words
    if program != 'cat' or command.cwd is None:
        return program == 'false'
    names = [word for word in args if not word.startswith('-') and UNKNOWN not in word]
    return any(not os.path.exists(paths.real(name, command.cwd)) for name in names)


def _as_cmdlet(reading: Reading, command: Command) -> list[str]:
    """Only a cmdlet's command texts keep its parameters."""
    for command_text in reading.command_texts:
        if command_text.command is command and command_text.text.startswith(
            ('Get-Content ', 'Select-Object ')
        ):
            return command_text.text.partition(' | ')[0].split()
    return []


def _is_viewer(words: list[str]) -> bool:
    name = os.path.basename(words[0]).lower()
    if name != 'git':
        return name in _VIEWERS
    # With no `REVISION:path`, `git show` prints what one commit did to the file, if anything.
    names_version = any(':' in word for word in words)
    return 'blame' in words or (names_version and not _GIT_VIEWERS.isdisjoint(words))
