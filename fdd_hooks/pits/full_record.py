"""The parts of a full FDD record, and the eight checks that such a record must pass."""

from __future__ import annotations

from typing import Any

from fdd_hooks.pits.shapes import KeyedNodes, NodeReader
from fdd_hooks.support.yamldoc import Node

_LEVELS = ('v0', 'v1', 'v2', 'v3')
# Earlier releases loaded a pit with `confirm` there, as one of its steps.
_MISPLACED_ACTIONS = {
    'block': 'error',
    'warn': 'error',
    'ask': 'error',
    'allow': 'error',
    'confirm': 'warning',
}


def is_full(top: KeyedNodes) -> bool:
    return bool(top.keys() & {'origin', 'replay', 'verify'})


def read(reader: NodeReader, top: KeyedNodes) -> dict[str, Any]:
    """What a finding shows, and what `--verify` runs."""
    actions = _actions(reader, top)
    origin = reader.choice(top.get('origin'), 'origin', ('inductive', 'deductive'))
    replay = reader.fields(top.get('replay'), '`replay`')
    verify = reader.fields(top.get('verify'), '`verify`')
    record: dict[str, Any] = {
        'origin': origin or 'inductive',
        'root_cause': _words(replay.get('root_cause')),
        'steps': actions[0] if actions else [],
        'checks': reader.texts(verify.get('checks'), 'checks'),
    }
    if is_full(top):
        for key, message in _failed_checks(reader, top, record, verify, actions):
            reader.fault(top.lines.get(key, 1), message, 'incomplete')
    return record


def _failed_checks(
    reader: NodeReader,
    top: KeyedNodes,
    record: dict[str, Any],
    verify: KeyedNodes,
    actions: list[list[str]],
) -> list[tuple[str, str]]:
    """Checks 4 and 5, on the triggers, are made where those are read."""
    failed = []
    if record['origin'] == 'inductive':
        failed += _failed_inductive_checks(reader, top)
    if not record['root_cause']:
        failed.append(('replay', 'a full record needs `replay.root_cause`. Say what went wrong.'))
    if not actions or not all(actions):
        needs = 'an `action` list, each item with `action`, `steps` or `doc`'
        failed.append(('action' if 'action' in top else 'remedy', f'a full record needs {needs}.'))
    level = _words(verify.get('level')).lower()
    fallback = reader.fields(verify.get('fallback'), '`fallback`')
    if level not in _LEVELS:
        failed.append(('verify', 'a full record needs `verify` with a `level`: V0, V1, V2 or V3.'))
    elif level in ('v0', 'v1') and not record['checks']:
        failed.append(('verify', f'level {level.upper()} needs `verify.checks`. List a command.'))
    elif level == 'v3' and not _words(fallback.get('self_proof')):
        failed.append(('verify', 'level V3 needs `verify.fallback.self_proof`. Add it.'))
    return failed


def _failed_inductive_checks(reader: NodeReader, top: KeyedNodes) -> list[tuple[str, str]]:
    failed = []
    other_way = 'Add it, or write `origin: deductive` for a problem that has not happened yet.'
    evidence = reader.fields(top.get('evidence'), '`evidence`')
    if not _words(evidence.get('error_snippet')) and not _words(evidence.get('command')):
        needs = '`evidence.error_snippet` or `evidence.command`'
        failed.append(('evidence', f'an inductive record needs {needs}. {other_way}'))
    for name, field in (('regression', 'repro'), ('edge', 'negative_case')):
        part = reader.fields(top.get(name), f'`{name}`')
        is_waived = reader.flag(part.get('waiver'), 'waiver')
        if not _words(part.get('waiver_reason' if is_waived else field)):
            needs = f'`{name}.{field}`, or `waiver: true` with a `waiver_reason`'
            failed.append((name, f'an inductive record needs {needs}. {other_way}'))
    return failed


def _actions(reader: NodeReader, top: KeyedNodes) -> list[list[str]]:
    """The steps of each action."""
    node = top.get('action') or top.get('remedy')
    if node and node.kind == 'text' and (level := _MISPLACED_ACTIONS.get(node.text.lower())):
        message = f'`action: {node.text}` belongs to a trigger. Indent it under one.'
        reader.fault(node.line, message, level)
        return []
    return [_steps(reader, item) for item in reader.items(node)]


def _steps(reader: NodeReader, action: Node) -> list[str]:
    if action.kind != 'map':
        return [_words(action)]
    fields = reader.fields(action, 'an action')
    steps = [_words(step) for step in reader.items(fields.get('steps'))]
    if not steps:
        steps.append(_words(fields.get('action')))
        if doc := _words(fields.get('doc')):
            steps.append(f'read {doc}')
    return [step for step in steps if step]


def _words(node: Node | None) -> str:
    """Prose, however YAML took it apart: a step such as `Run: make` reads as a mapping."""
    if node is None or node.is_blank:
        return ''
    parts = [f'{_words(key)}: {_words(value)}' for key, value in node.pairs]
    return '; '.join(filter(None, [node.text.strip(), *map(_words, node.items), *parts]))
