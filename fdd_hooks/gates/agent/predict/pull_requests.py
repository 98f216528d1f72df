"""The pull requests that a shell line opens or edits, and the files that each will change."""

from __future__ import annotations

import os
import posixpath
from functools import cache, partial

from fdd_hooks.gates.agent.predict.effects import PredictedEffects
from fdd_hooks.repo import base as bases
from fdd_hooks.repo import checkout as checkouts
from fdd_hooks.repo import diff, git
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.repo.pull_requests import PullRequest
from fdd_hooks.shell.command_match import pull_requests
from fdd_hooks.shell.command_match.pull_requests import Typed
from fdd_hooks.shell.model import UNKNOWN, Command
from fdd_hooks.support.errors import FddError

_REMOTE_SETTINGS = r'^remote\..*\.(url|pushurl|gh-resolved|glab-resolved)$'


def of_effects(effects: PredictedEffects, *, asks_git: bool) -> list[PullRequest]:
    requests = []
    elsewhere = dict.fromkeys(each.command for each in effects.command_texts_elsewhere)
    for command in (*effects.commands, *elsewhere):
        for typed in pull_requests.of_commands([command]):
            if not effects.book.is_personal and not _is_ours(typed, command, effects):
                continue
            if asks_git:
                typed.request.changed_paths = cache(partial(_changed_paths, effects, typed))
            requests.append(typed.request)
    return requests


def _is_ours(typed: Typed, command: Command, effects: PredictedEffects) -> bool:
    """Whether it is for this repository, or for any of its remotes, such as a fork's upstream."""
    if typed.repository is None or UNKNOWN in typed.repository:
        return command.cwd is None or _is_our_checkout(command.cwd, effects)
    remotes = _remotes(effects.book.checkout)
    owner, name = _owner_and_name(typed.repository)
    head_owner = (typed.head or '').casefold().rpartition(':')[0]  # a fork's, in `OWNER:BRANCH`
    return (owner, name) in remotes or (head_owner, name) in remotes


def _is_our_checkout(folder: str, effects: PredictedEffects) -> bool:
    if not os.path.isdir(folder):  # the line makes it
        words = {word for command in effects.commands for word in command.words}
        if words & {'worktree', 'clone'}:
            return 'worktree' in words
    place = checkouts.find(os.path.realpath(folder))
    return place is not None and place.common_dir == effects.book.checkout.common_dir


def _remotes(ours: Checkout) -> set[tuple[str, str]]:
    """Hosts are not compared, since an SSH alias may stand for any."""
    listed = git.ask(ours.root, 'config', '-z', '--get-regexp', _REMOTE_SETTINGS)
    return {_owner_and_name(entry.partition('\n')[2]) for entry in git.fields(listed)}


def _owner_and_name(address: str) -> tuple[str, str]:
    path = address.casefold().replace(':', '/').rstrip('/').removesuffix('.git')
    folder, name = posixpath.split(path)
    return posixpath.basename(folder), name


def _changed_paths(effects: PredictedEffects, typed: Typed) -> list[str]:
    """What is committed since the base. All the work counts if the line commits too."""
    checkout = effects.book.checkout
    if UNKNOWN in f'{typed.base}{typed.head}':
        return []
    branch = typed.head.rpartition(':')[2] if typed.head else effects.branch  # `OWNER:BRANCH`
    head = branch and git.commit_id(checkout.root, f'refs/heads/{branch}')
    if not head and branch == effects.branch:  # the line makes that branch
        head = git.commit_id(checkout.root, 'HEAD')
    if not head:
        return []
    fork = _fork(checkout, head, typed.base)
    if effects.commits:
        return [*diff.Differ(checkout.root, diff.EVERYTHING).since(fork), *effects.writes]
    return list(diff.Differ(checkout.root, head).since(fork))


def _fork(checkout: Checkout, head: str, base: str | None) -> str | None:
    """A request goes to the server's branch, which the local one or a fork's may be behind."""
    if base:
        listing = ('for-each-ref', '--format=%(objectname)', f'refs/remotes/*/{base}')
        if tips := git.run(checkout.root, *listing).decode().split():
            return git.line(checkout.root, 'merge-base', head, *tips)
    try:
        return bases.find(checkout, heads=(head,), named=base).fork
    except FddError:  # the server may have a branch that this clone never fetched
        return bases.find(checkout, heads=(head,)).fork
