"""Changes on which the gates could disagree, or cry wolf."""

import json
import re

import pytest

from fdd_hooks.support import command_template
from testing.agent import Agent
from testing.repo import PROJECT, Repo

NO_LOG = {'kind': 'content', 'pattern': 'console.log', 'only_new': True, 'exclude': 'vendor'}
HIT = 'console.log(1)\n'
FILLER = 'some other line of code\n' * 3
PASSWORD = {'kind': 'content', 'pattern': 'password = "', 'only_new': True}
NEWS = {'kind': 'change', 'when_changed': 'src/**', 'must_change': 'news/**'}


def fork(repo, rule, files):
    repo.rule(**rule)
    for name, content in files.items():
        repo.write(name, content)
    repo.save()
    repo.git('switch', '-qc', 'work')


def verdicts(repo):
    return repo.at_commit().code, repo.in_ci().code


def notebook(*lines, indent=1):
    source = '\n'.join(lines).splitlines(keepends=True)
    return json.dumps({'cells': [{'cell_type': 'code', 'source': source}]}, indent=indent)


@pytest.mark.parametrize(
    ('after', 'code'),
    [
        ({'a.js': f'if (x) {{\n    {HIT}}}\n'}, 0),
        ({'a.js': FILLER, 'b.ts': f'\t{HIT}'}, 0),
        ({'a.js': None, 'b.js': HIT, 'c.js': 'other\n'}, 0),
        ({'b.js': HIT}, 1),
        ({'a.js': FILLER, 'b.js': HIT, 'c.js': HIT}, 1),
        ({'a.js': FILLER, 'b.js': 'console.log(2)\n'}, 1),
        ({'a.js': None, 'renamed.js': FILLER + HIT, 'b.js': HIT}, 1),
        ({'vendor/v.js': FILLER, 'b.js': HIT}, 1),
    ],
)
def test_a_hit_that_is_indented_or_moved_is_not_new(judged, after, code):
    assert judged(NO_LOG, {'a.js': FILLER + HIT, 'vendor/v.js': FILLER + HIT}, after).code == code


@pytest.mark.parametrize(('source', 'code'), [('a.sh', 0), ('README.md', 1)])
def test_a_command_moves_only_from_another_script(judged, source, code):
    rule = {'kind': 'command', 'pattern': '^npm', 'only_new': True}
    after = {source: 'ls\n', 'b.sh': 'npm i\n'}
    assert judged(rule, {source: 'ls\nnpm i\n'}, after).code == code


def test_an_agent_moves_a_hit_in_two_calls(repo):
    fork(repo, NO_LOG, {'a.js': FILLER + HIT})
    agent = Agent(repo)
    assert agent.write('b.js', HIT).verdict == 'deny'
    repo.write('a.js', FILLER)
    assert agent.write('b.js', HIT).verdict == 'allow'
    repo.write('b.js', HIT)
    assert agent.write('c.js', HIT).verdict == 'deny'


@pytest.mark.parametrize('indent', [1, None])
@pytest.mark.parametrize(('line', 'code'), [('password = "b"', 1), ('x = "b"', 0)])
def test_a_notebook_s_cells_are_read_as_typed(repo, indent, line, code):
    fork(repo, PASSWORD, {'n.ipynb': notebook('password = "old"', indent=indent)})
    edited = notebook('password = "old"', line, indent=indent)
    assert Agent(repo).write('n.ipynb', edited).verdict == ('allow', 'deny')[code]
    repo.write('n.ipynb', edited)
    assert verdicts(repo) == (code, code)
    if code:
        assert f'n.ipynb:{7 if indent else 1}: password = "' in repo.at_commit().out


@pytest.mark.parametrize('pattern', ['"cell_type"', r'"!pip', 'pip'])
def test_a_notebook_s_json_is_still_read_and_no_hit_is_told_twice(judged, pattern):
    result = judged({'kind': 'content', 'pattern': pattern}, {}, {'n.ipynb': notebook('!pip')})
    assert (result.code, result.out.count('n.ipynb:')) == (1, 1)


@pytest.mark.slow
@pytest.mark.parametrize(
    'rule', [NO_LOG, {'kind': 'protect', 'paths': '*.dat', 'added': 'console', 'removed': '.'}]
)
@pytest.mark.parametrize('is_lfs', [False, True])
def test_a_filtered_file_is_judged_by_its_text(repo, rule, is_lfs):
    header = 'echo version https://git-lfs.github.com/spec/v1; ' * is_lfs
    repo.git('config', 'filter.store.clean', f'{header}git hash-object -w --stdin')
    repo.git('config', 'filter.store.smudge', 'git cat-file blob $(tail -1)')
    fork(repo, rule, {'.gitattributes': '*.dat filter=store\n', 'a.dat': HIT})
    assert Agent(repo).write('a.dat', f'{HIT}harmless\n').verdict == 'allow'
    repo.write('a.dat', f'{HIT}harmless\n')
    assert verdicts(repo) == (0, 0)
    assert Agent(repo).write('a.dat', HIT * 2).verdict == 'deny'
    repo.write('a.dat', HIT * 2)
    assert verdicts(repo) == ((0, 0) if is_lfs else (1, 1))


@pytest.mark.parametrize('has_own_pits', [False, True])
@pytest.mark.parametrize('glob', ['vendor/**', 'vendor/lib/**', 'vendor/lib/src/*', '*/lib/**'])
def test_a_protected_submodule(repo, tmp_path, glob, has_own_pits):
    library = Repo.create(tmp_path / 'library')
    library.write('src/a.c')
    if has_own_pits:
        library.rule(kind='protect', paths='other')
    library.save()
    allow = ('-c', 'protocol.file.allow=always')
    repo.git(*allow, 'submodule', '-q', 'add', str(library.path), 'vendor/lib')
    fork(repo, {'kind': 'protect', 'paths': glob, 'permissions': {'update': 'deny'}}, {})
    assert 'matches no file' not in repo.fdd('validate').out
    assert Agent(repo).write('vendor/lib/src/a.c').verdict == 'deny'
    assert Agent(repo).shell('cd vendor/lib && echo x >> src/a.c').verdict == 'deny'
    Repo(repo.path / 'vendor/lib').save()
    assert verdicts(repo) == (1, 1)


@pytest.mark.parametrize('in_own_commit', [False, True])
@pytest.mark.parametrize(
    ('line', 'code'),
    [
        ('rm news/1.md', 1),
        ('mv news/1.md news/2.md', 1),
        ('chmod +x news/1.md', 1),
        ('echo more >> news/1.md', 0),
        ('rm news/1.md; echo other > news/2.md', 0),
        ('touch news/2.misc', 0),
    ],
)
def test_a_companion_needs_new_text(repo, line, code, in_own_commit):
    fork(repo, NEWS, {'src/a.py': 'one\n', 'news/1.md': 'old\n'})
    repo.run('sh', '-c', line)
    if in_own_commit:
        repo.save()
    repo.write('src/a.py', 'two\n')
    assert verdicts(repo) == (code, code)


def test_a_companion_may_go_with_its_file(judged):
    before = {'src/a.py': 'one\n', 'news/1.md': 'old\n'}
    assert judged(NEWS, before, dict.fromkeys(before)).code == 0


def test_a_folder_s_name_never_reaches_make_as_code(repo, judged):
    rule = {'kind': 'change', 'when_changed': 'l/<pkg>/**', 'must_run': 'make PKG=<pkg>'}
    result = judged(rule, {'Makefile': 'all:\n\t@echo $(PKG)\n'}, {'l/$(shell touch x)/a': 'a'})
    assert (result.code, 'Rename the path' in result.out, repo.exists('x')) == (1, True, False)


@pytest.mark.parametrize(
    ('template', 'value', 'command'),
    [
        ('just test <p>', 'a;b', None),
        ('cd x && /usr/bin/make <p>', 'SHELL=evil', None),
        ('make -C l/<p>', 'my lib', "make -C l/'my lib'"),
        ('pytest l/<p>/make_test.py', '$id', "pytest l/'$id'/make_test.py"),
    ],
)
def test_a_task_runner_gets_only_plain_words(template, value, command):
    assert command_template.fill(template, {'p': value}) == command


def test_our_advice_leaves_room_for_the_pit_s(repo):
    repo.rule(kind='command', pattern='^uv sync$', message='Pass --frozen.')
    reason = Agent(repo).shell('uv sync').reason
    assert 'Pass --frozen.' in reason and 'Do not run' not in reason


@pytest.mark.parametrize(
    ('path', 'code'),
    [('app/migrations/0001_a.py', 1), ('migrations/2024_a/up.sql', 1), ('db/migrations/w.py', 0)],
)
def test_the_migrations_recipe_covers_numbered_files_only(judged, path, code):
    recipes = (PROJECT / 'docs/recipes.md').read_text()
    glob = re.search(r"'(\*\*/migrations/.*)'", recipes)[1]
    assert judged({'kind': 'protect', 'paths': glob}, {path: 'a'}, {path: 'b'}).code == code
