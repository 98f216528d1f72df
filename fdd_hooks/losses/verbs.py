"""Hand a git command to the function for its verb."""

from __future__ import annotations

import os

from fdd_hooks.losses import fetches, file_verbs, folders, head_verbs, ref_verbs, stash_verbs
from fdd_hooks.losses.git_command import Attempt, GitCommand, Refused, real_path
from fdd_hooks.losses.state import Worktree, World
from fdd_hooks.losses.stored import CannotTell, Stored
from fdd_hooks.shell.command_match import invocation, quirks
from fdd_hooks.shell.model import UNKNOWN, Command, Reading
from fdd_hooks.shell.programs import names
from fdd_hooks.support import paths

_VERBS = {
    'add': file_verbs.add,
    'restore': file_verbs.restore,
    'rm': file_verbs.rm,
    'mv': file_verbs.mv,
    'clean': file_verbs.clean,
    'checkout-index': file_verbs.checkout_index,
    'read-tree': file_verbs.read_tree,
    'submodule update': file_verbs.submodule_update,
    'submodule deinit': file_verbs.submodule_deinit,
    'commit': head_verbs.commit,
    'reset': head_verbs.reset,
    'checkout': head_verbs.checkout,
    'switch': head_verbs.switch,
    **dict.fromkeys(('merge', 'pull', 'rebase', 'cherry-pick', 'revert', 'am'), head_verbs.merge),
    'branch': ref_verbs.branch,
    'tag': ref_verbs.tag,
    'update-ref': ref_verbs.update_ref,
    **dict.fromkeys(('fetch', 'remote update', 'remote prune'), fetches.fetch),
    'push': ref_verbs.push,
    'worktree add': ref_verbs.worktree_add,
    'worktree remove': ref_verbs.worktree_remove,
    'worktree prune': ref_verbs.worktree_prune,
    'stash push': stash_verbs.push,
    'stash apply': stash_verbs.apply,
    'stash pop': stash_verbs.pop,
    'stash drop': stash_verbs.drop,
    'stash clear': stash_verbs.clear,
}
_READ_ONLY = {
    *names(
        'status diff log show blame grep shortlog describe config help version rev-parse rev-list '
        'ls-files ls-tree ls-remote cat-file merge-base for-each-ref show-ref check-ignore '
        'diff-tree diff-index diff-files name-rev cherry range-diff count-objects fsck remote '
        'format-patch archive'
    ),
    *('stash list', 'stash show', 'stash create', 'reflog show', 'worktree list'),
    *('remote show', 'remote add', 'remote get-url', 'remote set-url', 'submodule status'),
    *('config get', 'config set', 'config list', 'worktree lock', 'worktree unlock'),
}
_NEVER_LOSE = {'add', 'commit', 'apply', 'stash push', 'stash apply', 'stash pop', 'init', 'clone'}
# If what these do cannot be told, the refs are still known, or else the files are.
_KEEP_REFS = names('add restore rm mv clean checkout-index read-tree apply')
_KEEP_FILES = names('branch tag fetch push')
_COMMIT_PREVIEWS = ('short', 'long', 'porcelain', 'null')
_REDIRECTIONS = (
    'GIT_DIR',
    'GIT_WORK_TREE',
    'GIT_INDEX_FILE',
    'GIT_COMMON_DIR',
    'GIT_ICASE_PATHSPECS',
)


class GitLine:
    def __init__(self, reading: Reading, command: Command) -> None:
        self.reading = reading
        self.command = command
        self.given = invocation.read(command.words)
        quirks.add_implied(self.given)
        self.verb = ' '.join(self.given.path)

    def reads_only(self, starts_others: bool) -> bool:
        given = self.given
        is_alias = starts_others and not given.table.after([], self.verb.partition(' ')[0])
        is_idle = not self.verb or given.has('help') or given.has('dry-run')
        is_idle |= self.verb == 'commit' and any(map(given.has, _COMMIT_PREVIEWS))
        is_idle |= self.verb == 'add' and given.has('refresh')
        is_listing = self.verb in ('branch', 'tag') and not given.operands
        return is_alias or is_idle or is_listing or self.verb in _READ_ONLY

    def act(self, attempt: Attempt) -> bool | None:
        """True if it succeeds, and None if it may."""
        attempt.is_safe = self.verb in _NEVER_LOSE and not self.given.has('reverse')
        if self.verb == 'clone' and not self._clones_a_folder(attempt.world):
            attempt.may_fail()  # and a `cd` after it then stays where it is
        if self.verb in ('init', 'clone'):
            self._make_repository(attempt.world)
            return True
        cwd = folders.cwd_of(attempt.world, self.command)
        if self._is_in_new_repository(attempt.world, cwd):
            return None
        if cwd and self.given.has('C') and folders.surely_lacks(attempt.world, cwd):
            raise Refused
        attempt.worktree = self._worktree(attempt.world, cwd)
        if self.verb not in _VERBS:
            raise CannotTell(f'what `git {self.verb.replace(UNKNOWN, "...")}` does is not known')
        if self.given.unknown:
            attempt.may_fail()
        git = GitCommand(attempt, self.command.words, self.given, attempt.worktree, cwd or '/')
        _VERBS[self.verb](git)
        return True

    def spread_doubt(self, attempt: Attempt, why: str) -> None:
        worktree = attempt.worktree
        if worktree is None or worktree.root == UNKNOWN:  # it may have been any repository
            attempt.world.doubt_files(why)
        if worktree and self.verb not in _KEEP_FILES:
            worktree.doubt = worktree.doubt or why
        if worktree and self.verb in _VERBS and self.verb.startswith('stash'):
            worktree.repository.stash_doubt = worktree.repository.stash_doubt or why
        elif worktree and self.verb not in _KEEP_REFS:
            worktree.repository.doubt = worktree.repository.doubt or why

    def _is_redirected(self) -> bool:
        has_variable = any(name in self.command.env for name in _REDIRECTIONS)
        return has_variable or self.given.has('git-dir') or self.given.has('work-tree')

    def _worktree(self, world: World, cwd: str | None) -> Worktree:
        if cwd and not self._is_redirected() and (worktree := world.worktree_at(cwd)):
            return worktree
        unknown = Stored(UNKNOWN, 'the repository that it works on is not known')
        return world.open(UNKNOWN, unknown)

    def _clones_a_folder(self, world: World) -> bool:
        source = next(iter(self.given.operands), UNKNOWN).removeprefix('file://')
        place = real_path(self.command.cwd or '/', source)
        return world.is_new(place) or world.exists(place)

    def _make_repository(self, world: World) -> None:
        operands = self.given.operands
        if self.verb == 'clone' and len(operands) == 1:
            folder = os.path.basename(operands[0].rstrip('/')).removesuffix('.git')
        else:
            folder = operands[-1] if operands else '.'
        cwd = folders.cwd_of(world, self.command)
        if UNKNOWN in folder or (cwd is None and not paths.is_absolute(folder)):
            if folders.are_temporary_if_unknown(self.reading.commands):
                world.new_repositories += (UNKNOWN,)
            return
        root = real_path(cwd or '', folder)
        if not world.exists(root):
            world.new_repositories += (root,)
        elif not os.path.lexists(f'{root}/.git') or root in world.removed:
            world.open(root, Stored(root, 'the line makes its repository among existing files'))

    def _is_in_new_repository(self, world: World, cwd: str | None) -> bool:
        if self._is_redirected():
            return False
        if cwd is None:
            return self.command.cwd is None and UNKNOWN in world.new_repositories
        return world.is_new(cwd)
