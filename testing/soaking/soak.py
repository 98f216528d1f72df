"""The steps of a soak. Each collects the faults that it sees, and the next still runs."""

import json
import shutil
import sys

from testing.agent import Agent
from testing.repo import Repo
from testing.soaking import pits

_OURS = ('.fdd', '.claude', '.soak')
_SIGNS_OF_A_FAULT = ('Traceback', 'could not check', 'could not be judged')


class Soak:
    def __init__(self, source, scratch):
        self.faults = []
        self.repo = Repo(scratch / 'clone')
        Repo(scratch).git('clone', '-q', '--shared', str(source), str(self.repo.path))
        self.repo.git('remote', 'remove', 'origin')
        self.repo.git('switch', '-qC', 'main')
        self.tip = self.repo.git('rev-parse', 'HEAD')

    def run(self, commits, gated_commits, transcripts):
        self.add_pits()
        self.backtest(commits)
        if transcripts:
            self.replay(transcripts)
        self.take_through_the_gates(gated_commits)

    def add_pits(self):
        repo = self.repo
        for folder in _OURS:  # the repository's own rules and hooks could run its programs
            repo.git('rm', '-rqf', '--ignore-unmatch', folder)
            shutil.rmtree(repo.path / folder, ignore_errors=True)
        dealt = pits.for_files(repo.git('ls-files', '-z').split('\0'))
        for pit_id, pit in dealt.items():
            repo.pit(pit_id, json.dumps(pit))
        repo.write(*pits.MANIFEST)
        for pack in pits.PACKS:
            self._fdd('pack', 'add', pack)
        self._fdd('generate', '--agent', 'claude')
        self._fdd('validate')
        print(f'{len(dealt)} pits and {len(pits.PACKS)} packs, at {self.tip[:10]}')

    def backtest(self, commits):
        result = self._json('backtest', '--json', '--commits', str(commits))
        if result is None:
            return
        for pit in result['pits']:
            for limit in pit['limits']:
                if limit['reason'].startswith('given up'):
                    self.faults.append(f'backtest: {pit["id"]}: {limit["reason"]}')
            if pit['unreadable']:
                self.faults.append(f'backtest: {pit["id"]}: cannot read {pit["unreadable"]}')
        fired = sum(bool(pit['stopped'] or pit['warned']) for pit in result['pits'])
        print(f'backtest: {result["commits"]} commits, on which {fired} pits fired')

    def replay(self, transcripts):
        result = self._json('backtest', '--json', '--sessions', *transcripts)
        if result is None:
            return
        for pit in result['pits']:
            if pit['unjudged']:
                self.faults.append(f'replay: {pit["id"]}: {pit["unjudged"]} calls were not judged')
        if unjudged := result['skipped']['unjudged_calls']:
            self.faults.append(f'replay: {unjudged} calls were not judged at all')
        fired = sum(bool(pit['stopped'] or pit['warned']) for pit in result['pits'])
        print(f'replay: {result["calls"]} calls of {result["sessions"]} sessions, ', end='')
        print(f'on which {fired} pits fired; skipped: {result["skipped"]}')

    def take_through_the_gates(self, count):
        """Make the last commits again, on a branch whose base holds the pits."""
        repo = self.repo
        listed = repo.git('rev-list', '--first-parent', f'--max-count={count + 1}', self.tip)
        start, *commits = reversed(listed.split())
        repo.git('add', '-f', *_OURS)
        self._restore(start)
        repo.git('reset', '-q', '--soft', start)
        repo.save('Add the pits')
        repo.git('switch', '-qc', 'work')
        for commit in commits:
            self._make_again(commit)
        self._report('in CI', 'check', '--all', '--json')
        logged = self._json('log', '--json') or []
        for entry in logged:
            if entry['unjudged']:
                self.faults.append(f'the log has an unjudged finding: {entry}')
        print(f'gates: {len(commits)} commits, with {len(logged)} findings in the log')

    def _make_again(self, commit):
        repo, where = self.repo, f'at {commit[:10]}'
        agent = Agent(repo, session=commit, real=True)
        self._reply(where, agent.send('prompt', prompt='go'))
        self._restore(commit)
        message = repo.run('git', 'log', '-1', '--format=%B', commit).out
        repo.write('.git/COMMIT_EDITMSG', message)
        as_in_a_commit = {'PRE_COMMIT': '1', 'GIT_INDEX_FILE': '.git/index'}
        names = repo.git('diff', '--cached', '--name-only', '--diff-filter=d', '-z').split('\0')
        hook = ('hook', 'fdd-all', '--format=json')
        self._report(where, *hook, *filter(None, names), env=as_in_a_commit)
        self._report(where, *hook, '.git/COMMIT_EDITMSG', env=as_in_a_commit)
        repo.git('commit', '-q', '--allow-empty', '--allow-empty-message', '-F.git/COMMIT_EDITMSG')
        self._reply(where, agent.send('stop'))

    def _restore(self, commit):
        but_ours = [f':(exclude){folder}' for folder in _OURS]
        self.repo.git('restore', '--staged', '--worktree', f'--source={commit}', '.', *but_ours)

    def _reply(self, where, reply):
        if any(sign in reply.message for sign in _SIGNS_OF_A_FAULT):
            self.faults.append(f'{where}: the agent gate says: {reply.message}')

    def _report(self, where, *args, env=None):
        for entry in self._json(*args, env=env, codes=(0, 1)) or []:
            if 'error' in entry:
                self.faults.append(f'{where}: {entry["pitfallId"]}: {entry["error"]}')

    def _json(self, *args, **options):
        result = self._fdd(*args, **options)
        try:
            return result.json()
        except ValueError:
            self.faults.append(f'fdd {args[0]} printed no JSON: {result.said[-2000:]}')
            return None

    def _fdd(self, *args, env=None, codes=(0,)):
        """In a process of its own, which ignores the clone's modules."""
        result = self.repo.run(sys.executable, '-I', '-m', 'fdd_hooks', *args, env=env)
        if result.code not in codes or any(sign in result.err for sign in _SIGNS_OF_A_FAULT):
            self.faults.append(f'fdd {args[0]} exited with {result.code}: {result.err[-2000:]}')
        return result
