"""Read the config's `overrides`: where this repository differs from a pit, and why."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING

from fdd_hooks.model import GATES
from fdd_hooks.pits import layout
from fdd_hooks.pits.records import ProblemRow, Settings
from fdd_hooks.pits.shapes import NodeReader
from fdd_hooks.support.yamldoc import Node

if TYPE_CHECKING:
    from fdd_hooks.model import Override

KEYS = ('action', 'exclude', 'gates', 'reason')
ACTIONS = ('block', 'ask', 'confirm', 'warn', 'off')

_EXAMPLE = '`{action: warn, reason: We rebase shared branches.}`'


def read(config: NodeReader, node: Node) -> tuple[dict[str, Override], list[ProblemRow]]:
    """By the pit's id in lower case. One with a fault is left out, so its pit holds in full."""
    reader = NodeReader(config.path)
    reader.guessed_encoding = config.guessed_encoding
    given = reader.fields(node, '`overrides`, each starting with the id of a pit,')
    found = {}
    for pit_id, value in given.items():
        errors = reader.errors
        override = _override(reader, pit_id, value, given.lines[pit_id])
        if reader.errors == errors:
            found[pit_id.casefold()] = override
    return found, [(p.path, p.line, p.message, p.level) for p in reader.problems]


def problems(config: Settings, ids: Collection[str], *, has_packs: bool) -> list[ProblemRow]:
    """Release 0.1 took any `overrides`, so only a team that has moved on to packs gets errors."""
    rows = [*config['override_faults'], *_unmatched(config['overrides'], ids)]
    if has_packs:
        return rows
    return [(path, line, message, 'warning') for path, line, message, _ in rows]


def _unmatched(overrides: dict[str, Override], ids: Collection[str]) -> Iterator[ProblemRow]:
    known = {pit_id.casefold() for pit_id in ids}
    for pit_id, override in overrides.items():
        if pit_id not in known:
            fix = 'Remove it; `fdd list` shows the ids.'
            if likely := layout.likely_id(pit_id, ids):
                fix = f'Remove it, or did you mean `{likely}`?'
            message = f'this override names `{pit_id}`, but no pit has that id. {fix}'
            yield layout.CONFIG, override['line'], message, 'error'


def _override(reader: NodeReader, pit_id: str, node: Node, line: int) -> Override:
    override: Override = {'line': line, 'reason': ''}
    if node.kind != 'map':
        reader.fault(line, f'write the override of `{pit_id}` as in {_EXAMPLE}.')
        return override
    errors = reader.errors
    fields = reader.fields(node, 'an override')
    _reject_unknown(reader, node)
    override['reason'] = ' '.join((reader.text(fields.get('reason'), 'reason') or '').split())
    if action := _action(reader, fields.get('action')):
        override['action'] = action
    if exclude := reader.globs(fields.get('exclude'), 'exclude'):
        override['exclude'] = exclude
    if 'gates' in fields:
        override['gates'] = reader.choices(fields['gates'], 'gates', GATES)
    if reader.errors > errors:
        return override
    if not override['reason']:
        reader.fault(line, f'the override of `{pit_id}` has no `reason`. Say why you differ.')
    if override.keys() == {'line', 'reason'}:
        fix = 'Give it `action`, `exclude` or `gates`'
        reader.fault(line, f'the override of `{pit_id}` changes nothing. {fix}.')
    return override


def _reject_unknown(reader: NodeReader, node: Node) -> None:
    for key, value in node.pairs:
        if key.text.strip().lower() in KEYS:
            continue
        fix = f'Use one of: {", ".join(KEYS)}'
        if node.is_flow and value.is_blank:
            fix = 'If it is part of the `reason`, put that in quotes: a comma ends it'
        reader.fault(key.line, f'an override has no key `{key.text}`. {fix}.')


def _action(reader: NodeReader, node: Node | None) -> str | None:
    if node and node.text.lower() == 'false':  # a tool that reads YAML 1.1 writes `off` back so
        return 'off'
    return reader.choice(node, 'action', ACTIONS)
