"""What the programs other than git do to the model."""

from __future__ import annotations

import os

from fdd_hooks.losses import file_verbs
from fdd_hooks.losses.git_command import Attempt, real_link, real_path
from fdd_hooks.losses.state import REMOTES, Worktree, folders_of, is_within
from fdd_hooks.losses.stored import CannotTell
from fdd_hooks.shell.model import UNKNOWN, Command, Write
from fdd_hooks.shell.options import Options
from fdd_hooks.shell.programs import PRINT_FILES, SHELLS, SILENT, names
from fdd_hooks.support import paths

REMOVERS = names('rm unlink rimraf')
# These change no file, or the shell's reader lists those that they change.
_READERS = SILENT | PRINT_FILES
_READERS |= names(
    'echo printf pwd pushd popd exit return wait alias date which type basename dirname realpath '
    'readlink seq sort uniq cut tr diff cmp comm column jq less more tree mktemp rmdir whoami yes '
    'set-location write-host write-output get-childitem get-content select-object select-string'
)
_WRITERS = names('sed tee cp mv ln truncate touch find')
# These are known only as far as the commands that they start are.
_STARTERS = names('xargs eval source . pwsh powershell cmd') | set(SHELLS)
NEVER_FAIL = names(': true echo printf pwd export set sleep date touch')


def reads_only(name: str, command: Command, starts_others: bool) -> bool:
    if name == 'gh':
        return not {'view', 'list', 'diff', 'checks', 'status'}.isdisjoint(command.words[1:3])
    return name in _READERS or (starts_others and name in _STARTERS)


def check_known(name: str, command: Command) -> None:
    """Raises unless the line's writes are all that the program does."""
    args = command.words[1:]
    if name not in _WRITERS:
        raise CannotTell(f'what `{name.replace(UNKNOWN, "...")}` does is not known')
    if command.cwd is None or any(UNKNOWN in arg for arg in args):
        raise CannotTell(f'only running the line would show what `{name}` changes')
    sources = Options(args).operands[:-1] if name in ('cp', 'mv') else []
    if '-delete' in args or any(os.path.isdir(real_path(command.cwd, each)) for each in sources):
        raise CannotTell(f'`{name}` changes whole folders')  # of a large one the reader lists few


def write(attempt: Attempt, change: Write) -> None:
    world = attempt.world
    if world.is_new(change.path):
        if change.origin and not world.is_new(change.origin):  # work may have been moved there
            world.new_repositories = ()
        return
    worktree = world.worktree_at(change.path)
    if worktree is None:
        world.written_elsewhere += (change.path,)
        return
    path = change.path.removeprefix(f'{worktree.root}/')
    if worktree.is_rough or '?' in path or is_within(path, '.git'):
        raise CannotTell(f'the line writes {path} first')
    if change.op == 'delete' or change.appends:
        attempt.moved.add(path)
    if change.op != 'delete':
        _fill(worktree, path, f'line:{id(change)}')
    elif change.is_sure:
        worktree.write([path], {})


def _fill(worktree: Worktree, path: str, version: str) -> None:
    is_new = path not in worktree.files().work and path not in worktree.files().index
    worktree.write([path], {path: version})
    if is_new and worktree.stored.is_ignored(path):
        worktree.edit_files().ignored |= {path}


def remove(attempt: Attempt, name: str, command: Command) -> bool | None:
    """True if it succeeds, and None if it may."""
    options = Options(command.words[1:], 'r|R|recursive f|force i|I|interactive?', abbreviates=True)
    is_recursive = options.has('r') or name == 'rimraf'
    for word in filter(None, options.operands):
        if UNKNOWN in word or (command.cwd is None and not paths.is_absolute(word)):
            raise CannotTell('only running the line would show what it removes')
        place = real_link(command.cwd, word)
        _remove(attempt, place, is_recursive)
    if options.has('i'):
        attempt.guess = 'what it does depends on the answers to its questions'
    return True if is_recursive and options.has('f') else None


def _remove(attempt: Attempt, place: str, is_recursive: bool) -> None:
    world = attempt.world
    if world.is_new(place):
        return
    if os.path.isdir(place) and not os.path.islink(place) and not is_recursive:
        return
    worktree = world.worktree_at(os.path.dirname(place) if os.path.islink(place) else place)
    if worktree is None:
        is_written = any(is_within(path, place) for path in world.written_elsewhere)
        if is_written or world.exists(place):
            world.lost += (f'{place}, which is in no repository',)
    elif place in (worktree.root, f'{worktree.root}/.git'):
        attempt.worktree = worktree
        _remove_checkout(worktree, keeps_files=place != worktree.root)
    else:
        _remove_inside(worktree, place.removeprefix(f'{worktree.root}/'), is_recursive)
    world.removed += (place,)


def _remove_inside(worktree: Worktree, path: str, is_recursive: bool) -> None:
    if is_within(path, '.git'):
        if not path.endswith('.lock'):
            raise CannotTell("it removes git's own files")
        return
    files = worktree.files()
    if any(is_within(submodule, path) for submodule in files.submodules):
        raise CannotTell('it removes a submodule')
    gone = {path}
    if is_recursive and path not in files.work:
        gone.update(each for each in files.work if each.startswith(f'{path}/'))
    if os.path.lexists(f'{worktree.root}/{path}'):  # the model has only the folder around it
        gone.update(f'{folder}/' for folder in folders_of(path) if f'{folder}/' in files.work)
    worktree.write(gone, {})


def _remove_checkout(worktree: Worktree, *, keeps_files: bool) -> None:
    repository = worktree.repository
    if not keeps_files:
        file_verbs.empty(worktree)
    if not os.path.isdir(f'{worktree.root}/.git'):  # its repository is elsewhere
        return
    for name in repository.refs():
        if not name.startswith(REMOTES):
            repository.set_ref(name, None)
    for root in repository.heads():
        repository.set_head(root, None)
    repository.changed_stashes = []
