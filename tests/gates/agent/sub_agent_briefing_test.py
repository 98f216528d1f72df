import pytest

from testing.agent import Agent
from testing.repo import FROZEN

RULE = '[frozen] Applied migrations are frozen'


@pytest.fixture
def project(repo):
    repo.pit('frozen', FROZEN)
    repo.write('migrations/1.sql')
    repo.save()
    return repo


@pytest.mark.parametrize('client', ['claude', 'codex'])
def test_each_sub_agent_is_briefed_at_its_start(project, client):
    agent = Agent(project, client)
    agent.send('start')
    for name in ('first', 'second'):
        reply = agent.send('SubagentStart', agent_id=name)
        assert RULE in reply.context
        assert reply.raw['hookSpecificOutput']['hookEventName'] == 'SubagentStart'


def test_a_sub_agents_start_does_not_restart_the_turn(project):
    agent = Agent(project)
    agent.send('prompt')
    agent.shell('./rewrite')
    project.write('migrations/1.sql', 'rewritten\n')
    agent.finish()
    agent.send('SubagentStart', agent_id='first')
    assert agent.send('stop').verdict == 'deny'


def test_gemini_clis_gets_it_in_the_prompt_and_keeps_its_other_arguments(project):
    reply = Agent(project, 'gemini').call('invoke_agent', agent_name='generalist', prompt='Do it.')
    arguments = reply.raw['hookSpecificOutput']['tool_input']
    assert arguments['agent_name'] == 'generalist'
    assert arguments['prompt'].startswith('Do it.\n\n') and RULE in arguments['prompt']


def test_with_no_pit_the_prompt_stays_as_it_is(repo):
    repo.write('.fdd/config.yaml', '')
    assert Agent(repo, 'gemini').call('invoke_agent', agent_name='a', prompt='Do it.').raw == {}
