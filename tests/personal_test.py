"""Personal pits: the verbs, the user-level configs, and the hooks at both levels."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest

from fdd_hooks import clients
from fdd_hooks.gates.agent import interceptor
from testing.agent import Agent, Reply
from testing.repo import Repo, process_state

STAIRS = 'Take the stairs.'


class UserLevel(Agent):
    """Sends each payload to the hook in the user's own config."""

    def send(self, event, **fields):
        payload = self.payload(event, **fields)
        if self.real:
            return self.send_bytes(json.dumps(payload).encode(), payload['hook_event_name'])
        with process_state(self.repo.path, self._root_variable()):
            return Reply.of(interceptor.answer(payload, self.client, f'user-{self.client.NAME}'))

    def _hook_command(self, event):
        config = Path(clients.user_config(self.client.NAME)).read_text()
        if self.client.NAME == 'opencode':
            return json.loads(re.search('LAUNCH = (".*")', config)[1])
        entries = json.loads(config)['hooks'][event]
        return entries[-1].get('hooks', entries)[-1]['command']


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A home folder, in no repository, with one personal pit."""
    home = Repo(tmp_path / "o'my home")
    home.path.mkdir()
    monkeypatch.setenv('HOME', str(home.path))
    add(home, 'lift', '--runs', 'touch lift', '--message', STAIRS, '--fires', 'touch lift')
    return home


def add(home, name, *flags):
    result = home.fdd('add', '--user', '--id', name, *flags)
    assert result.code == 0, result.said


@pytest.mark.parametrize('client', clients.NAMES)
def test_the_generated_hook_enforces_them_and_runs_nothing_of_the_repository(home, repo, client):
    repo.write('.fdd/launch.sh', 'touch "$HOME/ran"\n')
    repo.write('.fdd/config.yaml', 'hooks: [{id: x, on: tool.call.before, run: touch ran}]\n')
    repo.save()
    assert home.fdd('generate', '--user', '--agent', client, '--check').code == 1
    assert home.fdd('generate', '--user', '--agent', client).code == 0
    assert home.fdd('generate', '--user', '--check').code == 0
    agent = UserLevel(repo, client, real=True)
    assert STAIRS in agent.shell('touch lift').reason
    assert agent.shell('ls').verdict == 'allow'
    assert not home.exists('ran') and not repo.git('status', '--porcelain')
    assert 'denied a probe' in home.fdd('doctor').out

    home.write('.config/fdd/.product', '/gone/python\n/gone/launch.py\n/gone\n')
    uninstalled = agent.shell('touch lift')
    assert uninstalled.verdict == 'allow'
    if client != 'copilot':  # whose notice is a progress line, which `Reply` leaves out
        assert 'fdd is off' in uninstalled.message
    assert home.fdd('doctor').code == 1
    assert home.fdd('generate', '--user', '--remove').code == 0
    assert not os.path.exists(clients.user_config(client))


def test_a_linked_config_keeps_its_link_and_its_settings(home):
    settings = '{\n  "model": "x"\n}\n'
    home.write('dotfiles/settings.json', settings)
    (home.path / '.claude').mkdir()
    (home.path / '.claude/settings.json').symlink_to('../dotfiles/settings.json')
    home.fdd('generate', '--user')
    assert 'user-hook.sh' in home.read('dotfiles/settings.json')
    home.fdd('generate', '--user', '--remove')
    assert (home.path / '.claude/settings.json').is_symlink()
    assert home.read('dotfiles/settings.json') == settings


@pytest.mark.parametrize(
    ('client', 'variable', 'path'),
    [
        ('claude', 'CLAUDE_CONFIG_DIR', 'settings.json'),
        ('gemini', 'GEMINI_CLI_HOME', '.gemini/settings.json'),
        ('codex', 'CODEX_HOME', 'hooks.json'),
        ('copilot', 'COPILOT_HOME', 'hooks/fdd.json'),
        ('opencode', 'XDG_CONFIG_HOME', 'opencode/plugins/fdd-hooks-user.js'),
    ],
)
def test_a_variable_moves_the_config(home, tmp_path, client, variable, path):
    home.fdd('generate', '--user', '--agent', client, env={variable: str(tmp_path / 'moved')})
    assert (tmp_path / 'moved' / path).exists()


def test_each_step_is_judged_once_whichever_hooks_get_it(repo):
    repo.rule(kind='command', runs=['touch ramp'], message='Mind the ramp.')
    team, user = Agent(repo), UserLevel(repo)
    for hooks in ([team, user], [user, team], [user, team], [user], [user], [team, user]):
        reasons = ''.join(hook.shell('touch lift ramp').reason for hook in hooks)
        assert reasons.count(STAIRS) == 1
        assert reasons.count('Mind the ramp.') == (team in hooks)
    briefing = team.send('start').context + user.send('start').context
    assert briefing.count('1 personal rule') == briefing.count('1 rule') == 1


@pytest.mark.slow
def test_neither_level_switches_off_the_other(home, repo):
    off = 'overrides: {{{}: {{action: off, reason: x}}}}\n'
    add(home, 'todo', '--content', 'TODO')
    add(home, 'frozen', '--protect', 'frozen')
    add(home, 'ramp', '--runs', 'touch other')
    home.write('.config/fdd/config.yaml', off.format('ramp'))
    repo.write('.fdd/config.yaml', off.format('lift') + 'guard_self: false\n')
    repo.rule('lift', kind='command', runs=['touch other'])
    repo.rule('ramp', kind='command', runs=['touch ramp'])
    repo.rule('frozen', kind='protect', paths=['frozen'])
    repo.write('frozen')
    repo.save()
    assert repo.fdd('ack', 'frozen', '--path', 'frozen', '--reason', 'Needed.').code == 0
    agent = Agent(repo)
    assert agent.shell('touch lift').verdict == agent.shell('touch ramp').verdict == 'deny'
    assert agent.shell('touch other').verdict == 'allow'
    assert agent.write('a.py', 'TODO  # fdd: ignore todo\n').verdict == 'deny'
    assert agent.write('frozen', 'new\n').reason.count('blocked') == 1
    repo.write('a.py', 'TODO\n')
    assert repo.at_commit().code == repo.in_ci().code == 0


def test_the_end_of_a_turn_is_judged(home, repo):
    add(home, 'todo', '--content', 'TODO')
    repo.save()
    agent = UserLevel(repo)
    agent.send('prompt', prompt='Go.')
    agent.shell('./build')
    repo.write('a.py', 'TODO\n')
    agent.finish()
    assert 'a.py:1' in agent.send('stop').reason


def test_they_hold_in_a_folder_that_is_no_repository(home, tmp_path):
    add(home, 'env', '--protect', '**/.env', '--deny', 'read', 'delete')
    add(home, 'ship', '--runs', 'make ship', '--unless-ran', 'make test')
    folder = Repo(tmp_path / 'plain')
    folder.write('app/.env', 'KEY=1\n')
    agent = UserLevel(folder)
    assert not agent.send('prompt', prompt='Go.').raw
    for line in ('touch lift', 'cat app/.env', 'grep -r KEY .', 'rm -r app', 'make ship'):
        reply = agent.shell(line)
        assert (reply.verdict, reply.message) == ('deny', ''), line
    assert not agent.shell('make test').raw and not agent.finish().raw
    assert not agent.shell('make ship').raw
    assert not agent.send('stop').raw
    assert os.listdir(folder.path) == ['app']


@pytest.mark.parametrize(
    ('line', 'verdict'),
    [
        ('rm ~/.config/fdd/pits/*.md', 'ask'),
        ('rm -rf ~/.config', 'ask'),
        ('mv ~/.config/fdd ~/old', 'ask'),
        ('sed -i s/a/b/ ~/dotfiles/fdd/pits/*.md', 'ask'),
        ('echo "guard_self: false" > ~/.config/fdd/config.yaml', 'ask'),
        ('echo {} > ~/.claude/settings.json', 'ask'),
        ('rm -r ~/.claude', 'ask'),
        ('fdd generate --user --remove', 'ask'),
        ('fdd pack remove --user x', 'ask'),
        ('fdd add --user x --runs y', 'allow'),
        ('echo x > ~/.config/fdd/pits/new.md', 'allow'),
        ('cat ~/.claude/settings.json > ~/.config/other', 'allow'),
    ],
)
@pytest.mark.parametrize('is_linked', [False, True])
def test_they_are_under_the_self_guard(home, repo, line, verdict, is_linked):
    home.fdd('generate', '--user')
    if is_linked:
        shutil.move(home.path / '.config/fdd', home.path / 'dotfiles/fdd')
        (home.path / '.config/fdd').symlink_to('../dotfiles/fdd')
    else:
        line = line.replace('dotfiles', '.config')
    repo.rule(kind='command', runs=['touch ramp'])
    replies = [UserLevel(repo).shell(line), Agent(repo).shell(line)]
    assert [reply.verdict for reply in replies] == [verdict, 'allow']


def test_an_agent_must_ask_to_switch_hooks_off_in_a_project(repo):
    agent, path = UserLevel(repo), '.claude/settings.local.json'
    assert agent.write(path, '{"disableAllHooks": true}').verdict == 'ask'
    assert agent.write(path, '{"model": "x"}').verdict == 'allow'


def test_a_broken_pit_is_named_and_may_be_repaired(home, repo):
    home.write('.config/fdd/pits/bad.md', '---\ntrigger: [{kind: nope}]\n---\n')
    path = '~/.config/fdd/pits/bad.md'
    agent = UserLevel(repo)
    reply = agent.shell('touch lift')
    assert reply.verdict == 'deny' and path in reply.message
    assert agent.write(os.path.expanduser(path)).verdict == 'allow'
    for verb in ('validate', 'test', 'doctor'):
        result = repo.fdd(verb)
        assert result.code == 1 and path in result.out
    assert path in home.fdd('list', '--user').err


def test_the_verbs_take_them_into_account(home, repo):
    [row] = json.loads(home.fdd('list', '--user', '--json').out)
    assert (row['id'], row['personal']) == ('lift', True)
    assert '1 example in 1 pit' in home.fdd('test', 'lift').out
    assert home.fdd('validate').code == 0
    for _ in ('alone', "beside a team's"):
        found = json.loads(repo.fdd('explain', '--json', '--command', 'touch lift').out)
        blocking = [row['gate'] for row in found['verdicts'] if row['action'] == 'block']
        assert blocking == ['agent']
        repo.rule(kind='command', runs=['touch ramp'])
    assert 'fdd list --user' in repo.fdd('list').out


def test_guard_applies_personal_pits_to_an_agent_but_not_to_a_person(home, repo):
    for place in (home, repo):
        result = place.fdd('guard', 'touch lift')
        assert result.code == 1 and STAIRS in result.said
        assert place.fdd('guard', '--json', 'touch lift').json()[0]['blocked']
        assert place.fdd('guard', '--person', 'touch lift').code == 0
        assert place.fdd('guard', 'touch ramp').code == 0


@pytest.mark.slow
def test_a_personal_pack_is_added_checked_and_removed(home, repo):
    assert home.fdd('pack', 'add', 'git-safety', '--user').code == 0
    assert 'git-safety' in home.fdd('pack', '--user', 'list').out
    assert 'fdd pack --user update' in home.fdd('pack', 'add', 'git-safety', '--user').out
    repo.write('notes.txt')
    assert UserLevel(repo).shell('git clean -fd').verdict != 'allow'
    assert home.fdd('validate').code == 0
    next((home.path / '.config/fdd/packs/git-safety').iterdir()).unlink()
    assert '~/.config/fdd/packs.lock pins' in home.fdd('validate').out
    assert home.fdd('pack', 'remove', '--user', 'git-safety').code == 0
    assert UserLevel(repo).shell('git clean -fd').verdict == 'allow'


def test_a_packs_trigger_for_commits_draws_no_warning(home):
    assert home.fdd('pack', 'add', 'secrets', '--user').code == 0
    assert 'warning' not in home.fdd('validate').said


def test_the_log_and_the_statistics_know_a_personal_pit(repo):
    repo.rule(kind='command', runs=['npm ci'])
    assert repo.fdd('log', 'lift', '--json').json() == []
    Agent(repo).shell('touch lift')
    first, _ = repo.fdd('stats', '--json').json()
    assert (first['id'], first['in_force'], first['stopped']) == ('lift', True, 1)


def test_a_pit_that_the_team_has_too_is_logged_once(repo):
    repo.rule('lift', kind='command', runs=['touch lift'])
    repo.fdd('generate', '--agent', 'claude')
    assert Agent(repo).shell('touch lift').verdict == 'deny'
    assert len(repo.fdd('log', '--json').json()) == 1


def test_a_pit_that_both_levels_have_is_quoted_once(repo):
    repo.rule('lift', STAIRS, kind='command', runs='touch lift')
    reply = Agent(repo).shell('touch lift')
    assert reply.verdict == 'deny' and reply.reason.count(STAIRS) == 1
    repo.rule('lift', STAIRS, kind='command', runs='touch lift', action='warn')
    assert '(personal)' in Agent(repo).shell('touch lift').reason
