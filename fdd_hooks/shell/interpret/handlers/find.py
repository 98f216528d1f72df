"""`find`: evaluate its expression on the disk, to learn what it prints, deletes and runs."""

from __future__ import annotations

import os

from fdd_hooks.shell.disk import FILE, FOLDER, LINK, child
from fdd_hooks.shell.escapes import unescape
from fdd_hooks.shell.interpret.calls import ProgramCall, RunResult
from fdd_hooks.shell.interpret.handlers.find_expression import Action, Expression, Found
from fdd_hooks.shell.model import UNKNOWN
from fdd_hooks.shell.programs import PRINT_FILES
from fdd_hooks.shell.streams import NUL, Stream, joined

_PRINTERS = ('-print', '-print0', '-printf', '-ls')
_FILE_PRINTERS = ('-fprint', '-fprint0', '-fprintf', '-fls')


def find(call: ProgramCall) -> RunResult:
    args = call.args
    first = 0
    while first < len(args) and args[first].startswith(('-H', '-L', '-P', '-E', '-O')):
        first += 1
    end = first
    while end < len(args) and not args[end].startswith('-') and args[end] not in ('(', '!'):
        end += 1
    starts = args[first:end] or ['.']
    follows = '-H' in args[:first] or '-L' in args[:first]
    actions = Expression(args[end:], call.files).actions

    def run(only: dict[str, list[str]] | None = None) -> Stream:
        expression = Expression(args[end:], call.files)
        expression.incomplete |= bool(only)
        for start in starts:
            _search(call, expression, start, follows, (only or {}).get(start))
        outputs = [_perform(call, action, starts) for action in expression.actions]
        return joined(outputs, call.walker.budget)

    def narrowed(program: str) -> str | None:
        only = _of_interest(call, starts, program)
        return run(only).text() if only else None

    # Most searches only print, and the disk is walked only if the line uses that.
    output = Stream(lambda: run().text())
    others = [action for action in actions if action.name not in _PRINTERS]
    if not others:
        if all(action.name in ('-print', '-print0') for action in actions):
            output.narrowed = narrowed
        return RunResult(output)
    only_prints = len(others) == 1 and _prints_files(others[0])
    if only_prints and (only := _of_interest(call, starts, others[0].args[0])):
        run(only)
        return RunResult(output)
    return RunResult(Stream(run().text))


def _prints_files(action: Action) -> bool:
    words = action.args
    if action.name != '-exec' or not words or words[0] not in PRINT_FILES:
        return False
    return all(word == '{}' or '{}' not in word for word in words)


def _of_interest(call: ProgramCall, starts: list[str], program: str) -> dict[str, list[str]]:
    """For each start that is a large folder, the files that matter if the program prints them."""
    only = {}
    disk = call.files.disk
    for start in starts:
        root = call.files.resolve(start, follow=False)
        if not root or disk.kind(root) != FOLDER or not disk.is_untouched(root):
            continue
        if (names := disk.surroundings.shown_below(root, program)) is not None:
            only[start] = names
    return only


def _search(
    call: ProgramCall, expression: Expression, start: str, follows: bool, only: list[str] | None
) -> None:
    files = call.files
    root = files.resolve(start, follow=follows)
    kind = files.disk.kind(root)
    if root is None or not kind:
        expression.incomplete = True
        return

    def visit(name: str, kind: str) -> bool:
        """Apply the expression to one entry; tell whether to go below it."""
        path, depth = start, 0
        if name:
            path, depth = child(start, name), name.count('/') + 1
        found = Found(path, name, child(root, name).rstrip('/'), kind)
        if follows and kind == LINK:
            found.kind = files.kind(found.real) or LINK
        if depth >= expression.min_depth:
            expression.apply(found)
        return depth < expression.max_depth and not found.pruned

    if not visit('', kind) or kind != FOLDER:
        return
    if only is not None:
        files.disk.walk_to(root, only, visit)
        return
    for _ in files.disk.walk(root, visit):
        pass


def _perform(call: ProgramCall, action: Action, starts: list[str]) -> Stream:
    if action.name in _PRINTERS:
        if not action.found and action.expression.incomplete:
            return Stream(UNKNOWN)
        return Stream(''.join(_printed(action, found) for found in action.found))
    if action.name == '-delete':
        call.walker.reading.commands[call.position].deleted = [each.path for each in action.found]
        for found in action.found:
            if found.kind in (FILE, LINK):
                call.files.remove(found.path)
    elif action.name in _FILE_PRINTERS:
        call.files.write(action.args[0])
    elif action.args:
        return _execute(call, action, starts)
    return Stream('')


def _printed(action: Action, found: Found) -> str:
    if action.name == '-ls':
        return UNKNOWN
    if action.name == '-print':
        return found.path + '\n'
    if action.name == '-print0':
        return found.path + NUL
    folder, name = os.path.split(found.path)
    fields = {'p': found.path, 'P': found.below_start, 'f': name, 'h': folder or '.'}
    head, *rest = unescape(''.join(action.args)).split('%')
    return head + ''.join(fields.get(piece[:1], UNKNOWN) + piece[1:] for piece in rest)


def _execute(call: ProgramCall, action: Action, starts: list[str]) -> Stream:
    batches: list[tuple[str | None, list[str]]] = []
    for found in action.found:
        cwd, path = call.cwd, found.path
        if action.name.endswith('dir'):
            folder, name = os.path.split(path.rstrip('/'))
            cwd, path = call.files.resolve(folder or '.'), f'./{name}'
        last_cwd, last_paths = batches[-1] if batches else (None, [])
        if action.batched and last_paths and last_cwd == cwd:
            last_paths.append(path)
        else:
            batches.append((cwd, [path]))
    # The command counts even if nothing was found, as in a folder that no pit has us search.
    if not batches and action.name.endswith('dir'):
        batches = [(call.files.resolve(start), [child('.', UNKNOWN)]) for start in starts]
    elif not batches:
        batches = [(call.cwd, [child(start, UNKNOWN)]) for start in starts]
    outputs = []
    for cwd, paths in batches:
        if action.batched:
            words = action.args[:-1] + paths
        else:
            words = [word.replace('{}', paths[0]) for word in action.args]
        outputs.append(call.run_program(words, cwd).output)
    return joined(outputs, call.walker.budget)
