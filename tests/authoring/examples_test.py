import json

import pytest

from fdd_hooks.authoring import examples
from fdd_hooks.model import Pit
from fdd_hooks.pits import pit_file, rulebook, writer
from fdd_hooks.repo.checkout import find

FROZEN = {'kind': 'protect', 'paths': ['db/**'], 'permissions': {'update': 'deny', 'read': 'deny'}}
GENERATED = {'kind': 'protect', 'paths': ['gen/**'], 'unless_changed': ['api.yaml']}
PAIRED = {'kind': 'change', 'when_changed': ['<p>/src/**'], 'must_change': ['<p>/tests/**']}
ADDS = {'kind': 'change', 'when_changed': ['a.py'], 'added': 'import'}
NPM = {'kind': 'command', 'pattern': '^npm i'}
PUSH = {'kind': 'command', 'pattern': '^git push', 'unless_ran': '^pytest'}
PRINT = {'kind': 'content', 'pattern': r'print\(|delete', 'scope': ['src/**/*.{py,pyi}']}
HEADER = {'kind': 'content', 'must_match': 'SPDX', 'scope': ['src']}
NOTE = {'kind': 'ai-context', 'when_touching': ['pay/**']}
MAIN = {'kind': 'branch', 'branches': ['main']}
TICKET = {'kind': 'commit-message', 'must_match': r'[A-Z]+-\d+'}
EXTERNAL = {'kind': 'external', 'tool': 'husky', 'ref': '.husky/pre-push'}


def verdict(triggers, example):
    """`fires` or `passes`, or else the error."""
    fields = {'trigger': triggers, 'examples': {'fires': [example], 'passes': [example]}}
    record, problems = pit_file.parse(writer.render(fields, 'body'), '.fdd/pits/pit.md')
    assert not problems, list(map(str, problems))
    outcomes = examples.outcomes(Pit(record))
    held = [outcome.expected for outcome in outcomes if not outcome.fault]
    return ' and '.join(held) or outcomes[0].fault


@pytest.mark.parametrize(
    ('triggers', 'example', 'expected'),
    [
        (FROZEN, 'update db/1.sql', 'fires'),
        (FROZEN, 'update ./db/my file.sql', 'fires'),
        (FROZEN, r'update "db\my file"', 'fires'),
        (FROZEN, 'read db/1.sql', 'fires'),
        (FROZEN, 'create db/2.sql', 'passes'),
        (FROZEN, 'update src/db/1.sql', 'passes'),
        ({**FROZEN, 'exclude': ['db/*.md']}, 'update db/a.md', 'passes'),
        ({**FROZEN, 'gates': ['ci']}, 'update db/1.sql', 'fires'),
        ({**FROZEN, 'gates': ['ci']}, 'read db/1.sql', 'passes'),
        ({**FROZEN, 'except_authors': ['Test']}, 'update db/1.sql', 'fires'),
        (GENERATED, 'delete gen/a.ts', 'fires'),
        (GENERATED, 'update gen/a.ts\nupdate api.yaml', 'passes'),
        (PAIRED, 'update a/src/x\nupdate b/tests/x', 'fires'),
        (PAIRED, 'update a/src/x\ncreate a/tests/x', 'passes'),
        (ADDS, 'update a.py\n+import os', 'fires'),
        (ADDS, 'update a.py\n import os\n\n+x = 1', 'passes'),
        (ADDS, 'update a.py\n-import os', 'passes'),
        ({**GENERATED, 'removed': 'def'}, 'delete gen/a.py\n-def f():', 'fires'),
        (NPM, 'cd web && sudo npm i', 'fires'),
        (NPM, 'ls\nnpm i', 'fires'),
        (NPM, 'echo "npm i"', 'passes'),
        (NPM, 'update Makefile\n all:\n+\tnpm i', 'fires'),
        (NPM, 'update README.md\n+npm i', 'passes'),
        ({**NPM, 'gates': ['commit'], 'action': 'warn'}, 'npm i', 'fires'),
        ([NPM, {**NPM, 'pattern': ' -g', 'action': 'allow'}], 'npm i -g bun', 'passes'),
        (PUSH, 'pytest || git push', 'fires'),
        (PUSH, 'pytest && git push', 'passes'),
        (PUSH, 'run pytest\nrun git push', 'passes'),
        (PUSH, 'run pytest\nupdate a.py\nrun git push', 'fires'),
        (NPM, 'run npm i\nupdate a.py', 'fires'),
        (PRINT, 'print("é")', 'fires'),
        (PRINT, 'delete from users', 'fires'),
        (PRINT, 'delete user.name', 'fires'),
        (PRINT, 'print(1)  # fdd: ignore pit', 'passes'),
        (PRINT, 'create tools/a.py\n+print(1)', 'passes'),
        ({**PRINT, 'operations': ['update'], 'only_new': True}, 'print(1)', 'fires'),
        ({**PRINT, 'scope': ['v[0-9]/?/<name>.py']}, 'print(1)', 'fires'),
        ({**PRINT, 'pattern': r'a\nb', 'multiline': True}, 'a\nb', 'fires'),
        (HEADER, 'x = 1', 'fires'),
        (HEADER, 'create table users', 'fires'),
        (HEADER, '# SPDX\nx = 1', 'passes'),
        (HEADER, 'update src/a.py\n-# SPDX', 'fires'),
        (HEADER, 'create docs/a.md', 'passes'),
        (NOTE, 'read pay/a.py', 'fires'),
        (NOTE, 'update b.py', 'passes'),
        (MAIN, 'main', 'fires'),
        (MAIN, 'mainly', 'passes'),
        ({**MAIN, 'paths': ['src/**']}, 'main', 'fires'),
        ({**MAIN, 'paths': ['src/**']}, 'on main\nupdate docs/a.md', 'passes'),
        (TICKET, 'update docs', 'fires'),
        (TICKET, 'Mend it\n\nAB-1', 'passes'),
        ([NPM, TICKET], 'run ls', 'passes'),
        ([NPM, TICKET], 'commit npm i, for AB-1', 'passes'),
        ([NPM, FROZEN], 'npm i', 'fires'),
        ([NPM, FROZEN], 'update db/1.sql', 'fires'),
    ],
)
def test_example(triggers, example, expected):
    assert verdict(triggers, example) == expected


@pytest.mark.parametrize(
    ('triggers', 'example', 'fix'),
    [
        (FROZEN, 'db/1.sql', '`update PATH`'),
        (FROZEN, 'rm db/1.sql', '`update PATH`'),
        (FROZEN, 'update db/1.sql\nedit db/2.sql', '`update PATH`'),
        (PAIRED, 'read a/src/x', '`update PATH`'),
        (NPM, 'update package.json', 'a command'),
        (NPM, 'on main', 'a command'),
        (MAIN, 'update a.py', "a branch's name"),
        (EXTERNAL, 'anything', 'takes none'),
        ({**PRINT, 'exclude': ['src']}, 'print(1)', '`create PATH`'),
        (NPM, '$(' * 300 + 'npm i' + ')' * 300, 'cannot be judged'),
    ],
    ids=lambda value: str(value)[:30],
)
def test_example_that_nothing_can_judge_is_an_error(triggers, example, fix):
    assert fix in verdict(triggers, example)


def test_today_plays_no_part(repo):
    trigger = {'kind': 'change', 'when_changed': ['a'], 'must_change': ['b']}
    scope = 'scope: {branch: elsewhere}'
    repo.pit('pair', f'trigger: [{json.dumps(trigger)}]\n{scope}\nexamples: {{fires: update a}}')
    repo.save()
    repo.git('switch', '-qc', 'work')
    repo.write('b')
    assert repo.fdd('ack', 'pair', '--path', 'a', '--reason', 'why').code == 0

    book = rulebook.load(find(str(repo.path)))
    assert examples.problems(book, book.pits) == []


def test_must_run_falls_due_and_is_not_run(repo):
    trigger = {'kind': 'change', 'when_changed': ['a'], 'must_run': ['touch ran']}
    repo.pit('required', f'trigger: [{json.dumps(trigger)}]\nexamples: {{fires: update a}}')

    assert repo.fdd('test').code == 0
    assert not repo.exists('ran')


def test_problem_is_at_the_line_of_the_example(repo):
    repo.pit('npm', f'trigger: [{json.dumps(NPM)}]\nexamples:\n  fires:\n    - npm i\n    - yarn')

    book = rulebook.load(find(str(repo.path)))
    (problem,) = examples.problems(book, book.pits)
    assert (problem.path, problem.line, problem.level) == ('.fdd/pits/npm.md', 6, 'incomplete')
