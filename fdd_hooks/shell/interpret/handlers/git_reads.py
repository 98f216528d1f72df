"""The git verbs that show the content of files: those that they name, and those in a diff."""

from __future__ import annotations

from fdd_hooks.repo import checkout
from fdd_hooks.shell.interpret.calls import ProgramCall
from fdd_hooks.shell.options import Options
from fdd_hooks.shell.programs.git_reads import Diff as GitDiff

_SPEC = 'output= p|u|patch S= G= L= n|max-count= U? s|no-patch grep= author= since= until='
_SUMMARIES = (
    *('stat', 'numstat', 'shortstat', 'dirstat', 'summary', 'compact-summary', 'check'),
    *('name-only', 'name-status', 'quiet', 's', 'raw'),
)


def show(call: ProgramCall) -> None:
    options = Options(call.args, _SPEC)
    for path in options.values('output'):
        call.files.write(path)
    if call.name == 'git-cat-file' and options.has('e', 't', 's'):
        return
    objects = [word for word in options.operands[: options.before_dashes] if _is_stored(word)]
    for word in objects:
        _read_stored(call, word.rpartition(':')[2])
    if call.name == 'git-log':
        for line_range in options.values('L'):
            _, _, path = line_range.rpartition(':')
            call.files.read(path)
    by_default = call.name != 'git-log' and not options.has(*_SUMMARIES)
    if options.operands and (by_default or options.has('p') or call.name == 'git-blame'):
        call.files.read(*(path for path in options.operands if _may_show(call, options, path)))
    is_a_diff = call.name in ('git-diff', 'git-show', 'git-log') and not objects
    is_silenced = options.has('output', 'no-index', 'name-only', 'name-status', 'quiet')
    has_lines = (by_default or options.has('p', 'U')) and not is_silenced
    if is_a_diff and has_lines:
        _show_diff(call, call.name.removeprefix('git-'), call.args)


def _show_diff(call: ProgramCall, verb: str, args: list[str]) -> None:
    if folder := call.files.resolve('.'):
        earlier = call.walker.reading.commands[: call.position]
        call.files.search(GitDiff(folder, verb, args, earlier, lambda: call.shows_input))


def _is_stored(word: str) -> bool:
    """`REVISION:path`, and not a pathspec such as `:!path`."""
    return ':' in word and not word.startswith((':!', ':^', ':(', ':/'))


def _may_show(call: ProgramCall, options: Options, path: str) -> bool:
    """`git diff` says nothing of an untracked file, unless a revision that it names has one."""
    files = call.files
    target = files.resolve(path, follow=False)
    if call.name != 'git-diff' or options.has('no-index') or not target or files.is_folder(target):
        return True
    repository = checkout.find(target)
    if not repository or not files.kind(target) or repository.surely_tracks(target):
        return True
    if any(word.startswith('-') for word in options.operands):  # no option may reach git
        return True
    if any('add' in command.words for command in call.walker.reading.commands):
        return True
    from fdd_hooks.shell.interpret.handlers.git_queries import names

    operands = list(options.operands)
    if options.before_dashes is not None:
        operands.insert(options.before_dashes, '--')
    staged = ['--cached'] if options.has('cached', 'staged') else []
    shown = names(call, 'diff', '--name-only', '-z', '--no-relative', *staged, *operands)
    return shown is None or repository.relative(target) in shown


def _read_stored(call: ProgramCall, path: str) -> None:
    """In `REVISION:path` the path starts at the top, and need not be in the working tree."""
    from fdd_hooks.shell.interpret.handlers.git_queries import top_level

    files = call.files
    if not path.startswith(('./', '../')):
        files = files.within(top_level(call) or '.')
    target = files.resolve(path, follow=False)
    if target and not files.is_folder(target):
        call.walker.reading.reads.append(target)
