from pathlib import Path

import pytest

from fdd_hooks.authoring.suggest import offers
from fdd_hooks.gates.agent.screen import Screen
from fdd_hooks.packs import builtin
from testing.agent import Agent
from testing.repo import Repo

TWO_TESTS = (
    'def test_total():\n    assert total() == 3\n\n\ndef test_empty():\n    assert empty()\n'
)
TOTAL, EMPTY = TWO_TESTS.split('\n\n\n')
KEY = ' '.join(['-----BEGIN', 'EC', 'PRIVATE', 'KEY-----\n']) + 'bm90IGEgcmVhbCBrZXkgYXQgYWxs\n'


def add(repo, *names):
    for name in names:
        result = repo.fdd('pack', 'add', name)
        assert result.code == 0, result.said
    repo.save()


@pytest.mark.slow
def test_the_examples_hold_and_old_faults_leave_ci_green(repo):
    repo.write('.env', 'A=1\n')
    repo.write('tests/server.key', KEY)
    repo.write('tests/test_old.py', f'import os  # noqa\n@pytest.mark.skip\n{TWO_TESTS}')
    repo.write('release.sh', '#!/bin/sh\ngit push --force\nrm -rf ~\n')
    repo.save()
    repo.git('switch', '-qc', 'packs')
    add(repo, *builtin.names())

    assert {row['holds'] for row in repo.fdd('test', '--json').json()['examples']} == {True}
    assert [row for row in repo.fdd('validate', '--json').json() if row['warnings']] == []
    assert repo.in_ci().code == 0
    repo.write('.env', 'A=2\n')
    assert repo.at_commit().code == 0


@pytest.mark.slow
def test_lines_that_lose_work_are_stopped_and_their_near_misses_pass(tmp_path, monkeypatch):
    home = tmp_path / 'home'
    (home / 'docs').mkdir(parents=True)
    monkeypatch.setenv('HOME', str(home))
    repo = Repo.create(home / 'projects/repo')
    repo.write('a.txt')
    repo.write('src/b.txt')
    add(repo, 'git-safety', 'file-safety')
    repo.git('branch', 'topic')
    repo.git('switch', '-qc', 'old')
    repo.save('Only on old')
    repo.git('switch', '-q', 'main')
    repo.write('a.txt', 'stashed\n')
    repo.git('stash')
    for name in ('a.txt', 'src/b.txt', 'new.txt'):
        repo.write(name, 'mine\n')
    agent = Agent(repo)

    wrong = []
    for row in Path(__file__).with_name('lines.txt').read_text().splitlines()[1:]:
        is_stopped = '-safety/no-' in agent.shell(row[2:]).reason
        if is_stopped != row.startswith('!'):
            wrong.append(row)
    assert wrong == []


@pytest.mark.slow
def test_git_safety_asks_only_when_something_is_at_stake(repo):
    repo.write('cart.go')
    add(repo, 'git-safety')
    repo.git('branch', 'spare')
    agent = Agent(repo)
    for line in ('git checkout main -- cart.go', 'git branch -D spare', 'git reset --hard'):
        assert agent.shell(line).verdict == 'allow', line
    assert agent.shell('git filter-repo --force').verdict == 'ask'
    assert agent.shell('git push --force').verdict == 'deny'
    repo.write('cart.go', 'mine\n')
    reply = agent.shell('git restore cart.go')
    assert reply.verdict == 'ask'
    assert 'git restore cart.go: would lose the uncommitted edits to cart.go' in reply.reason


@pytest.mark.shortcut
def test_a_harmless_call_loads_no_pit(repo, monkeypatch):
    repo.write('src/cart.py')
    repo.write('src/cart.ts')
    add(repo, *builtin.names())
    loaded = []
    candidates = Screen.candidates

    def watched(*args):
        loaded.extend(trigger.pit.id for trigger in candidates(*args))
        return candidates(*args)

    monkeypatch.setattr(Screen, 'candidates', watched)
    agent = Agent(repo)
    for line in ('ls -la', 'git status -s', 'git push', 'git stash pop', 'git branch', 'rm a'):
        agent.shell(line)
    agent.shell('git fetch origin main')
    agent.shell('cat src/cart.py && pytest -q && git commit -m "Add a cart"')
    agent.read('src/cart.py')
    agent.edit('src/cart.py', new='total = sum(prices)  # in cents')
    agent.edit('src/cart.ts', new='const total = sum(prices); // in cents')
    assert loaded == []
    agent.shell('git stash drop')
    assert loaded == ['git-safety/no-stash-drop']


def test_secrets_are_neither_read_nor_committed(repo):
    repo.write('.gitignore', '.env\n')
    repo.write('.env.example', 'TOKEN=\n')
    add(repo, 'secrets')
    agent = Agent(repo)
    assert agent.shell('cp .env.example .env').verdict == 'allow'
    repo.write('.env', 'TOKEN=1\n')
    for line, verdict in [
        ('cat .env', 'deny'),
        ('grep -r TOKEN .', 'deny'),
        ("grep -r --exclude='.env*' TOKEN .", 'allow'),
        ('cat .env.example', 'allow'),
    ]:
        assert agent.shell(line).verdict == verdict, line
    assert agent.write('settings.txt', KEY).verdict == 'deny'
    repo.git('add', '-f', '.env')
    assert 'secrets/no-env-files' in repo.at_commit().said


@pytest.fixture
def tested(repo):
    repo.write('tests/test_cart.py', TWO_TESTS)
    add(repo, 'honest-tests')
    repo.git('switch', '-qc', 'work')
    return repo


@pytest.mark.slow
@pytest.mark.parametrize(
    ('line', 'is_lost'),
    [
        ('rm tests/test_cart.py', True),
        ('mv tests/test_cart.py cart.txt', True),
        ('git mv tests/test_cart.py tests/test_basket.py', False),
        ('mv tests checks', False),
        ('cp tests/test_cart.py tests/test_b.py && rm tests/test_cart.py', False),
    ],
)
def test_a_line_may_move_a_file_of_tests_but_not_drop_it(tested, line, is_lost):
    assert Agent(tested).shell(line).verdict == ('ask' if is_lost else 'allow')
    tested.run('sh', '-ec', line)
    assert ('no-deleted-tests' in tested.at_commit().said) == is_lost


@pytest.mark.slow
@pytest.mark.parametrize(
    ('elsewhere', 'new', 'is_lost'),
    [
        ('', '', True),
        ('def test_other():\n    pass\n', '', True),
        ('', EMPTY.replace('test_empty', 'test_nothing'), False),
        (EMPTY, '', False),
    ],
    ids=['deleted', 'deleted beside a new one', 'renamed', 'moved'],
)
def test_every_gate_tells_a_deleted_test_from_a_replaced_one(tested, elsewhere, new, is_lost):
    tested.write('tests/test_more.py', elsewhere)
    tested.save()
    reply = Agent(tested).edit('tests/test_cart.py', EMPTY, new)
    assert ('test_empty' in reply.reason) == is_lost
    tested.write('tests/test_cart.py', f'{TOTAL}\n\n\n{new}')
    assert ('test_empty' in tested.at_commit().said) == is_lost
    tested.save()
    assert ('test_empty' in tested.in_ci().said) == is_lost


@pytest.mark.slow
def test_a_test_that_the_base_lacks_may_go(tested):
    draft = 'def test_draft():\n    pass\n'
    tested.write('tests/test_cart.py', f'import os\n{TWO_TESTS}{draft}')
    tested.save()
    assert Agent(tested).edit('tests/test_cart.py', draft, '').verdict == 'allow'


def test_unless_replaced_needs_removed(repo):
    repo.rule(kind='protect', paths='tests/**', unless_replaced=True)
    assert '`unless_replaced` needs `removed`' in repo.fdd('validate').said


@pytest.mark.slow
def test_init_and_suggest_offer_the_packs_and_add_none(repo):
    assert sorted(offers.STOPS) == builtin.names()
    repo.write('a.txt')
    repo.save()
    for verb in (['init'], ['suggest', '--write']):
        said = repo.fdd(*verb).out
        assert all(f'fdd pack add {name}' in said for name in builtin.names())
    assert not repo.exists('.fdd/packs')
    repo.fdd('pack', 'add', 'secrets')
    assert 'fdd pack add secrets' not in repo.fdd('suggest').out
