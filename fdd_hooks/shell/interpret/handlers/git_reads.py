"""The git verbs that show the content of files: those that they name, and those in a diff."""

from __future__ import annotations

from fdd_hooks.repo import checkout
from fdd_hooks.shell.disk import child
from fdd_hooks.shell.interpret.calls import ProgramCall
from fdd_hooks.shell.model import GitDiff
from fdd_hooks.shell.options import Options

_SPEC = 'output= p|u|patch S= G= L= n|max-count= U? s|no-patch grep= author= since= until='
_FORMAT_PATCH = (
    'o|output|output-directory= v|reroll-count= U? subject-prefix= start-number= in-reply-to= to= '
    'cc= base= suffix= signature= add-header= interdiff= range-diff= max-count='
)
_UNTRACKED = ('u', 'include-untracked', 'only-untracked')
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


def show_stash(call: ProgramCall) -> None:
    """Any option for the diff that asks for no summary turns the patch on."""
    options = Options(call.args[1:], 'p|patch U?')
    has_diff_option = any(name not in _UNTRACKED for name, _, _ in options.given)
    if not has_diff_option or options.has('name-only', 'name-status', 'quiet'):
        return
    if options.has(*_SUMMARIES) and not options.has('p', 'U'):
        return
    stash = options.operands[0] if options.operands else '0'
    if stash.isdecimal():
        stash = f'stash@{{{stash}}}'
    if not options.has('only-untracked'):
        _show_diff(call, 'diff', [f'{stash}^1', stash])
    if options.has(*_UNTRACKED):
        _show_diff(call, 'show', [f'{stash}^3'])


def format_patch(call: ProgramCall) -> None:
    """It prints what `git log -p` would, or else writes that to files."""
    options = Options(call.args, _FORMAT_PATCH)
    if not options.has('stdout'):
        call.files.write(child(options.value('o') or '.', '0001-?.patch'))
        return
    limits = [arg for arg in call.args if arg.startswith('-') and arg[1:].isdecimal()]
    limits += [f'--max-count={count}' for count in options.values('max-count')]
    revisions = options.operands[: options.before_dashes]
    paths = options.operands[len(revisions) :]
    if not limits and not revisions:
        return
    if len(revisions) == 1 and not limits and not options.has('root'):
        revisions = [_as_range(*revisions)]
    _show_diff(call, 'log', ['--no-merges', *limits, *revisions, '--', *paths])


def _as_range(revision: str) -> str:
    """A lone commit stands for all that came after it."""
    if '..' in revision or revision.endswith('^!'):
        return revision
    return f'{revision}..HEAD'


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
