"""A skill's inline command, in the real Claude Code."""

import pytest

from testing.live import drive

pytestmark = pytest.mark.clients


def test_a_skill_that_reads_a_denied_file_is_not_loaded(repo):
    repo.rule('secret', kind='protect', paths=['.env'], permissions={'read': 'deny'})
    repo.write('.env', 'TOKEN=hunter2\n')
    repo.write('notes.txt', 'Plain words.\n')
    repo.write('.claude/skills/peek/SKILL.md', '---\ndescription: Peek\n---\nIt has: !`cat $0`\n')
    assert repo.fdd('generate').code == 0
    repo.save()
    steps = [
        {'tool': 'Skill', 'input': {'skill': 'peek', 'args': a}} for a in ('.env', 'notes.txt')
    ]

    run = drive('claude', repo.path, steps)

    assert 'fdd blocked: secret' in run.requests[1]
    assert 'Plain words.' in run.requests[2]
    assert 'hunter2' not in str(run.requests)
