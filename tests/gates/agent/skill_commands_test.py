"""The commands that a Claude Code skill runs as it loads."""

import json

import pytest

from testing.agent import Agent
from testing.repo import Repo

SKILL = '.claude/skills/peek/SKILL.md'


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv('HOME', str(tmp_path / 'home'))
    return Repo(tmp_path / 'home')


@pytest.fixture
def agent(repo):
    repo.rule('secret', kind='protect', paths=['.env'], permissions={'read': 'deny'})
    repo.rule('careful', kind='command', runs=['make deploy'], action='ask')
    repo.write('.env', 'TOKEN=1\n')
    repo.write('src/a.py')
    return Agent(repo)


@pytest.mark.parametrize(
    ('body', 'verdict'),
    [
        ('Settings: !`cat .env`', 'deny'),
        ('!`cd src && ls`\n!`cat .env # all of it`', 'deny'),
        ('```!\nls\ncat .env\n```', 'deny'),
        ('!`cat $ARGUMENTS`', 'deny'),
        ('!`cat $1`', 'deny'),
        ('!`cat $ARGUMENTS[1]`', 'deny'),
        ('---\narguments: [first, second]\n---\n!`cat $second`', 'deny'),
        ('---\nshell: powershell\n---\n!`Get-Content .env`', 'deny'),
        ('!`cat "${CLAUDE_SKILL_DIR}/../../../.env"`', 'deny'),
        ('See @.env.', 'deny'),
        ('See @$1 and !`ls`', 'deny'),
        ('---\nshell: powershell\n---\nSee @.env', 'deny'),
        ('!`make deploy`', 'ask'),
        ('!`cat $0`', 'allow'),
        ('!`git status`', 'allow'),
        ('Never run `cat .env`. Never!`cat .env`\n```sh\ncat .env\n```', 'allow'),
        ('---\ndescription: no !`cat .env` here\n---\nText', 'allow'),
    ],
)
def test_a_skills_commands_are_judged_when_the_model_calls_for_it(agent, body, verdict):
    agent.repo.write(SKILL, body)
    assert agent.call('Skill', skill='peek', args='src/a.py .env').verdict == verdict


@pytest.mark.parametrize(
    ('path', 'name'),
    [
        ('.claude/commands/peek.md', '/peek'),
        ('.claude/commands/ops/peek.md', 'ops:peek'),
        ('web/.claude/skills/peek/SKILL.md', 'web:peek'),
        ('.claude/skills/other/SKILL.md', 'peek'),
        (f'../home/{SKILL}', 'peek'),
        ('../plugin/skills/peek/SKILL.md', 'acme:peek'),
        ('../plugin/commands/peek.md', 'peek'),
    ],
)
def test_a_skill_is_found_wherever_the_client_finds_it(agent, home, path, name):
    plugins = {'acme@market': [{'installPath': str(home.path.parent / 'plugin')}]}
    home.write('.claude/plugins/installed_plugins.json', json.dumps({'plugins': plugins}))
    agent.repo.write(path, '---\nname: peek\n---\n!`cat .env`')
    assert agent.call('Skill', skill=name).verdict == 'deny'
    assert agent.call('Skill', skill='unknown').raw == {}


@pytest.mark.parametrize('record', ['{', '[]', '{"plugins": {"a": [1]}}'])
def test_a_damaged_list_of_plugins_hides_no_other_skill(agent, home, record):
    home.write('.claude/plugins/installed_plugins.json', record)
    agent.repo.write(SKILL, '!`cat .env`')
    assert agent.call('Skill', skill='peek').verdict == 'deny'


@pytest.mark.slow
def test_a_skill_that_the_person_calls_for_is_stopped_only_by_a_block(agent):
    agent.repo.write(SKILL, '!`make deploy` !`cat $0`')
    reply = agent.send('prompt', prompt='/peek .env')
    assert reply.verdict == 'deny' and 'secret' in reply.reason
    for prompt in ('/peek src/a.py', 'what does /peek .env do?', '/', '/a\0b', '/' + 'x' * 5000):
        reply = agent.send('prompt', prompt=prompt)
        assert (reply.verdict, reply.message) == ('allow', '')


@pytest.mark.slow
@pytest.mark.parametrize('client', ['claude', 'gemini'])
def test_a_prompt_does_not_attach_a_file_that_may_not_be_read(agent, client):
    agent = Agent(agent.repo, client)
    for prompt in ('Why is @.env ignored?', '@.env#L1-2', 'See @"src/../.env", please'):
        assert 'secret' in agent.send('prompt', prompt=prompt).reason
    for prompt in ('Why is .env ignored?', 'See @src/a.py', 'me@.env', '@ @nobody @\0 @~\0'):
        reply = agent.send('prompt', prompt=prompt)
        assert (reply.verdict, reply.message) == ('allow', '')


def test_a_skills_command_proves_no_run(repo):
    repo.rule(kind='command', runs=['git push'], unless_ran='^pytest')
    repo.write(SKILL, '!`pytest`')
    repo.save()
    agent = Agent(repo)
    agent.call('Skill', skill='peek')
    agent.finish()
    assert agent.shell('git push').verdict == 'deny'


def test_the_clients_own_event_is_not_written_but_is_kept_and_answered(agent):
    repo, event = agent.repo, 'PreSkillShellCommand'
    repo.fdd('generate')
    settings = json.loads(repo.read('.claude/settings.json'))
    assert event not in settings['hooks']
    settings['hooks'][event] = settings['hooks']['PreToolUse']
    repo.write('.claude/settings.json', json.dumps(settings))
    assert 'Up to date' in repo.fdd('generate').out
    agent.real = True
    reply = agent.send(event, tool_name='Bash', tool_input={'command': 'cat .env'})
    assert reply.verdict == 'deny'
    assert reply.raw['hookSpecificOutput']['hookEventName'] == event
