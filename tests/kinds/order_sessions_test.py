"""Over random sessions, a precondition is met exactly if the latest run passed on today's files.

Each line really runs. The stand-in for `pytest` logs the files that it meets and how it ends, and
the verdicts are compared with that log. `FDD_SEEDS=200` tries more sessions.
"""

import os
import random

import pytest

from testing.agent import Agent
from testing.repo import Repo

SEEDS = int(os.environ.get('FDD_SEEDS', '3'))
STEPS = 30
FILES = ('src/a.py', 'src/b.py', 'src/new.py', 'docs/conf.py', 'build/ignored.py')
RULES = {'git push': ('src', 'docs'), 'npm publish': ('src',), 'terraform apply': ()}
SINCE = {'git push': 'edit', 'npm publish': 'src/**', 'terraform apply': 'session'}
PYTEST = r"""#!/bin/sh
case "$1" in --version|--collect-only) exit 0;; esac
{ echo "$RESULT"; grep -r '' src docs; } > "$LOG"
echo "$$" > .coverage
exit "$RESULT"
"""
RUNS = (
    'pytest',
    'pytest tests/test_a.py',
    'cd . && pytest -q && git status',
    'git stash -q && pytest',
    'git pull -q --rebase --autostash && pytest',
    'pytest && git add -A src docs && git commit -qm tested',
    'pytest && git stash -q',
    'pytest && git pull -q --rebase --autostash',
)
# No gate can tell how these ended, or what they met, so they need not count.
UNPROVABLE = (
    'pytest | cat',
    'pytest || true',
    'git stash -q && pytest && git stash pop -q',
    'git checkout -q HEAD~ && pytest && git checkout -q -',
)
OTHERS = (
    'pytest --version',
    'pytest --collect-only',
    'git stash -q',
    'git stash pop -q',
    'git pull -q --rebase --autostash',
    'git add -A src docs && git commit -qm work',
    'git reset -q HEAD~',
    'git reset -q --keep HEAD~',
    'git switch -q side',
    'git switch -q main',
    'git cherry-pick side',
)


class Play:
    def __init__(self, repo, folder, seed):
        self.random = random.Random(seed)
        self.repo = repo
        for number, (command, since) in enumerate(SINCE.items()):
            rule = {'kind': 'command', 'runs': command, 'unless_ran': r'^pytest\b', 'since': since}
            repo.rule(f'rule-{number}', **rule)
        repo.write('.gitignore', 'build/\n')
        for name in ('src/a.py', 'src/b.py', 'docs/conf.py'):
            repo.write(name)
        repo.save()
        for _ in range(STEPS):  # so that no reset gets past the rules
            repo.git('commit', '-q', '--allow-empty', '-m', 'more')
        self.upstream = repo.clone(folder / 'upstream')
        repo.git('remote', 'add', 'origin', self.upstream.path.as_uri())
        repo.git('fetch', '-q')
        repo.git('branch', '-qu', 'origin/main')
        repo.git('branch', '-q', '--track', 'side', 'origin/main')
        Repo(folder).write('bin/pytest', PYTEST, executable=True)
        self.log = folder / 'log'
        self.env = {'PATH': f'{folder}/bin:{os.environ["PATH"]}', 'LOG': str(self.log)}
        self.client = self.random.choice(['claude', 'gemini', 'codex', 'opencode'])
        self.agent = Agent(repo, self.client)
        self.story = []
        self.is_proven = False  # the latest line with a run says that it passed
        self.edited = set()  # the folders written during its call, or by a tool since then

    def step(self):
        steps = (self.run, self.unprovable, self.other, self.edit, self.script, self.teammate)
        self.random.choices(steps, weights=(6, 1, 7, 1, 2, 2))[0]()

    def run(self):
        line = self.random.choice(RUNS)
        self.edited = set()
        beside = self.random.choice([self.edit, self.script, *[None] * 6])
        if beside == self.script and not line.startswith(('pytest', 'cd')):
            beside = self.edit  # a script's work cannot be told from that of the line's own pull
        self.is_proven = self.call(line, fails=self.random.random() < 0.2, beside=beside)

    def unprovable(self):
        self.call(self.random.choice(UNPROVABLE), fails=self.random.random() < 0.5)
        self.is_proven = False

    def other(self):
        self.call(self.random.choice(OTHERS))

    def call(self, line, *, fails=False, beside=None):
        assert self.agent.shell(line).verdict == 'allow'
        code = self.repo.run('sh', '-c', line, env={**self.env, 'RESULT': str(int(fails))}).code
        self.story.append(f'{line} -> {code}')
        if beside:
            self.story.append('and before its call ended:')
            self.edited.add(beside().partition('/')[0])
        self.agent.finish(succeeds=code == 0)
        if self.repo.git('ls-files', '--unmerged'):
            self.repo.run('git', 'rebase', '--abort')
            self.repo.git('reset', '-q', '--hard')
        return code == 0

    def edit(self):
        editor, name = Agent(self.repo, self.client), self.random.choice(FILES)
        editor.write(name)
        self.change(self.repo, name, 'edit')
        editor.finish()
        self.edited.add(name.partition('/')[0])
        return name

    def script(self):
        name = self.random.choice(FILES)
        self.change(self.repo, name, 'a script writes')
        return name

    def teammate(self):
        if self.random.random() < 0.7:
            folder = self.random.choice(['src', 'docs'])
            self.change(self.upstream, f'{folder}/theirs.py', 'a teammate commits')
        self.upstream.save()

    def change(self, repo, name, how):
        repo.write(name, f'text {len(self.story)}\n')
        self.story.append(f'{how} {name}')

    def has_passed_on_these_files(self, folders):
        if not self.log.exists():
            return False
        result, *tested = self.log.read_text().splitlines()
        now = self.repo.run('grep', '-r', '', 'src', 'docs').out.splitlines()
        differing = set(tested).symmetric_difference(now)
        return result == '0' and not any(row.startswith(folders) for row in differing)

    def check(self):
        verdicts = set()
        for command, folders in RULES.items():
            reply = Agent(self.repo, self.client).shell(command)
            story = '\n'.join([*self.story, f'{command}: {reply.reason or "allowed"}'])
            has_passed = self.has_passed_on_these_files(folders)
            if reply.verdict == 'allow':
                assert has_passed, story
            elif self.is_proven and self.edited.isdisjoint(folders):
                assert not has_passed, story
            verdicts.add(reply.verdict)
        return verdicts


@pytest.mark.parametrize('seed', range(SEEDS))
def test_a_precondition_is_met_exactly_by_a_pass_on_the_files_that_are_there(repo, tmp_path, seed):
    play = Play(repo, tmp_path, seed)
    for _ in range(STEPS):
        play.step()
        play.check()

    play.edited = set()
    play.is_proven = play.call('pytest')
    assert play.check() == {'allow'}
