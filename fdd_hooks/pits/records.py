"""The shapes of what the loader caches. The agent hook imports them only for type checks."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypedDict

if TYPE_CHECKING:
    from fdd_hooks.kinds.kind import Prefilter
    from fdd_hooks.model import Override

ProblemRow = tuple[str, int, str, str]  # the arguments of a `Problem`


class ScriptHook(TypedDict):
    name: str
    line: int
    events: list[str]
    command: str
    words: list[str]  # `command`, split as a shell would
    args: list[str]
    priority: float
    timeout: float
    on_error: str
    when_command: Any  # the arguments of a `Pattern`, or None
    when_tools: list[str]
    when_paths: list[str]


class Settings(TypedDict, total=False):
    guard_self: bool
    required: bool
    log: bool
    max_pitfalls_in_context: int
    command_timeout: float
    wrappers: list[str]
    overrides: dict[str, Override]  # by the pit's id, or `PACK/*`, in lower case
    override_faults: list[ProblemRow]  # their level depends on the other files
    hooks: list[ScriptHook]  # in running order


class ParsedFile(TypedDict, total=False):
    """One parsed file. Only `problems` is always there."""

    problems: list[ProblemRow]
    config: Settings
    pit: dict[str, Any]  # the argument of a `Pit`
    prefilters: list[Prefilter]
    kinds: list[str]
    guarded: list[str]
    hides: bool
    tracked: dict[str, bool]  # what git said of the paths that its `within` depends on
    pinned: list[str]  # the paths of the pits that the packs' lock names


class Summary(TypedDict, total=False):
    """What every tool call needs. Entries go by number; a `str` here is a list joined by NUL."""

    config: Settings
    by_kind: dict[str, list[int]]
    errors: list[ProblemRow]
    warnings: list[ProblemRow]  # only those that no one file shows
    packs: list[str]  # their names, in lower case
    tracked: dict[str, bool]  # of all entries
    lapsed: list[str]  # the overrides that had lapsed when this was worked out
    has_folders: bool  # some pit has a `within`
    linked: dict[str, str]
    paths: str
    signatures: list[int]
    derived: dict[str, Any]  # see `Rulebook.derived`
    offsets: list[int]  # of the entries in the cache file
