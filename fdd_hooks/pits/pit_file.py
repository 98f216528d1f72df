"""Read one pit file into a plain record, and every problem that it has."""

from __future__ import annotations

import datetime
import difflib
import posixpath
import re
from typing import Any

from fdd_hooks import kinds
from fdd_hooks.kinds.shared import old_spellings
from fdd_hooks.model import SEVERITIES, Pit, Problem
from fdd_hooks.pits import attribution, full_record, layout, triggers, unread, within
from fdd_hooks.pits.shapes import KeyedNodes, NodeReader
from fdd_hooks.repo import crash_log
from fdd_hooks.support import yamldoc
from fdd_hooks.support.errors import FileError

MAX_BYTES = 1024 * 1024

_OPENING = re.compile(r'[\s\ufeff]*---[ \t]*(?:ya?ml)?\n')
_CLOSING = re.compile(r'^(?:---|\.\.\.)[ \t]*$', re.MULTILINE)
_DATE = re.compile(r'(\d{4})[-/](\d\d?)[-/](\d\d?)')
# At the top level these are ignored, which whoever wrote them there cannot have meant.
_TRIGGER_KEYS = ('exclude', 'gates', 'permissions', 'only_new', 'except_authors', 'message')
_SCOPE_KEYS = ('expires', 'branch')
_SWITCHES = ('enabled', 'disabled', 'active')
_KEYS = (
    *('id', 'title', 'severity', 'tags', 'created', 'trigger', 'examples', 'scope', 'archived'),
    *('archived_at', 'archived_reason', 'origin', 'replay', 'action', 'verify', 'evidence'),
    *('regression', 'edge', 'related_rule', 'detect', 'remedy'),
    *attribution.KEYS,
    within.KEY,
)
_ENFORCING_KEYS = ('trigger', 'examples', 'scope', 'archived', 'severity')


def parse(
    data: bytes, path: str, tracks: within.Tracks | None = None
) -> tuple[dict[str, Any] | None, list[Problem]]:
    """The record holds every trigger that is valid, even where others are not."""
    reader = NodeReader(path)
    record = None
    try:
        if len(data) > MAX_BYTES:
            raise FileError(path, 1, 'a pit may hold 1 MB at most. Move the rest elsewhere.')
        source = reader.decode(data)
        start, end, body_start = front_matter(source, path)
        root = yamldoc.parse(source[start:end], path, source.count('\n', 0, start) + 1)
        record = _read(reader, root, source[body_start:].strip(), tracks)
    except FileError as error:
        reader.fault(error.line, error.message)
    except Exception as error:  # a bug of ours breaks this pit, and no other
        reader.fault(1, str(crash_log.record(error)))
    return record, sorted(reader.problems, key=lambda problem: problem.line)


def is_sound(data: bytes, path: str) -> bool:
    _, problems = parse(data, path)
    return all(problem.level == 'warning' for problem in problems)


def front_matter(source: str, path: str) -> tuple[int, int, int]:
    """Where the YAML starts and ends, and where the body starts."""
    opening = _OPENING.match(source)
    if not opening:
        raise FileError(
            path,
            1,
            'a pit starts with a `---` line, then its YAML, then `---` again. '
            'If this file is not a pit, start its name with `_`.',
        )
    closing = _CLOSING.search(source, opening.end())
    if not closing:
        line = source.count('\n', 0, opening.end())
        raise FileError(path, line, 'the front matter never ends. Add a `---` line after it.')
    return opening.end(), closing.start(), closing.end()


def _read(
    reader: NodeReader, root: yamldoc.Node, body: str, tracks: within.Tracks | None
) -> dict[str, Any]:
    top = reader.fields(root, 'the front matter')
    stem, _ = posixpath.splitext(posixpath.basename(reader.path))
    pit_id = reader.text(top.get('id'), 'id') or stem
    if pack := layout.pack_of(reader.path):
        pit_id = f'{pack}/{pit_id}'
    record: dict[str, Any] = {
        'id': pit_id,
        'id_line': top.lines.get('id', 1),
        'title': reader.text(top.get('title'), 'title'),
        'path': reader.path,
        'body': body,
        'severity': reader.choice(top.get('severity'), 'severity', SEVERITIES) or 'medium',
        'tags': reader.texts(top.get('tags'), 'tags'),
        'archived': reader.flag(top.get('archived'), 'archived') or False,
        **_examples(reader, top),
        **attribution.read(reader, top),
        **_scope(reader, top),
        **full_record.read(reader, top),
    }
    if folder := top.get(within.KEY):  # for the advice on a trigger's globs
        reader.folder = folder.text.strip().replace('\\', '/').strip('/').removeprefix('./')
    record['triggers'] = _triggers(reader, top, root.line, Pit(record))
    if not record['triggers']:
        return record
    for key in top:
        if fix := _likely_meaning(key, record['triggers']):
            reader.fault(top.lines[key], f'`{key}` has no effect here. {fix}.', 'warning')
        elif key not in _KEYS and (meant := unread.meant_key(key, top[key])):
            fix = f'Put what it holds under `{meant}`'
            reader.leave_out(top.lines[key], f'`{key}` has no effect here. {fix}.')
    record = within.applied(reader, top, record, tracks)
    if reader.unread:
        record['unread'] = reader.unread
    return record


def _likely_meaning(key: str, triggers: list[dict[str, Any]]) -> str | None:
    """Teams keep keys of their own too, such as `ticket`, and those pass."""
    if key in _KEYS:
        return None
    if key in _SCOPE_KEYS:
        return f'Write it as `scope: {{{key}: ...}}`'
    if key in _SWITCHES:
        return 'To retire a pit, write `archived: true`'
    if key in _TRIGGER_KEYS or any(key in kinds.get(each['kind']).fields for each in triggers):
        return 'Indent it under its trigger'
    if near := difflib.get_close_matches(key, _ENFORCING_KEYS, n=1, cutoff=0.8):
        return f'Put what it holds under `{near[0]}`'
    return None


def _triggers(reader: NodeReader, top: KeyedNodes, line: int, pit: Pit) -> list[dict[str, Any]]:
    nodes = reader.items(top.get('trigger')) + reader.items(top.get('detect'))
    if not nodes:
        key, fix = 'trigger', 'Add one, with a `kind`.'
        if near := difflib.get_close_matches('trigger', top.keys() - {'trigger'}, n=1):
            key = near[0]
            fix = f'Did you mean `trigger` for `{key}`?'
        reader.fault(top.lines.get(key, line), f'this pit has no `trigger`. {fix}')
    is_full = full_record.is_full(top)
    read = (triggers.read(reader, node, index, pit, is_full) for index, node in enumerate(nodes))
    records = [record for record in read if record]
    for record in records:
        if is_full and record['fields'].get('strength') == 'weak':
            message = 'this trigger is marked weak. Sharpen it when you can.'
            reader.fault(record['lines']['strength'], message, 'warning')
        if is_full:
            for field, message in old_spellings.differences(record['kind'], record['fields']):
                reader.fault(record['lines'].get(field, record['line']), message, 'warning')
    return records


def _scope(reader: NodeReader, top: KeyedNodes) -> dict[str, Any]:
    node = top.get('scope')
    types = ('permanent', 'temporary')
    if node and node.text.lower() in types:
        return {'temporary': node.text.lower() == 'temporary'}
    if node and node.kind != 'map' and not node.is_blank:
        fix = 'Globs go in the `scope` of a trigger: indent it under one'
        reader.fault(node.line, f"a pit's `scope` holds `type`, `expires` and `branch`. {fix}.")
        return {}
    scope = reader.fields(node, '`scope`')
    reader.reject_unknown(scope, ('type', 'reason', 'expires', 'branch', 'milestone'), '`scope`')
    kind = reader.choice(scope.get('type'), 'type', types)
    expires = _expiry(reader, scope.get('expires'))
    if expires is not None and kind == 'permanent':
        message = 'a permanent pit never expires. Write `type: temporary`, or remove `expires`.'
        reader.fault(scope.lines['expires'], message, 'warning')
        expires = None
    branch = reader.text(scope.get('branch'), 'branch')
    if branch:
        names = ','.join(name.strip() for name in branch.split(','))
        reader.doubt_commas(scope['branch'], 'branch', f"Write '{{{names}}}'")
    return {'temporary': kind == 'temporary' or bool(expires), 'expires': expires, 'branch': branch}


def _expiry(reader: NodeReader, node: yamldoc.Node | None) -> float | None:
    """A date lasts to its end in UTC, so that every machine agrees."""
    written = reader.text(node, 'expires')
    if node is None or written is None:
        return None
    utc = datetime.timezone.utc
    try:
        if date := _DATE.fullmatch(written):
            year, month, day = map(int, date.groups())
            return datetime.datetime(year, month, day, tzinfo=utc).timestamp() + 24 * 3600
        moment = datetime.datetime.fromisoformat(written.upper().replace('Z', '+00:00'))
        return moment.replace(tzinfo=moment.tzinfo or utc).timestamp()
    except ValueError:
        reader.fault(node.line, f'`expires` cannot be `{written}`. Write a date as 2030-12-31.')
        return None


def _examples(reader: NodeReader, top: KeyedNodes) -> dict[str, list[tuple[str, str, int]]]:
    lists = reader.fields(top.get('examples'), '`examples`, with `fires` and `passes`,')
    reader.reject_unknown(lists, ('fires', 'passes', 'known'), '`examples`')
    gaps = reader.fields(lists.get('known'), '`known`, with `misses` and `false_alarms`,')
    reader.reject_unknown(gaps, ('misses', 'false_alarms'), '`known`')
    return {
        'examples': _listed(reader, lists, ('fires', 'passes')),
        'known': _listed(reader, gaps, ('misses', 'false_alarms')),
    }


def _listed(
    reader: NodeReader, lists: KeyedNodes, names: tuple[str, ...]
) -> list[tuple[str, str, int]]:
    examples = []
    for name in names:
        for item in reader.items(lists.get(name)):
            if reader.text(item, name):
                examples.append((name, item.text.removesuffix('\n'), item.line))
    return examples
