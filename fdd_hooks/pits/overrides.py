"""Read the config's `overrides`: where this repository differs from a pit, and why."""

from __future__ import annotations

import datetime
from collections.abc import Iterator
from typing import TYPE_CHECKING

from fdd_hooks import kinds
from fdd_hooks.model import GATES, Pit
from fdd_hooks.pits import layout, overriding
from fdd_hooks.pits.records import ProblemRow, Settings
from fdd_hooks.pits.shapes import NodeReader
from fdd_hooks.support import globs
from fdd_hooks.support.yamldoc import Node

if TYPE_CHECKING:
    from fdd_hooks.model import Override

KEYS = ('action', 'exclude', 'gates', 'until', 'reason')
ACTIONS = ('block', 'ask', 'confirm', 'warn', 'off')

_EXAMPLE = '`{action: warn, reason: We rebase shared branches.}`'


def read(config: NodeReader, node: Node) -> tuple[dict[str, Override], list[ProblemRow]]:
    """By id, in lower case. One with a fault is left out, so its pit holds in full."""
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


def problems(config: Settings, pits: list[Pit], day: str) -> list[ProblemRow]:
    """`pits` are as written.

    Release 0.1 took any `overrides`, so only a team that has moved on to packs gets errors.
    """
    overrides = config['overrides']
    named: dict[str, list[Pit]] = {key: [] for key in overrides}
    for pit in pits:
        for override in overriding.naming(pit, overrides):
            named[override['id'].casefold()].append(pit)
    rows = list(config['override_faults'])
    for key, override in overrides.items():
        found = _doubts(override, named[key], day) if named[key] else [_unmatched(key, pits)]
        rows += [(layout.CONFIG, override['line'], message, level) for message, level in found]
    rows += _left_out_of_pack(overrides, pits, day)
    if _packs(pits):
        return rows
    return [(path, line, message, 'warning') for path, line, message, _ in rows]


def _left_out_of_pack(
    overrides: dict[str, Override], pits: list[Pit], day: str
) -> Iterator[ProblemRow]:
    """An override that names an action of its own is taken to mean it."""
    for written in pits:
        own = overrides.get(written.id.casefold())
        if own is None or 'action' in own or written.archived:
            continue
        if message := overriding.outranking(overriding.applied(written, overrides, day)):
            yield layout.CONFIG, own['line'], message, 'warning'


def _packs(pits: list[Pit]) -> set[str]:
    return {name for pit in pits if (name := layout.pack_of(pit.path))}


def _doubts(override: Override, pits: list[Pit], day: str) -> Iterator[tuple[str, str]]:
    """Each message and its level, for an override that names these pits."""
    if overriding.has_lapsed(override, day):
        yield f'{overriding.lapse(override)}, so it can be removed.', 'warning'
        return
    softens_none = not any(overriding.softens(pit, override) for pit in pits)
    if softens_none and any(overriding.is_misdated(pit, override) for pit in pits):
        yield _misdated(override), 'error'
    if refusing := [p for p in pits if not p.archived and overriding.is_refused(p, override)]:
        fix = ' Remove it.' if len(refusing) == len(pits) else ''
        yield overriding.refusal(override, refusing) + fix, 'warning'
    for glob in override.get('exclude', ()):
        if not any(_may_exclude(glob, pit) for pit in pits):
            folder = pits[0].within
            cause = f"an override's `exclude` starts at the root, so `{glob}` leaves out nothing"
            yield f'{cause} in {folder}/. Write `{globs.in_folder(folder, glob)}`.', 'warning'


def _may_exclude(glob: str, pit: Pit) -> bool:
    """A trigger that is written from the root may look outside the pit's folder."""
    own = [each for trigger in pit.triggers for each in kinds.of(trigger).path_globs()]
    if not pit.within or any(not each.startswith(pit.within) for each in globs.prefixes(own)):
        return True
    spellings = globs.expand_braces(globs.normalise(glob))
    return any(_may_lead_into(pit.within, spelling) for spelling in spellings)


def _may_lead_into(folder: str, glob: str) -> bool:
    for name, part in zip(folder.split('/'), glob.split('/'), strict=False):
        if '**' in part:
            return True
        if not globs.match([part], name):
            return False
    return True


def _unmatched(named: str, pits: list[Pit]) -> tuple[str, str]:
    if '*' in named:
        cause = 'no pack has that name' if named.endswith('/*') else 'the only wildcard is `PACK/*`'
        ids, verb = [overriding.whole_pack(name) for name in _packs(pits)], 'pack list'
    else:
        cause = 'no pit has that id'
        ids, verb = [pit.id for pit in pits], 'list'
    fix = f'Remove it; `fdd {verb}` shows the ids.'
    if named in map(str.casefold, _packs(pits)):
        fix = f'For the whole pack, write `{overriding.whole_pack(named)}`.'
    elif likely := layout.likely_id(named, ids):
        fix = f'Remove it, or did you mean `{likely}`?'
    return f'this override names `{named}`, but {cause}. {fix}', 'error'


def _override(reader: NodeReader, pit_id: str, node: Node, line: int) -> Override:
    override: Override = {'id': pit_id, 'line': line, 'reason': ''}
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
    if 'until' in fields:
        override['until'] = _last_day(reader, fields['until'], fields.lines['until'])
    if reader.errors > errors:
        return override
    if not override['reason']:
        reader.fault(line, f'the override of `{pit_id}` has no `reason`. Say why you differ.')
    effects = override.keys() & {'action', 'exclude', 'gates'}
    if 'until' in override and effects == {'action'} and override['action'] == 'block':
        reader.fault(line, _misdated(override))
    if not effects:
        fix = 'Give it `action`, `exclude` or `gates`'
        reader.fault(line, f'the override of `{pit_id}` changes nothing. {fix}.')
    return override


def _last_day(reader: NodeReader, node: Node, line: int) -> str:
    written = node.text.strip() if node.kind == 'text' else ''
    try:
        return datetime.datetime.strptime(written, '%Y-%m-%d').date().isoformat()
    except ValueError:
        cause = f'`until` cannot be `{written}`' if written else '`until` holds no date'
        reader.fault(line, f'{cause}. Write the last day of the override as 2030-12-31.')
        return ''


def _misdated(override: Override) -> str:
    cause = f'the override of `{override["id"]}` softens nothing'
    return f'{cause}, and `until` is only for one that does. Remove `until`.'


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
