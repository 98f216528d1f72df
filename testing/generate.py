"""Rewrite the files that follow from the kinds and the clients: `python -m testing.generate`."""

import json

import yaml

from fdd_hooks import kinds
from fdd_hooks.kinds.shared import old_spellings
from fdd_hooks.setup import hook_ids
from testing import plugin_files
from testing.repo import PROJECT

MANIFEST = PROJECT / '.pre-commit-hooks.yaml'
SCHEMA = PROJECT / 'docs/schema/pit.schema.json'
# The keys of a pit other than its triggers, and the definitions of the plain shapes.
SCHEMA_FRAME = PROJECT / 'testing/pit-frame.schema.json'

_DEFINITION_OF_SHAPE = {
    'text': 'text',
    'texts': 'texts',
    'commands': 'texts',
    'options': 'texts',
    'globs': 'globs',
    'name globs': 'globs',
    'pattern': 'pattern',
    'line pattern': 'pattern',
}


def manifest():
    hooks = []
    for hook_id in (hook_ids.ALL, *hook_ids.SPLIT):
        settings = hook_ids.settings(hook_id, 'fdd-hooks', 'python')
        head = {'id': hook_id, 'name': settings['name']}
        hooks.append(head | {'description': hook_ids.description(hook_id)} | settings)
    dumped = yaml.safe_dump(hooks, sort_keys=False, default_flow_style=None, width=200)
    return f'# Written by `python -m testing.generate`, from fdd_hooks/setup/hook_ids.py.\n{dumped}'


def schema():
    frame = json.loads(SCHEMA_FRAME.read_text())
    spellings = {name: old_spellings.OldSpelling(name) for name in kinds.NAMES}
    spellings |= old_spellings.BY_NAME
    frame['definitions'] |= {name: _kind(kinds.get(name)) for name in kinds.NAMES}
    frame['definitions']['trigger'] = {
        'type': 'object',
        'required': ['kind'],
        'properties': {'kind': {'enum': list(spellings)}},
        'allOf': [_when_spelt(word, spelling) for word, spelling in spellings.items()],
    }
    return json.dumps(frame, indent=2) + '\n'


def _when_spelt(word, spelling):
    groups = spelling.required or kinds.get(spelling.kind).required
    required = [{'anyOf': [{'required': [field]} for field in group]} for group in groups]
    return {
        'if': {'required': ['kind'], 'properties': {'kind': {'const': word}}},
        'then': {'allOf': [_ref(spelling.kind), *required]},
    }


def _kind(kind):
    fields = {name: _field(field) for name, field in kind.all_fields().items()}
    return _object({'kind': True} | fields) | {'description': kind.summary}


def _field(field):
    about = {'description': f'{field.help[0].upper()}{field.help[1:]}.'}
    word = {'enum': list(field.choices)}
    if field.shape == 'flag':
        return about | {'type': 'boolean'}
    if field.shape.endswith(' count'):
        with_unit = {'type': 'string', 'pattern': '^[0-9]'}
        return about | {'anyOf': [{'type': 'integer', 'minimum': 0}, with_unit]}
    if field.shape == 'choice':
        return about | word
    if field.shape == 'choices':
        return about | {'anyOf': [word, {'type': 'array', 'items': word, 'minItems': 1}]}
    if field.shape == 'region':
        pair = {'type': 'array', 'items': _ref('pattern'), 'minItems': 1, 'maxItems': 2}
        return about | {'anyOf': [_ref('pattern'), pair]}
    if field.shape.startswith('syntax rule'):
        return about | {'type': 'object', 'minProperties': 1}
    if field.shape == 'named patterns':
        return about | {
            'type': 'object',
            'additionalProperties': _ref('pattern'),
            'minProperties': 1,
        }
    if field.shape == 'permissions':
        return about | _object({name: {'enum': ['deny', 'allow']} for name in field.choices})
    return about | {'allOf': [_ref(_DEFINITION_OF_SHAPE[field.shape])]}


def _object(properties):
    return {'type': 'object', 'properties': properties, 'additionalProperties': False}


def _ref(name):
    return {'$ref': f'#/definitions/{name}'}


if __name__ == '__main__':
    MANIFEST.write_text(manifest())
    SCHEMA.write_text(schema())
    for name, content in plugin_files.wanted().items():
        (PROJECT / name).parent.mkdir(parents=True, exist_ok=True)
        (PROJECT / name).write_text(content)
