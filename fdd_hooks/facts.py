"""What a gate knows about a change or a tool call, for the kinds to judge."""

from __future__ import annotations

from fdd_hooks.support import globs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Hashable, Sequence
    from typing import Any, TypeVar

    from fdd_hooks.model import Trigger
    from fdd_hooks.repo.change import Change, FileContent
    from fdd_hooks.repo.history import History
    from fdd_hooks.repo.pull_requests import PullRequest
    from fdd_hooks.shell.model import Command, CommandText

    # A place in a tool call: a command, the path that is written or read, or None for its end.
    Step = Command | str | None
    Derived = TypeVar('Derived')


class MissingFact(RuntimeError):
    """A bug of ours: a kind read a fact that it did not declare, or that the gate left out."""


class ToolUse:
    """Which tool an agent calls, and with what."""

    def __init__(
        self, names: list[str], arguments: dict[str, object], urls: Sequence[str] = ()
    ) -> None:
        self.names = names  # all that it goes by, the spelling for every client first
        # A fetch of several pages counts as a call for each.
        self.argument_sets = [arguments | {'url': _plain_url(url)} for url in urls] or [arguments]


def _plain_url(url: str) -> str:
    """The scheme and the host mean the same in any letter case."""
    parts = url.strip().split('/', 3)
    return '/'.join([part.lower() for part in parts[:3]] + parts[3:])


class Earlier:
    """What the agent did before a step; here, nothing.

    Each method gives None if it was done. Otherwise it names a try that did not count, if any.
    """

    def why_not_run(self, trigger: Trigger, step: Step) -> str | None:
        return ''

    def why_not_read(self, wanted: list[str], bound: dict[str, str], step: Step) -> str | None:
        return ''


class Call:
    """What a tool call does, other than change files."""

    def __init__(
        self,
        line: str | None = None,
        command_texts: Sequence[CommandText] = (),
        *,
        reads: Sequence[str] = (),
        searched: Sequence[str] = (),
    ) -> None:
        self.line = line  # the shell line as typed
        self.command_texts = command_texts
        self.reads = reads
        self.searched = searched  # files that a search found, and folders with a final slash
        self.earlier = Earlier()
        self.root: str | None = None  # of the checkout whose pits judge it
        self.command_texts_elsewhere: Sequence[
            CommandText
        ] = ()  # in another repository, which has no pits
        self.tool: ToolUse | None = None
        self.home: str | None = None  # what `~` stands for


class Facts:
    """A fact has no default: reading one that the gate did not set raises MissingFact."""

    # A kind names the ones that it reads in its `needs`.
    changes: list[Change]  # comes with `files` too
    files: dict[str, FileContent]  # the texts to scan
    change_of: Callable[[str], Change | None]  # comes with `changes` and with `files`
    branch: str | None  # None where HEAD is detached
    commits: bool  # a commit is being made; comes with `branch`
    messages: list[tuple[str, str]]  # each commit, or '' for one being made, and its message
    requests: list[PullRequest]  # that a CI run is for, or that a line opens or edits
    call: Call | None  # None where the gate judges no tool call
    tree: str  # the root of the files as they are on disk now

    def __init__(
        self, gate: str, history: History, *, is_predicted: bool = False, is_whole: bool = False
    ) -> None:
        self.gate = gate
        self.history = history
        self.is_predicted = is_predicted  # a tool call that has not run, not changes already made
        self.is_whole = is_whole  # old lines in `files` count too
        self.broken_pits: set[str] = set()  # pit files that are broken before the call
        self._derived: dict[Hashable, Any] = {}
        self._indexes: dict[str, tuple[object, globs.Paths]] = {}
        self._submodules: list[str] = []  # indexed with the changes

    if not TYPE_CHECKING:  # or mypy would accept any name

        def __getattr__(self, name):
            raise MissingFact(f'the {self.gate} gate did not gather the fact `{name}`')

    @classmethod
    def supposed(cls, gate: str, history: History, changes: list[Change]) -> Facts:
        """A made-up situation, for the verbs that ask "what if": these changes, and no more."""
        facts = cls(gate, history)
        facts.set_changes(changes)
        facts.branch = None
        facts.commits = False
        facts.messages = []
        facts.requests = []
        facts.call = None
        return facts

    def set_changes(self, changes: list[Change]) -> None:
        """Take these as the change, and scan what they add."""
        self.changes = changes
        self._derived = {}
        self.change_of = {change.path: change for change in changes}.get
        self.files = {change.path: change.after for change in changes if change.after}

    def derived(self, work_out: Callable[..., Derived], *args: Hashable) -> Derived:
        """`work_out(self, *args)`, which is kept for the next caller until `set_changes`."""
        key = (work_out, args)
        if key not in self._derived:
            self._derived[key] = work_out(self, *args)
        value: Derived = self._derived[key]
        return value

    def changes_near(
        self, some_globs: list[str], bound: dict[str, str] | None = None
    ) -> list[Change]:
        """The changes that the globs may fit. Spares each trigger a pass through all of them."""
        if not self._is_indexed('changes', self.changes):
            paths = globs.Paths(change.path for change in self.changes)
            self._indexes['changes'] = (self.changes, paths)
            self._submodules = [c.path for c in self.changes if c.is_of_submodule()]
        near = self._indexes['changes'][1].near(some_globs, bound)
        wanted = dict.fromkeys((*near, *self._submodules))  # a glob may reach into one
        return list(filter(None, map(self.change_of, wanted)))

    def files_near(self, some_globs: list[str]) -> list[str]:
        if not self._is_indexed('files', self.files):
            self._indexes['files'] = (self.files, globs.Paths(self.files))
        return self._indexes['files'][1].near(some_globs)

    def _is_indexed(self, name: str, fact: object) -> bool:
        return name in self._indexes and self._indexes[name][0] is fact
