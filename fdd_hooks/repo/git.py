"""Run git. A call that fails raises GitError with git's own words: it never passes for "no"."""

from __future__ import annotations

import os

from fdd_hooks.repo.checkout import REPOSITORY_VARIABLES
from fdd_hooks.support import spawning
from fdd_hooks.support.errors import FddError

_VERIFY = ('--quiet', '--verify', '--end-of-options')


class GitError(FddError):
    """Git could not answer."""

    def __init__(self, message: str, exit_code: int | None = None) -> None:
        super().__init__(message)
        self.exit_code = exit_code


def run(folder: str, *args: str, stdin: bytes = b'') -> bytes:
    """Git's output, for a call that must succeed."""
    code, output, errors = _call(folder, args, stdin)
    if code != 0:
        raise _failure(args, code, errors)
    return output


def ask(folder: str, *args: str, stdin: bytes = b'') -> bytes | None:
    """Git's output, or None for "no". Only for a command that says no with exit code 1."""
    code, output, errors = _call(folder, args, stdin)
    if code == 0:
        return output
    # `merge-base` also exits with 1 when it cannot read a commit.
    if code == 1 and b'error: ' not in errors and b'fatal: ' not in errors:
        return None
    raise _failure(args, code, errors)


def line(folder: str, *args: str) -> str | None:
    """As `ask`, for an answer of one line."""
    return os.fsdecode(ask(folder, *args) or b'').strip() or None


def fields(output: bytes | None) -> list[str]:
    """Split the output of a `-z` call."""
    if not output:
        return []
    return os.fsdecode(output).removesuffix('\0').split('\0')


def commit_id(folder: str, revision: str) -> str | None:
    commit = line(folder, 'rev-parse', *_VERIFY, f'{revision}^{{commit}}')
    if commit is None and revision == 'HEAD':
        # Git says the same of a damaged HEAD as of a branch with no commit yet. This fails on one.
        run(folder, 'branch', '--show-current')
        if lost := line(folder, 'rev-parse', *_VERIFY, 'HEAD'):
            raise GitError(f'git cannot read the commit at HEAD, {lost}. Run `git fsck`.')
    return commit


def full_ref_name(folder: str, name: str) -> str | None:
    """`refs/heads/main` for `main`; None for anything that is not a ref."""
    return line(folder, 'rev-parse', '--symbolic-full-name', *_VERIFY, name)


def is_ancestor(folder: str, commit: str, descendant: str) -> bool:
    return ask(folder, 'merge-base', '--is-ancestor', commit, descendant) is not None


def folder_entries(root: str, commit: str, folder: str) -> set[str]:
    """The paths directly inside a folder of a commit; none if it has no such folder."""
    pathspec = literal(f'{folder or "."}/')
    return set(fields(run(root, 'ls-tree', '-z', '--name-only', commit, '--', pathspec)))


def subtree_entries(root: str, commit: str, folder: str) -> set[str]:
    """The folder's own path, and those at any depth inside it."""
    options = ('-r', '-t', '-z', '--name-only')
    return set(fields(run(root, 'ls-tree', *options, commit, '--', literal(folder))))


def is_committed(root: str, path: str) -> bool:
    """Whether HEAD has this path."""
    head = commit_id(root, 'HEAD')
    return head is not None and bool(run(root, 'ls-tree', head, '--', literal(path)))


def filters(root: str, paths: list[str]) -> dict[str, str]:
    """The `filter` attribute, such as `lfs`, of each of these files that has one."""
    names = os.fsencode(''.join(f'{path}\0' for path in paths))
    rows = fields(run(root, 'check-attr', '-z', '--stdin', 'filter', stdin=names))
    values = zip(rows[::3], rows[2::3], strict=True)
    return {path: value for path, value in values if value not in ('unspecified', 'unset')}


def ignored(root: str, paths: list[str]) -> set[str]:
    """The paths that git ignores. A tracked file is never among them."""
    try:
        return _check_ignore(root, paths)
    except GitError:
        # One path in a submodule or beyond a link makes git refuse them all.
        entries = fields(run(root, 'ls-files', '-z', '--stage'))
        submodules = {entry.split('\t', 1)[1] for entry in entries if entry.startswith('160000')}
        return _check_ignore(root, [path for path in paths if _is_inside(root, path, submodules)])


def _check_ignore(root: str, paths: list[str]) -> set[str]:
    """Git compares each path with its whole index, so only those that fit a rule get that far."""
    return _fitting_ignore_rules(root, _fitting_ignore_rules(root, paths, '--no-index'))


def _fitting_ignore_rules(root: str, paths: list[str] | set[str], *options: str) -> set[str]:
    if not paths:
        return set()
    names = os.fsencode(''.join(f'./{path}\0' for path in paths))
    output = ask(root, 'check-ignore', *options, '-z', '--stdin', stdin=names)
    return {name.removeprefix('./') for name in fields(output)}


def _is_inside(root: str, path: str, submodules: set[str]) -> bool:
    """Whether this repository could track the path."""
    if '\0' in path or '..' in path.split('/'):
        return False
    while path := path.rpartition('/')[0]:
        if path in submodules or os.path.islink(os.path.join(root, path)):
            return False
    return True


def literal(path: str) -> str:
    """A pathspec for exactly this path."""
    return f':(literal){path}'


def neutral_environment() -> dict[str, str]:
    """The environment for a team's commands, which may run git in other repositories."""
    return {name: value for name, value in os.environ.items() if name not in REPOSITORY_VARIABLES}


def argv(folder: str, args: tuple[str, ...]) -> list[str]:
    # Magit commits with --literal-pathspecs, which hooks inherit and which would disable `literal`.
    options = ('--no-optional-locks', '--no-literal-pathspecs', '-c', 'log.showSignature=false')
    return ['git', '-C', folder, *options, *_safeguards(folder, args), *args]


def _safeguards(folder: str, args: tuple[str, ...]) -> list[str]:
    if 'FDD_INERT_GIT' not in os.environ:
        return []
    from fdd_hooks.repo import inert_git

    try:
        return inert_git.options(folder, _subcommand(args))
    except (OSError, ValueError) as error:
        raise GitError(f'cannot run git: {error}') from error


def _failure(args: tuple[str, ...], code: int, errors: bytes) -> GitError:
    """Names only the subcommand, since an argument may be a URL with a password."""
    said = errors.decode(errors='replace').strip() or f'exit code {code}'
    return GitError(f'`git {_subcommand(args)}` failed: {said}', code)


def _subcommand(args: tuple[str, ...]) -> str:
    while args[0] == '-c':
        args = args[2:]
    return args[0]


def _call(folder: str, args: tuple[str, ...], stdin: bytes) -> tuple[int, bytes, bytes]:
    """The exit code, the output and the errors."""
    command = argv(folder, args)
    env = {**os.environ, 'LANGUAGE': 'C'}  # so that an error can be told from a warning
    try:
        if _may_refresh_the_index(args):
            return _start_on_index_copy(folder, command, env)
        return spawning.run(command, env, stdin)
    except FileNotFoundError as error:
        raise GitError(f'cannot run git ({error.strerror}). Put it on PATH.') from error
    except (OSError, ValueError) as error:
        raise GitError(f'cannot run git: {error}') from error


def _may_refresh_the_index(args: tuple[str, ...]) -> bool:
    """A diff with the working tree takes `index.lock`, even under `--no-optional-locks`."""
    if _subcommand(args) != 'diff' or '--cached' in args:
        return False
    commits = [arg for arg in args if len(arg) in (40, 64) and not arg.strip('0123456789abcdef')]
    return len(commits) < 2


def _start_on_index_copy(
    folder: str, command: list[str], env: dict[str, str]
) -> tuple[int, bytes, bytes]:
    """So that the person's own `git add` never finds the index locked."""
    index = os.path.join(folder, '.git', 'index')
    if not os.path.isfile(index) or 'GIT_DIR' in env or 'GIT_INDEX_FILE' in env:
        name = os.fsdecode(run(folder, 'rev-parse', '--git-path', 'index')).removesuffix('\n')
        index = os.path.join(folder, name)
    scratch = _scratch_folder()
    copy = os.path.join(scratch, 'index')
    try:
        if os.path.exists(index):
            with open(index, 'rb') as original, open(copy, 'xb') as file:
                file.write(original.read())
                date = os.fstat(original.fileno()).st_mtime_ns
            os.utime(copy, ns=(date, date))  # git compares it with the files' dates
        open(f'{copy}.lock', 'x').close()  # git then skips the refresh
        return spawning.run(command, {**env, 'GIT_INDEX_FILE': copy})
    finally:
        for name in os.listdir(scratch):
            os.unlink(os.path.join(scratch, name))
        os.rmdir(scratch)


def _scratch_folder() -> str:
    """Importing `tempfile` takes as long as starting Python, so the usual place is tried first."""
    parent = os.path.abspath(os.environ.get('TMPDIR') or '/tmp')
    scratch = os.path.join(parent, f'fdd-{os.urandom(8).hex()}')
    try:
        os.mkdir(scratch, 0o700)
    except OSError:
        import tempfile

        return tempfile.mkdtemp(prefix='fdd-')
    return scratch
