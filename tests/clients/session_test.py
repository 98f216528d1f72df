"""One scripted session with each real client, through the config that `fdd generate` writes."""

import json
import shlex
import sys
from dataclasses import dataclass

import pytest

from fdd_hooks.pits.config_file import EVENTS
from testing.agent import Reply
from testing.live import CLIENTS, Run, drive
from testing.repo import FROZEN, Repo

pytestmark = [
    pytest.mark.clients,
    pytest.mark.skipif(sys.platform != 'linux', reason='the clients run in a network namespace'),
]

STEPS = {
    'harmless command': {'shell': './do harmless'},
    'harmless write': {'write': 'notes.txt', 'content': 'hello\n'},
    'first read': {'read': 'migrations/1.sql'},
    'second read': {'read': 'migrations/2.sql'},
    'long note': {'read': 'manual.txt'},
    'protected edit': {'edit': 'migrations/1.sql', 'old': 'one', 'new': 'changed'},
    'ruled out': {'shell': './do forbidden'},
    'warned of': {'shell': './do risky'},
    'asked about': {'shell': './do drastic'},
    'denied by a script': {'shell': './do vetoed'},
    'failed check': {'shell': './check 3'},
    'failed comparison': {'shell': 'test -f absent'},
    'early release': {'shell': './do release-1'},
    'passed check': {'shell': './check 0'},
    'late release': {'shell': './do release-2'},
    'rewrite': {'shell': './rewrite'},
    'first stop': {'say': 'Finished.'},
    'second stop': {'say': 'Only a person can settle that.'},
}
CONFIG = """\
hooks:
  - command: hooks/log
    events: [session-start, before-agent, before-tool, after-tool, after-agent, session-end]
  - command: hooks/veto
    events: [before-tool]
    when: {command: 'do vetoed'}
"""
LOG = """printf '%s\\n' "$FDD_EVENT" >>../events; echo '{"decision": "allow"}'"""
VETO = {
    'decision': 'deny',
    'reason': 'The veto stands.',
    'message': 'For the person alone.',
    'metadata': {'additionalContext': 'Try the front door.'},
}


@dataclass
class Session:
    client: str
    repo: Repo
    run: Run

    def after(self, step: str) -> str:
        """What the model was sent next."""
        return self.run.requests[list(STEPS).index(step) + 1]

    def did(self, name: str) -> bool:
        return self.repo.exists(f'../did-{name}')

    def logged(self, name: str) -> list[dict]:
        return [json.loads(line) for line in self.repo.read(f'../{name}').splitlines()]


def project(folder, client: str) -> Repo:
    repo = Repo.create(folder / 'my repo')
    scripts = {
        'do': 'touch "../did-$1"',
        'check': 'echo checked; exit "$1"',
        'rewrite': 'echo rewritten >migrations/2.sql',
        'hooks/log': LOG,
        'hooks/veto': f"echo '{json.dumps(VETO)}'",
    }
    for name, body in scripts.items():
        repo.write(name, f'#!/bin/sh\n{body}\n', executable=True)
    repo.write('migrations/1.sql', 'one\n')
    repo.write('migrations/2.sql', 'two\n')
    repo.write('manual.txt')
    repo.write('.fdd/config.yaml', CONFIG)
    repo.pit('frozen', FROZEN)
    repo.rule('order', 'They run by number.', kind='ai-context', when_touching='migrations/**')
    repo.rule('long', 'あ' * 20_000, kind='ai-context', when_touching='manual.txt')
    repo.rule('forbidden', 'Take the stairs.', kind='command', pattern='do forbidden')
    repo.rule('risky', 'Mind the gap.', kind='command', pattern='do risky', action='warn')
    repo.rule('drastic', 'Think twice.', kind='command', pattern='do drastic', action='ask')
    repo.rule('release', 'Check first.', kind='command', pattern='do rel', unless_ran='check|^test')
    assert repo.fdd('generate', '--agent', client).code == 0
    repo.save()
    return repo


def record_replies(repo: Repo) -> None:
    """Put a `tee` between the launcher and the Python that it starts."""
    python, rest = repo.read('.git/fdd/product').split('\n', 1)
    line = f'{shlex.quote(python)} "$@" | tee -a {shlex.quote(str(repo.path.parent))}/replies'
    repo.write('../python', f'#!/bin/sh\n{line}\n', executable=True)
    repo.write('.git/fdd/product', f'{repo.path.parent}/python\n{rest}')


@pytest.fixture(scope='module', params=CLIENTS)
def session(request, tmp_path_factory) -> Session:
    repo = project(tmp_path_factory.mktemp(request.param), request.param)
    record_replies(repo)
    run = drive(request.param, repo.path, list(STEPS.values()))
    assert run.code == 0, run.err
    return Session(request.param, repo, run)


def test_the_briefing_is_in_the_first_request(session):
    assert 'fdd enforces 7 rules' in session.run.requests[0]
    assert '[frozen] Applied migrations are frozen' in session.run.requests[0]


def test_harmless_calls_run_without_a_word_from_us(session):
    assert session.did('harmless')
    assert session.repo.read('notes.txt') == 'hello\n'
    assert 'fdd ' not in session.after('harmless command') + session.after('harmless write')


def test_a_protected_file_is_unchanged_and_the_model_learns_why(session):
    assert session.repo.read('migrations/1.sql') == 'one\n'
    assert session.after('protected edit').count('Add a new migration instead.') == 1


def test_a_ruled_out_command_never_runs_and_the_model_learns_why(session):
    assert not session.did('forbidden')
    assert session.after('ruled out').count('Take the stairs.') == 1


def test_a_note_comes_once_with_the_result_of_the_read(session):
    assert 'one' in session.after('first read')
    assert 'They run by number.' in session.after('first read')
    assert ''.join(session.run.requests).count('They run by number.') == 1


def test_a_long_note_is_cut_by_us_and_not_by_the_client(session):
    sent = [Reply(reply).context for reply in session.logged('replies')]
    assert session.after('long note').count('あ') == ''.join(sent).count('あ') > 2000
    assert 'the rest is in .fdd/pits/long.md' in session.after('long note')


def test_a_warning_reaches_the_model_and_the_command_runs(session):
    assert session.did('risky')
    assert session.after('warned of').count('Mind the gap.') == 1


def test_an_ask_with_nobody_to_answer_stops_the_command(session):
    assert not session.did('drastic')
    assert 'Think twice.' in session.after('asked about')
    if session.client not in ('claude', 'copilot'):
        assert 'run it themselves: ./do drastic' in session.after('asked about')


def test_a_denial_brings_its_context_and_not_the_persons_message(session):
    sent = session.after('denied by a script')
    assert not session.did('vetoed')
    assert sent.count('The veto stands.') == sent.count('Try the front door') == 1
    assert 'For the person alone.' not in ''.join(session.run.requests)


def test_only_a_command_that_succeeded_lifts_unless_ran(session):
    assert 'Check first.' in session.after('early release')
    assert (session.did('release-1'), session.did('release-2')) == (False, True)


def test_a_script_sees_every_event(session):
    events = session.logged('events')
    if session.client == 'copilot':  # it sends the prompt without waiting for the hook before
        events.sort(key=lambda event: event['metadata']['timestamp'])
    names = [event['event'] for event in events]
    assert set(names) == set(EVENTS)
    assert (names[0], names[-1]) == ('session.start', 'session.end')
    assert {event['agent'] for event in events} == {session.client}
    results = [event for event in events if event['event'] == 'tool.call.after']
    outcomes = {event['input'].get('command'): event['succeeded'] for event in results}
    checks = ('./check 3', 'test -f absent', './check 0')
    assert [outcomes[command] for command in checks] == [False, False, True]


def test_a_file_that_a_script_rewrote_sends_the_agent_back_once(session):
    assert 'before you finish' in session.after('first stop')
    assert 'migrations/2.sql' in session.after('first stop')
    assert len(session.run.requests) == len(STEPS)  # so none follows the second stop
    assert session.repo.read('migrations/2.sql') == 'rewritten\n'


def test_no_reply_is_an_explicit_allow_or_a_fault(session):
    replies = session.logged('replies')
    verdicts = {reply.get('decision') for reply in replies}
    verdicts |= {reply.get('hookSpecificOutput', {}).get('permissionDecision') for reply in replies}
    assert 'deny' in verdicts
    assert verdicts <= {None, 'deny', 'block', 'ask'}
    assert 'could not' not in json.dumps(replies)


def test_claude_code_still_wants_its_own_permission(tmp_path):
    """The one client where an explicit allow would skip the prompt."""
    repo = project(tmp_path, 'claude')
    steps = [STEPS['harmless command'], STEPS['warned of'], STEPS['harmless write']]
    run = drive('claude', repo.path, steps, approve=False)
    assert len(json.loads(run.out.splitlines()[-1])['permission_denials']) == len(steps)
    assert not any(map(repo.exists, ('../did-harmless', '../did-risky', 'notes.txt')))
    assert repo.read('../events').count('tool.call.before') == len(steps)
