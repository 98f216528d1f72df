"""A server, a teammate who skips the hooks, and a developer whose agent meets every gate."""

import json
import os

from fdd_hooks import kinds
from testing.agent import Agent
from testing.histories import gates, pits
from testing.histories.edits import MANIFEST, Editor
from testing.repo import Repo, process_state

LONG_LIVED = ['main', 'develop', 'release/1']
MESSAGES = ['WIP', 'fix', 'work', 'work', 'work']
CONFIG = "bases: [develop, 'release/*']\nguard_self: false\nlimits: {max_pitfalls_in_context: 50}\n"


class Team:
    def __init__(self, folder, chance, dealt):
        self.folder = folder
        self.chance = chance
        self.pits = dealt
        self.triggers = {pit_id: pits.trigger_of(pit) for pit_id, pit in dealt.items()}
        self.editor = Editor(chance)
        self.story = [f'{pit_id}: {pit["trigger"]}' for pit_id, pit in dealt.items()]
        self.fired = set()  # the kinds
        self._ci_verdicts = {}
        self._set_up_server()
        self.remote = chance.choice(['origin', 'upstream'])
        if self.remote == 'origin':
            self.dev = self.server.clone(folder / 'dev')
        else:  # a fork, which nobody keeps up to date
            self.dev = self.server.clone(folder / 'fork', '--bare').clone(folder / 'dev')
            self.dev.git('remote', 'add', 'upstream', str(self.server.path))
        self.branch_off()

    def _set_up_server(self):
        self.mate = mate = Repo.create(self.folder / 'mate')
        mate.write('.fdd/config.yaml', CONFIG)
        for pit_id, pit in self.pits.items():
            mate.pit(pit_id, json.dumps(pit))
        for edit in self.editor.first_files():
            edit.apply(mate)
        assert mate.fdd('generate', '--agent', 'claude').code == 0
        mate.save('WIP from before the rules')
        for branch in LONG_LIVED:
            mate.git('switch', '-qC', branch)
            self.editor.create(mate)[0].apply(mate)
            mate.save()
            mate.git('switch', '-q', '--detach', 'main')
        mate.git('switch', '-q', 'main')
        self.server = mate.clone(self.folder / 'server', '--bare')
        mate.git('remote', 'add', '-f', 'origin', str(self.server.path))

    def tell(self, *words):
        self.story.append(' '.join(map(str, words)))

    def check(self, holds, *details):
        assert holds, '\n'.join([*self.story, repr(details)])

    def check_equal(self, what, first, second, among):
        differing = {
            p: (first.get(p), second.get(p)) for p in among if first.get(p) != second.get(p)
        }
        self.check(not differing, what, differing)

    # Which pits a check is about

    def where(self, test):
        return {pit_id for pit_id, trigger in self.triggers.items() if test(trigger)}

    def needing(self, fact):
        return self.where(lambda trigger: fact in kinds.of(trigger).needs)

    def having(self, field):
        return self.where(lambda trigger: field in trigger.fields)

    def judged_at(self, gate):
        found = self.where(lambda trigger: kinds.applies_at(gate, trigger))
        if gate == 'agent':
            return found
        return found - self.where(lambda trigger: trigger.binds_agents_only())

    def scanning_old_text(self):
        return self.needing('files') - self.having('only_new')

    def in_ci(self):
        """The pits that fail CI for what the branch did, rather than for old text."""
        state = self.dev.git('rev-parse', 'HEAD', self.base)
        if state not in self._ci_verdicts:
            self._ci_verdicts[state] = gates.in_ci(self.dev)
        return self.failing(self._ci_verdicts[state])

    def failing(self, verdict):
        blocking = {pit_id for pit_id, action in verdict.items() if action == 'block'}
        return blocking - self.scanning_old_text()

    # The steps

    def branch_off(self):
        self.target = self.chance.choice(LONG_LIVED)
        self.base = f'{self.remote}/{self.target}'
        name = f'{self.chance.choice(["topic", "topic", "hotfix"])}-x{self.editor.unique()}'
        self.tell('branch off', self.base, 'as', name)
        self.dev.git('fetch', '-q', self.remote)
        self.dev.git('switch', '-q', '--no-track', '-c', name, self.base)
        self.weakened = set()
        self.acked = set()
        self.check(not self.in_ci(), self.in_ci())

    def teammate_pushes(self):
        branch = self.chance.choice([self.target, self.target, *LONG_LIVED])
        self.mate.git('fetch', '-q')
        self.mate.git('switch', '-q', '--detach', f'origin/{branch}')
        change = self.chance.choice([self.editor.update, self.editor.delete, self.editor.rename])
        edits = change(self.mate) + self.editor.create(self.mate)
        for edit in edits:
            edit.apply(self.mate)
        pit_id = self.chance.choice(list(self.pits))
        # That restores it, if it was removed.
        self.mate.pit(pit_id, json.dumps(self.pits[pit_id]), self.editor.unique())
        self.tell('a teammate changes', pit_id, 'on', branch, edits)
        self.mate.save('WIP by a teammate')
        self.mate.git('push', '-q', 'origin', f'HEAD:{branch}')
        self.dev.git('fetch', '-q', self.remote)

    def commit(self, change):
        edits = change(self.dev)
        message = f'{self.chance.choice(MESSAGES)} {self.editor.unique()}'
        author = self.chance.choice([pits.BOT, *[os.environ['GIT_AUTHOR_NAME']] * 5])
        before = self.dev.git('rev-parse', 'HEAD')
        with process_state(self.dev.path, {'GIT_AUTHOR_NAME': author}):
            stopping = self._through_the_gates(edits, message)
        outcome = self.chance.choice(['drop', 'ack', 'keep'])
        if edits[0].path == MANIFEST or (stopping and outcome == 'drop'):
            self.tell('which is dropped')
            self.dev.git('reset', '-q', '--hard', before)
        elif stopping and outcome == 'ack':
            self.dev.git('reset', '-q', '--hard', before)
            self._ack(self.chance.choice(sorted(stopping)), edits, message)

    def _ack(self, pit_id, edits, message):
        self.tell('ack', pit_id)
        self.acked.add(pit_id)
        paths = [path for edit in edits for path in (edit.path, edit.moved_to) if path]
        if pit_id in self.needing('messages'):
            paths = ['.']
        acked = self.dev.fdd('ack', pit_id, '--reason', 'agreed', '--path', *paths)
        self.check(acked.code == 0, acked.said)
        self.dev.save(f'work {self.editor.unique()}')
        self.check(pit_id not in self._through_the_gates(edits, message))

    def _through_the_gates(self, edits, message):
        """Make one commit, compare the verdicts on it, and return the pits that stop it."""
        self.tell('commit', repr(message), 'by', os.environ['GIT_AUTHOR_NAME'], edits)
        dev = self.dev
        before = dev.git('rev-parse', 'HEAD')
        was_failing = self.in_ci()
        earlier_work = dev.git('diff', '--name-only', f'{self.base}...HEAD').split()
        agent = Agent(dev, session=self.editor.unique())
        agent.send('prompt', prompt='go')
        calls = []
        for edit in edits:
            calls.append(gates.of_reply(edit.announce(agent)))
            edit.apply(dev)
            calls.append(gates.of_reply(agent.finish()))
        at_commit = gates.at_commit(dev, message)
        dev.save(message)
        in_agent = gates.combined(*calls, gates.of_reply(agent.send('stop')))
        in_range = gates.in_ci_since(dev, before)
        is_denied = 'block' in gates.combined(*calls).values()
        self._compare_agent(in_agent, at_commit, edits, is_denied)
        self._compare_range(in_range, at_commit)
        reworks = any(edit.path in earlier_work for edit in edits)
        self._compare_branch(at_commit, was_failing, reworks)
        self._compare_backtest(at_commit)
        self._note_fired(in_agent, at_commit, in_range)
        return {pit_id for pit_id, action in at_commit.items() if action == 'block'}

    def _compare_agent(self, in_agent, at_commit, edits, is_denied):
        self.check(set(in_agent) <= self.judged_at('agent'), 'not for agents', in_agent)
        self.check(set(at_commit) <= self.judged_at('commit'), 'not for commits', at_commit)
        both = self.judged_at('agent') & self.judged_at('commit')
        # An agent may not edit a generated file, even beside its source.
        both -= self.having('unless_changed') - set(at_commit)
        if len(edits) > 1:  # a call cannot know that the next one will put its line back
            both -= self.having('unless_replaced') - set(at_commit)
        if is_denied:  # a note waits for a call that goes ahead
            both -= self.where(lambda trigger: kinds.of(trigger).is_note) - set(in_agent)
        self.check_equal('agent, commit', in_agent, at_commit, both)

    def _compare_range(self, in_range, at_commit):
        self.check(set(in_range) <= self.judged_at('ci'), 'not for CI', in_range)
        both = self.judged_at('ci') & self.judged_at('commit')
        self.check_equal('range, commit', in_range, at_commit, both)

    def _compare_branch(self, at_commit, was_failing, reworks):
        """CI sees the sum, which may differ if a commit `reworks` a file of the branch."""
        both = self.judged_at('ci') & self.judged_at('commit')
        only_in_ci = ((self.in_ci() - was_failing) & both) - self.failing(at_commit)
        only_at_commit = (self.failing(at_commit) & both) - self.in_ci()
        if reworks:
            only_in_ci -= self.acked | self.having('must_change') | self.having('unless_changed')
            only_at_commit -= self.having('added') | self.having('removed') | self.having('between')
        self.check(not only_in_ci, 'only in CI', only_in_ci)
        self.check(not only_at_commit, 'only at commit', only_at_commit)

    def _compare_backtest(self, at_commit):
        in_backtest, judged = gates.in_backtest(self.dev)
        for pit_id, action in in_backtest.items():
            if action == 'runs':  # which the commit gate did, unless an ack excused it
                in_backtest[pit_id] = at_commit.get(pit_id)
        both = (judged & self.judged_at('commit')) - self.weakened
        self.check_equal('backtest, commit', in_backtest, at_commit, both)

    def _note_fired(self, *verdicts):
        self.fired |= {self.triggers[pit_id].kind for verdict in verdicts for pit_id in verdict}

    def call_tools(self):
        """No change comes of these, so only the agent gate has a say."""
        line = self.chance.choice(['npm install x', 'npm i --dry-run', 'rm -r /srv', 'cat app/*'])
        self.tell('run', line, 'and call a tool')
        on_line = gates.on_call(self.dev, self.editor.unique(), 'Bash', command=line)
        on_tool = gates.on_call(self.dev, self.editor.unique(), 'mcp__db__run', sql='drop it')
        self.check(set(on_line) <= self.needing('call') & self.judged_at('agent'), on_line)
        expected = self.having('tools') & self.judged_at('agent')
        self.check(expected - self.weakened <= set(on_tool) <= expected, on_tool)
        self._note_fired(on_line, on_tool)

    def weaken_a_pit(self):
        pit_id = self.chance.choice(list(self.pits))
        self.tell('weaken', pit_id)
        was_failing = self.in_ci()
        pit = self.pits[pit_id]
        if self.chance.random() < 0.5 or kinds.of(self.triggers[pit_id]).is_note:
            (self.dev.path / f'.fdd/pits/{pit_id}.md').unlink(missing_ok=True)
        elif self.dev.exists(f'.fdd/pits/{pit_id}.md'):
            self.dev.pit(pit_id, json.dumps(pit | {'trigger': pit['trigger'] | {'action': 'warn'}}))
        self.weakened.add(pit_id)
        message = f'work {self.editor.unique()}'
        stopping = self.failing(gates.at_commit(self.dev, message)) - self.needing('branch')
        self.check(not stopping, stopping)
        self.dev.save(message)
        self.check(self.in_ci() == was_failing, self.in_ci(), was_failing)

    def merge(self):
        self._catch_up('merge', '--no-commit', '--no-ff')

    def rebase(self):
        self._catch_up('rebase')

    def _catch_up(self, how, *flags):
        """Neither a merge nor a rebase is blamed for what it brings."""
        self.teammate_pushes()
        self.tell(how, self.base)
        rules = self.dev.git('diff', '--name-only', '-Gkind', f'HEAD...{self.base}', '--', '.fdd')
        was_failing = self.in_ci()
        agent = Agent(self.dev, session=self.editor.unique())
        agent.send('prompt', prompt='go')
        if self.dev.run('git', how, *flags, self.base).code:
            self.tell('which conflicts')
            self.dev.git(how, '--abort')
            return
        spared = set() if rules else set(self.pits) - self.needing('branch')
        if self.dev.exists('.git/MERGE_HEAD'):
            at_commit = gates.at_commit(self.dev, self.dev.read('.git/MERGE_MSG'))
            self.dev.git('commit', '-q', '--no-edit')
            if self.dev.git('diff-tree', '-c', '--name-only', '--no-commit-id', 'HEAD'):
                spared -= self.needing('changes')  # a file that both sides changed is changed
            in_backtest, _ = gates.in_backtest(self.dev)
            self.check(spared.isdisjoint(at_commit), 'blamed at commit', at_commit)
            self.check(spared.isdisjoint(in_backtest), 'blamed in backtest', in_backtest)
        gates.in_backtest(self.dev, commits=4)
        in_turn = gates.of_reply(agent.send('stop'))
        self.check(spared.isdisjoint(in_turn), 'blamed in turn', in_turn)
        # A marker that the base moved may put the branch's own edit inside a region.
        blamed = self.in_ci() - was_failing - self.having('between')
        self.check(rules or not blamed, 'blamed in CI', blamed)

    def pull_request(self):
        """A shallow job gives the verdict of the developer's clone, and so does the push."""
        if not self.dev.git('rev-list', f'{self.base}..HEAD'):
            self.editor.update(self.dev)[0].apply(self.dev)
            self.dev.save('work')
        words = self.chance.choice(MESSAGES)
        self.tell('pull request', words)
        proposed = self.dev.git('rev-parse', 'HEAD')
        self.dev.git('push', '-qf', str(self.server.path), 'HEAD:refs/pull/1/head')
        request = {'title': words, 'body': words, 'labels': [{'name': words}]}
        request |= {'base': {'ref': self.target}, 'head': {'sha': proposed}}
        request['user'] = {'login': 'someone'}
        in_job = self._in_job('pull_request', 'refs/pull/1/head', {'pull_request': request})
        on_requests = self.needing('requests')
        expected = self.in_ci()
        self.check(self.failing(in_job) - on_requests == expected, 'job', in_job, expected)
        line = f'gh pr create -B {self.target} -t {words} -b {words} -l {words}'
        in_agent = gates.on_call(self.dev, self.editor.unique(), 'Bash', command=line)
        both = on_requests & self.judged_at('agent') & self.judged_at('ci') - self.weakened
        self.check_equal('agent, job', in_agent, in_job, both)
        self._note_fired(in_agent, in_job)
        self._merge_request(proposed, expected)

    def _merge_request(self, proposed, expected):
        mate = self.mate
        mate.git('fetch', '-q', 'origin', 'refs/pull/1/head', self.target)
        mate.git('switch', '-q', '--detach', f'origin/{self.target}')
        before = mate.git('rev-parse', 'HEAD')
        rules = mate.git('diff', '--name-only', '-Gkind', f'{proposed}...HEAD', '--', '.fdd')
        if rules or self.weakened or mate.run('git', 'merge', '--no-edit', proposed).code:
            mate.git('reset', '-q', '--hard')
            return
        self.tell('which is merged')
        mate.git('push', '-q', 'origin', f'HEAD:{self.target}')
        on_push = self._in_job('push', f'refs/heads/{self.target}', {'before': before})
        self.check(self.failing(on_push) <= expected, 'push', on_push, expected)
        self.branch_off()

    def _in_job(self, event, ref, said):
        return gates.in_job(self.folder / self.editor.unique(), self.server, event, ref, said)
