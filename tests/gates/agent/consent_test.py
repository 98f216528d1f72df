"""`fdd allow`, and a yes at the client's own prompt."""

import json
import shutil
from pathlib import Path

import pytest

from fdd_hooks import clients
from fdd_hooks.pits import layout
from testing.agent import Agent

TOKEN = 'ghp_' + 'a1B2c3D4e5' * 3 + 'f6G7h8'


@pytest.fixture
def asking(guarded):
    guarded.rule('deploy', kind='command', pattern='^deploy', action='ask')
    guarded.rule('api', kind='protect', paths=['api/**'], action='ask')
    guarded.write('api/a.txt')
    guarded.write('api/b.txt')
    guarded.save()
    return guarded


def start(repo, client='claude', mode='bypassPermissions', session='s1'):
    agent = Agent(repo, client, session)
    if client == 'claude':
        agent.extra['permission_mode'] = mode
    agent.send('start')
    agent.send('prompt', prompt='Do the task.')
    return agent


def say(agent, words='fdd allow'):
    agent.send('stop')
    return agent.send('prompt', prompt=words)


def personal_pit(name, **trigger):
    path = Path(layout.personal_folder(), 'pits', f'{name}.md')
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f'---\ntrigger: [{json.dumps(trigger)}]\n---\n')


def logged(repo):
    entries = json.loads(repo.fdd('log', '--json').out)
    return [(entry['pit'], entry['outcome']) for entry in reversed(entries)]


@pytest.mark.parametrize('client', clients.NAMES)
def test_a_stop_is_shown_then_allowed_once(asking, client):
    agent = start(asking, client)
    stop = agent.shell('deploy prod')
    assert stop.verdict != 'allow'
    assert 'reply `fdd allow`' in stop.reason
    shown = stop.raw.get('user_message', stop.message)
    assert all(word in shown for word in ('deploy prod', 'needs approval', '`fdd allow`'))
    reply = say(agent)
    assert 'allowed once, in this turn: deploy prod' in reply.context
    allowed = agent.shell('deploy prod')
    assert (allowed.verdict, allowed.reason) == ('allow', '')
    agent.finish()
    assert agent.shell('deploy prod').verdict != 'allow'


@pytest.mark.parametrize(
    'words',
    [
        'fdd allow\r\n',
        '\n  fdd allow \t',
        '\ufefffdd allow',
        'fdd allow\rand then rest',
        'fdd allow\n\nand then rest',
        '<hook_context>The briefing.\nMore.</hook_context>\n\nfdd allow',
        '<ide_opened_file>a.py</ide_opened_file>\n<ide_selection>x</ide_selection>\nfdd allow',
        '# Context from my IDE setup:\n\n## Open tabs:\n- a\n\n## My request for Codex:\nfdd allow',
    ],
)
def test_the_reply_as_clients_deliver_it(asking, words):
    agent = start(asking)
    agent.shell('deploy')
    say(agent, words)
    assert agent.shell('deploy').verdict == 'allow'


@pytest.mark.parametrize(
    'words',
    [
        'yes',
        'fdd allow?',
        'FDD ALLOW',
        '> fdd allow',
        'fdd allow everything',
        'fdd allow' + ' ' * 2000 + 'is what I will not say',
        "Don't\nfdd allow",
        '<ide_selection>\nfdd allow</ide_selection>\nWhat is this?',
        '<ide_selection></ide_selection>\nfdd allow\n</ide_selection>\nWhat is this?',
    ],
)
def test_other_replies_allow_nothing(asking, words):
    agent = start(asking)
    agent.shell('deploy')
    say(agent, words)
    assert agent.shell('deploy').verdict == 'deny'


@pytest.mark.parametrize('words', ['FDD ALLOW', 'fdd allow.', 'OK, fdd  allow', '`fdd allow`'])
def test_a_near_miss_is_told_why_it_did_nothing(asking, words):
    agent = start(asking)
    assert say(agent, words).message == ''
    agent.shell('deploy')
    assert 'must be exactly' in say(agent, words).message
    assert 'allowed once' in say(agent).message


@pytest.mark.parametrize('event', ['stop', 'end'])
def test_a_yes_ends_with_its_turn(asking, event):
    agent = start(asking)
    agent.shell('deploy')
    say(agent)
    agent.send(event)
    assert agent.shell('deploy').verdict == 'deny'


def test_with_nothing_waiting_it_says_so_and_saves_no_yes_for_later(asking):
    agent = start(asking)
    reply = say(agent)
    assert reply.verdict == 'allow'
    assert 'no call is waiting for `fdd allow`' in reply.message
    assert agent.shell('deploy').verdict == 'deny'
    assert agent.shell('deploy').verdict == 'deny'


def test_a_stop_that_was_let_through_waits_no_more(asking):
    agent = start(asking)
    agent.shell('deploy')
    say(agent)
    agent.shell('deploy')
    assert 'no call is waiting' in say(agent).message
    assert agent.shell('deploy').verdict == 'deny'


@pytest.mark.parametrize('line', ['npm install', 'deploy && npm install'])
def test_it_never_lifts_a_block(asking, line):
    agent = start(asking)
    assert 'fdd allow' not in agent.shell(line).reason
    assert 'does not lift a block' in say(agent).message
    assert agent.shell(line).verdict == 'deny'


def test_only_the_last_stop_and_only_that_command_there(asking):
    agent = start(asking)
    agent.shell('deploy test')
    agent.shell('deploy prod')
    say(agent)
    assert agent.shell('ls').verdict == 'allow'
    agent.finish()
    for other in ('deploy test', 'deploy prod --force', 'deploy prod; ls'):
        assert agent.shell(other).verdict == 'deny'
    agent.cwd = str(asking.path / 'web')
    assert agent.shell('deploy prod').verdict == 'deny'
    agent.cwd = str(asking.path)
    assert agent.call('Bash', command='deploy prod', description='Again').verdict == 'allow'


def test_only_the_same_edit_of_the_same_file(asking):
    agent = start(asking)
    agent.edit('api/a.txt')
    assert 'an edit of api/a.txt' in say(agent).message
    assert agent.edit('api/b.txt').verdict == 'deny'
    assert agent.edit('api/a.txt', new='something else').verdict == 'deny'
    assert agent.edit('api/a.txt').verdict == 'allow'
    agent.finish()
    assert agent.edit('api/a.txt', new='more').verdict == 'deny'


def test_it_does_not_lift_a_finding_that_the_person_was_not_shown(asking):
    agent = start(asking)
    agent.shell('deploy')
    say(agent)
    asking.rule('second', kind='command', pattern='deploy', action='ask')
    assert 'second' in agent.shell('deploy').message
    say(agent)
    assert agent.shell('deploy').verdict == 'allow'


def test_it_holds_for_one_turn_of_one_session(asking):
    agent, other = start(asking), start(asking, session='s2')
    agent.shell('deploy')
    assert 'no call is waiting' in say(other).message
    say(agent)
    assert other.shell('deploy').verdict == 'deny'
    say(agent, 'On second thoughts, wait.')
    assert agent.shell('deploy').verdict == 'deny'


def test_the_person_may_ask_why_first(asking):
    agent = start(asking)
    agent.shell('deploy')
    say(agent, 'Why do you need that?')
    say(agent)
    assert agent.shell('deploy').verdict == 'allow'


@pytest.mark.parametrize(
    'line',
    ['git commit --no-verify -m x', 'fdd trust', 'rm .fdd/pits/bun.md', 'echo ' + '$(' * 500],
    ids=['git hooks', 'trust', 'a pit', 'too deep'],
)
def test_what_asks_without_a_pit(asking, line):
    agent = start(asking)
    assert '`fdd allow`' in agent.shell(line).message
    say(agent)
    assert agent.shell(line).verdict == 'allow'
    assert logged(asking) == [('(self-guard)', 'allowed')]
    assert agent.shell(line).verdict == 'deny'


def test_a_script_hook_that_asks_in_other_words_each_time(asking):
    answer = json.dumps({'decision': 'ask', 'reason': 'Sure? %s'})
    asking.write('hook', f"#!/bin/sh\nprintf '{answer}' $$\n", executable=True)
    asking.write('.fdd/config.yaml', 'hooks: [{command: ./hook, events: [before-tool]}]\n')
    asking.fdd('trust')
    agent = start(asking)
    assert 'Sure?' in agent.shell('ls').message
    say(agent)
    assert agent.shell('ls').verdict == 'allow'


@pytest.mark.parametrize('line', ['publish', 'deploy && publish'])
def test_a_personal_pit_alone_or_with_the_teams(asking, line):
    personal_pit('mine', kind='command', pattern='^publish', action='ask')
    agent = start(asking)
    agent.shell('deploy')
    assert agent.shell(line).message.endswith('reply `fdd allow`.')
    assert say(agent).message == f'fdd: allowed once, in this turn: {line}'
    assert agent.shell('deploy').verdict == 'deny'
    assert agent.shell(line).verdict == 'allow'
    assert ('mine', 'allowed') in logged(asking)
    assert agent.shell(line).verdict == 'deny'


def test_a_personal_pit_where_the_team_has_none(repo):
    shutil.rmtree(repo.path / '.fdd', ignore_errors=True)
    personal_pit('mine', kind='command', pattern='^publish', action='ask')
    agent = start(repo, 'codex')
    agent.shell('publish')
    assert 'no call is waiting' not in say(agent).message
    assert agent.shell('publish').verdict == 'allow'


def test_a_call_that_must_be_confirmed_too(asking):
    asking.rule('think', 'Is it Friday?', kind='command', pattern='^deploy', action='confirm')
    agent = start(asking)
    agent.shell('deploy')
    assert '`fdd allow`' in agent.shell('deploy').message
    say(agent)
    assert agent.shell('deploy').verdict == 'allow'


def test_cursor_sends_an_mcp_call_twice(asking):
    asking.rule('drop', kind='tool', tools=['mcp:*/drop'], action='ask')
    agent = start(asking, 'cursor')

    def call():
        first = agent.call('MCP:drop', table='users')
        if first.verdict != 'allow':
            return first.verdict
        fields = {'tool_name': 'drop', 'tool_input': '{"table": "users"}', 'mcp_server_name': 'db'}
        return agent.send('beforeMCPExecution', **fields).verdict

    assert call() == 'deny'
    say(agent)
    assert [call(), call()] == ['allow', 'deny']


@pytest.mark.parametrize(
    ('trigger', 'line'),
    [
        ({'kind': 'protect', 'paths': ['src/**']}, 'echo new >src/a.py'),
        ({'kind': 'protect', 'paths': ['src/**']}, 'rm -r src'),
        ({'kind': 'content', 'pattern': 'TODO'}, 'echo TODO >>src/a.py'),
        ({'kind': 'branch', 'branches': ['main']}, 'echo new >src/a.py && git commit -am new'),
    ],
)
def test_what_was_allowed_is_not_sent_back(guarded, trigger, line):
    guarded.rule('rule', **trigger, action='ask')
    guarded.save()
    agent = start(guarded)
    assert 'needs approval' in agent.shell(line).reason
    say(agent)
    assert agent.shell(line).verdict == 'allow'
    assert guarded.run('sh', '-c', line).code == 0
    agent.finish()
    assert agent.send('stop').raw == {}


def test_what_else_the_turn_changed_is_sent_back(asking):
    agent = start(asking)
    agent.write('api/a.txt', 'new\n')
    say(agent)
    agent.write('api/a.txt', 'new\n')
    asking.write('api/a.txt', 'new\n')
    agent.finish()
    agent.shell('./script')
    asking.write('api/b.txt', 'new\n')
    agent.finish()
    reason = agent.send('stop').reason
    assert 'api/b.txt' in reason
    assert 'api/a.txt' not in reason


SRC = {'kind': 'protect', 'paths': ['src/**']}
TODO = {'kind': 'content', 'pattern': 'TODO'}
CALL = "note(one, 'TODO 1')\n"
WRAPPED = 'note(\n    one,\n    "TODO 1",\n)\n'
LONG = f'note({"one, " * 40}TODO)\n'


def end_after_script(repo, agent, text):
    """The script leaves this in src/new.py, or removes it."""
    agent.shell('./script')
    if text is None:
        repo.run('rm', 'src/new.py')
    else:
        repo.write('src/new.py', text)
    agent.finish()
    return agent.send('stop')


def with_rule(repo, trigger):
    repo.rule('rule', **trigger, action='ask')
    repo.write('src/new.py', 'old\n')
    repo.save()
    return repo


@pytest.mark.parametrize(
    ('trigger', 'allowed', 'later', 'said'),
    [
        (SRC, CALL, None, 'deleted'),
        (SRC, CALL, 'other\n', 'src/new.py'),
        (SRC, CALL, WRAPPED, ''),
        (TODO, CALL, CALL + 'TODO other\n', 'TODO other'),
        (TODO, CALL, CALL + CALL.replace('1', '2'), 'TODO 2'),
        (TODO, 'TODO 1\n', 'TODO other\n', 'TODO other'),
        (TODO, CALL, WRAPPED + 'TODO other\n', 'TODO other'),
        (TODO, CALL, WRAPPED + 'harmless\n', ''),
        (TODO, WRAPPED, CALL + 'harmless\n', ''),
        (TODO, LONG, LONG.replace(' ', '\n'), ''),
        (SRC | {'added': 'TODO'}, CALL, 'TODO other\n' + CALL, 'TODO other'),
        (SRC | {'added': 'TODO'}, CALL, WRAPPED + 'harmless\n', ''),
    ],
)
def test_a_yes_covers_its_own_edit_in_any_layout_and_no_other(
    guarded, trigger, allowed, later, said
):
    agent = start(with_rule(guarded, trigger))
    agent.write('src/new.py', allowed)
    say(agent)
    assert agent.write('src/new.py', allowed).verdict == 'allow'
    guarded.write('src/new.py', allowed)
    agent.finish()
    reason = end_after_script(guarded, agent, later).reason
    assert bool(reason) == bool(said)
    assert said in reason
    assert 'TODO 1' not in reason


@pytest.mark.parametrize('client', clients.NAMES)
def test_a_script_may_not_overwrite_what_an_allowed_command_wrote(guarded, client):
    agent = start(with_rule(guarded, SRC), client)
    line = 'sed -i s/old/new/ src/new.py'
    agent.shell(line)
    say(agent)
    assert agent.shell(line).verdict == 'allow'
    guarded.write('src/new.py', 'new\n')
    agent.finish()
    assert 'src/new.py' in end_after_script(guarded, agent, 'other\n').reason


@pytest.mark.parametrize(('later', 'verdict'), [('other\n', 'allow'), (None, 'deny')])
def test_a_yes_at_the_prompt_covers_a_scripts_edit_but_no_removal(guarded, later, verdict):
    agent = start(with_rule(guarded, SRC), mode='default')
    assert agent.write('src/new.py', CALL).verdict == 'ask'
    guarded.write('src/new.py', CALL)
    agent.finish()
    assert end_after_script(guarded, agent, later).verdict == verdict


def test_the_log_has_one_entry_for_a_stop_and_its_yes(asking):
    agent = start(asking)
    agent.shell('deploy')
    say(agent)
    assert logged(asking) == [('deploy', None)]
    agent.shell('deploy')
    assert logged(asking) == [('deploy', 'allowed')]
    assert '(allowed)' in asking.fdd('log').out


def test_neither_a_secret_nor_a_prompt_is_shown_or_kept(asking):
    agent = start(asking)
    said = [agent.shell(f'deploy --token {TOKEN}').raw, say(agent, 'fdd allow\nmy diary').raw]
    assert agent.shell(f'deploy --token {TOKEN}').verdict == 'allow'
    kept = [path.read_bytes() for path in asking.path.glob('.git/fdd/**/*') if path.is_file()]
    assert not [each for each in said + kept if TOKEN in str(each) or 'diary' in str(each)]


def test_a_prompt_of_ten_megabytes(asking):
    agent = start(asking)
    agent.shell('deploy')
    say(agent, 'fdd allow\n' + '<hook_context>字\n' * 600_000)
    assert agent.shell('deploy').verdict == 'allow'


def test_nothing_is_offered_that_cannot_be_kept(asking):
    asking.write('.git/fdd/sessions', 'not a folder')
    reply = start(asking).shell('deploy')
    assert reply.verdict == 'deny'
    assert 'fdd allow' not in reply.reason


def test_the_words_stay_as_they_are_where_fdd_is_not_on_the_path(asking, monkeypatch):
    monkeypatch.setattr('fdd_hooks.support.installs.name_on_path', lambda: None)
    assert 'reply `fdd allow`' in start(asking).shell('deploy').message


def test_in_a_shell_it_only_says_that_it_is_a_reply(asking):
    agent = start(asking)
    agent.shell('deploy')
    assert agent.shell('fdd allow').verdict == 'allow'
    result = asking.fdd('allow')
    assert result.code == 1
    assert '`fdd allow` is a reply in the chat' in result.err
    assert agent.shell('deploy').verdict == 'deny'


def test_a_client_that_prompts_shows_the_question_itself(asking):
    reply = start(asking, mode='default').shell('deploy')
    assert (reply.verdict, reply.message) == ('ask', '')


@pytest.mark.parametrize('path', ['api/a.txt', '.fdd/pits/bun.md'])
@pytest.mark.parametrize('client', ['claude', 'copilot'])
def test_a_yes_at_the_prompt_covers_that_file_for_the_turn(asking, client, path):
    agent = start(asking, client, mode='default')
    assert agent.write(path, 'one\n').verdict == 'ask'
    agent.finish()
    assert agent.write(path, 'two\n').raw == {}
    assert agent.shell(f'echo three >{path}').verdict == 'allow'
    assert agent.shell(f'rm {path}').verdict == 'ask'
    assert agent.write('api/b.txt', 'two\n').verdict == 'ask'
    assert agent.write('.fdd/pits/api.md', 'two\n').verdict == 'ask'
    say(agent, 'Go on.')
    assert agent.write(path, 'four\n').verdict == 'ask'


def test_a_no_at_the_prompt_covers_nothing(asking):
    agent = start(asking, mode='default')
    agent.write('api/a.txt', 'one\n')
    agent.read('api/a.txt')
    agent.finish()
    assert agent.write('api/a.txt', 'two\n').verdict == 'ask'


def test_a_yes_at_the_prompt_covers_no_other_pit_and_no_command(asking):
    asking.rule('todo', kind='content', pattern='TODO', action='ask')
    agent = start(asking, mode='default')
    agent.write('api/a.txt', 'one\n')
    agent.finish()
    assert 'todo' in agent.write('api/a.txt', 'TODO\n').reason
    agent.shell('deploy')
    agent.finish()
    assert agent.shell('deploy').verdict == 'ask'
