"""Where a `git push` goes when the line does not spell that out. It follows git's own rules."""

from __future__ import annotations

from fdd_hooks.repo import checkout, git
from fdd_hooks.shell.command_match.quirks import GIT_FALSE
from fdd_hooks.shell.model import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.shell.command_match.invocation import Invocation
    from fdd_hooks.shell.model import Command

_HEADS = 'refs/heads/'
_SETTINGS = r'^(push\.default|remote\..*(url|push|pushdefault|mirror)|branch\..*(remote|merge))$'


class Push:
    def __init__(self, given: Invocation, command: Command) -> None:
        self._given = given
        self._branch = command.branch
        self._folder: str | None = None  # None where there is no repository to ask
        if any(map(given.has, ('git-dir', 'work-tree'))) or 'GIT_DIR' in command.env:
            self._branch = None
        elif command.cwd and checkout.find(command.cwd):
            self._folder = command.cwd
        self._settings: dict[str, list[str]] = {}
        self._read_settings(command)
        self.remote = self._remote()

    def branches(self) -> list[str]:
        """The remote's branches that it updates or deletes, as far as they can be known."""
        given = self._given
        if refspecs := given.operands[1:]:
            return [name for refspec in refspecs for name in self._of_typed(refspec)]
        is_mirror = self._setting(f'remote.{self.remote}.mirror', 'false').lower() not in GIT_FALSE
        if given.has('mirror') or is_mirror:
            return self._local_branches() + self._remote_branches()
        if given.has('all'):
            return self._local_branches()
        if given.has('tags') or given.has('delete'):
            return []
        if refspecs := self._configured_refspecs():
            return [name for refspec in refspecs for name in self._of_refspec(refspec)]
        return self._by_default()

    def _by_default(self) -> list[str]:
        mode = self._setting('push.default')
        if mode == 'matching':
            return self._of_refspec(':')
        if mode == 'nothing' or self._branch is None:
            return []
        return [self._upstream_or_same(self._branch)]

    def _of_typed(self, refspec: str) -> list[str]:
        """A branch that is named with no destination gets one from the config."""
        name = refspec.removeprefix('+').removeprefix(_HEADS)
        if name in ('HEAD', '@') or ':' in name or '*' in name or self._given.has('delete'):
            return self._of_refspec(refspec)
        for configured in self._configured_refspecs():
            if destination := _mapped(configured, name):
                return [destination]
        return [self._upstream_or_same(name)]

    def _of_refspec(self, refspec: str) -> list[str]:
        refspec = refspec.removeprefix('+')
        if refspec in ('HEAD', '@'):
            return [self._branch] if self._branch else []
        if refspec == ':':
            shared = set(self._remote_branches())
            return [name for name in self._local_branches() if name in shared]
        if '*' in refspec:
            mapped = (_mapped(refspec, name) for name in self._local_branches())
            return [name for name in mapped if name]
        return [_short(refspec.rpartition(':')[2])]

    def _upstream_or_same(self, branch: str) -> str:
        if self._setting('push.default') not in ('upstream', 'tracking'):
            return branch
        return _short(self._setting(f'branch.{branch}.merge', branch))

    def _remote(self) -> str:
        if named := self._given.operands[:1] or self._given.values('repo')[-1:]:
            return named[0]
        own = f'branch.{self._branch}'
        for key in (f'{own}.pushremote', 'remote.pushdefault', f'{own}.remote'):
            if remote := self._setting(key):
                return remote
        urls = [key for key in self._settings if key.endswith('.url')]
        if len(urls) == 1:
            return urls[0].removeprefix('remote.').removesuffix('.url')
        return 'origin' if self._folder or self._branch else UNKNOWN

    def _configured_refspecs(self) -> list[str]:
        return self._settings.get(f'remote.{self.remote}.push', [])

    def _local_branches(self) -> list[str]:
        """The line may just have made the current one."""
        current = [self._branch] if self._branch else []
        return current + self._refs(_HEADS)

    def _remote_branches(self) -> list[str]:
        """As of the last fetch."""
        if UNKNOWN in self.remote:
            return []
        return [name for name in self._refs(f'refs/remotes/{self.remote}/') if name != 'HEAD']

    def _refs(self, prefix: str) -> list[str]:
        if self._folder is None:
            return []
        listed = git.line(self._folder, 'for-each-ref', '--format=%(refname)', prefix) or ''
        return [name.removeprefix(prefix) for name in listed.split()]

    def _read_settings(self, command: Command) -> None:
        if self._folder:
            listed = git.ask(self._folder, 'config', '-z', '--get-regexp', _SETTINGS)
            for entry in git.fields(listed):
                key, has_value, value = entry.partition('\n')
                self._set(key, value if has_value else 'true')
        remote, _, name = (command.start_point or '').partition('/')
        if f'remote.{remote}.url' in self._settings:  # the new branch tracks it
            self._set(f'branch.{self._branch}.remote', remote)
            self._set(f'branch.{self._branch}.merge', name)
        for setting in self._given.values('c'):
            key, has_value, value = setting.partition('=')
            self._set(key, value if has_value else 'true')

    def _set(self, key: str, value: str) -> None:
        """Only the middle of a key, such as a branch's name, keeps its case."""
        parts = key.split('.')
        parts[0], parts[-1] = parts[0].lower(), parts[-1].lower()
        self._settings.setdefault('.'.join(parts), []).append(value)

    def _setting(self, key: str, default: str = '') -> str:
        return self._settings.get(key, [default])[-1]


def _mapped(refspec: str, branch: str) -> str | None:
    """Where a refspec sends a local branch; None if it is not about that branch."""
    source, _, destination = refspec.removeprefix('+').partition(':')
    destination = destination or source
    ref = _HEADS + branch
    if source == ref:
        return _short(destination)
    start, star, end = source.partition('*')
    if not star or not ref.startswith(start) or not ref.endswith(end):
        return None
    return _short(destination.replace('*', ref.removeprefix(start).removesuffix(end)))


def _short(ref: str) -> str:
    return ref.removeprefix(_HEADS).removeprefix('heads/')
