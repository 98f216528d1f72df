"""Tell whether the files are those that a run met."""

from __future__ import annotations

import os

from fdd_hooks.gates.agent.snapshots import submodule_edits
from fdd_hooks.gates.agent.snapshots.since import Since
from fdd_hooks.repo import git
from fdd_hooks.repo.change import Change
from fdd_hooks.shell.programs import names
from fdd_hooks.support import globs

_SOURCE_SUFFIXES = names(
    '.py .pyi .pyx .js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte .go .rs .rb .php .java .kt '
    '.scala .cs .fs .swift .m .c .h .cc .cpp .hpp .zig .dart .ex .exs .erl .hs .ml .clj .lua .pl '
    '.r .jl .sh .ps1 .tf .toml'
)


def differing_paths(since: Since, voiding: list[str]) -> list[str]:
    """Only content matters: a commit changes nothing, and a pull may."""
    differing = since.differing_paths() + _differing_in_submodules(since)
    paths = [path for path in differing if globs.match(voiding, path)]
    if not paths:
        return []
    # Git lists a file that has left the index, as after `git reset HEAD~`, whatever it holds.
    changes = since.span.differ.changes(since.snapshot.head)
    unindexed = _untracked(since.root) - since.snapshot.files.keys()
    same = {each.path for each in changes if each.path in unindexed and _is_same(each)}
    return [path for path in paths if path not in same]


def _differing_in_submodules(since: Since) -> list[str]:
    then, now = since.snapshot.in_submodules, submodule_edits.digests(since.root)
    return sorted(path for path in {*then, *now} if then.get(path) != now.get(path))


def _is_same(change: Change) -> bool:
    if change.after is None:
        return False
    return any(before.data == change.after.data for before in change.before)


def own_output(since: Since, changed: list[str], last_time: list[str]) -> set[str]:
    """Of the files that changed while a run was under way, the reports and caches that it wrote.

    Nothing tells who wrote a file. One that git tracks must have changed in the last run too.
    """
    others = [path for path in changed if not _is_source(path)]
    if not others:
        return set()
    options = ['-z']
    if head := since.snapshot.head:
        options.append(f'--with-tree={head}')
    tracked = set(git.fields(git.run(since.root, 'ls-files', *options)))
    return {path for path in others if path in last_time or path not in tracked}


def _is_source(path: str) -> bool:
    _, suffix = os.path.splitext(path)
    return suffix.lower() in _SOURCE_SUFFIXES


def _untracked(root: str) -> set[str]:
    return set(git.fields(git.run(root, 'ls-files', '-z', '-o', '--exclude-standard')))
