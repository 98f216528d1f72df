"""What a search prints, where that is a list of files or the lines of one."""

from __future__ import annotations

import os

from fdd_hooks.shell.disk import FILE, FOLDER, child
from fdd_hooks.shell.interpret.calls import ProgramCall
from fdd_hooks.shell.interpret.handlers.printers import as_lines
from fdd_hooks.shell.interpret.handlers.regexes import searcher
from fdd_hooks.shell.interpret.handlers.searching import Search
from fdd_hooks.shell.model import UNKNOWN
from fdd_hooks.shell.streams import NUL
from fdd_hooks.shell.wildcards import Wildcard
from fdd_hooks.support.text import lines

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator


def printed(call: ProgramCall) -> str:
    search = Search(call)
    options = search.options
    if options.has('q'):
        return ''
    matches, inverts = searcher(search.regex()), options.has('v')

    def selects(line: str) -> bool | None:
        call.walker.budget.check_time()
        matched = None if UNKNOWN in line else matches(line)
        return None if matched is None else matched != inverts

    if search.lists:
        end = NUL if options.has('Z', '0') or (options.has('z') and not search.is_grep) else '\n'
        return as_lines(_listed(search, selects), end)
    plain = not options.has('c', 'o', 'n', 'H', 'A', 'B', 'C', 'm', 'r', 'z')
    if not plain or len(search.paths) > 1 or search.paths == ['']:
        return UNKNOWN
    text = call.input_text(search.paths[0] if search.paths else '-')
    return as_lines(line for line in lines(text) if selects(line) is not False)


def _listed(search: Search, selects: Callable[[str], bool | None]) -> Iterator[str]:
    files, options = search.call.files, search.options
    for path in _candidates(search):
        folder = files.resolve(path.rpartition('/')[0] or '.')
        # Listing a file of no interest by mistake costs less than reading a large tree.
        if options.has('files') or not folder or files.disk.is_skimmed(folder):
            yield path
            continue
        results = set()
        for line in lines(files.disk.text(files.resolve(path))):
            results.add(selects(line))
            if True in results:
                break
        if options.has('l'):
            if True in results or None in results:
                yield path
        elif True not in results:
            yield path


def _candidates(search: Search) -> Iterator[str]:
    call = search.call
    files = call.files
    include = [_wildcard(call, glob) for glob in search.include]
    exclude = [_wildcard(call, glob) for glob in search.exclude]
    dotfiles = search.reads_dotfiles()

    def wanted(name: str, kind: str) -> bool:
        base = os.path.basename(name)
        if base == '.git' or any(glob.matches(base) or glob.matches(name) for glob in exclude):
            return False
        if kind != FOLDER and include:
            return any(glob.matches(base) or glob.matches(name) for glob in include)
        return dotfiles or not base.startswith('.')

    for path in search.paths:
        root = files.resolve(path or '.')
        if root is None or files.kind(root) == FILE:
            yield path or UNKNOWN
        elif search.recursive:
            unignored = None if search.reads_ignored() else _unignored(call, root)
            for name, kind in files.disk.walk(root, wanted):
                if kind == FILE and (unignored is None or name in unignored):
                    yield child(path, name) if path else name


def _wildcard(call: ProgramCall, glob: str) -> Wildcard:
    return Wildcard(glob.replace('**/', '').strip('/'), call.walker.budget)


def _unignored(call: ProgramCall, root: str) -> set[str] | None:
    from fdd_hooks.shell.interpret.handlers.git_queries import names

    found = names(call, 'ls-files', '-z', '--cached', '--others', '--exclude-standard', cwd=root)
    return set(found) if found else None
