import json

import jsonschema
import pytest
import yaml

from fdd_hooks import kinds
from fdd_hooks.model import SEVERITIES
from fdd_hooks.pits import config_file, pit_file, writer
from testing import generate, samples
from testing.repo import PROJECT
from tests.docs.recipes_test import RECIPES

PIT, CONFIG = (
    json.loads((PROJECT / f'docs/schema/{name}.schema.json').read_text())
    for name in ('pit', 'config')
)
FIELDS = [field for name in kinds.NAMES for field in kinds.get(name).all_fields().values()]
# Between them, each shape of field has values that fit it and values that do not.
PROBES = [
    *('a', ['a', 'b'], True, {'update': 'deny'}, {'update': 'never'}, {'move': 'deny'}, [['a']]),
    *sorted({word for field in FIELDS for word in field.choices}),
    *(list(field.choices) for field in FIELDS if field.shape == 'choices'),
]
KNOWN_TO_ANOTHER_TOOL = ('tool', 'ref', 'language', 'code', 'rule', 'constraints', 'utils')
TRIGGER = {'trigger': [{'kind': 'protect', 'paths': ['a']}]}
FORESEEN = {
    **TRIGGER,
    'origin': 'deductive',
    'replay': {'root_cause': 'why'},
    'action': [{'steps': ['mend']}],
    'verify': {'level': 'V2'},
}
LEARNT = {
    **FORESEEN,
    'origin': 'inductive',
    'evidence': {'command': 'make'},
    'regression': {'repro': ['make']},
    'edge': {'waiver': True, 'waiver_reason': 'none'},
}
HOOK = {'command': 'check', 'events': ['tool.call.before']}


def fits(schema, value):
    return jsonschema.Draft7Validator(schema).is_valid(value)


def loads(fields):
    return pit_file.is_sound(writer.render(fields, 'body'), '.fdd/pits/pit.md')


def without(fields, key):
    return {name: value for name, value in fields.items() if name != key}


@pytest.mark.parametrize('schema', [PIT, CONFIG])
def test_is_a_schema(schema):
    jsonschema.Draft7Validator.check_schema(schema)


def test_the_generated_files_are_fresh():
    """Run `python -m testing.generate`."""
    assert generate.SCHEMA.read_text() == generate.schema()
    assert generate.MANIFEST.read_text() == generate.manifest()


def test_names_what_the_loader_names():
    assert PIT['properties']['severity']['enum'] == list(SEVERITIES)
    hook = CONFIG['definitions']['hook']['properties']
    assert set(CONFIG['properties']) == set(config_file.KEYS)
    assert set(hook) == set(config_file.HOOK_KEYS)
    assert set(hook['when']['properties']) == set(config_file.WHEN_KEYS)
    assert hook['events']['anyOf'][0]['enum'] == [*config_file.EVENTS, *config_file.EVENTS.values()]


@pytest.mark.slow
@pytest.mark.parametrize('name', kinds.NAMES)
def test_agrees_with_the_loader_on_each_field(name):
    smallest = samples.of(name).trigger
    shape_of = {key: field.shape for key, field in kinds.get(name).all_fields().items()}
    shape_of['misspelt'] = 'text'
    cases = [smallest, *(without(smallest, key) for key in smallest)]
    for field, shape in shape_of.items():
        if field not in KNOWN_TO_ANOTHER_TOOL:
            is_text = shape.endswith(('globs', 'pattern', 'region'))  # `true` needs quotes there
            cases += [{**smallest, field: p} for p in PROBES if not (is_text and p is True)]
    # A deleted file has no lines, which only the kind knows.
    cases = [case for case in cases if case.get('operations') != 'delete']
    # Likewise that these do not go with the sample's `pattern`.
    cases = [case for case in cases if case.keys().isdisjoint(('runs', 'without', 'operands'))]
    # And that these need another field.
    cases = [case for case in cases if case.keys().isdisjoint(('since', 'must_add'))]
    cases = [case for case in cases if not {'unless_replaced', 'unless_obsolete'} & set(case)]
    examples = {'fires': samples.of(name).fires}
    pits = ({'trigger': [case], 'examples': examples} for case in cases)
    assert [pit for pit in pits if fits(PIT, pit) != loads(pit)] == []


@pytest.mark.parametrize(
    ('fields', 'is_valid'),
    [
        ({}, False),
        ({'trigger': []}, False),
        ({'trigger': {'kind': 'protect', 'paths': 'a'}}, True),
        ({'trigger': {'kind': 'protect', 'paths': '!a'}}, False),
        ({'trigger': {'kind': 'protekt', 'paths': 'a'}}, False),
        ({'trigger': {'kind': 'external', 'tool': 'make', 'ref': 'a'}}, False),
        ({'trigger': {'kind': 'inject-context', 'when_touching': 'a'}}, True),
        ({'trigger': {'kind': 'branch', 'must_match': 'a'}}, True),
        ({'trigger': {'kind': 'command', 'runs': 'a', 'without': ['-n']}}, True),
        ({'trigger': {'kind': 'command', 'runs': ['a'], 'operands': 'outside'}}, True),
        ({'trigger': {'kind': 'command', 'runs': ['a'], 'operands': 'a'}}, False),
        ({'detect': {'kind': 'rule', 'pattern': 'a'}}, True),
        ({'detect': {'kind': 'dynamic', 'must_run': 'a'}}, True),
        ({'detect': {'kind': 'dynamic', 'when_changed': 'a'}}, False),
        ({**TRIGGER, 'owner': 'anyone', 'id': 10, 'archived': True}, True),
        ({**TRIGGER, 'severity': 'grave'}, False),
        ({**TRIGGER, 'action': 'warn'}, False),
        ({**TRIGGER, 'scope': 'temporary'}, True),
        ({**TRIGGER, 'scope': ['src/**']}, False),
        ({**TRIGGER, 'scope': {'expires': '2030-12-31', 'branch': 'next'}}, True),
        ({**TRIGGER, 'scope': {'expires': 'soon'}}, False),
        ({**TRIGGER, 'examples': {'fires': 'update a', 'passes': ['update b']}}, True),
        ({**TRIGGER, 'examples': {'fails': ['update a']}}, False),
        (FORESEEN, True),
        *((without(FORESEEN, key), False) for key in FORESEEN),
        ({**FORESEEN, 'action': [{'level': 'low'}]}, False),
        ({**FORESEEN, 'verify': {'level': 'V0'}}, False),
        ({**FORESEEN, 'verify': {'level': 'V1', 'checks': ['make']}}, True),
        ({**FORESEEN, 'verify': {'level': 'V3'}}, False),
        ({**FORESEEN, 'verify': {'level': 'V3', 'fallback': {'self_proof': ['read']}}}, True),
        (LEARNT, True),
        *((without(LEARNT, key), key == 'origin') for key in LEARNT),
        ({**LEARNT, 'edge': {'waiver': True}}, False),
        ({**LEARNT, 'evidence': {'commit': 'abc'}}, False),
    ],
)
def test_agrees_with_the_loader_on_whole_pits(fields, is_valid):
    assert (fits(PIT, fields), loads(fields)) == (is_valid, is_valid)


@pytest.mark.parametrize('name', RECIPES)
def test_accepts_the_recipes(name):
    jsonschema.validate(yaml.safe_load(RECIPES[name].split('---\n')[1]), PIT)


@pytest.mark.parametrize(
    ('config', 'is_valid'),
    [
        ({'version': 1, 'defaults': {'scope': ['src/**']}, 'waiver': {'require_reason': 1}}, True),
        ({'guard_self': False}, True),
        ({'guard_self': 'never'}, False),
        *(({'limits': {'max_pitfalls_in_context': n}}, 0 < n <= 1000) for n in (0, 1, 1000, 1001)),
        *(({'limits': {'command_timeout': n}}, 0 < n <= 86400) for n in (0, 1, 86400, 86401)),
        ({'overrides': {'a/b': {'action': 'off', 'gates': 'ci', 'reason': 'Why.'}}}, True),
        ({'overrides': {'a/b': {'action': 'warn'}}}, False),
        ({'overrides': {'a/b': {'reason': 'Why.'}}}, False),
        ({'overrides': {'a/*': {'action': 'warn', 'until': '2030-12-31', 'reason': 'Why.'}}}, True),
        ({'overrides': {'a/*': {'action': 'warn', 'until': 'soon', 'reason': 'Why.'}}}, False),
        ({'overrides': {'a/*': {'until': '2030-12-31', 'reason': 'Why.'}}}, False),
        ({'hooks': HOOK}, True),
        *(({'hooks': [without(HOOK, key)]}, False) for key in HOOK),
        ({'hooks': [{**HOOK, 'events': 'before-tool', 'args': ['-n', 1], 'priority': -1}]}, True),
        ({'hooks': [{**HOOK, 'events': ['PreToolUse']}]}, False),
        ({'hooks': [{**HOOK, 'when': {'command': '^git', 'tool': 'shell', 'paths': 'a'}}]}, True),
        ({'hooks': [{**HOOK, 'when': {'path': 'a'}}]}, False),
        ({'hooks': [{**HOOK, 'timeout': config_file.MAX_TIMEOUT, 'on_error': 'deny'}]}, True),
        ({'hooks': [{**HOOK, 'timeout': config_file.MAX_TIMEOUT + 1}]}, False),
        ({'hooks': [{**HOOK, 'on_error': 'stop'}]}, False),
        ({'hooks': [{**HOOK, 'shell': True}]}, False),
    ],
)
def test_agrees_with_the_loader_on_configs(config, is_valid):
    parsed, problems = config_file.parse(yaml.safe_dump(config).encode(), '.fdd/config.yaml')
    problems += parsed.get('override_faults', [])
    assert (fits(CONFIG, config), not problems) == (is_valid, is_valid)
