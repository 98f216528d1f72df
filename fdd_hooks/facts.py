"""What a gate knows about a change or a tool call, for the kinds to judge.

Facts come from four builders: `of_call`, `of_span`, `of_turn` and `of_case`.
"""

from __future__ import annotations

from fdd_hooks.support import globs
from fdd_hooks.support.errors import FddError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
    from typing import Any, TypeVar

    from fdd_hooks.model import Loss, Trigger
    from fdd_hooks.repo.change import Change, FileContent
    from fdd_hooks.repo.history import History
    from fdd_hooks.repo.pull_requests import PullRequest
    from fdd_hooks.shell.model import Command, CommandText

    # A place in a tool call: a command, the path that is written or read, or None for its end.
    Step = Command | str | None
    # Of these commands of the line, those that would lose work.
    Losses = Callable[[Sequence[Command]], Mapping[Command, Loss]]
    Value = TypeVar('Value')

# What a builder gives for a fact that its gate does not know, or that no trigger needs.
NOT_GATHERED: Any = object()


class MissingFact(RuntimeError):
    """A bug of ours: a kind read a fact that it did not declare, or that the gate left out."""


class _ReadOnly:
    """A frozen dataclass would do, but importing that module takes longer than a denied call."""

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f'{type(self).__name__}.{name} is read-only')

    def __delattr__(self, name: str) -> None:
        raise AttributeError(f'{type(self).__name__}.{name} is read-only')


class ToolUse(_ReadOnly):
    """Which tool an agent calls, and with what."""

    names: list[str]  # all that it goes by, the spelling for every client first
    argument_sets: list[dict[str, object]]  # a fetch of several pages counts as a call for each

    def __init__(
        self, names: list[str], arguments: dict[str, object], urls: Sequence[str] = ()
    ) -> None:
        fetches = [arguments | {'url': _plain_url(url)} for url in urls]
        vars(self).update(names=names, argument_sets=fetches or [arguments])


def _plain_url(url: str) -> str:
    """The scheme and the host mean the same in any letter case."""
    parts = url.strip().split('/', 3)
    return '/'.join([part.lower() for part in parts[:3]] + parts[3:])


class Earlier:
    """What the agent did before a step; here, nothing.

    A `why_not` gives None if it was done. Otherwise it names a try that did not count, if any.
    """

    def why_not_run(self, trigger: Trigger, step: Step) -> str | None:
        """A command of its `unless_ran`, or a tool of its `unless_called`."""
        return ''

    def why_not_read(self, wanted: list[str], bound: dict[str, str], step: Step) -> str | None:
        return ''

    def was_asked(self, trigger: Trigger) -> bool:
        """By the person, for one of the words of its `unless_asked`."""
        return False


class Call(_ReadOnly):
    """What a tool call does, other than change files."""

    line: str | None  # the shell line as typed
    command_texts: Sequence[CommandText]
    command_texts_elsewhere: Sequence[CommandText]  # in another repository, which has no pits
    reads: Sequence[str]
    searched: Sequence[str]  # files that a search found, and folders with a final slash
    tool: ToolUse | None
    earlier: Earlier
    losses: Losses | None  # None where no line was read
    is_own: Callable[[str], bool]  # the agent has just made this file, of text that it knew
    root: str | None  # of the checkout whose pits judge it
    cwd: str | None  # the agent's working folder
    home: str | None  # what `~` stands for

    def __init__(
        self,
        line: str | None = None,
        command_texts: Sequence[CommandText] = (),
        *,
        command_texts_elsewhere: Sequence[CommandText] = (),
        reads: Sequence[str] = (),
        searched: Sequence[str] = (),
        tool: ToolUse | None = None,
        earlier: Earlier | None = None,
        losses: Losses | None = None,
        is_own: Callable[[str], bool] | None = None,
        root: str | None = None,
        cwd: str | None = None,
        home: str | None = None,
    ) -> None:
        vars(self).update(
            line=line,
            command_texts=command_texts,
            command_texts_elsewhere=command_texts_elsewhere,
            reads=reads,
            searched=searched,
            tool=tool,
            earlier=earlier or Earlier(),
            losses=losses,
            is_own=is_own or (lambda _path: False),
            root=root,
            cwd=cwd,
            home=home,
        )


class Facts(_ReadOnly):
    """A builder names every fact. Reading one that is NOT_GATHERED raises MissingFact."""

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

    def __init__(
        self,
        gate: str,
        history: History,
        *,
        changes: Sequence[Change],
        files: Mapping[str, FileContent],
        change_of: Callable[[str], Change | None],
        branch: str | None,
        commits: bool,
        messages: Sequence[tuple[str, str]],
        requests: Sequence[PullRequest],
        call: Call | None,
        tree: str,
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
        known = {name: fact for name, fact in given.items() if fact is not NOT_GATHERED}
        vars(self).update(known, _derived={})

    if not TYPE_CHECKING:  # or mypy would accept any name

        def __getattr__(self, name):
            raise MissingFact(f'the {self.gate} gate did not gather the fact `{name}`')

    def batches(self, size: int) -> list[Facts]:
        """The same facts, each with a part of the files. With no files there is still one."""
        pairs = list(self.files.items())
        starts = range(0, max(len(pairs), 1), size)
        return [self._with_files(dict(pairs[start : start + size])) for start in starts]

    def only_files(self, is_wanted: Callable[[Facts, str], bool]) -> Facts:
        """The same facts, with fewer files. They are picked once for all triggers."""
        return self.derived(Facts._picked, self, is_wanted)

    def _picked(self, batch: Facts, is_wanted: Callable[[Facts, str], bool]) -> Facts:
        pairs = batch.files.items()
        return self._with_files({path: text for path, text in pairs if is_wanted(batch, path)})

    def _with_files(self, files: Mapping[str, FileContent]) -> Facts:
        other = object.__new__(Facts)
        vars(other).update(vars(self), files=files)
        return other

    def derived(self, work_out: Callable[..., Value], *args: Hashable) -> Value:
        """`work_out(self, *args)`, which is kept for the next caller, in any batch."""
        key = (work_out, args)
        if key not in self._derived:
            self._derived[key] = work_out(self, *args)
        value: Value = self._derived[key]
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
        """As `changes_near`, among `files`."""
        return self.derived(_index_files, self).near(some_globs)  # one index for each batch


def gathered(read: Callable[[], Value]) -> Value:
    """One fact. After a bug in its reader, only the triggers that need it go unjudged."""
    try:
        return read()
    except FddError:
        raise
    except Exception as error:
        from fdd_hooks.repo import crash_log

        crash_log.record(error)
    missing: Value = NOT_GATHERED
    return missing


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


def _index_files(_facts: Facts, batch: Facts) -> globs.Paths:
    return globs.Paths(batch.files)


def _index_changes(facts: Facts) -> _ChangeIndex:
    return _ChangeIndex(facts.changes)


def _index_changes_since_base(facts: Facts) -> _ChangeIndex:
    return _ChangeIndex(facts.history.changes_since_base())
