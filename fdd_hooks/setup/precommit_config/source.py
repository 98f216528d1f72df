"""Where a pre-commit config gets fdd-hooks from: a git repository, or a local hook."""

from __future__ import annotations

import contextlib
import json
import os
import re
from importlib import metadata
from typing import NamedTuple
from urllib.parse import urlsplit
from urllib.request import url2pathname

from fdd_hooks.repo import git
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.setup import hook_ids
from fdd_hooks.setup.generated import launcher
from fdd_hooks.support.errors import FddError, UsageError


class Source(NamedTuple):
    repo: str
    rev: str = ''

    def entry(self, ids: list[str]) -> dict[str, object]:
        """An item for the config's `repos`."""
        hooks = [self.hook(hook_id) for hook_id in ids]
        if self == LOCAL:
            return {'repo': self.repo, 'hooks': hooks}
        return {'repo': self.repo, 'rev': self.rev, 'hooks': hooks}

    def hook(self, hook_id: str) -> dict[str, object]:
        if self != LOCAL:
            return {'id': hook_id}
        # Through the launcher, which needs no `fdd` on PATH.
        start = launcher.START
        if os.name == 'nt':  # Git for Windows puts git on PATH, and not its sh
            start = f'git -c alias.sh=!sh {start}'
        settings = hook_ids.settings(hook_id, f'{start} fdd', 'system')
        del settings['minimum_pre_commit_version']  # prek warns of it at every commit
        return settings


LOCAL = Source('local')


def choose(checkout: Checkout, repo: str | None, rev: str | None, listed: Source | None) -> Source:
    """What the flags name; what they leave out comes from the config, or else from this copy."""
    default = listed or installed_from()
    if repo and repo != LOCAL.repo:
        if os.path.isdir(repo) and not os.path.isabs(repo):
            repo = os.path.relpath(repo, checkout.root)  # pre-commit runs in the root
        shown = without_credentials(repo)
        if not rev and shown == default.repo:
            rev = default.rev
        return Source(shown, rev or _newest_commit(checkout, repo))
    if rev and (repo or default == LOCAL):
        raise UsageError('--rev needs a repository to name a revision of; add --repo URL.')
    if repo:
        return LOCAL
    return Source(default.repo, rev or default.rev)


def installed_from() -> Source:
    """The repository that this copy came from, directly or through a clone."""
    try:
        origin = json.loads(metadata.distribution('fdd-hooks').read_text('direct_url.json') or '{}')
    except (metadata.PackageNotFoundError, ValueError):
        return LOCAL
    control = origin.get('vcs_info', {})
    if origin.get('subdirectory'):
        return LOCAL
    if control.get('vcs') == 'git':
        return Source(without_credentials(origin['url']), control['commit_id'])
    # The hooks of an editable copy should run what is being edited.
    if 'dir_info' in origin and not origin['dir_info'].get('editable'):
        with contextlib.suppress(git.GitError):  # as for another user's clone
            return _published_source(url2pathname(urlsplit(origin['url']).path))
    return LOCAL


def _published_source(clone: str) -> Source:
    """The clone's remote, at the newest commit of HEAD that teammates can fetch from there."""
    if not os.path.exists(os.path.join(clone, '.git')):
        return LOCAL
    remotes = _ask(clone, 'remote').split()
    for remote in sorted(remotes, key=lambda name: name != 'origin'):
        # As it is written: an `insteadOf` is this machine's own.
        url = _ask(clone, 'config', f'remote.{remote}.url')
        commit = _newest_published(clone, remote)
        if url and commit:
            if os.path.exists(os.path.join(clone, url)):
                url = os.path.abspath(os.path.join(clone, url))
            return Source(without_credentials(url), commit)
    return LOCAL


def _newest_published(clone: str, remote: str) -> str:
    tips = _ask(clone, 'rev-parse', f'--remotes={remote}').split()
    if tips:
        return _ask(clone, 'merge-base', 'HEAD', *tips)
    # `git clone --depth 1 --branch TAG` leaves only that tag.
    fetched = _ask(clone, 'config', f'remote.{remote}.fetch').rpartition(':')[2]
    if fetched.startswith('refs/tags/'):
        return _ask(clone, 'merge-base', 'HEAD', fetched)
    return ''


def _ask(clone: str, *query: str) -> str:
    return git.line(clone, *query) or ''


def without_credentials(url: str) -> str:
    """The config is committed. SSH needs its user name; over HTTP that too can be a token."""
    url = re.sub(r'(?i)^(https?://)[^/]*@', r'\1', url)
    return re.sub(r'^(\w+://[^/:@]*):[^/]*@', r'\1@', url)


def _newest_commit(checkout: Checkout, repo: str) -> str:
    url = without_credentials(repo)
    problem = f'git finds no commit at {url}. Check the URL, or name a tag or commit with --rev.'
    try:
        head = git.run(checkout.root, 'ls-remote', '--', repo, 'HEAD').decode()
    except git.GitError as error:
        raise FddError(f'{problem}\n{str(error).replace(repo, url)}') from error
    if not head:
        raise FddError(problem)
    return head.split()[0]
