"""Where a printed log is from: which repository, whose clone, and up to when."""

from __future__ import annotations

from dataclasses import dataclass

from fdd_hooks.repo import git
from fdd_hooks.repo.checkout import Checkout

_MOST_ROOTS = 4
_LATEST_COMMITS = 100  # a rebase leaves authors' dates out of order


@dataclass(frozen=True)
class LogOrigin:
    roots: tuple[str, ...] = ()  # the first commits, which all clones of a repository share
    author: str | None = None
    latest_commit: int = 0  # in Unix time. The log knows nothing of a later exception


def of_clone(checkout: Checkout) -> LogOrigin:
    options = (f'--max-count={_LATEST_COMMITS}', '--no-show-signature', '--format=%at')
    times = git.run(checkout.root, 'log', *options, *_tips(checkout), '--').split()
    oldest_roots = tuple(roots(checkout)[-_MOST_ROOTS:])
    return LogOrigin(oldest_roots, author(checkout), max(map(int, times), default=0))


def of_printed(record: object) -> LogOrigin:
    """Of one object of `fdd log --json`. Raises ValueError if it is malformed."""
    match record.get('origin') if isinstance(record, dict) else None:
        case None:  # an earlier release printed none
            return LogOrigin()
        case {'roots': list(ids), 'author': str() | None as name, 'latest_commit': int(time)}:
            return LogOrigin(tuple(map(str, ids)), name, time)
    raise ValueError('not an origin')


def roots(checkout: Checkout) -> list[str]:
    """The oldest last. A shallow clone does not know them."""
    if checkout.shallow_commits():
        return []
    listing = git.run(checkout.root, 'rev-list', '--max-parents=0', *_tips(checkout), '--')
    return listing.decode().split()


def author(checkout: Checkout) -> str | None:
    """Whoever commits here, by the name that `git log` and `git blame` show."""
    try:
        identity = git.line(checkout.root, 'var', 'GIT_AUTHOR_IDENT') or ''
        contact = identity.rpartition('>')[0] + '>'
        shown = git.line(checkout.root, 'check-mailmap', '--', contact) or ''
    except git.GitError:  # nobody is set up to commit here
        return None
    return shown.partition(' <')[0] or None


def _tips(checkout: Checkout) -> list[str]:
    return ['--branches', '--remotes', *filter(None, [git.commit_id(checkout.root, 'HEAD')])]
