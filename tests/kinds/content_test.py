import json

import pytest

from testing.agent import Agent
from testing.samples import Sample

SAMPLE = Sample(
    {'kind': 'content', 'pattern': r'\bprint\('},
    fires='create a.py\n+print(1)',
    passes='create a.py\n+pprint(1)',
)

RULE = {'kind': 'content', 'pattern': r'\bprint\(', 'scope': 'src/**'}
FILES = {'src/old.py': 'a = 1\nprint(a)\n'}


@pytest.mark.parametrize(
    ('fields', 'change', 'code'),
    [
        ({}, {'src/a.py': 'print(1)\n'}, 1),
        ({}, {'src/a.py': 'pprint(1)\n'}, 0),
        ({}, {'tools/a.py': 'print(1)\n'}, 0),
        ({}, {'src/old.py': 'a = 2\nprint(a)\n'}, 0),
        ({}, {'src/old.py': 'a = 1\r\nprint(a)\r\n'}, 0),
        ({}, {'src/old.py': 'a = 1\nprint(a)\nprint(a)\n'}, 1),
        ({}, {'src/a.py': 'print(1)  # fdd: ignore RULE\n'}, 0),
        ({}, {'src/a.py': 'print(1)  # fdd: ignore rule-2\n'}, 1),
        ({}, {'src/a.png': b'\x89PNG\0\1 print(1)'}, 0),
        ({}, {'src/a.py': 'print(1)\n'.encode('utf-16')}, 1),
        ({}, {'src/a.py': 'print("é")\n'.encode('cp1252')}, 1),
        ({}, {'src/a.py': '# 临时代码\nprint(1)\n'.encode('gbk')}, 1),
        ({'scope': '**'}, {'.fdd/notes.txt': 'print(1)\n'}, 0),
        ({'operations': 'create'}, {'src/old.py': 'print(2)\n'}, 0),
        ({'pattern': r'except:\s+pass'}, {'src/a.py': 'except:\n  pass\n'}, 0),
        ({'pattern': r'except:\s+pass', 'multiline': True}, {'src/a.py': 'except:\n  pass\n'}, 1),
        ({'must_match': '^# SPDX'}, {'src/a.py': 'a = 1\n'}, 1),
        ({'must_match': '^# SPDX'}, {'src/a.py': '#!/bin/x\n# SPDX: MIT\n'}, 0),
    ],
)
def test_at_commit(judged, fields, change, code):
    assert judged({**RULE, **fields}, FILES, change).code == code


def test_a_password_is_masked_before_its_line_is_cut_short(judged):
    line = f'print({"a, " * 28}"https://bob:hunter-two-{"x" * 30}@example.com")\n'
    result = judged(RULE, {}, {'src/a.py': line})
    assert result.code == 1 and 'hunter' not in result.out


def test_ci_judges_whole_files_unless_only_new(repo, judged):
    judged(RULE, FILES, {'b': 'x'})
    result = repo.in_ci()
    assert result.code == 1 and 'src/old.py:2' in result.out
    assert 'only_new' in result.out and 'gates' in result.out
    repo.rule(**RULE, only_new=True)
    assert repo.in_ci().code == 0


@pytest.mark.parametrize('client', ['claude', 'gemini', 'codex'])
def test_an_agent_is_judged_on_what_it_adds(repo, judged, client):
    judged(RULE, FILES, {'b': 'x'})
    agent = Agent(repo, client)
    assert agent.edit('src/old.py', 'a = 1', 'a = 2').verdict == 'allow'
    assert agent.write('src/old.py', 'b = 1\nprint(a)\n').verdict == 'allow'
    assert 'src/old.py:1' in agent.edit('src/old.py', 'a = 1', 'print(0)').reason
    assert agent.write('src/new.py', 'print(1)\n').verdict == 'deny'
    assert agent.shell("cat >> src/old.py <<'E'\nprint(2)\nE").verdict == 'deny'
    assert agent.shell("echo 'b = 2' >> src/old.py").verdict == 'allow'


def test_an_agent_may_write_anything_to_an_ignored_file(repo):
    repo.rule(**RULE)
    repo.write('.gitignore', 'scratch.py\n')
    assert Agent(repo).write('src/scratch.py', 'print(1)\n').verdict == 'allow'


def test_a_file_stays_created_until_the_base_has_it(repo, judged):
    assert judged({**RULE, 'operations': 'create'}, {}, {'src/a.py': 'a = 1\n'}).code == 0
    repo.save()
    repo.write('src/a.py', 'print(1)\n')
    assert repo.at_commit().code == repo.in_ci().code == 1


@pytest.mark.slow
def test_renamed_and_edited_files_keep_their_old_lines(judged):
    texts = {n: ''.join(f'v{n}_{i} = 1\n' for i in range(9)) + 'print(x)\n' for n in range(60)}
    before = {f'src/a{n}.py': text for n, text in texts.items()}
    after = {f'src/b{99 - n}.py': f'{text}more\n' for n, text in texts.items()}
    assert judged(RULE, before, dict.fromkeys(before) | after).code == 0


@pytest.mark.slow
def test_a_thousand_appends_in_one_line(repo):
    repo.rule(**RULE)
    line = 'echo a >> a.py\n' * 1000 + "echo 'print(1)' >> a.py"
    repo.write('src/a.py', '')
    assert 'src/a.py:1001' in Agent(repo).shell(f'cd src\n{line}').reason


def test_a_codex_hunk_is_judged_below_its_anchor(repo):
    repo.rule(kind='content', pattern=r'except:\s+pass', multiline=True)
    repo.write('a.py', 'except:\n    log()\ndef g():\n    log()\n')
    patch = '*** Begin Patch\n*** Update File: a.py\n@@ {}\n-    log()\n+    pass\n*** End Patch\n'
    agent = Agent(repo, 'codex')
    replies = [
        agent.call('apply_patch', command=patch.format(at)) for at in ('def g():', 'except:')
    ]
    assert [reply.verdict for reply in replies] == ['allow', 'deny']


@pytest.mark.slow
def test_the_generated_skill_and_plugin_are_not_scanned(repo):
    repo.rule(kind='content', pattern='launch')
    repo.fdd('generate', '--agent', 'claude', '--agent', 'codex', '--agent', 'opencode')
    repo.write('web/plugins/fdd-hooks.js', 'launch()\n')
    repo.write('.claude/skills/ours/SKILL.md', 'launch\n')
    (result,) = repo.fdd('check', '--json').json()
    ours = {'web/plugins/fdd-hooks.js', '.claude/skills/ours/SKILL.md'}
    assert {path for path in result['changedFiles'] if not path.endswith('.json')} == ours


@pytest.mark.parametrize(
    ('example', 'code'),
    [('update a.py\n+other', 1), ('create a.py\n+other', 0), ('update a.py\n-# Licence', 0)],
)
def test_an_example_of_required_text_is_told_its_form(repo, example, code):
    trigger = {'kind': 'content', 'must_match': 'Licence', 'scope': '*.py'}
    repo.pit('rule', json.dumps({'trigger': [trigger], 'examples': {'fires': [example]}}))
    result = repo.fdd('test')
    assert result.code == code and 'Widen' not in result.said
    assert ('Write `create PATH` with other text' in result.said) == bool(code)
