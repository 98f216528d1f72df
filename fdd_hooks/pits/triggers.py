"""Read one trigger, by the fields that its kind declares."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from fdd_hooks import kinds
from fdd_hooks.kinds.kind import Kind
from fdd_hooks.kinds.shared import old_spellings
from fdd_hooks.kinds.shared.old_spellings import OldSpelling
from fdd_hooks.model import Pit, Trigger
from fdd_hooks.pits.shapes import KeyedNodes, NodeReader
from fdd_hooks.support.errors import did_you_mean
from fdd_hooks.support.yamldoc import Node


def read(
    reader: NodeReader, node: Node, index: int, pit: Pit, is_full: bool
) -> dict[str, Any] | None:
    """The trigger's record, or None if it has an error."""
    errors = reader.errors
    given = reader.fields(node, 'a trigger, starting with `- kind:`,')
    word = _kind_as_written(reader, node, given)
    if word is None:
        return None
    spelling = old_spellings.BY_NAME.get(word, OldSpelling(word))
    kind = kinds.get(spelling.kind)
    if is_full or word != spelling.kind:
        _drop_unused(reader, given, word, spelling)
        _drop_faulty_once_ignored(reader, given, word, kind)
    reader.reject_unknown(given, ('kind', *kind.all_fields()), f'the kind `{word}`')
    has_unknown_keys = reader.errors > errors
    fields = dict(spelling.defaults) | _values(reader, given, kind)
    for name in list(fields):
        fields = kind.all_fields()[name].implies | fields
    for group in spelling.required or kind.required:
        has_bad_value = reader.errors > errors and not given.keys().isdisjoint(group)
        if fields.keys().isdisjoint(group) and not has_unknown_keys and not has_bad_value:
            wanted = ' or '.join(f'`{field}`' for field in group)
            reader.fault(node.line, f'the kind `{word}` needs {wanted}. Add it.')
    if reader.errors > errors:
        return None
    record = {
        'kind': spelling.kind,
        'index': index,
        'line': node.line,
        'lines': given.lines,
        'fields': fields,
        'needs_session': any(kind.all_fields()[name].agents_only for name in fields),
    }
    rule = kind(Trigger(pit, record))
    for place, message in rule.validate():
        reader.fault(_line_of(place, given, node), message)
    if reader.errors > errors:
        return None
    for place, message in (*_idle_gates(rule), *rule.doubts()):
        reader.fault(_line_of(place, given, node), message, 'warning')
    return record


def _idle_gates(rule: Kind) -> Iterator[tuple[str, str]]:
    if set(rule.gates).isdisjoint(rule.trigger.gates):
        where = ' and '.join(f'`{gate}`' for gate in rule.gates)
        yield 'gates', f'this kind is judged only at {where}, so this does nothing. Remove `gates`.'
        return
    if 'agent' in rule.trigger.gates:
        return
    for name, field in rule.fields.items():
        if field.agents_only and rule.trigger.has(field):
            yield 'gates', f'`{name}` binds agents only, so this does nothing. Remove `gates`.'
            return


def _line_of(place: str, given: KeyedNodes, trigger: Node) -> int:
    field, _, written = place.partition(' ')
    if written:
        for item in given[field].items:
            if item.text.strip() == written:
                return item.line
    return given.lines.get(field, trigger.line)


def _values(reader: NodeReader, given: KeyedNodes, kind: type[Kind]) -> dict[str, Any]:
    values = {}
    declared = kind.all_fields()
    for key, node in given.items():
        if key not in declared:
            continue
        is_pattern = declared[key].shape.endswith('pattern')  # `null` is a fair thing to forbid
        if is_pattern or not node.is_blank:
            value = reader.value(declared[key], node, key)
            if value not in (None, []):
                values[key] = value
            elif value == [] and declared[key].agents_only:
                message = f'`{key}` is empty, so it has no effect. Fill it in, or remove it.'
                reader.fault(given.lines[key], message, 'warning')
        elif key in kind.fields and not node.text:
            reader.fault(given.lines[key], f'`{key}` has no value. Fill it in, or remove it.')
    return values


def _kind_as_written(reader: NodeReader, node: Node, given: KeyedNodes) -> str | None:
    if node.kind != 'map' and not node.is_blank:
        return None
    word = reader.text(given.get('kind'), 'kind')
    if word is None:
        choices = ', '.join(kinds.NAMES)
        reader.fault(node.line, f'this trigger has no `kind`. Add one of: {choices}')
        return None
    if word.lower() not in (*kinds.NAMES, *old_spellings.BY_NAME):
        fix = did_you_mean(word, kinds.NAMES)
        reader.fault(given.lines['kind'], f'there is no kind `{word}`; {fix}')
        return None
    return word.lower()


def _drop_unused(reader: NodeReader, given: KeyedNodes, word: str, spelling: OldSpelling) -> None:
    for key in old_spellings.FIELDS:
        if key in given and key not in kinds.get(spelling.kind).fields:
            del given[key]
            if key not in spelling.dropped:
                message = f'`{key}` has no effect on the kind `{word}`. Remove it.'
                reader.fault(given.lines[key], message, 'warning')


def _drop_faulty_once_ignored(
    reader: NodeReader, given: KeyedNodes, word: str, kind: type[Kind]
) -> None:
    """A file that an earlier release loaded may gain a warning, never an error."""
    for key in [key for key in given if (word, key) in old_spellings.ONCE_IGNORED]:
        trial, alone = NodeReader(reader.path), KeyedNodes()
        alone[key], alone.lines[key] = given[key], given.lines[key]
        _values(trial, alone, kind)
        if trial.errors:
            del given[key]
            for problem in trial.problems:
                message = f'{problem.message} Until then, `{key}` has no effect.'
                reader.fault(problem.line, message, 'warning')
