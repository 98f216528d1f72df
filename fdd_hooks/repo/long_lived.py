"""Find the long-lived branches: the default one, and those that its config names in `bases`."""

from __future__ import annotations

import os

from fdd_hooks.repo import git
from fdd_hooks.repo.clone import Clone
from fdd_hooks.support import files, globs

_USUAL_DEFAULTS = ('main', 'master')
_BRANCHES = ['refs/heads', 'refs/remotes']
_LOCAL = ''  # in place of a remote's name


class LongLivedBranch:
    def __init__(self, remote: str, name: str, tip: str) -> None:
        self.remote = remote
        self.name = name
        self.tip = tip
        self.ref = _ref(remote, name)
        self.shown = f'{remote}/{name}' if remote else name


class LongLived:
    def __init__(self, clone: Clone) -> None:
        self.clone = clone
        self.root = clone.root
        self._remotes = list(dict.fromkeys((clone.remote_name, 'upstream')))
        self._default_name: str | None = None
        self._defaults: list[LongLivedBranch] | None = None
        self._patterns: list[str] | None = None
        self._refs = _read_refs(self.root, _BRANCHES)

    def default_name(self) -> str | None:
        """As the CI service or the remote gives it."""
        if self._default_name is None:
            self._default_name = self._ask_for_default_name() or ''
        return self._default_name or None

    def defaults(self) -> list[LongLivedBranch]:
        """The default branch on each remote, origin's first; else the local one."""
        if self._defaults is None:
            self._defaults = self._fetch_defaults()
        return self._defaults

    def local_defaults(self) -> list[LongLivedBranch]:
        names = [*(branch.name for branch in self.defaults()), *_USUAL_DEFAULTS]
        return self._first_of([(_LOCAL, name) for name in names])

    def patterns(self) -> list[str]:
        """`bases`, as the default branch has it, so that no branch can choose its own base."""
        if self._patterns is None:
            self._patterns = _read_patterns(self.clone, [each.tip for each in self.defaults()])
        return self._patterns

    def is_named(self, name: str) -> bool:
        """Whether `bases` names this branch."""
        return any(_fits(pattern, name) for pattern in self.patterns())

    def named(self) -> list[LongLivedBranch]:
        """Those of `bases`. A local one counts only where it has no remote counterpart."""
        if not self.patterns():
            return []
        self._fetch_named()
        local = [branch for branch in self.on_remote(_LOCAL) if self.is_named(branch.name)]
        remotes = [*self._remotes, *(branch.remote for branch in self.defaults())]
        for branch in local:
            if tracked := self._tracked(branch.name):
                remotes.append(tracked[0])
        found = []
        for remote in filter(None, dict.fromkeys(remotes)):
            found += [branch for branch in self.on_remote(remote) if self.is_named(branch.name)]
        on_a_remote = {branch.name for branch in found}
        return found + [branch for branch in local if branch.name not in on_a_remote]

    def nearest(self, heads: tuple[str, ...]) -> LongLivedBranch | None:
        """The one whose fork point leaves the heads the fewest commits of their own."""
        branches = self.defaults() + self.named()
        # Among equals, the branch that is checked out wins, then the default one.
        current = self.clone.checkout.branch()
        branches.sort(key=lambda branch: branch.name != current)
        tips = tuple(dict.fromkeys(branch.tip for branch in branches))
        if len(tips) <= 1:
            return next(iter(branches), None)
        self.clone.deepen_to_fork(self.defaults()[0].tip, (*heads, *tips))
        forks: list[str] = []
        for head in heads:  # one call serves any number of branches
            forks += (
                (git.ask(self.root, 'merge-base', '--all', head, *tips) or b'').decode().split()
            )
        if not forks:
            return branches[0]
        if len(set(forks)) > 1:
            forks.sort(key=lambda fork: _distance(self.root, fork, heads))
        holders = _read_refs(self.root, [branch.ref for branch in branches], forks[0])
        return next((branch for branch in branches if branch.ref in holders), branches[0])

    def on_remote(self, remote: str) -> list[LongLivedBranch]:
        """Every branch that this clone has of a remote."""
        prefix = _ref(remote, '')
        return [
            LongLivedBranch(remote, ref.removeprefix(prefix), tip)
            for ref, (target, tip) in self._refs.items()
            if target == ref and ref.startswith(prefix)
        ]

    def _ask_for_default_name(self) -> str | None:
        clone, run = self.clone, self.clone.run
        if run and run.default_branch:
            return run.default_branch
        tracking = _ref(clone.remote_name, '')
        if target := git.line(self.root, 'symbolic-ref', '-q', f'{tracking}HEAD'):
            return target.removeprefix(tracking)
        remote = clone.remote_of_job()
        if remote and (name := remote.default_branch()):
            return name
        if run and run.branch in _USUAL_DEFAULTS:
            return run.branch
        return None

    def _fetch_defaults(self) -> list[LongLivedBranch]:
        clone = self.clone
        found = self._read_defaults()
        if not clone.remote_of_job():
            return found
        name = self.default_name()
        is_there = any(each.ref == _ref(clone.remote_name, name or '') for each in found)
        if name and (clone.may_be_stale or not is_there):
            clone.resolve(f'{clone.remote_name}/{name}')
            self._refs = _read_refs(self.root, _BRANCHES)
            found = self._read_defaults(name)
        if not found and (clone.is_shallow or clone.has_failed_to_fetch()):
            raise clone.lacks(f'the default branch of {clone.remote_name}')
        return found

    def _read_defaults(self, name: str = '') -> list[LongLivedBranch]:
        if not name and self.clone.run:
            name = self.clone.run.default_branch
        known = [name] if name else []
        wanted = [(self.clone.remote_name, each) for each in (*known, 'HEAD', *_USUAL_DEFAULTS)]
        found = self._first_of(wanted)
        known += [branch.name for branch in found]
        if self.clone.remote_name != 'upstream':
            names = ('HEAD', *known, *_USUAL_DEFAULTS)
            found += self._first_of([('upstream', each) for each in names])
        known += [branch.name for branch in found]
        for each in known or _USUAL_DEFAULTS:
            tracked = self._tracked(each)
            if tracked and all(branch.ref != _ref(*tracked) for branch in found):
                found += self._first_of([tracked])
        return found or self._first_of([(_LOCAL, each) for each in (*known, *_USUAL_DEFAULTS)])

    def _first_of(self, wanted: list[tuple[str, str]]) -> list[LongLivedBranch]:
        """The first of these remotes and names that exists, if any."""
        for remote, name in wanted:
            if _ref(remote, name) in self._refs:
                target, tip = self._refs[_ref(remote, name)]
                return [LongLivedBranch(remote, target.removeprefix(_ref(remote, '')), tip)]
        return []

    def _tracked(self, name: str) -> tuple[str, str] | None:
        """The remote, and the branch there, that a local branch pulls from."""
        remote = self.clone.settings.get(f'branch.{name}.remote', '.')
        merge = self.clone.settings.get(f'branch.{name}.merge')
        if remote == '.' or not merge:
            return None
        return remote, merge.removeprefix('refs/heads/')

    def _fetch_named(self) -> None:
        """A failure is no error: without a branch, more commits are judged, never fewer."""
        remote = self.clone.remote_of_job()
        if remote is None:
            return
        here = {branch.name: branch.tip for branch in self.on_remote(remote.name)}
        changed = [name for name, tip in remote.branches().items() if here.get(name) != tip]
        if wanted := list(filter(self.is_named, changed)):
            remote.fetch(*(f'refs/heads/{name}' for name in wanted))
            self._refs = _read_refs(self.root, _BRANCHES)


def _ref(remote: str, name: str) -> str:
    return f'refs/remotes/{remote}/{name}' if remote else f'refs/heads/{name}'


def _fits(pattern: str, name: str) -> bool:
    """A glob also covers what is below a match, but `release-1/fix` is no `release-*`."""
    folder = name.rpartition('/')[0]
    if folder and '**' not in pattern and globs.match([pattern], folder):
        return False
    return globs.match([pattern], name)


def _distance(root: str, fork: str, heads: tuple[str, ...]) -> int:
    return int(git.run(root, 'rev-list', '--count', *heads, f'^{fork}', '--'))


def _read_refs(root: str, refs: list[str], holding: str = '') -> dict[str, tuple[str, str]]:
    """Each ref that exists, with the ref that it stands for and its commit."""
    options = ['--format=%(refname) %(objectname) %(symref)']
    if holding:
        options.append(f'--contains={holding}')
    found = {}
    for row in git.run(root, 'for-each-ref', *options, *refs).splitlines():
        ref, commit, target = os.fsdecode(row).split(' ')
        found[ref] = (target or ref, commit)
    return found


def _read_patterns(clone: Clone, tips: list[str]) -> list[str]:
    """Kept between runs, which spares the agent hook the YAML parser."""
    if not tips:
        return []
    path = clone.checkout.shared_state('bases')
    kept = files.unpack(files.read(path) or b'')
    if kept and kept['tips'] == tips:
        return list(kept['patterns'])
    from fdd_hooks.repo import bases_setting

    patterns = []
    for tip in dict.fromkeys(tips):
        request = f'{tip}:{bases_setting.CONFIG}\n'.encode()
        reply = git.run(clone.root, 'cat-file', '--batch', '--follow-symlinks', stdin=request)
        header, _, content = reply.partition(b'\n')
        if b' blob ' in header:
            patterns += bases_setting.parse(content.removesuffix(b'\n'))
    files.write_state(path, files.pack({'tips': tips, 'patterns': patterns}))
    return patterns
