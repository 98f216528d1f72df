"""Tell whether what a line's `git commit` records, or its `git push` sends, touches a folder."""

from __future__ import annotations

from fdd_hooks.gates.agent.predict import git_calls
from fdd_hooks.repo import git
from fdd_hooks.shell.model import UNKNOWN
from fdd_hooks.shell.options import Options
from fdd_hooks.support import paths
from fdd_hooks.support.errors import FddError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from fdd_hooks.repo.checkout import Checkout
    from fdd_hooks.shell.model import Command, Reading

_ADD = 'A|all u|update n|dry-run pathspec-from-file='
_COMMIT = (
    'a|all i|include m|message= F|file= C|reuse-message= c|reedit-message= t|template= author= '
    'date= fixup= squash= trailer= cleanup= pathspec-from-file= u|untracked-files? S|gpg-sign?'
)
_MERGE = 'm|message= F|file= s|strategy= X|strategy-option='
_EVERYTHING = [':/']


def touches(checkout: Checkout, reading: Reading, command: Command, folder: str) -> bool:
    """If git cannot say, it may."""
    try:
        return _Folder(checkout, reading, folder).is_touched_by(command)
    except FddError:
        return True


class _Folder:
    def __init__(self, checkout: Checkout, reading: Reading, name: str) -> None:
        self._checkout = checkout
        self._reading = reading
        self._path = checkout.path(name)
        self._pathspec = git.literal(name)

    def is_touched_by(self, command: Command) -> bool:
        call = git_calls.parse(command)
        if call and call.commits():
            return self._is_committed(command, Options(call.args, _COMMIT))
        if call and call.verb == 'push':
            return self._is_pushed(command, Options(call.args, git_calls.PUSH_OPTIONS))
        return False

    def _is_committed(self, commit: Command, options: Options) -> bool:
        if options.has('amend') and self._has_commit('HEAD^!'):
            return True
        pathspecs = _EVERYTHING if options.has('a', 'pathspec-from-file') else options.operands
        if pathspecs and self._has_work(commit, pathspecs, untracked=False):
            return True
        leaves_index_out = bool(options.operands) and not options.has('i')
        if leaves_index_out:
            return self._is_named(commit, pathspecs) and self._is_staged(commit)
        return self._is_staged(commit)

    def _is_staged(self, commit: Command) -> bool:
        for command, call in self._calls_before(commit):
            options = Options(call.args, _ADD)
            if call.verb in ('add', 'stage') and not options.has('n'):
                pathspecs = options.operands or _EVERYTHING
                if self._has_work(command, pathspecs, untracked=not options.has('u')):
                    return True
            elif call.verb in ('rm', 'mv') and self._is_named(command, options.operands):
                return True
        return bool(self._ask('diff', '--cached', '--name-only', '--', self._pathspec))

    def _has_work(self, command: Command, pathspecs: list[str], *, untracked: bool) -> bool:
        """What is not staged yet, or what the line writes first, under these pathspecs."""
        assert command.cwd
        if any(UNKNOWN in each for each in pathspecs):
            pathspecs = _EVERYTHING
        query = ['ls-files', '-z', '--full-name', '--modified', '--deleted']
        if untracked:
            query += ['--others', '--exclude-standard']
        listed = git.fields(git.run(command.cwd, *query, '--', *pathspecs))
        if any(paths.holds(self._path, self._checkout.path(path)) for path in listed):
            return True
        position = self._reading.commands.index(command)
        written = [
            self._checkout.relative(write.path) or ''
            for write in self._reading.writes
            if write.position < position
            and (untracked or write.op != 'create')
            and paths.holds(self._path, write.path)
        ]
        if not written or not self._is_named(command, pathspecs):
            return False
        return bool(set(written) - git.ignored(self._checkout.root, written))

    def _is_named(self, command: Command, pathspecs: list[str]) -> bool:
        """Whether one may lead into the folder."""
        for pathspec in pathspecs:
            if UNKNOWN in pathspec or pathspec.startswith(':'):
                return True
            path = paths.real(pathspec.partition('*')[0] or '.', command.cwd)
            if paths.holds(path, self._path) or paths.holds(self._path, path):
                return True
        return False

    def _is_pushed(self, push: Command, options: Options) -> bool:
        if options.has('h', 'd'):
            return False
        names = [each.removeprefix('+').partition(':')[0] for each in options.operands[1:]]
        current = ('HEAD', '@', push.branch)
        is_open = options.has('all', 'mirror') or any(UNKNOWN in n or '*' in n for n in names)
        tips = ['--branches'] if is_open else []
        if options.has('tags', 'mirror'):
            tips.append('--tags')
        tips += self._commits([name for name in names if name not in current])
        if is_open or not names or any(name in current for name in names):
            tips += self._commits([push.branch or '', push.start_point or 'HEAD'])[:1]
            for command, call in self._calls_before(push):
                if call.commits() and self.is_touched_by(command):
                    return True
                if call.verb in ('merge', 'cherry-pick'):
                    tips += self._commits(Options(call.args, _MERGE).operands)
        return bool(tips) and self._has_commit(*tips, '--not', *self._shared(tips))

    def _shared(self, tips: list[str]) -> list[str]:
        """With no remote branch to go by, the remote is taken to have a branch's base."""
        if self._ask('rev-list', '-1', '--remotes'):
            return ['--remotes']
        from fdd_hooks.repo import base

        fork = base.find(self._checkout).fork
        return [fork] if fork and fork not in tips else []

    def _commits(self, names: list[str]) -> list[str]:
        known = (name for name in names if name and UNKNOWN not in name)
        return list(filter(None, (git.commit_id(self._checkout.root, name) for name in known)))

    def _has_commit(self, *revisions: str) -> bool:
        question = ('rev-list', '-1', '--full-history', '--no-merges')
        return bool(self._ask(*question, *revisions, '--', self._pathspec))

    def _calls_before(self, later: Command) -> Iterator[tuple[Command, git_calls.GitCall]]:
        commands = self._reading.commands
        for command in commands[: commands.index(later)]:
            call = git_calls.parse(command)
            if call and command.cwd and paths.holds(self._checkout.root, paths.real(command.cwd)):
                yield command, call

    def _ask(self, *question: str) -> bytes:
        return git.run(self._checkout.root, *question)
