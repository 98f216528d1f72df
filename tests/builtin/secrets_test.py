"""An agent may make a `.env`, but asks before it loses one."""

import pytest

from testing.agent import Agent


@pytest.fixture
def agent(repo):
    repo.write('.gitignore', '/.env\n*.key\n')
    repo.write('.env.example', 'TOKEN=\n')
    repo.write('.env.test', 'TOKEN=test\n')
    assert repo.fdd('pack', 'add', 'secrets').code == 0
    repo.save()
    repo.write('.env', 'TOKEN=hunter2\n')
    repo.write('web/.env.local', 'TOKEN=hunter2\n')
    return Agent(repo)


def test_a_line_that_loses_one_asks(agent):
    for line in (
        'cp .env.example .env',
        'mv .env.example .env',
        'echo A=1 > web/.env.local',
        ': > .env',
        '[ -f .env ] && rm .env',
        '[ -f .env ] && make || cp .env.example .env',
        '[ -f .env ]; make || cp .env.example .env',
        'if [ -f .env ]; then cp .env.example .env; fi',
        '[ -f .env.absent ] || cp .env.example .env',
        'rm .env',
        'rm -rf web',
    ):
        reply = agent.shell(line)
        assert reply.verdict == 'ask' and 'hunter2' not in str(reply.raw), line
    assert agent.write('.env', 'TOKEN=\n').verdict == 'ask'


def test_a_line_that_loses_nothing_passes(agent):
    for line in (
        'cp .env.example web/.env',
        'cp -n .env.example .env',
        '[ -f .env ] || cp .env.example .env',
        'test ! -e .env && cp .env.example .env',
        'if [[ ! -f .env ]]; then cp .env.example .env; fi',
        'if [ -f .env ]; then echo kept; else cp .env.example .env; fi',
        'touch .env',
        'echo A=1 >> .env',
        'mv .env .env.old',
        'echo A=1 > .env.test',
        'rm -f .env.example .env.absent',
    ):
        assert agent.shell(line).raw == {}, line


@pytest.mark.slow
def test_suggest_still_guards_what_the_pack_only_hides(agent, repo):
    repo.write('master.key')
    assert 'local-secrets' in repo.fdd('suggest', '--write').out
    for line in ('rm master.key', 'echo A=1 >> .env', 'cp .env.example .env'):
        assert agent.shell(line).verdict == 'ask', line
    assert repo.fdd('test').code == 0
    assert 'local-secrets' not in repo.fdd('suggest').out
