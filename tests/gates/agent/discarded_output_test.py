"""A search or a diff whose output nobody sees is no read."""

import pytest

from testing.agent import Agent


@pytest.mark.parametrize('command', ['grep -r TOKEN .', 'git diff .env', 'git show HEAD:.env'])
def test_a_read_counts_only_if_its_output_is_shown(repo, command):
    repo.rule(kind='protect', paths=['.env'], permissions={'read': 'deny'})
    repo.write('.env', 'TOKEN=1\n')
    repo.save()
    repo.write('.env', 'TOKEN=2\n')
    agent = Agent(repo)
    assert agent.shell(command).verdict == 'deny'
    assert agent.shell(f'{command} >/dev/null').verdict == 'allow'
    assert agent.shell(f'{command} | wc -l').verdict == 'allow'
