"""Random pits and random edits: the three gates agree, and the screen changes nothing."""

import random

import pytest

from fdd_hooks import clients
from testing.agent import Agent

PATHS = ['a.py', 'src/a.py', 'src/b.txt', 'src/deep/c.py', 'db/1.sql', 'db/.x', 'app/[id]/p.py']
GLOBS = ['**', '*.py', '**/*.py', 'src', 'src/*', 'src/**', '{db,app}/**', 'app/[id]/*', 'db/?.sql']
LINES = ['x = 1', 'TODO one', 'todo two', 'print(x)', '# SPDX', 'DROP TABLE t', 'naïve']
PATTERNS = ['TODO', '(?i)todo', r'^print\(', 'DROP|SPDX', r'\bx\b', 'ï', r'one$']


def random_trigger(chance):
    if chance.random() < 0.5:
        permissions = {op: chance.choice(['deny', 'allow']) for op in ('create', 'update')}
        trigger = {'kind': 'protect', 'paths': chance.sample(GLOBS, 2)}
        extras = {
            'permissions': {**permissions, 'delete': 'deny'},
            'added': chance.choice(PATTERNS),
            'removed': chance.choice(PATTERNS),
        }
    else:
        # Without only_new, CI also judges the old lines, as the design says.
        trigger = {'kind': 'content', 'only_new': True}
        trigger[chance.choice(['pattern', 'pattern', 'must_match'])] = chance.choice(PATTERNS)
        extras = {'scope': chance.choice(GLOBS), 'operations': chance.choice(['create', 'update'])}
    extras |= {'exclude': chance.choice(GLOBS[1:]), 'action': 'warn'}
    return trigger | {key: value for key, value in extras.items() if chance.random() < 0.25}


def random_edit(chance, repo):
    """The tool call, and the file and text that it leaves."""
    path, line = chance.choice(PATHS), chance.choice(LINES)
    old = repo.read(path) if repo.exists(path) else None
    fresh = ''.join(f'{each}\n' for each in chance.sample(LINES, 2))
    edits = [(lambda agent: agent.write(path, fresh), fresh)]
    edits.append((lambda agent: agent.shell(f"echo '{line}' >> '{path}'"), f'{old or ""}{line}\n'))
    if old:
        first = old.split('\n')[0]
        edits.append((lambda agent: agent.edit(path, first, line), old.replace(first, line, 1)))
        edits.append((lambda agent: agent.shell(f"rm '{path}'"), None))
    call, new = chance.choice([edit for edit in edits if edit[1] != old])
    return call, path, new


@pytest.mark.shortcut
@pytest.mark.parametrize('seed', range(6))
@pytest.mark.slow
def test_one_verdict(repo, monkeypatch, seed):
    chance = random.Random(seed)
    for path in PATHS:
        repo.write(f'{path.rpartition("/")[0] or "."}/keep', '')
    for path in chance.sample(PATHS, 5):
        repo.write(path, ''.join(f'{line}\n' for line in chance.sample(LINES, 3)))
    seen = set()
    for _ in range(4):
        triggers = [random_trigger(chance) for _ in range(2)]
        for number, trigger in enumerate(triggers):
            repo.rule(f'p{number}', **trigger)
        repo.save()
        for _ in range(8):
            call, path, new = random_edit(chance, repo)
            denials = [call(Agent(repo, name)).verdict == 'deny' for name in clients.NAMES]
            with monkeypatch.context() as plain:
                plain.setenv('FDD_JUDGE_ALL', '1')
                denials.append(call(Agent(repo)).verdict == 'deny')
            (repo.path / path).unlink() if new is None else repo.write(path, new)
            denials += [repo.at_commit().code == 1, repo.in_ci().code == 1]
            assert len(set(denials)) == 1, (triggers, path, new, denials)
            seen.add(denials[0])
            repo.git('reset', '-q', '--hard')
    assert seen == {False, True}
