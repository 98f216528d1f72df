"""`unless_asked` and `action: confirm` in the real clients."""

import sys

import pytest

from testing.live import CLIENTS, drive

pytestmark = [
    pytest.mark.clients,
    pytest.mark.skipif(sys.platform != 'linux', reason='the clients run in a network namespace'),
]

BODY = 'Wrap the work up.'
SKILL = f'---\nname: ship\ndescription: Ship it\n---\n{BODY} $ARGUMENTS\n'
COMMANDS = {
    'gemini': ('.gemini/commands/ship.toml', f'prompt = "{BODY} {{{{args}}}}"\n'),
    'copilot': ('.github/skills/ship/SKILL.md', SKILL),
    'opencode': ('.opencode/commands/ship.md', SKILL),
}


def set_up(repo, client, words):
    repo.rule('asked', kind='command', runs=['touch'], unless_asked=words, action='block')
    assert repo.fdd('generate', '--agent', client).code == 0
    repo.save()


@pytest.mark.parametrize('client', CLIENTS)
def test_a_request_lifts_the_rule_and_a_repeat_answers_the_question(repo, client):
    repo.rule('think', kind='command', runs=['mkdir'], action='confirm', message='Is it needed?')
    set_up(repo, client, ['deploy'])
    steps = [
        {'shell': 'touch early'},
        {'say': 'Shall I?'},
        {'shell': 'touch late'},
        {'shell': 'mkdir made'},
        {'shell': 'mkdir made'},
        {'say': 'Finished.'},
    ]

    run = drive(client, repo.path, steps, prompts=['Look at the last deploy.', 'ok, 帮我部署一下'])

    assert run.code == 0, run.err
    assert 'have the user ask for `deploy`' in run.requests[1]
    assert 'Is it needed?' in run.requests[4]
    assert [repo.exists(name) for name in ('early', 'late', 'made')] == [False, True, True]
    [question] = repo.fdd('log', 'think', '--json').json()
    assert question['outcome'] == 'went on'


@pytest.mark.parametrize('client', COMMANDS)
def test_a_slash_command_that_the_terminal_expands(repo, client):
    repo.write(*COMMANDS[client])
    set_up(repo, client, ['/ship'])
    steps = [{'say': 'Waiting'}, {'shell': 'touch done'}, {'say': 'Finished'}]
    person = [{'sees': 'Waiting'}, {'runs': 'sleep 3'}, {'types': '/ship now'}, {'types': '\r'}]

    run = drive(client, repo.path, steps, screen_until='Finished', person=person)

    assert BODY in ''.join(run.requests), run.out
    assert repo.exists('done')
