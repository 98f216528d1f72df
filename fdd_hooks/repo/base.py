"""Choose the base: the commit that a change will be merged into."""

from __future__ import annotations

import os

from fdd_hooks.repo import git, services
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.repo.clone import Clone
from fdd_hooks.repo.long_lived import LongLived, LongLivedBranch
from fdd_hooks.support.errors import FddError


class Base:
    """Both commits are None before a repository's first commit."""

    def __init__(self, name: str, tip: str | None, fork: str | None, *, named: bool) -> None:
        self.name = name
        self.tip = tip
        self.fork = fork  # the merge base
        self.named = named  # by a person or a CI service, rather than guessed
        self.note = ''
        self.is_under_trial_merge = False  # the head is a merge that a CI service made
        self.gap: FddError | None = None  # why some of the change's commits are not here


def find(
    checkout: Checkout,
    *,
    heads: tuple[str, ...] = ('HEAD',),
    named: str | None = None,
    may_fetch: bool = False,
) -> Base:
    """The base of `heads`, which are several in the middle of a merge."""
    search = _Search(Clone(checkout, may_fetch=may_fetch), heads)
    return search.base(named or os.environ.get('FDD_BASE'))


def branch(checkout: Checkout) -> str | None:
    """The branch, also where a CI service has checked out a bare commit."""
    run = services.current()
    if run is None:
        return checkout.branch()
    return checkout.branch() or run.branch or None


class _Search:
    def __init__(self, clone: Clone, heads: tuple[str, ...]) -> None:
        self.clone = clone
        self.root = clone.root
        self.heads = heads
        self.head = git.commit_id(self.root, heads[0])
        self.long_lived = LongLived(clone)
        self.note = ''

    def base(self, named: str | None) -> Base:
        run = self.clone.run if self.clone.may_fetch else None
        base = None
        if named:
            base = self.required(named, '--base or FDD_BASE')
        elif run:
            base = self.of_service(run)
        base = base or self.of_setting() or self.guess()
        base.note = self.note
        if base.tip and self.clone.may_fetch and self.clone.is_cut(base.tip, self.heads):
            base.gap = self.clone.lacks('some commits of the change')
        if run and run.is_request and self.head:
            self.check_proposal(run, base, self.head)
            base.is_under_trial_merge = self.is_trial_merge(run, base, self.head)
        return base

    def of_setting(self) -> Base | None:
        current = self.clone.checkout.branch()
        if setting := self.clone.settings.get(f'branch.{current}.fddbase'):
            return self.required(setting, f'the git setting branch.{current}.fddBase')
        return None

    def of_service(self, run: services.CiRun) -> Base | None:
        if run.target_commit:
            base = self.required(run.target_commit, run.service)
            base.name = 'the target branch'
            return base
        if run.target_branch:
            tracking = f'{self.clone.remote_name}/{run.target_branch}'
            if self.clone.has_remote or git.commit_id(self.root, tracking):
                return self.required(tracking, run.service)
            return self.required(run.target_branch, run.service)
        if not run.is_push or not run.branch or not self.head:
            return None
        if run.branch == self.long_lived.default_name():
            return self.of_push_to_default(run, self.head)
        if self.long_lived.is_named(run.branch):
            return self.of_push_to_named(run, self.head)
        return None

    def of_push_to_default(self, run: services.CiRun, head: str) -> Base | None:
        if set(run.before) == {'0'}:  # the repository's first push
            return None
        return self.before_push(run, head) or self.previous_commit(run, head)

    def of_push_to_named(self, run: services.CiRun, head: str) -> Base | None:
        default = self.long_lived.defaults()[0]
        if run.names_before and not run.before.strip('0'):  # the branch's first push
            return self.at(default)
        if base := self.before_push(run, head):
            return base
        if git.is_ancestor(self.root, head, default.tip):  # it was cut just now
            return self.at(default)
        return self.previous_commit(run, head)

    def before_push(self, run: services.CiRun, head: str) -> Base | None:
        if not run.before.strip('0') or head.startswith(run.before):  # the same again in a rebuild
            return None
        name = f'the commit before the push, {run.before[:10]}'
        tip = self.clone.resolve(run.before)
        if tip is None and self.clone.is_shallow:
            tip = self.dig_for(run.before, name)
        if tip and (fork := self.clone.fork(tip, self.heads, run.before)):
            return Base('the commit before the push', tip, fork, named=True)
        self.note = (
            f'{name.capitalize()}, is gone or unrelated, as after a force push, so only the last '
            'commit was judged. Set FDD_BASE to judge more.'
        )
        return None

    def dig_for(self, commit: str, name: str) -> str | None:
        """Only the whole history proves that a commit is not part of it."""
        if remote := self.clone.remote():
            remote.deepen_until(lambda: bool(git.commit_id(self.root, commit)), [])
        found = git.commit_id(self.root, commit)
        if found is None and self.clone.checkout.shallow_commits():
            raise self.clone.lacks(name)
        return found

    def previous_commit(self, run: services.CiRun, head: str) -> Base | None:
        parents, _ = self.clone.header(head)
        if not parents:
            return None
        if head in self.clone.checkout.shallow_commits() and (remote := self.clone.remote()):
            remote.deepen([], deepen=1)
        parent = git.commit_id(self.root, f'{head}^')
        if parent is None:
            raise self.clone.lacks('the commit before this one')
        self.clone.deepen_to_fork(parent, self.heads)  # for the commits that a merge brought
        self.note = self.note or (
            f'{run.service} did not name the commit before this push, so only the last commit '
            f'was judged. To judge all of a push, {run.before_fix}.'
        )
        return Base('the previous commit', parent, parent, named=True)

    def required(self, name: str, source: str) -> Base:
        tip = self.clone.resolve(name)
        if tip is None:
            raise self.clone.fetch_error(
                f'the base `{name}`, from {source}, is not in this clone and could not be fetched. '
                f'{self.clone.fix()}, or correct the name.'
            )
        if self.head is None:
            return Base(name, None, None, named=True)
        fork = self.clone.fork(tip, self.heads, name)
        if fork is None and self.clone.is_shallow and not self.clone.may_fetch:
            return self.itself()
        if fork is None:
            raise FddError(
                f'the base `{name}`, from {source}, shares no history with this branch. '
                'Name the right one with --base or FDD_BASE.'
            )
        return Base(name, tip, fork, named=True)

    def guess(self) -> Base:
        if self.head is None:
            return self.itself()
        nearest = self.long_lived.nearest(self.heads)
        if nearest and (base := self.at(nearest)):
            return base
        for local in self.long_lived.local_defaults():  # an unrelated branch is no counterpart
            if base := self.at(local):
                return base
        return self.itself()

    def at(self, long_lived: LongLivedBranch) -> Base | None:
        if fork := self.clone.fork(long_lived.tip, self.heads, long_lived.shown):
            return Base(long_lived.shown, long_lived.tip, fork, named=False)
        return None

    def itself(self) -> Base:
        return Base('HEAD', self.head, self.head, named=False)

    def check_proposal(self, run: services.CiRun, base: Base, head: str) -> None:
        """A job that checked out the target instead would pass, having judged nothing."""
        if run.proposed:
            is_suspect = run.checks_out_target or base.fork == head
            is_missing = is_suspect and not self.holds(head, run.proposed)
        else:
            is_missing = run.checks_out_target and base.fork == head
        if is_missing:
            raise FddError(
                'this checkout does not contain the proposed change, so it cannot be judged. '
                + run.proposal_fix
            )

    def holds(self, head: str, commit: str) -> bool:
        parents, _ = self.clone.header(head)
        if commit in (head, *parents):
            return True
        return bool(git.commit_id(self.root, commit)) and git.is_ancestor(self.root, commit, head)

    def is_trial_merge(self, run: services.CiRun, base: Base, head: str) -> bool:
        parents, subject = self.clone.header(head)
        if len(parents) < 2 or not base.tip:
            return False
        if run.proposed:
            return head != run.proposed
        # A service merges into the target, or as Jenkins does, into a detached HEAD.
        return subject.endswith(' into HEAD') or self.holds(base.tip, parents[0])
