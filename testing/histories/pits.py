"""Draw random pits for the kinds and fields in the registry. They are about `edits.py`'s files."""

import json

from fdd_hooks import kinds
from fdd_hooks.model import Pit
from fdd_hooks.pits import pit_file

BOT = 'robot[bot]'
FOLDERS = [['app/**'], ['lib/**'], ['**/*.py'], ['app/**', 'lib/*.sh']]
REGION = ['^# BEGIN', '^# END']
CALL = r'print\(\d+\)'

# For each field: its values, each with the other fields that it cannot do without.
_ORDER = {
    'unless_ran': [{'unless_ran': '^pytest'}],
    'unless_called': [{'unless_called': ['mcp:docs/*']}],
    'unless_read': [{'unless_read': ['GUIDE.md']}],
    'unless_asked': [{'unless_asked': ['commit', '/ship']}],
    'since': [
        {'since': 'session', 'unless_ran': '^pytest'},
        {'since': ['app/**'], 'unless_ran': '^pytest'},
        {'since': 'session', 'unless_asked': ['commit']},
    ],
}
_LINES = {
    'added': [{'added': CALL}],
    'removed': [{'removed': CALL}],
    'between': [{'between': REGION}],
}
_SCANS = {
    'scope': [{'scope': globs} for globs in FOLDERS],
    'only_new': [{'only_new': True}],
    'except_generated': [{'except_generated': True}],
}
_EXPLAINED = {'unless_comment': [{'unless_comment': 'BEGIN|licence'}]}
_COMMON = {
    'message': [{'message': 'Do it the other way.'}],
    'strength': [{'strength': 'weak'}],
    'exclude': [{'exclude': ['*/vendor/**']}, {'exclude': ['lib/**']}],
    'gates': [{'gates': gates} for gates in (['agent'], ['commit', 'ci'], ['agent', 'commit'])],
    'action': [{'action': action} for action in ('block', 'warn', 'ask', 'confirm')],
    'except_authors': [{'except_authors': [BOT]}],
}
_OWN = {
    'protect': {
        'paths': [{'paths': globs} for globs in FOLDERS],
        'permissions': [
            {'permissions': dict.fromkeys(denied, 'deny')}
            for denied in (['update', 'delete'], ['create'], ['delete'], ['update', 'read'])
        ],
        'unless_changed': [{'unless_changed': ['news/**']}],
        'unless_replaced': [{'unless_replaced': True, 'removed': CALL}],
        'unless_obsolete': [{'unless_obsolete': True, 'unless_replaced': True, 'removed': CALL}],
        'unless_recoverable': [{'unless_recoverable': True, 'paths': ['secrets/**']}],
        **_LINES,
        **_ORDER,
    },
    'change': {
        'when_changed': [{'when_changed': globs} for globs in FOLDERS],
        'must_change': [{'must_change': ['news/**']}],
        'must_add': [{'must_add': CALL, 'must_change': ['news/**']}],
        'must_run': [{'must_run': ['false']}],
        'when_message': [{'when_message': '^fix', 'must_change': ['news/**']}],
        'operations': [{'operations': [op]} for op in ('create', 'update', 'delete')],
        **_LINES,
    },
    'command': {
        'runs': [{'runs': ['npm install']}, {'runs': ['rm -r']}],
        'without': [{'without': ['--dry-run'], 'runs': ['npm install']}],
        'operands': [{'operands': name, 'runs': ['rm -r']} for name in ('outside', 'everything')],
        'cwd': [{'cwd': 'repo'}],
        'only_if': [{'only_if': 'loses-work', 'runs': ['rm -r']}],
        'pattern': [{'pattern': '^npm install'}],
        'match': [{'match': 'raw', 'pattern': 'npm install'}],
        **_ORDER,
        **_SCANS,
    },
    'ai-context': {
        'when_touching': [{'when_touching': globs, 'context': 'Mind.'} for globs in FOLDERS],
        'context': [{'context': 'Mind the gap.'}],
    },
    'external': {
        'tool': [{'tool': 'scripts'}],
        'ref': [{'ref': 'package.json#scripts.check'}],
    },
    'content': {
        'pattern': [{'pattern': CALL}],
        'must_match': [{'must_match': '^# licence', 'scope': ['app/**', 'lib/**']}],
        'multiline': [{'multiline': True, 'pattern': r'print\(\s*\d+'}],
        'operations': [{'operations': [op]} for op in ('create', 'update')],
        **_EXPLAINED,
        **_SCANS,
    },
    'syntax': {
        'language': [{'language': 'python'}],
        'code': [{'code': 'print($$$)'}],
        'rule': [{'rule': {'pattern': 'print($A)'}}],
        'constraints': [{'constraints': {'A': {'kind': 'integer'}}, 'code': 'print($A)'}],
        'utils': [{'utils': {'call': {'pattern': 'print($$$)'}}, 'rule': {'matches': 'call'}}],
        **_EXPLAINED,
        **_SCANS,
    },
    'size': {
        'max_lines': [{'max_lines': count} for count in (0, 4, 8)],
        'max_bytes': [{'max_bytes': size} for size in (40, '0.1 KB')],
        'scope': _SCANS['scope'],
        'except_generated': _SCANS['except_generated'],
    },
    'branch': {
        'branches': [{'branches': ['hotfix-*']}],
        'must_match': [{'must_match': '^topic-'}],
        'paths': [{'paths': globs} for globs in FOLDERS],
    },
    'commit-message': {
        'pattern': [{'pattern': 'WIP'}],
        'must_match': [{'must_match': '^(fix|work)'}],
        'when_changed': [{'when_changed': globs} for globs in FOLDERS],
    },
    'tool': {
        'tools': [{'tools': ['mcp:db/*']}],
        'arguments': [{'arguments': {'sql': 'drop'}}],
        'unless_arguments': [{'unless_arguments': {'dry_run': '^true$'}}],
        **_ORDER,
    },
    'pull-request': {
        'part': [{'part': part} for part in ('title', 'body', 'labels')],
        'pattern': [{'pattern': 'WIP'}],
        'must_match': [{'must_match': '^(fix|work)'}],
        'when_changed': [{'when_changed': globs} for globs in FOLDERS],
    },
}
# With one of these a pit leaves some gates, where its other fields would then go untried.
_NARROWING = {'gates', 'operands', 'cwd', 'only_if', 'unless_recoverable', *_ORDER}
_EXAMPLES = {'syntax': {'fires': 'print(1)'}}
_TRIES = 200


class CannotDraw(Exception):
    pass


def all_fields():
    """Each kind in the registry, with each of its fields."""
    return [(name, field) for name in kinds.NAMES for field in kinds.get(name).all_fields()]


def draw(chance, name, field):
    """The front matter of a valid pit of that kind, with that field and a few others."""
    values = _COMMON | _OWN.get(name, {})
    kind = kinds.get(name)
    if missing := sorted(set(kind.all_fields()) - set(values)):
        raise CannotDraw(f'{name} has no values for {", ".join(missing)}. Add them to {__name__}.')
    for _ in range(_TRIES):
        trigger = {'kind': name}
        for other in kind.all_fields():
            if other not in _NARROWING and chance.random() < 0.15:
                trigger |= chance.choice(values[other])
        trigger |= chance.choice(values[field])
        for group in kind.required:
            if trigger.keys().isdisjoint(group):
                trigger = chance.choice(values[chance.choice(group)]) | trigger
        pit = {'trigger': trigger}
        if name in _EXAMPLES:
            pit['examples'] = _EXAMPLES[name]
        if _load(pit) and _can_fire(trigger):
            return pit
    raise CannotDraw(f'no valid {name} pit has `{field}`. Mend its values in {__name__}.')


def deal(chance, hand, hands):
    """Pits by their ids: some of every kind. All hands together hold each field of each kind."""
    pits = []
    for name in kinds.NAMES:
        fields = list(kinds.get(name).fields)
        wanted = fields[hand % hands :: hands] or [chance.choice(fields)]
        triggers = []
        for field in wanted:
            if not any(field in trigger for trigger in triggers):
                pits.append(draw(chance, name, field))
                triggers.append(pits[-1]['trigger'])
    for field in list(_COMMON)[hand % hands :: hands]:
        pits.append(draw(chance, chance.choice(kinds.NAMES), field))
    return {f'{pit["trigger"]["kind"]}-{number}': pit for number, pit in enumerate(pits)}


def trigger_of(pit):
    return _load(pit).triggers[0]


def _load(pit):
    """None if it is not valid."""
    record, problems = pit_file.parse(f'---\n{json.dumps(pit)}\n---\n'.encode(), 'pit.md')
    if any(problem.level != 'warning' for problem in problems):
        return None
    return Pit(record)


def _can_fire(trigger):
    return trigger.get('scope') != trigger.get('exclude', [])
