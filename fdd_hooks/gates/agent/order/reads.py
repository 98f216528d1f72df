"""Tell whether a call put a file before the agent, and whether there is one to read."""

from __future__ import annotations

import os

from fdd_hooks.repo import git
from fdd_hooks.support import files, globs, paths, text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.gates.agent.predict.tool_call import ToolCall
    from fdd_hooks.repo.checkout import Checkout
    from fdd_hooks.shell.model import Command, Reading


def shows(call: ToolCall, checkout: Checkout, path: str) -> bool:
    """Any of its text will do."""
    from fdd_hooks.clients import read_ranges
    from fdd_hooks.shell.programs import excerpts, viewers

    lines = excerpts.UNKNOWN_FILE
    content = '' if call.resolver.is_replay else text.decode(files.read(checkout.path(path)) or b'')
    if content.strip():
        lines = content.splitlines(keepends=True)
    if call.reading:
        readers = _readers(call.reading, checkout, path)
        return not set(viewers.showing(call.reading, lines)).isdisjoint(readers)
    if call.event.tool != 'read':
        return False
    return excerpts.has_text(lines[read_ranges.asked_lines(call.event.arguments)])


def _readers(reading: Reading, checkout: Checkout, path: str) -> list[Command]:
    real = paths.real(checkout.path(path))
    naming = [each for each in reading.commands if real in _named_files(each, checkout)]
    if naming:
        return naming
    # No command names a file that comes in by `<`.
    return [
        each for each in reading.commands if not _named_files(each, checkout) & {*reading.reads}
    ]


def _named_files(command: Command, checkout: Checkout) -> set[str]:
    found = set()
    for word in command.words[1:]:
        if '\0' in word:
            continue
        folder = command.cwd or checkout.root
        found.add(paths.real(word.replace('\\', '/'), folder))
        _, colon, stored = word.rpartition(':')
        if colon:  # as in `HEAD:docs/guide.md`
            start = folder if stored.startswith('.') else checkout.root
            found.add(paths.real(stored, start))
    return found


def any_exists(checkout: Checkout, wanted: list[str], bound: dict[str, str]) -> bool:
    """On disk or at HEAD, so that deleting a guide meets no precondition."""
    filled = [globs.normalise(globs.fill(glob, bound)) for glob in wanted]
    if any(os.path.isfile(checkout.path(path)) for path in filled):
        return True
    if not checkout.has_git:
        return any(not set(glob).isdisjoint('*?[{') for glob in wanted)
    options = ['-z', '--cached', '--others', '--exclude-standard']
    if git.commit_id(checkout.root, 'HEAD'):
        options.append('--with-tree=HEAD')
    listed = git.fields(git.run(checkout.root, 'ls-files', *options))
    likely = globs.Paths(listed).near(wanted, bound)
    return any(globs.match(wanted, path, bound) for path in likely)
