import json

import pytest

from fdd_hooks.ast_grep import languages, program
from fdd_hooks.ast_grep.rules import AstGrepRule
from testing.agent import Agent
from testing.samples import Sample

PRINT = {'language': 'python', 'code': 'print($$$)'}
SAMPLE = Sample(
    {'kind': 'syntax', **PRINT},
    fires='create src/app.py\n+print(\n+    1)',
    passes='create src/app.py\n+# print(1)\n+pprint("print(1)")',
)
IMPORT_IN_FUNCTION = {
    'language': 'python',
    'rule': {
        'kind': 'import_statement',
        'inside': {'kind': 'function_definition', 'stopBy': 'end'},
    },
}
NO_DOCSTRING = {
    'language': 'python',
    'rule': {
        'kind': 'function_definition',
        'not': {'has': {'field': 'body', 'has': {'nthChild': 1, 'has': {'kind': 'string'}}}},
    },
}
LOG = {'language': 'typescript', 'code': 'console.log($$$)'}
CAST = {
    'language': 'ts',
    'rule': {'any': [{'kind': 'as_expression'}, {'kind': 'type_assertion'}]},
}
SLEEP = {
    'language': 'go',
    'rule': {'pattern': {'context': 'func f() { time.Sleep($$$) }', 'selector': 'call_expression'}},
}
SLEEP_CODE = {'language': 'go', 'code': 'time.Sleep($A)'}
# Each level searches the whole file again.
ENDLESS = {'kind': 'integer', 'regex': 'never'}
for _ in range(6):
    ENDLESS = {'inside': {'kind': 'module', 'stopBy': 'end', 'has': {'stopBy': 'end', **ENDLESS}}}
ENDLESS = {
    'language': 'python',
    'rule': {'any': [{'pattern': 'slow()'}, {'kind': 'integer', **ENDLESS}]},
}


def add_pit(repo, trigger, fires='print(1)', name='lesson'):
    pit = {'trigger': {'kind': 'syntax', **trigger}, 'examples': {'fires': fires}}
    repo.pit(name, json.dumps(pit, indent=1, ensure_ascii=False))


def notebook(source, cell_type='code', language='python'):
    cell = {'cell_type': cell_type, 'id': 'c1', 'source': source.splitlines(keepends=True)}
    metadata = {'kernelspec': {'language': language}}
    return json.dumps({'cells': [cell], 'metadata': metadata}, indent=1)


def verdicts(repo, path, text):
    """Whether the agent, the commit and CI stop this text."""
    repo.git('switch', '-qc', 'work')
    reply = Agent(repo).write(path, text)
    assert not reply.message
    repo.write(path, text)
    at_commit = repo.at_commit('fdd-syntax')
    repo.save()
    return [reply.verdict == 'deny', at_commit.code == 1, repo.in_ci('fdd-syntax').code == 1]


@pytest.fixture
def _no_extra(monkeypatch):
    monkeypatch.setattr(program, '_NAME', 'absent')


@pytest.mark.parametrize(
    ('trigger', 'fires', 'path', 'text', 'is_stopped'),
    [
        (PRINT, 'print()', 'a.py', 'def f(:\n    print (1,\n 2)\n', True),
        (PRINT, 'print()', 'a.py', 'log.print(1)\n"""\nprint(1)\n"""\n', False),
        (PRINT, 'print()', 'a.txt', 'print(1)\n', False),
        (PRINT, 'print()', 'a.py', 'print(\n1)  # fdd: ignore other\n', True),
        (PRINT, 'print()', 'a.py', '# ast-grep-ignore\n\nprint(1)  # ast-grep-ignore\n', True),
        (PRINT, 'print()', '.hidden/-c é.py', 'print(1)', True),
        (PRINT | {'scope': 'src'}, 'print()', 'src/a/b.py', 'print(1)', True),
        (PRINT | {'scope': 'src'}, 'print()', 'src/a.md', 'print(1)', False),
        (PRINT | {'scope': 'src/**'}, 'print()', 'b.py', 'print(1)', False),
        (PRINT | {'scope': 'bin/tool'}, 'print()', 'bin/tool', 'print(1)', True),
        (PRINT | {'exclude': 'cli.py'}, 'print()', 'cli.py', 'print(1)', False),
        (LOG, 'console.log()', 'a.tsx', "let a = <a b={console.log(1)}>it's</a>\n", True),
        (LOG, 'console.log()', 'a.ts', 'let a = <T>b; console\n.log(a)\n', True),
        (PRINT, 'print()', 'bin/tool', '#!/usr/bin/python3.12\nprint(1)\n', True),
        (PRINT, 'print()', 'tool.cgi', '#!/usr/bin/env -S uv run --script\nprint(1)\n', True),
        (PRINT, 'print()', 'bin/tool', '#!/usr/bin/env ruby\nprint(1)\n', False),
        (PRINT, 'print()', 'a.md', '#!/usr/bin/env python\nprint(1)\n', False),
        (PRINT, 'print()', 'a.ipynb', notebook('!echo "(\n%time print(\n"a")'), True),
        (PRINT, 'print()', 'a.ipynb', notebook('# print(1)\n"print(1)"'), False),
        (PRINT, 'print()', 'a.ipynb', notebook('print(1)', 'markdown'), False),
        (PRINT, 'print()', 'a.ipynb', notebook('print(1)', language='R'), False),
        (PRINT, 'print()', 'a.ipynb', notebook('%%perl\nprint(1)'), False),
        (PRINT | {'scope': '**/*.ipynb'}, 'print()', 'a.ipynb', notebook('print(1)'), True),
        (LOG, 'console.log()', 'a.js', 'console.log(1)\n', False),
        (LOG | {'scope': '**/*.{ts,js}'}, 'console.log()', 'a.js', 'console.log(1)\n', True),
        (CAST, 'a as B', 'a.ts', 'let a = <B>c\n', True),
        (CAST, 'a as B', 'a.tsx', 'let a = <B>c</B>\n', False),
        (CAST, 'a as B', 'a.tsx', 'let a = <B>{c as D}</B>\n', True),
        (LOG | {'code': '<img $$$ />'}, '<img a />', 'a.tsx', 'f(<img src="a" />)\n', True),
        (LOG | {'code': '<img $$$ />'}, '<img a />', 'a.ts', 'let img = 1\n', False),
        (SLEEP, 'func f() { time.Sleep(1) }', 'a.go', 'func g() { defer time.Sleep(2) }', True),
        (SLEEP_CODE, 'time.Sleep(a.B)', 'a.go', 'func g() { time.Sleep(2 * b) }', True),
        ({'language': 'c', 'code': 'gets($A)'}, 'gets(a);', 'a.c', 'int f() { gets(b); }', True),
        ({'language': 'py', 'code': 'f("é😀")'}, 'f("é😀")', 'a.py', 'f( "é😀" )', True),
    ],
)
def test_one_verdict_at_every_gate(repo, trigger, fires, path, text, is_stopped):
    add_pit(repo, trigger, fires)
    repo.save()
    assert repo.fdd('test').code == 0
    assert verdicts(repo, path, text) == [is_stopped] * 3


@pytest.mark.parametrize(
    ('trigger', 'fires', 'old', 'new', 'is_stopped'),
    [
        (PRINT, 'print()', 'print(1)\n', 'a = 1\nprint(1)\n', False),
        (PRINT, 'print()', 'print(1)\n', 'print(1)\nprint(1)\n', True),
        (PRINT, 'print()', 'print(1)\n', 'print(2)\n', True),
        (PRINT, 'print()', 'print(\n1)\n', 'if a:\n  print(\n  1)\n', False),
        (PRINT, 'print()', 'print(\n1)\na\n', 'a\nb\nprint(\n2)\n', True),
        (PRINT, 'print()', '"""\nprint(1)\n"""\n', 'print(1)\n', True),
        (
            IMPORT_IN_FUNCTION,
            'def f():\n  import a',
            'def f():\n  pass\nif a:\n  import b\n',
            'def f():\n  pass\n  import b\n',
            True,
        ),
        (NO_DOCSTRING, 'def f(): 1', 'def f():\n  "Doc."\n  a\n', 'def f():\n  a\n', True),
        (NO_DOCSTRING, 'def f(): 1', 'a\ndef f():\n  a\n', 'a\ndef f():\n  a\n  b\n', False),
        (NO_DOCSTRING, 'def f(): 1', 'def f():\n  a\n', 'def f():\n  a\ndef g():\n  a\n', True),
    ],
)
def test_a_match_is_new_when_the_change_makes_it_appear(repo, trigger, fires, old, new, is_stopped):
    add_pit(repo, trigger | {'only_new': True}, fires)
    repo.write('a.py', old)
    repo.save()
    assert verdicts(repo, 'a.py', new) == [is_stopped] * 3


def test_a_match_that_moves_to_another_file_is_not_new(repo):
    add_pit(repo, PRINT)
    repo.write('a.py', 'a = 1\nprint(a)\n')
    repo.save()
    repo.write('a.py', 'a = 1\n')
    repo.write('b.py', 'print(a)\nprint(b)\n')
    said = repo.at_commit().said
    assert 'b.py:2:' in said and 'b.py:1:' not in said


def test_a_notebook_s_match_is_named_by_its_line_in_the_file(repo):
    add_pit(repo, PRINT | {'only_new': True})
    repo.write('a.ipynb', notebook('print(1)'))
    repo.save()
    repo.write('a.ipynb', notebook('print( 1 )\nprint("b")'))
    said = repo.at_commit().said
    assert 'a.ipynb:8: print("b")' in said and 'a.ipynb:7' not in said


@pytest.mark.parametrize(
    ('arguments', 'verdict'),
    [
        ({'new_source': 'a = 1\nb = print(1)'}, 'allow'),
        ({'new_source': 'print(1)\nprint(1)'}, 'deny'),
        ({'new_source': 'print(1)\na = 1', 'cell_id': 'not in the file'}, 'allow'),
        ({'new_source': 'print(2)', 'edit_mode': 'insert', 'cell_type': 'code'}, 'deny'),
        ({'new_source': 'print(2)', 'edit_mode': 'insert', 'cell_type': 'markdown'}, 'allow'),
    ],
)
def test_an_edit_of_a_cell_is_judged_before_it_lands(repo, arguments, verdict):
    add_pit(repo, PRINT)
    repo.write('a.ipynb', notebook('print(1)'))
    repo.save()
    cell = {'notebook_path': str(repo.path / 'a.ipynb'), 'cell_id': 'c1'}
    assert Agent(repo).call('NotebookEdit', **cell | arguments).verdict == verdict


def test_a_renamed_file_beside_a_new_match_gives_a_finding(repo):
    add_pit(repo, PRINT)
    repo.write('z.py', 'z = 1\n')
    repo.save()
    repo.git('switch', '-qc', 'work')
    repo.git('mv', 'z.py', 'zz.py')
    repo.write('a.py', 'print(1)\n')
    results = [repo.at_commit('fdd-syntax'), repo.fdd('check')]
    repo.save()
    results.append(repo.in_ci('fdd-syntax'))
    for result in results:
        assert result.code == 1 and 'a.py:1' in result.out, result.said
    assert 'a.py' in repo.fdd('backtest').out


def test_a_change_that_narrows_a_rule_is_still_judged_by_it(repo):
    add_pit(repo, {'language': 'python', 'rule': {'pattern': 'print($$$)'}})
    repo.save()
    add_pit(repo, {'language': 'python', 'rule': {'pattern': 'print(1)'}})
    repo.write('a.py', 'print(2)\n')
    result = repo.at_commit()
    assert result.code == 1 and 'a.py:1: print(2)' in result.said


def test_constraints_and_utils_narrow_a_rule(repo):
    trigger = {
        'language': 'python',
        'code': 'requests.$VERB($$$)',
        'constraints': {'VERB': {'matches': 'writes'}},
        'utils': {'writes': {'kind': 'identifier', 'regex': '^(post|put)$'}},
    }
    add_pit(repo, trigger, 'requests.put(a)')
    assert Agent(repo).write('a.py', 'requests.post(a)').verdict == 'deny'
    assert Agent(repo).write('a.py', 'requests.get(a)').verdict == 'allow'


def test_a_shell_write_is_denied_when_its_text_is_known(repo):
    add_pit(repo, PRINT)
    repo.write('a.py', 'a = 1\n')
    agent = Agent(repo)
    assert 'a.py:2: print(a)' in agent.shell("echo 'print(a)' >> a.py").reason
    assert agent.shell("cat > b.py <<'E'\nprint(\n)\nE").verdict == 'deny'
    assert agent.shell("echo '# print(a)' >> a.py").verdict == 'allow'


def test_a_marker_exempts_only_the_match_on_whose_lines_it_is(repo):
    add_pit(repo, {'language': 'c', 'rule': {'kind': 'preproc_include'}}, '#include <a.h>\n')
    repo.write('a.c', '#include <a.h>\n#include <b.h> // fdd: ignore lesson\n')
    said = repo.at_commit().said
    assert 'a.c:1:' in said and 'a.c:2: #include' not in said


@pytest.mark.parametrize('encoding', ['utf-8-sig', 'utf-16', 'cp1252'])
def test_files_are_read_as_people_save_them(repo, encoding):
    add_pit(repo, PRINT)
    repo.write('a.py', '# café\r\n\r\nprint(1)'.encode(encoding))
    assert 'a.py:3: print(1)' in repo.at_commit().said


@pytest.mark.parametrize('count', [1, 3])
def test_ast_greps_own_config_and_ignore_files_have_no_say(repo, monkeypatch, count):
    add_pit(repo, PRINT)
    repo.write('sgconfig.yml', 'languageGlobs: {html: ["*.py"]}\n[broken')
    repo.write('.ignore', '*\n')
    repo.write('tmp/.keep')
    monkeypatch.setattr('tempfile.tempdir', str(repo.path / 'tmp'))
    for number in range(count):
        repo.write(f'{number}.py', f'print({number})\n')
    repo.save()
    result = repo.in_ci('fdd-syntax', '--format', 'github')
    assert result.code == 1
    assert all(f'file={number}.py' in result.out for number in range(count))


def test_a_file_that_ast_grep_would_skip_for_its_size_is_judged(repo):
    add_pit(repo, PRINT)
    repo.write('small.py', 'print(1)\n')
    repo.write('large.py', f'"""{f"sixteen letters.{chr(10)}" * 200_001}"""\nprint(1)\n')
    assert 'large.py:200003' in repo.at_commit().said


def test_the_commit_is_judged_on_what_is_staged(repo):
    add_pit(repo, PRINT)
    repo.save()
    repo.write('a.py', 'print(1)\n')
    repo.git('add', 'a.py')
    repo.write('a.py', 'pass\n')
    signs = {'PRE_COMMIT': '1', 'GIT_INDEX_FILE': '.git/index'}
    assert 'a.py:1: print(1)' in repo.fdd('hook', 'fdd-syntax', 'a.py', env=signs).said


@pytest.mark.parametrize(
    ('trigger', 'line', 'said'),
    [
        ('language: pyhton\ncode: f()', 5, 'no language `pyhton`; did you mean `python`?'),
        ('language: sql\ncode: f()', 5, 'no language `sql`'),
        ('code: f()', 4, 'needs `language`'),
        ('language: py', 4, 'needs `code` or `rule`'),
        ('language: py\ncode: f($A', 6, 'does not parse'),
        ('language: py\ncode: "a\\nb"', 6, 'Multiple AST nodes'),
        ('language: go\ncode: time.After($A)', 6, 'matches no `fires` example'),
        ('language: py\ncode: f()\nrule: {kind: call}', 7, 'both `code` and `rule`'),
        ('language: py\nrule: f()', 6, '`rule` must be `key: value` lines'),
        ('language: py\nrule: {kind: cal}', 6, 'Kind `cal` is invalid'),
        ('language: py\nrule: {kind: call, regex: (}', 6, 'unclosed group'),
        ('language: py\nrule: {kind: call, kind: block}', 6, '`kind` twice'),
        ('language: py\nrule: {kind: call, any: []}', 6, '`any` is empty'),
        ('language: py\nrule:\n  kind: call\n  stopBy: end', 8, '`rule` has no key `stopBy`'),
        ('language: py\nrule:\n  not:\n    has: {stopby: end}', 8, 'did you mean `stopBy`?'),
        ('language: py\nrule:\n  has: {kind: call, stopBy: edn}', 7, 'did you mean `end`?'),
        ('language: py\nrule:\n  pattern: {context: f(), selecter: a}', 7, 'mean `selector`?'),
        ('language: py\ncode: f($A)\nconstraints:\n  A: {regexp: a}', 8, 'mean `regex`?'),
        ('language: py\ncode: f($A)\nconstraints: {B: {regex: a}}', 6, 'meta var `B`'),
        ('language: py\ncode: f($$$A)\nconstraints: {A: {regex: a}}', 7, 'ignores a constraint'),
        ('language: py\nrule: {kind: call, matches: other}', 6, '`other` is not defined'),
        (
            'language: py\nrule: {matches: a}\n'
            'utils: {a: {kind: call, has: {inside: {matches: a}}}}',
            6,
            'crashed ast-grep',
        ),
    ],
)
def test_a_bad_trigger_is_an_error_at_its_line(repo, trigger, line, said):
    examples = 'examples: {fires: "func f() { time.Sleep(1) }"}'
    fields = trigger.replace('\n', '\n  ')
    repo.pit('bad', f'{examples}\ntrigger:\n  kind: syntax\n  {fields}')
    for result in (repo.fdd('validate'), repo.at_commit('fdd-syntax')):
        assert result.code == 1
        assert f'.fdd/pits/bad.md:{line}: ' in result.said and said in result.said


def test_each_trigger_needs_an_example_that_it_fires_on(repo):
    repo.rule('bare', kind='syntax', **PRINT)
    assert 'bare.md:2: error: a syntax trigger needs a `fires` example' in repo.fdd('validate').said
    triggers = [{'kind': 'syntax', **PRINT}, {'kind': 'syntax', **LOG}]
    repo.pit('bare', json.dumps({'trigger': triggers, 'examples': {'fires': 'print(1)'}}))
    assert 'matches no `fires` example' in repo.fdd('validate').said


@pytest.mark.slow
def test_a_rule_that_never_ends_is_named_and_the_others_hold(repo, monkeypatch):
    add_pit(repo, ENDLESS, 'slow()', name='slow')
    add_pit(repo, PRINT)
    assert repo.fdd('validate').code == 0
    monkeypatch.setattr(program, 'SECONDS', 1)
    repo.write('a.py', 'print(1)\n' * 100)
    result = repo.at_commit('fdd-syntax')
    assert result.code == 1
    assert '.fdd/pits/slow.md:3: ast-grep ran for over 1 seconds' in result.said
    assert 'a.py:1: print(1)' in result.said


def test_a_rule_that_crashes_on_one_file_is_named_at_every_gate(repo):
    trigger = {
        'language': 'python',
        'rule': {'any': [{'kind': 'lambda'}, {'matches': 'loop'}]},
        'utils': {'loop': {'kind': 'call', 'has': {'inside': {'matches': 'loop'}}}},
    }
    add_pit(repo, trigger, 'lambda: 1')
    said = '.fdd/pits/lesson.md:3: its rule crashed ast-grep'
    reply = Agent(repo).write('a.py', 'f(1)\n')
    assert reply.verdict == 'ask' and said in reply.reason
    repo.write('a.py', 'f(1)\n')
    repo.write('b.py', 'f(2)\n')
    for result in (repo.at_commit('fdd-syntax'), repo.in_ci('fdd-syntax')):
        assert result.code == 1 and said in result.said


@pytest.mark.usefixtures('_no_extra')
def test_without_the_extra_nothing_covered_passes_in_silence(repo):
    add_pit(repo, PRINT)
    repo.save()
    agent = Agent(repo)
    reply = agent.write('a.py', 'pass\n')
    assert reply.verdict == 'ask' and f'pip install {program.PACKAGE}' in reply.reason
    assert agent.write('a.md', 'print(1)\n').verdict == 'allow'
    repo.write('a.py', 'pass\n')
    for result in (repo.at_commit('fdd-syntax'), repo.in_ci('fdd-syntax'), repo.fdd('test')):
        assert result.code == 1 and 'additional_dependencies' in result.said


@pytest.mark.parametrize('language', languages.EXTENSIONS)
def test_ast_grep_reads_the_copies_of_each_language(language):
    broken = AstGrepRule(language, {'rule': {'kind': 'ERROR'}})
    garbage = '<</ ) ] } `\0" {{ : : (' if language != 'yaml' else 'a: [b\nc: ]]'
    alone = program.scan(language, [broken], [garbage])
    copied = program.scan(language, [broken], [garbage, ''])
    assert sorted(copied) == sorted(alone) != []


def test_the_extra_is_the_package_that_the_hooks_are_given(pytestconfig):
    assert f'syntax = {program.PACKAGE}\n' in (pytestconfig.rootpath / 'setup.cfg').read_text()
