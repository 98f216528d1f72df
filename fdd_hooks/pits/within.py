"""Read a pit's `within`, and put its triggers in that folder.

Their fields are rewritten here, once, to start at the root. So the gates and the verbs know only
one sort of glob, and only a kind that judges a call asks for the folder.
"""

from __future__ import annotations

import posixpath
import re
import shlex
from collections.abc import Callable
from typing import Any

from fdd_hooks import fields, kinds
from fdd_hooks.kinds.kind import Kind
from fdd_hooks.kinds.shared import Requirements, order
from fdd_hooks.model import Pit
from fdd_hooks.pits import attribution
from fdd_hooks.pits.shapes import KeyedNodes, NodeReader
from fdd_hooks.support import globs, text
from fdd_hooks.support.yamldoc import Node

KEY = 'within'
FORM = '`within` takes one folder, written from the root, as in `web`.'
_ONE_EACH = 'For several folders, write one pit for each.'

Tracks = Callable[[str], bool]  # whether git tracks a path; a folder has a final slash

_OUTSIDE = re.compile(r'~(/|$)|[A-Za-z]:/|(.*/)?\.\.(/|$)')
_BEFORE_A_FOLDER = r'\b(?:cd|pushd)\s+|\s-(?:C|-prefix|-dir|-directory|-cwd)[\s=]+'


def applied(
    reader: NodeReader, top: KeyedNodes, record: dict[str, Any], tracks: Tracks | None
) -> dict[str, Any]:
    """The record in its folder. With no tree to ask, that folder is taken to be there."""
    folder = attribution.leniently(reader, top.get(KEY), _folder)
    if not folder:
        is_malformed = folder is None and KEY in top and not top[KEY].is_blank
        return record | {'within_fault': True} if is_malformed else record
    tracks = tracks or f'{folder}/'.__eq__
    place = _Folder(folder, tracks)
    rules = map(kinds.of, Pit(record).triggers)
    triggers = [
        trigger | {'fields': place.fields_of(rule)}
        for trigger, rule in zip(record['triggers'], rules, strict=True)
    ]
    placed = record | {KEY: folder, 'within_line': top.lines[KEY], 'triggers': triggers}
    if tracks(f'{folder}/'):
        return placed
    reader.fault(top.lines[KEY], _untracked(folder), 'warning')
    return record | {'if_tracked': placed}


def _untracked(folder: str) -> str:
    fix = _ONE_EACH if ',' in folder else 'Name a folder from the root, or `git add` it.'
    return (
        f'`within` names `{text.printable(folder)}`, but git tracks no such folder. It is ignored, '
        f'so the pit holds in the whole repository. {fix}'
    )


def _folder(reader: NodeReader, node: Node) -> str:
    if node.kind != 'text':
        reader.fault(node.line, f'{FORM} {_ONE_EACH}')
        return ''
    written = (reader.text(node, KEY) or '').replace('\\', '/')
    if _OUTSIDE.match(written) or any(char < ' ' for char in written):
        reader.fault(node.line, FORM)
    parts = [part for part in written.removesuffix('/**').split('/') if part not in ('', '.')]
    return '/'.join(parts)


class _Folder:
    def __init__(self, name: str, tracks: Tracks) -> None:
        self._name = name
        self._tracks = tracks

    def fields_of(self, rule: Kind) -> dict[str, Any]:
        """Earlier releases needed globs from the root. A trigger that has those stays as it is."""
        placed = dict(rule.trigger.fields)
        if any(map(self._is_from_root, rule.path_globs())):
            return placed
        for name, field in rule.all_fields().items():
            if isinstance(field, fields.Globs) and name in placed:
                placed[name] = list(map(self._glob, placed[name]))
        if rule.path_field and not rule.goes_by_working_folder:
            placed.setdefault(rule.path_field, [self._glob('**')])
        if voiding := self._voiding(rule):
            placed[order.Precondition.since.name] = voiding
        if commands := rule.read(Requirements.must_run):
            placed[Requirements.must_run.name] = list(map(self._command, commands))
        return placed | rule.other_fields_in(self._path)

    def _voiding(self, rule: Kind) -> list[str]:
        """`since`, whose `edit` stands for a glob, and whose `session` for none."""
        voiding = order.voiding_globs(rule.trigger)
        voidable = (order.Precondition.unless_ran, order.Precondition.unless_called)
        if voiding and any(field.name in rule.trigger.fields for field in voidable):
            return list(map(self._glob, voiding))
        return rule.read(order.Precondition.since)

    def _glob(self, glob: str) -> str:
        return glob if self._is_from_root(glob) else globs.in_folder(self._name, glob)

    def _path(self, path: str) -> str:
        path = posixpath.normpath(globs.normalise(path))
        is_from_root = self._starts(path) and not self._tracks(f'{self._name}/{path}')
        return path if is_from_root else f'{self._name}/{path}'

    def _command(self, line: str) -> str:
        name = re.escape(self._name)
        names_it = rf"""(?:{_BEFORE_A_FOLDER})['"]?{name}(?![\w.-])|(?<![\w./-])(?:\./)?{name}/"""
        names_it += rf'|(?<![\w./-])\./{name}(?![\w.-])'
        if re.search(names_it, line) and not self._holds_namesake():
            return line
        spelling = f'./{self._name}' if self._name.startswith('-') else self._name
        return f'cd {shlex.quote(spelling)} && {line}'

    def _is_from_root(self, glob: str) -> bool:
        spellings = map(globs.normalise, globs.expand_braces(globs.normalise(glob)))
        return any(self._starts(each) and not self._fits_namesake(each) for each in spellings)

    def _starts(self, path: str) -> bool:
        return f'{path}/'.startswith(f'{self._name}/')

    def _holds_namesake(self) -> bool:
        """As the project `shop` holds the package `shop`."""
        return self._tracks(f'{self._name}/{self._name}/')

    def _fits_namesake(self, glob: str) -> bool:
        if not self._holds_namesake():
            return False
        fixed = min(globs.prefixes([glob]), key=len)
        if fixed != glob:  # a wildcard follows
            fixed = posixpath.dirname(fixed)
        return self._tracks(f'{self._name}/{fixed}')
