"""Tell from git where a part of a script hook came from."""

from __future__ import annotations

import glob
from functools import cached_property
from typing import NamedTuple

from fdd_hooks.gates.agent.trust import parts
from fdd_hooks.gates.agent.trust.parts import Part
from fdd_hooks.pits import config_file, layout
from fdd_hooks.repo import git
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.repo.clone import Clone
from fdd_hooks.repo.long_lived import LongLived
from fdd_hooks.support import files

# A cherry-pick, a rebase, a patch and a merge bring someone else's text.
_WRITTEN_HERE = (b'commit:', b'commit (initial):', b'commit (amend):')
_EVERY_REF = ('--exclude=refs/stash', '--all', 'MERGE_HEAD', 'FETCH_HEAD', 'ORIG_HEAD')


class _Commit(NamedTuple):
    id: str
    time: int
    stamp: str  # its author, date and subject, which a rebase keeps


class Origins:
    def __init__(self, checkout: Checkout) -> None:
        self.checkout = checkout
        self.root = checkout.root
        self._entries: dict[str, set[bytes]] = {}  # by the config's blob
        self._ids: dict[Part, set[str]] = {}

    def vouch_for(self, part: Part) -> bool:
        """Whether the default branch holds it, or it was written in this clone."""
        if self._head is None:
            return True
        if any(self._holds(commit, part) for commit in self._default_commits):
            return True
        own = self._own_commits_that_add(part)
        if not own and self._holds(self._head, part):
            return False
        return not self._was_elsewhere_first(part, own)

    @cached_property
    def _head(self) -> str | None:
        return git.commit_id(self.root, 'HEAD')

    @cached_property
    def _default_tips(self) -> list[str]:
        tips = [branch.tip for branch in LongLived(Clone(self.checkout)).defaults()]
        return tips or [self._head or 'HEAD']

    @cached_property
    def _default_commits(self) -> list[str]:
        """With the fork point, since a branch that is behind still has the earlier script."""
        fork = git.line(self.root, 'merge-base', 'HEAD', *self._default_tips)
        return list(dict.fromkeys([*self._default_tips, *filter(None, [fork])]))

    @cached_property
    def _made_here(self) -> dict[str, str]:
        """Each commit made in one of this clone's working trees, and what HEAD was before it."""
        common = glob.escape(self.checkout.common_dir)
        made = {}
        for log in glob.glob(f'{common}/logs/HEAD') + glob.glob(f'{common}/worktrees/*/logs/HEAD'):
            for line in (files.read(log) or b'').split(b'\n'):
                ids, _, action = line.partition(b'\t')
                if action.startswith(_WRITTEN_HERE):
                    before, commit, *_ = ids.decode(errors='replace').split(' ')
                    made[commit] = before
        return made

    def _own_commits_that_add(self, part: Part) -> list[_Commit]:
        """Amending someone's commit does not make all of it one's own."""
        if not self._made_here:
            return []
        stdin = ''.join(f'{commit}\n' for commit in self._made_here).encode()
        own = []
        for commit in self._log(part, '--no-walk', '--stdin', stdin=stdin):
            before = git.commit_id(self.root, self._made_here[commit.id])
            if self._holds(commit.id, part) and not (before and self._holds(before, part)):
                own.append(commit)
        return own

    def _was_elsewhere_first(self, part: Part, own: list[_Commit]) -> bool:
        """`git checkout pr -- FILE` and `git merge --squash pr` only look like an edit."""
        stamps = {commit.stamp for commit in own}
        excluded = (f'^{tip}' for tip in self._default_tips)
        for commit in self._log(part, '--full-history', *_EVERY_REF, *excluded):
            if commit.id in self._made_here or commit.stamp in stamps:
                continue
            is_first = all(commit.time <= each.time for each in own)
            if is_first and self._holds(commit.id, part):
                return True
        return False

    def _log(self, part: Part, *revisions: str, stdin: bytes = b'') -> list[_Commit]:
        """Those of these commits that touch the part's path."""
        options = ('-z', '--no-follow', '--format=%H %ct %ae %at %s', '--ignore-missing')
        path = git.literal(part.path)
        output = git.run(self.root, 'log', *options, *revisions, '--', path, stdin=stdin)
        rows = (row.split(' ', 2) for row in git.fields(output))
        return [_Commit(commit, int(time), stamp) for commit, time, stamp in rows]

    def _holds(self, commit: str, part: Part) -> bool:
        stored = self._stored_id(commit, part.path)
        if stored is None:
            return False
        if stored in self._ids_on_disk(part):
            return True
        return part.form == 'entry' and part.content in self._entries_in(stored)

    def _stored_id(self, commit: str, path: str) -> str | None:
        listed = git.run(self.root, 'ls-tree', commit, '--', git.literal(path))
        if not listed:
            return None
        _mode, _type, stored, *_ = listed.split()
        return stored.decode()

    def _ids_on_disk(self, part: Part) -> set[str]:
        """The ids under which git may have stored the part's file."""
        if part not in self._ids:
            if part.form == 'submodule':
                self._ids[part] = {part.content.decode()}
            elif part.form == 'link':
                self._ids[part] = {self._hash('--stdin', stdin=part.content)}
            else:
                self._ids[part] = {self._hash('--', part.path), *self._id_if_as_checked_out(part)}
        return self._ids[part]

    def _id_if_as_checked_out(self, part: Part) -> list[str]:
        """A branch's attributes can make a file that nobody touched hash differently."""
        stored = self._stored_id('HEAD', part.path)
        if stored is None:
            return []
        fresh = git.run(self.root, 'cat-file', '--filters', f'--path={part.path}', stored)
        return [stored] if fresh == files.read(self.checkout.path(part.path)) else []

    def _hash(self, *args: str, stdin: bytes = b'') -> str:
        return git.run(self.root, 'hash-object', *args, stdin=stdin).decode().strip()

    def _entries_in(self, blob: str) -> set[bytes]:
        if blob not in self._entries:
            data = git.run(self.root, 'cat-file', 'blob', blob)
            config, _ = config_file.parse(data, layout.CONFIG)
            self._entries[blob] = set(map(parts.entry_text, config.get('hooks', [])))
        return self._entries[blob]
