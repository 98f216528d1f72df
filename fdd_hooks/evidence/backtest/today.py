"""What a pit matches in today's files, which its author reads before keeping it."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from fdd_hooks import engine, kinds
from fdd_hooks.gates.git.facts import of_span
from fdd_hooks.kinds.shared import Operations, scanning
from fdd_hooks.model import Finding, Pit, Trigger
from fdd_hooks.repo import git
from fdd_hooks.repo.change import Change, FileContent
from fdd_hooks.repo.history import History, WithoutGit
from fdd_hooks.repo.span import Work
from fdd_hooks.support import globs

_GATES = ('ci', 'commit', 'agent')  # a trigger is tried at the first of these that it has


@dataclass
class Existing:
    """Each list is None if no trigger of the pit is of that sort."""

    hits: list[Finding] | None = None  # of the triggers that judge what files hold
    files: list[str] | None = None  # that the other triggers' globs name
    unjudged: list[Finding] = field(default_factory=list)

    @property
    def count(self) -> int:
        return len(self.hits or ()) + len(self.files or ())


class _Tree(Work):
    """Today's files, as if one change had created them all. So nothing is spared for its age."""

    def __init__(self, root: str) -> None:
        self.root = root
        history: History = WithoutGit()
        history.root = root  # whose attributes and secret files still apply
        self.history = history

    @cached_property
    def paths(self) -> list[str]:
        listed = self._list('--cached', '--others')
        return [path for path in listed if os.path.lexists(os.path.join(self.root, path))]

    @cached_property
    def index(self) -> globs.Paths:
        return globs.Paths(self.paths)

    @cached_property
    def ignored(self) -> list[str]:
        """Such as `.env`. An ignored folder holds other people's files, and is not entered."""
        return self._list('--others', '--ignored', '--directory')

    @cached_property
    def changes(self) -> list[Change]:
        contents = {path: FileContent.on_disk(os.path.join(self.root, path)) for path in self.paths}
        return [Change.between(path, [], content) for path, content in contents.items()]

    def branch(self) -> str | None:
        raise LookupError('a file is on no branch')

    def messages(self) -> list[tuple[str, str]]:
        return []

    def _list(self, *options: str) -> list[str]:
        listed = git.fields(git.run(self.root, 'ls-files', '-z', '--exclude-standard', *options))
        return sorted({path for path in listed if not path.endswith('/')})


def existing(root: str, pits: list[Pit]) -> dict[Pit, Existing]:
    tree = _Tree(root)
    copies = {pit: _for_any_operation(pit) for pit in pits}
    triggers = [trigger for copy in copies.values() for trigger in copy.triggers]
    findings: dict[Pit, list[Finding]] = {copy: [] for copy in copies.values()}
    for finding in _judge(tree, list(filter(_judges_contents, triggers))):
        findings[finding.pit].append(finding)
    return {pit: _of_pit(tree, copy, findings[copy]) for pit, copy in copies.items()}


def _for_any_operation(pit: Pit) -> Pit:
    """A copy. Today's files do not show whether a line came by a create or by an update."""
    copy = pit.with_override(pit.override)
    for trigger in filter(_judges_contents, copy.triggers):
        trigger.fields = dict(trigger.fields)
        trigger.fields.pop(Operations.operations.name, None)
    return copy


def _judges_contents(trigger: Trigger) -> bool:
    needs = kinds.of(trigger).needs
    if trigger.is_allowance() or ('call' in needs and trigger.binds_agents_only()):
        return False  # a rule on what agents type reads no script
    return 'files' in needs or 'tree' in needs


def _names_files(trigger: Trigger) -> bool:
    rule = kinds.of(trigger)
    return 'files' not in rule.needs and rule.path_field in trigger.fields


def _judge(tree: _Tree, triggers: list[Trigger]) -> Iterator[Finding]:
    for gate in _GATES:
        due = [trigger for trigger in triggers if kinds.applies_at(gate, trigger)]
        triggers = [trigger for trigger in triggers if trigger not in due]
        if due:
            yield from engine.judge(due, of_span(gate, tree, kinds.needs(due)))


def _of_pit(tree: _Tree, pit: Pit, findings: list[Finding]) -> Existing:
    found = Existing(unjudged=[finding for finding in findings if finding.error])
    if any(map(_judges_contents, pit.triggers)):
        found.hits = _one_for_each_place(f for f in findings if not f.error and not f.is_notice)
    if naming := list(filter(_names_files, pit.triggers)):
        found.files = sorted({path for trigger in naming for path in _covered(tree, trigger)})
    return found


def _one_for_each_place(findings: Iterable[Finding]) -> list[Finding]:
    places: dict[tuple[str, int], Finding] = {}
    for finding in findings:
        places.setdefault((finding.path or '', finding.line or 0), finding)
    return [places[place] for place in sorted(places)]


def _covered(tree: _Tree, trigger: Trigger) -> Iterator[str]:
    rule = kinds.of(trigger)
    paths = list(tree.index.near(rule.path_globs()))
    if rule.protects_files and 'agent' in trigger.gates:
        paths += tree.ignored
    if not any('.fdd' in glob for glob in rule.path_globs()):
        paths = list(filter(scanning.is_scanned, paths))  # our own files would be noise
    return filter(rule.covers, paths)
