"""An old hit stays old when its line is edited or laid out anew."""

import json

import pytest

from testing.gates import verdicts_on_line, verdicts_on_write

IGNORE = {'kind': 'content', 'pattern': r'# type: ignore$'}
UNWRAP = {'kind': 'content', 'pattern': r'\.unwrap\(\)'}
CALL = {'kind': 'content', 'pattern': r'f\('}
TOKEN = {'kind': 'content', 'pattern': 'sk_live_'}
LOG = {'kind': 'content', 'pattern': r'log\('}
PASSWORD = {'kind': 'content', 'pattern': 'password ='}
PRINT = {'kind': 'syntax', 'language': 'python', 'code': 'print($$$)'}
FUNCTION = {'kind': 'syntax', 'language': 'python', 'rule': {'kind': 'function_definition'}}
NPM = {'kind': 'command', 'runs': 'npm install'}


def add_pit(repo, trigger):
    pit = {'trigger': trigger | {'only_new': True}}
    if trigger['kind'] == 'syntax':
        pit['examples'] = {'fires': 'def f(): print()'}
    repo.pit('lesson', json.dumps(pit))


@pytest.mark.slow
@pytest.mark.parametrize(
    ('trigger', 'old', 'new', 'is_stopped'),
    [
        (IGNORE, 'a = f(1)  # type: ignore', 'b = g(2)  # type: ignore', False),
        (IGNORE, 'a = f(1)  # type: ignore', 'z()\na = f(\n    1\n)  # type: ignore', False),
        (IGNORE, 'a()  # type: ignore', 'b()  # type: ignore\nc()  # type: ignore', True),
        (IGNORE, 'a()  # type: ignore\nb()', 'a()\nb()  # type: ignore', True),
        (IGNORE, 'a()  # type: ignore', 'a()\nb()  # type: ignore', True),
        (IGNORE, 'a()  # type: ignore\nb()', 'b()\nc()  # type: ignore', True),
        (UNWRAP, 'a.b().unwrap().c().unwrap()', 'a.b()\n  .unwrap()\n  .c()\n  .unwrap()', False),
        (UNWRAP, 'a.b()\n  .unwrap()', 'a.b().unwrap()', False),
        (UNWRAP, 'a.unwrap()', 'a.unwrap().b.unwrap()', True),
        (CALL, 'f(1)\nb\nf(\n2)', 'f(\n1)\nb\nf(\n3)', False),
        (TOKEN, 'a = "sk_live_one"', 'b = "sk_live_one"', False),
        (TOKEN, 'a = "sk_live_one"', 'a = "sk_live_two"', True),
        (TOKEN | {'pattern': 'KEY:'}, f'KEY:{"a/" * 40}b', f'KEY:{"a/" * 40}c', True),
        (LOG, 'log(a)', 'log(b)', False),
        (LOG, 'log(a, b)', 'c()\nlog(a, c)\nd()', False),
        (LOG, 'log(a)', 'log(a); log(b)', True),
        (LOG, 'a {\nlog(a)\n}', 'a {\n}\nb {\nlog(token)\n}', True),
        (LOG | {'pattern': r'(?<!-(a|bb) )log\('}, 'log(a)', 'log(b)', False),
        (PASSWORD, 'password = read()', 'password = "hunter2"', True),
        (PASSWORD, "password = 'a'", 'password = (\n    "a"\n)  # why', False),
        (TOKEN | {'pattern': 'http://'}, 'a = "http://localhost"', 'a = "http://b.org"', True),
        (PRINT, 'print({"a": 1})', 'print({\n    a: 1,\n})', False),
        (PRINT, 'print("token")', 'print(token)', True),
        (PRINT, 'print(\n    "a "\n    "b"\n)', 'print("a b")', False),
        (PRINT, 'print(\n    "a"\n)', 'print(token)', True),
        (PRINT, "print('a', b)", 'print(\n    "a",\n    b,\n)', False),
        (PRINT, 'print(\n    a+b,\n)', 'print(a + b)', False),
        (PRINT, 'a and print(1)', 'b and print(1)', False),
        (PRINT, 'print(1)', 'print(\n    2,\n)', True),
        (PRINT, 'print(1)', 'print(1); print(1)', True),
        (PRINT, 'print(\n1)', 'print(\n2)\nprint(\n1)', True),
        (FUNCTION, 'def f(a):\n    b', 'def f(\n    a,\n):\n    c', False),
    ],
)
def test_a_hit_is_new_only_if_what_matches_is(repo, trigger, old, new, is_stopped):
    add_pit(repo, trigger)
    old, new = (f'top\n{text}\nbottom\n' for text in (old, new))
    assert verdicts_on_write(repo, 'a.py', old, new) == {is_stopped}


@pytest.mark.parametrize(
    ('new', 'code'),
    [('npm \\\n  install "a"\n', 0), ('cd b && npm install a  # why\n', 0), ('npm install b\n', 1)],
)
def test_a_command_is_new_only_if_its_words_are(judged, new, code):
    before = {'a.sh': 'npm install a\n'}
    assert judged(NPM | {'only_new': True}, before, {'a.sh': new}).code == code


@pytest.mark.slow
def test_a_match_may_be_wrapped_as_it_moves_to_another_file(repo):
    add_pit(repo, PRINT)
    repo.write('a.py', 'a = 1\nprint(a)\n')
    line = "echo 'a = 1' > a.py && echo 'print(\n    a,\n)' > b.py"
    assert verdicts_on_line(repo, line) == {False}


@pytest.mark.parametrize('trigger', [PRINT, IGNORE, NPM])
@pytest.mark.parametrize(('source', 'code'), [('scripts', 1), ('other', 1), ('lib', 0)])
def test_a_hit_that_moves_into_scope_is_new(repo, trigger, source, code):
    add_pit(repo, trigger | {'scope': '{src,lib,scripts}/**', 'exclude': 'scripts/**'})
    repo.write(f'{source}/a.py', 'print(1)  # type: ignore\n')
    repo.write(f'{source}/a.sh', 'npm install\n')
    repo.save()
    repo.git('switch', '-qc', 'work')
    repo.git('mv', source, 'src')
    assert (repo.at_commit().code, repo.in_ci().code) == (code, code)


@pytest.mark.parametrize(('trigger', 'name'), [(PRINT, 'a.py'), (NPM, 'a.sh')])
def test_prose_that_is_renamed_to_code_is_new(repo, trigger, name):
    add_pit(repo, trigger)
    repo.write('a.txt', 'npm install\nprint(1)\n')
    repo.save()
    repo.git('mv', 'a.txt', name)
    assert repo.at_commit().code == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ('top', 'is_stopped'), [('# Generated by a tool', False), ('# Ours', True)]
)
def test_a_generated_file_may_be_left_out(repo, top, is_stopped):
    add_pit(repo, PRINT | {'except_generated': True})
    assert verdicts_on_write(repo, 'a.py', None, f'{top}\nprint(1)\n') == {is_stopped}
