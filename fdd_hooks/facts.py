"""What a gate knows about a change or a tool call, for the kinds to judge."""

from __future__ import annotations

from fdd_hooks.support import globs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
    from typing import Any, TypeVar

    from fdd_hooks.model import Trigger
    from fdd_hooks.repo.change import Change, FileContent
    from fdd_hooks.repo.history import History
    from fdd_hooks.repo.pull_requests import PullRequest
    from fdd_hooks.shell.model import Command, CommandText

    # A place in a tool call: a command, the path that is written or read, or None for its end.
    Step = Command | str | None
    Derived = TypeVar('Derived')

# What a builder gives for a fact that its gate does not know, or that no trigger needs.
NOT_GATHERED: Any = object()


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
    """Reading a fact that the gate did not gather raises MissingFact."""

    gate: str
    history: History
    is_predicted: bool  # a tool call that has not run, not changes already made
    is_whole: bool  # old lines in `files` count too
    broken_pits: Collection[str]  # pit files that are broken before the call

    # A kind names the ones that it reads in its `needs`.
    changes: Sequence[Change]  # comes with `files` too
    files: Mapping[str, FileContent]  # the texts to scan
    change_of: Callable[[str], Change | None]  # comes with `changes` and with `files`
    branch: str | None  # None where HEAD is detached
    commits: bool  # a commit is being made; comes with `branch`
    messages: Sequence[tuple[str, str]]  # each commit, or '' for one being made, and its message
    requests: Sequence[PullRequest]  # that a CI run is for, or that a line opens or edits
    call: Call | None  # None where the gate judges no tool call
    tree: str  # the root of the files as they are on disk now

    _derived: dict[Hashable, Any]  # shared by all batches
    _file_index: list[globs.Paths]

    def __init__(
        self,
        gate: str,
        history: History,
        *,
        changes: Sequence[Change] = NOT_GATHERED,
        files: Mapping[str, FileContent] = NOT_GATHERED,
        change_of: Callable[[str], Change | None] = NOT_GATHERED,
        branch: str | None = NOT_GATHERED,
        commits: bool = NOT_GATHERED,
        messages: Sequence[tuple[str, str]] = NOT_GATHERED,
        requests: Sequence[PullRequest] = NOT_GATHERED,
        call: Call | None = NOT_GATHERED,
        tree: str = NOT_GATHERED,
        is_predicted: bool = False,
        is_whole: bool = False,
        broken_pits: Collection[str] = (),
    ) -> None:
        given = {
            'gate': gate,
            'history': history,
            'changes': changes,
            'files': files,
            'change_of': change_of,
            'branch': branch,
            'commits': commits,
            'messages': messages,
            'requests': requests,
            'call': call,
            'tree': tree,
            'is_predicted': is_predicted,
            'is_whole': is_whole,
            'broken_pits': broken_pits,
        }
        gathered = {name: fact for name, fact in given.items() if fact is not NOT_GATHERED}
        vars(self).update(gathered, _derived={})

    if not TYPE_CHECKING:  # or mypy would accept any name

        def __getattr__(self, name):
            raise MissingFact(f'the {self.gate} gate did not gather the fact `{name}`')

    @classmethod
    def supposed(cls, gate: str, history: History, changes: list[Change]) -> Facts:
        facts = cls(gate, history, branch=None, commits=False, messages=[], requests=[], call=None)
        facts.set_changes(changes)
        return facts

    def set_changes(self, changes: list[Change]) -> None:
        self.changes = changes
        self._derived = {}
        self.change_of = {change.path: change for change in changes}.get
        self.files = files_of(changes)

    def derived(self, work_out: Callable[..., Derived], *args: Hashable) -> Derived:
        """`work_out(self, *args)`, which is kept for the next caller, in any batch."""
        key = (work_out, args)
        if key not in self._derived:
            self._derived[key] = work_out(self, *args)
        value: Derived = self._derived[key]
        return value

    def changes_near(
        self, some_globs: list[str], bound: dict[str, str] | None = None
    ) -> list[Change]:
        """The changes that the globs may fit. Spares each trigger a pass through all of them."""
        return self.derived(_index_changes).near(some_globs, bound)

    def changes_since_base_near(
        self, some_globs: list[str], bound: dict[str, str] | None = None
    ) -> list[Change]:
        """As `changes_near`, among all that differs from the merge base."""
        return self.derived(_index_changes_since_base).near(some_globs, bound)

    def files_near(self, some_globs: list[str]) -> list[str]:
        if vars(self).get('_indexed') is not self.files:
            vars(self).update(_indexed=self.files, _file_index=[globs.Paths(self.files)])
        return self._file_index[0].near(some_globs)


def files_of(changes: Iterable[Change]) -> dict[str, FileContent]:
    """The texts that these changes leave."""
    return {change.path: change.after for change in changes if change.after}


class _ChangeIndex:
    def __init__(self, changes: Sequence[Change]) -> None:
        self._by_path = {change.path: change for change in changes}
        self._paths = globs.Paths(self._by_path)
        self._submodules = [change.path for change in changes if change.is_of_submodule()]

    def near(self, some_globs: list[str], bound: dict[str, str] | None) -> list[Change]:
        near = self._paths.near(some_globs, bound)
        wanted = dict.fromkeys((*near, *self._submodules))  # a glob may reach into one
        return [self._by_path[path] for path in wanted]


def _index_changes(facts: Facts) -> _ChangeIndex:
    return _ChangeIndex(facts.changes)


def _index_changes_since_base(facts: Facts) -> _ChangeIndex:
    return _ChangeIndex(facts.history.changes_since_base())
