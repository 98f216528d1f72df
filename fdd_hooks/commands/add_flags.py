"""The flags of `fdd add` that spell a trigger, as the kinds declare their fields."""

from __future__ import annotations

import argparse
from typing import Any

from fdd_hooks import kinds
from fdd_hooks.fields import Field, wording_only
from fdd_hooks.kinds.kind import COMMON_FIELDS, Kind
from fdd_hooks.support import yamldoc
from fdd_hooks.support.errors import UsageError


def _amount(typed: str) -> int | str:
    """A plain number is written without quotes. The loader reads, or refuses, all else."""
    is_plain = typed.isascii() and typed.isdigit() and len(typed) < 19
    return int(typed) if is_plain else typed


_MANY = {'action': 'extend', 'nargs': '+'}
# How argparse reads a field of each shape.
_BY_SHAPE: dict[str, dict[str, Any]] = {
    'text': {'metavar': 'TEXT'},
    'texts': {**_MANY, 'metavar': 'TEXT'},
    'commands': {'action': 'append', 'metavar': 'COMMAND'},
    'options': {'action': 'append', 'metavar': 'FLAG'},
    'flag': {'action': argparse.BooleanOptionalAction},
    'line count': {'metavar': 'LINES', 'type': _amount},
    'byte count': {'metavar': 'SIZE', 'type': _amount},
    'choice': {'metavar': 'WORD'},
    'choices': {**_MANY, 'metavar': 'WORD'},
    'permissions': {**_MANY, 'metavar': 'WORD'},
    'globs': {**_MANY, 'metavar': 'GLOB'},
    'name globs': {**_MANY, 'metavar': 'GLOB'},
    'pattern': {'metavar': 'PATTERN'},
    'line pattern': {'metavar': 'PATTERN'},
    'named patterns': {**_MANY, 'metavar': 'NAME=PATTERN'},
    'region': {'nargs': '+', 'metavar': ('START', 'END')},
    'syntax rule': {'metavar': 'YAML'},
    'syntax rules': {'metavar': 'YAML'},
}


def configure(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        'the rule (one or more)', 'A PATTERN is a regular expression. Quote globs and patterns.'
    )
    for name in kinds.NAMES:
        kind = kinds.get(name)
        if other := kind.other_main_field:
            field = kind.fields[other]
            reading = _BY_SHAPE[field.shape]
            group.add_argument(_flag(other), dest=f'field {other}', help=field.help, **reading)
        group.add_argument(kind.flag, dest=f'kind {name}', help=kind.summary, **_main_reading(kind))
    group = parser.add_argument_group('refinements (each goes to every rule that takes it)')
    about = f'{_flags_of(_kinds_that_allow())}: exempt what matches this'
    group.add_argument('--allow', action='append', help=about, metavar='PATTERN')
    for name, field in _refinements().items():
        if any(name == kinds.get(each).other_main_field for each in kinds.NAMES):
            continue
        about = field.help
        if field.choices:
            about += f' [{", ".join(field.choices)}]'
        if name not in COMMON_FIELDS:
            about = f'{_flags_of(_kinds_taking(name))}: {about}'
        group.add_argument(_flag(name), dest=f'field {name}', help=about, **_BY_SHAPE[field.shape])


def with_values_attached(argv: list[str]) -> list[str]:
    """argparse would take the second word of `--without --dry-run` for a flag of ours."""
    flags = [_flag(name) for name, field in _refinements().items() if field.shape == 'options']
    words: list[str] = []
    for word in argv:
        if words and words[-1] in flags:
            words[-1] += f'={word}'
        else:
            words.append(word)
    return words


def are_given(args: argparse.Namespace) -> bool:
    return bool(args.allow or _given(args, 'kind') or _given(args, 'field'))


def triggers(args: argparse.Namespace) -> list[dict[str, Any]]:
    found: dict[str, dict[str, Any]] = {}
    for name, value in _given(args, 'kind').items():
        kind = kinds.get(name)
        _refuse_empty(kind.flag, kind.fields[kind.main_field], value)
        found[name] = {'kind': name}
        if value != []:
            found[name][kind.main_field] = value
    for name in kinds.NAMES:
        if kinds.get(name).other_main_field in _given(args, 'field'):
            found.setdefault(name, {'kind': name})
    if not found:
        raise UsageError(f'say what the rule is, with --json or one of: {_flags_of(kinds.NAMES)}')
    for field, value in _given(args, 'field').items():
        _refuse_empty(_flag(field), _refinements()[field], value)
        for name in _takers(found, _kinds_taking(field), _flag(field)):
            found[name][field] = _value(field, value)
    allowances = []
    for pattern in args.allow or ():
        for name in _takers(found, _kinds_that_allow(), '--allow'):
            allowances.append({'kind': name, 'pattern': pattern, 'action': 'allow'})
    return [*found.values(), *allowances]


def split_commas(values: list[str]) -> list[str]:
    return [word.strip() for value in values for word in value.split(',') if word.strip()]


def _main_reading(kind: type[Kind]) -> dict[str, Any]:
    """A kind's own flag may stand alone where another field can do instead."""
    reading = _BY_SHAPE[kind.fields[kind.main_field].shape]
    if reading['metavar'] == 'TEXT':
        reading = {**reading, 'metavar': kind.main_field.upper()}
    if (kind.main_field,) in kind.required or 'type' in reading:
        return reading
    if 'nargs' in reading:
        return {**reading, 'nargs': '*'}
    return {**reading, 'nargs': '?', 'const': []}


def _refinements() -> dict[str, Field[Any]]:
    """Every field that has a flag named after it. Of kinds that share one, the first words it."""
    found: dict[str, Field[Any]] = {}
    for kind in map(kinds.get, kinds.NAMES):
        for name, field in kind.fields.items():
            if name != kind.main_field and name not in COMMON_FIELDS:
                found.setdefault(name, field)
    return found | COMMON_FIELDS


def _given(args: argparse.Namespace, group: str) -> dict[str, Any]:
    return {
        dest.removeprefix(f'{group} '): value
        for dest, value in vars(args).items()
        if dest.startswith(f'{group} ') and value is not None
    }


def _takers(found: dict[str, dict[str, Any]], able: list[str], flag: str) -> list[str]:
    takers = [name for name in found if name in able]
    if not takers:
        raise UsageError(f'`{flag}` goes with {_flags_of(able, " or ")}.')
    return takers


def _refuse_empty(flag: str, field: Field[Any], given: object) -> None:
    """As from an unset variable. The loader would drop it, and so change the rule."""
    if field.stricter is wording_only:
        return
    values = given if isinstance(given, list) else [given]
    words = [value for value in values if isinstance(value, str)]
    if not field.shape.endswith('pattern'):  # a space is a fair thing to forbid
        words = [word.strip() for word in words]
    if '' in words:
        raise _empty(flag)


def _empty(flag: str) -> UsageError:
    return UsageError(f'`{flag}` is empty. Give it a value, or drop it.')


def _value(name: str, given: Any) -> Any:
    shape = _refinements()[name].shape
    if shape.startswith('syntax rule'):
        return yamldoc.parse(given, _flag(name)).data
    if shape == 'named patterns':
        return _pairs(given, _flag(name))
    if shape not in ('choices', 'permissions'):
        return given
    words = split_commas(given)
    if not words:
        raise _empty(_flag(name))
    if shape == 'permissions':
        return dict.fromkeys(words, 'deny')
    return words


def _pairs(words: list[str], flag: str) -> dict[str, str]:
    pairs = {}
    for word in words:
        name, equals, value = word.partition('=')
        if not (name and equals) or name in pairs:
            raise UsageError(f'`{flag}` cannot take `{word}`. Write NAME=PATTERN, once for a name.')
        pairs[name] = value
    return pairs


def _kinds_taking(field: str) -> list[str]:
    takers = [name for name in kinds.NAMES if field in kinds.get(name).all_fields()]
    return [name for name in takers if field != kinds.get(name).main_field]


def _kinds_that_allow() -> list[str]:
    return [n for n in kinds.NAMES if 'allow' in kinds.get(n).all_fields()['action'].choices]


def _flags_of(names: list[str] | tuple[str, ...], joint: str = ', ') -> str:
    flags = []
    for kind in map(kinds.get, names):
        flags += [_flag(kind.other_main_field), kind.flag] if kind.other_main_field else [kind.flag]
    return joint.join(flags)


def _flag(field: str) -> str:
    if _refinements()[field].shape == 'permissions':
        return '--deny'
    if field == 'when_changed':  # `--when-changed` starts a rule of its own
        return '--if-changed'
    return f'--{field.replace("_", "-")}'
