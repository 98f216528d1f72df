import pytest

from fdd_hooks.pits import pit_file

CLEAN = """---
title: Frozen, café
trigger:
  - kind: protect
    paths: ["migrations/**"]
    permissions: {update: deny}
---
Add a new one.
"""
FULL = """---
id: PIT-3FA9C2
title: 不要用 npm
origin: inductive
trigger:
  - {kind: command, pattern: '^npm', strength: strong}
replay: {root_cause: Two lock files}
action:
  - steps: [Run bun install]
verify: {level: V0, checks: [bun test]}
evidence: {command: npm install}
regression: {repro: [npm install]}
edge: {waiver: true, waiver_reason: None known}
---
"""


def parse(source):
    data = source.encode() if isinstance(source, str) else source
    record, problems = pit_file.parse(data, '.fdd/pits/a.md')
    return record, [f'{p.level} {p}' for p in problems]


def essence(record):
    return record['title'], record['body'], [(t['kind'], t['fields']) for t in record['triggers']]


@pytest.mark.parametrize(
    'saved',
    [
        CLEAN.encode('utf-8-sig'),
        CLEAN.replace('\n', '\r\n'),
        CLEAN.replace('\n', '\r'),
        CLEAN.replace('\n', '\r\n').encode('utf-16'),
        CLEAN.encode('utf-16-be'),
        f'\n  \n{CLEAN}',
        CLEAN.replace('\n', '  \n'),
        CLEAN.rstrip(),
        CLEAN.replace('trigger', 'Trigger').replace('protect', 'PROTECT').replace('deny', 'Deny'),
        CLEAN.replace('["migrations/**"]', 'migrations/**'),
        CLEAN.replace('  - kind', '    kind'),
        CLEAN.replace('title', 'owner: me\ntitle'),
    ],
)
def test_as_people_save_it(saved):
    record, problems = parse(saved)
    assert (essence(record), problems) == (essence(parse(CLEAN)[0]), [])


def test_a_legacy_encoding_is_read_with_a_warning():
    record, problems = parse(CLEAN.encode('cp1252'))
    assert record['title'] == 'Frozen, café'
    assert problems[0].startswith('warning .fdd/pits/a.md:2: this is not UTF-8')


@pytest.mark.parametrize('word', ['010', 'no', '1.10', '2020-01-01', '1e3'])
def test_text_stays_text(word):
    record, _ = parse(f'---\nid: {word}\ntrigger:\n- kind: command\n  pattern: {word}\n---\n')
    assert record['id'] == record['triggers'][0]['fields']['pattern'][0] == word


@pytest.mark.parametrize(
    ('old', 'new', 'line', 'fix'),
    [
        ('protect', 'protcet', 4, 'did you mean `protect`'),
        ('protect', 'zzz', 4, 'choose from: protect, change'),
        ('paths', 'path', 5, 'did you mean `paths`'),
        ('update:', 'updat:', 6, 'did you mean `update`'),
        ('deny', 'denied', 6, 'did you mean `deny`'),
        ('    permissions', '    paths: x\n    permissions', 6, 'also on line 5'),
        ('trigger', 'triggers', 3, 'Did you mean `trigger`'),
        ('["migrations/**"]', '**/*.sql', 5, 'single quotes'),
        ('["migrations/**"]', '["!a"]', 5, '`exclude`'),
        ('    paths', '\tpaths', 5, 'spaces'),
        ('title: Frozen', 'title:\xa0Frozen', 2, 'no-break space'),
        ('}\n---', '}', 1, 'never ends'),
        ('---\ntitle', 'title', 1, 'starts with a `---`'),
        ('    permissions', '    added: "\\bword"\n    permissions', 6, 'single quotes'),
    ],
)
def test_a_fault_names_its_line_and_its_fix(old, new, line, fix):
    [problem] = parse(CLEAN.replace(old, new, 1))[1]
    assert problem.startswith(f'error .fdd/pits/a.md:{line}: ') and fix in problem


def test_every_fault_is_reported_and_sound_triggers_survive():
    extra = '  - {kind: comand}\n  - {kind: content, pattern: "("}\n---\nAdd'
    record, problems = parse(CLEAN.replace('---\nAdd', extra))
    assert [problem.split(':')[1] for problem in problems] == ['7', '8']
    assert [trigger['kind'] for trigger in record['triggers']] == ['protect']


def test_an_alias_bomb_is_refused_by_name():
    levels = [f'a{n}: &a{n} [{", ".join([f"*a{n - 1}"] * 9)}]' for n in range(1, 30)]
    [problem] = parse('\n'.join(['---', 'a0: &a0 x', *levels, '---', '']))[1]
    assert 'aliases' in problem and '100,000' in problem


def test_a_full_record_passes_the_eight_checks():
    record, problems = parse(FULL)
    assert problems == []
    assert (record['root_cause'], record['steps']) == ('Two lock files', ['Run bun install'])


@pytest.mark.parametrize(
    ('old', 'new', 'said'),
    [
        ('{command: npm install}', '{}', 'incomplete .fdd/pits/a.md:11'),
        ('{repro: [npm install]}', '{waiver: true}', 'regression.repro'),
        (', waiver_reason: None known', '', 'edge.negative_case'),
        ('strong', 'weak', 'warning'),
        ('Two lock files', '" "', 'root_cause'),
        ('steps: [Run bun install]', 'level: low', '`action` list'),
        (', checks: [bun test]', '', 'verify.checks'),
        ('V0', 'V3', 'self_proof'),
    ],
)
def test_a_failed_check_leaves_the_triggers_in_force(old, new, said):
    record, [problem] = parse(FULL.replace(old, new))
    assert said in problem and len(record['triggers']) == 1


def test_the_older_forms_of_fdd_cli():
    record, problems = parse(
        '---\ndetect:\n- {kind: rule, tool: grep, pattern: x, scope: [src]}\n'
        '- {kind: dynamic, must_run: [make]}\n- {kind: inject-context, when_touching: a}\n'
        'remedy:\n- action: Mend it\n---\nMind.'
    )
    assert [trigger['kind'] for trigger in record['triggers']] == [
        'content',
        'change',
        'ai-context',
    ]
    assert (problems, record['steps']) == ([], ['Mend it'])
