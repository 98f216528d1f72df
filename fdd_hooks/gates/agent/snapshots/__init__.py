"""What a checkout's files were like at one time, and what the agent has changed since.

`capture.py` takes a snapshot, and `since.py` compares with one.
"""

from __future__ import annotations

from fdd_hooks.gates.agent.topics import Record


class Signature(Record):
    """What `stat` tells of a file. The times are in nanoseconds."""

    mode: int
    size: int
    modified: int
    changed: int  # for a submodule, its commit as a number


class FileState(Record):
    signature: Signature
    digest: str | None = None  # None past the budget
    copy: bytes | list[int] | None = None  # the compressed text, or the hashes of its lines


class Snapshot(Record):
    root: str
    taken: int = 0  # in nanoseconds
    head: str | None
    branch: str | None
    is_midway: bool  # through a merge, a rebase or the like
    reflog_size: int
    stashes: list[str]
    files: dict[str, FileState | None]  # those that differ from HEAD; None if deleted
    ignored: dict[str, FileState | None]  # those that are protected, and that git ignores
    ignored_by: str | None = None  # a digest of the rules, if `ignored` has all that they cover
    left_out: str | None = None  # else the first that it lacks
    in_submodules: dict[str, str]  # for an outline: a digest of each edited file there
