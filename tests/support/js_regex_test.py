import json
import os
import random
import re
import shutil
import subprocess

import pytest

from fdd_hooks.support import js_regex, watchdog
from fdd_hooks.support.patterns import Pattern


@pytest.mark.parametrize(
    ('typed', 'text', 'matches'),
    [
        (r'(?<q>["x]).*\k<q>', 'x1x', True),
        (r'\bnpm\b', '用npm装', True),
        (r'^\w+$', 'é', False),
        (r'\d', '٣', False),
        (r'a$', 'a\n', False),
        (r'a[^]b', 'a\nb', True),
        (r'a{,2}', 'a{,2}', True),
        (r'(?<!no-)verify', 'no-verify', False),
        (r'(?<!-(a|bb) )x', '-bb x', False),
        (r'(?<!-(a|bb) )x', '-b x', True),
        (r'(?<!#\s*)print', '#    print', False),
        (r'(?<=^\s*(?:let|const) +)_', '  const _', True),
        (r'(?<!https?:)//', 'http://', False),
        (r'(?i)(?<=no-?)verify', 'NOverify', True),
        (r'(?<=\1(a|bb))x', 'bbbbx', True),
        (r'(?<=\k<q>(?<q>a|bb))x', 'abbx', False),
        (r'(?i)todo', 'ToDo', True),
        (r'\u00e9\/', 'é/', True),
    ],
)
def test_it_behaves_as_javascript_does(typed, text, matches):
    assert Pattern(*js_regex.translate(typed)).is_in(text) is matches


@pytest.mark.parametrize('typed', ['\bword', '(a', 'a)', '*a', r'\p{L}', r'\Aa', '[a', r'\k<x>'])
def test_what_cannot_be_honoured_is_an_error(typed):
    with pytest.raises(js_regex.PatternError):
        js_regex.translate(typed)


def test_the_literals_never_hide_a_match():
    chance = random.Random(1)
    atoms = [
        'a',
        'b',
        'B',
        'ab',
        ' ',
        '.',
        r'\s',
        '[ab]',
        '(a|b)',
        '(?:ab|)',
        '(?!a)',
        '(?=b)',
        '|',
    ]
    matched = 0
    for _ in range(3000):
        pieces = chance.choices(atoms, k=chance.randint(1, 5))
        typed = ''.join(
            p + chance.choice(['', '', '', '?', '*', '+', '{0,2}', '{2}']) for p in pieces
        )
        try:
            pattern = Pattern(*js_regex.translate(chance.choice(['', '(?i)']) + typed))
        except js_regex.PatternError:
            continue
        for _ in range(5):
            text = ''.join(chance.choices('abAB ', k=chance.randint(0, 6)))
            expected = re.search(pattern.source, text) is not None
            assert pattern.is_in(text) is expected, (typed, text)
            matched += expected
    assert matched > 1000


def test_a_look_behind_of_one_length_needs_only_re():
    assert re.search(Pattern(*js_regex.translate('(?<!a|bb)x')).source, 'bx')


@pytest.mark.slow
def test_a_look_behind_that_backtracks_for_ever_is_interrupted(monkeypatch):
    monkeypatch.setattr(watchdog, 'MATCH_SECONDS', 0)
    pattern = Pattern(*js_regex.translate(r'(?<!-\s*)(a|aa)+\1$'))
    with pytest.raises(watchdog.Stuck):
        watchdog.watching_matches(lambda: pattern.is_in('a' * 100 + '!'))


def test_a_look_behind_of_any_length_holds_in_the_agents_hook(repo):
    repo.rule(kind='command', pattern=r'(?<!uv\s+(run\s+)?)pip install', message='Use uv.')
    assert repo.fdd('validate').code == 0
    assert repo.fdd('generate').code == 0
    for line, is_denied in (('pip install a', True), ('uv pip install a', False)):
        call = {'tool_name': 'Bash', 'tool_input': {'command': line}, 'cwd': str(repo.path)}
        payload = json.dumps({'hook_event_name': 'PreToolUse', 'session_id': 's', **call})
        reply = repo.run('sh', '.fdd/launch.sh', 'claude', 'PreToolUse', stdin=payload)
        assert ('Use uv.' in reply.out) is is_denied, reply.said


NODE = """
const rows = JSON.parse(require('fs').readFileSync(0, 'utf8'))
const spans = rows.map(([typed, text]) => new RegExp(typed).exec(text))
console.log(JSON.stringify(spans.map(found => found && text_after(found))))
function text_after(found) { return '>' + found.input.slice(found.index + found[0].length) }
"""


def random_pattern(chance, depth):
    """No group that can match nothing is repeated: there Python and JavaScript stop differently."""
    parts = []
    for _ in range(chance.randint(1, 3)):
        roll = chance.random()
        if roll < 0.1:
            parts.append(chance.choice(['^', '$', r'\b', r'\B']))
        elif roll < 0.65 or not depth:
            atom = chance.choice(['a', 'b', '-', ' ', '.', r'\s', r'\w', r'\W', '[ab]', '(a|bb)'])
            parts.append(atom + chance.choice(['', '', '', '?', '*', '+', '{1,2}', '{2}', '*?']))
        else:
            opening = chance.choice(['(', '(?:', '(?=', '(?!', '(?<=', '(?<!'])
            branches = [random_pattern(chance, depth - 1) for _ in range(chance.randint(1, 2))]
            parts.append(f'{opening}{"|".join(branches)})')
    return ''.join(parts)


@pytest.mark.skipif(not shutil.which('node'), reason='needs node')
def test_random_look_behinds_match_as_in_node():
    chance = random.Random(1)
    rows = []
    for _ in range(int(os.environ.get('FDD_TEST_CONFIGS', '300'))):
        behind = f'(?<{chance.choice("=!")}{random_pattern(chance, 2)})'
        typed = behind + random_pattern(chance, 1)
        rows += [(typed, ''.join(chance.choices('aab- é', k=size))) for size in range(1, 9)]
    rests = json.loads(
        subprocess.check_output(['node', '-e', NODE], input=json.dumps(rows).encode())
    )
    assert len(rows) / 10 < rests.count(None) < len(rows) * 9 / 10
    for (typed, text), rest in zip(rows, rests, strict=True):
        pattern = Pattern(*js_regex.translate(typed))
        ours = f'>{pattern.after_match(text)}' if pattern.is_in(text) else None
        assert ours == rest, (typed, text)
