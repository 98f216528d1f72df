"""Ask a git repository what it has, and fetch into a scratch folder. Nothing is checked out."""

from __future__ import annotations

import contextlib
import os
import re
import sys
import tempfile
from collections.abc import Iterator
from functools import cached_property

import git as gitpython

from fdd_hooks.packs import git_config, urls
from fdd_hooks.packs.contents import TreeEntry
from fdd_hooks.repo import git
from fdd_hooks.support.errors import FddError, did_you_mean

TAGS = 'refs/tags/'

_PEELED = '^{}'  # after an annotated tag's name, for the commit that it points to
_TIMEOUT = None if sys.platform == 'win32' else 600  # GitPython cannot stop git on Windows
_NO_PROMPTS = {'GIT_TERMINAL_PROMPT': '0', 'GCM_INTERACTIVE': 'never'}
_COMMIT_ID = re.compile(r'[0-9a-fA-F]{4,64}')
_SHA1_DIGITS = 40
_MOST_CHOICES = 12


@contextlib.contextmanager
def connect(url: str, root: str | None) -> Iterator[Remote]:
    """`root` is the repository whose git config applies, if any."""
    with tempfile.TemporaryDirectory(prefix='fdd-pack-') as scratch:
        yield Remote(url, scratch, root)


class Fetched:
    """One commit's files."""

    def __init__(self, remote: Remote, rev: str | None) -> None:
        self._remote = remote
        self.commit = remote.fetch(rev)

    def tree(self) -> dict[str, TreeEntry]:
        entries = {}
        for row in git.fields(self._remote.git('ls-tree', '-r', '-l', '-z', self.commit)):
            header, _, path = row.partition('\t')
            mode, _type, oid, size = header.split()
            entries[path] = TreeEntry(mode, oid, int(size.replace('-', '0')))
        return entries

    def read(self, entry: TreeEntry) -> bytes:
        return self._remote.git('cat-file', 'blob', entry.key)


class Remote:
    """Not a clone, which would write the URL and its credentials to a config file."""

    def __init__(self, url: str, scratch: str, root: str | None) -> None:
        self._url = url
        self._scratch = scratch
        self._folder = root or os.curdir  # where that config's relative paths start
        self._config = git_config.environment(root, scratch) if root else {}
        rows = os.fsdecode(self.git('ls-remote', '--', url)).splitlines()
        self.refs = {ref: oid for oid, _, ref in (row.partition('\t') for row in rows)}
        if not self.refs:
            raise FddError(f'{urls.public(url)} has no commit yet. Push the pits first.')
        hash_name = 'sha1' if len(next(iter(self.refs.values()))) == _SHA1_DIGITS else 'sha256'
        self.git('init', '--bare', '--template=', f'--object-format={hash_name}')

    def tags(self) -> list[str]:
        tags = [ref for ref in self.refs if ref.startswith(TAGS) and not ref.endswith(_PEELED)]
        return [ref.removeprefix(TAGS) for ref in tags]

    def ref_of(self, rev: str | None) -> str | None:
        """None for a commit's id, or a name that is not there."""
        spellings = [f'{TAGS}{rev}', f'refs/heads/{rev}', rev] if rev else ['HEAD']
        return next((spelling for spelling in spellings if spelling in self.refs), None)

    def commit_at(self, ref: str) -> str:
        return self.refs.get(f'{ref}{_PEELED}', self.refs[ref])

    def fetch(self, rev: str | None) -> str:
        """Gives the commit's id."""
        if ref := self.ref_of(rev):
            self._download(f'{ref}:refs/pack')
            return self.git('rev-parse', '--verify', 'refs/pack^{commit}').decode().strip()
        if rev and _COMMIT_ID.fullmatch(rev):
            matching = [commit for commit in self.commit_times if commit.startswith(rev.lower())]
            if len(matching) == 1:
                return matching[0]
        raise self._unknown(rev, list(self.refs))

    @cached_property
    def commit_times(self) -> dict[str, int]:
        """Of the whole history, which this fetches."""
        self._download('refs/heads/*:refs/heads/*', 'refs/tags/*:refs/tags/*')
        rows = self.git('rev-list', '--all', '--timestamp').decode().splitlines()
        return {commit: int(time) for time, commit in map(str.split, rows)}

    def contains(self, commit: str, ancestor: str) -> bool:
        if not {commit, ancestor} <= self.commit_times.keys():
            return False
        return not self.git('rev-list', '--max-count=1', ancestor, f'^{commit}', '--')

    def _download(self, *refspecs: str) -> None:
        options = ('--quiet', '--no-tags', '--no-write-fetch-head', '--no-auto-gc')
        self.git('fetch', *options, '--', self._url, *refspecs)

    def _unknown(self, rev: str | None, refs: list[str]) -> FddError:
        names = re.findall(r'^refs/(?:heads|tags)/([^^\n]+)$', '\n'.join(refs), re.MULTILINE)
        missing = f'tag, branch or commit `{rev}`' if rev else 'default branch'
        fix = did_you_mean(rev or '', names[:1] + names[1:][-_MOST_CHOICES:])
        return FddError(f'{urls.public(self._url)} has no {missing}. For `--rev`, {fix}')

    def git(self, *args: str) -> bytes:
        is_attended = os.isatty(0) and not os.environ.get('CI')
        # `execute` passes each word on as it is, where `clone_from` would expand a `$` in a URL.
        status, output, errors = gitpython.Git().execute(
            ['git', '-C', self._folder, f'--git-dir={self._scratch}', *args],
            env=self._config if is_attended else self._config | _NO_PROMPTS,
            start_new_session=not is_attended,  # without a terminal, ssh cannot prompt either
            kill_after_timeout=_TIMEOUT,
            with_extended_output=True,
            with_exceptions=False,
            stdout_as_string=False,
            strip_newline_in_stdout=False,
        )
        if status != 0:
            said = ' '.join(urls.redact(errors, self._url).split())
            raise FddError(
                f'cannot fetch {urls.unreachable(self._url)}, so nothing was changed. Check the '
                'URL, and that git can log in there, with an ssh key or a credential helper. '
                f'Git said: {said}'
            )
        return bytes(output)
