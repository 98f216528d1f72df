"""Claude Code's hook command needs the folder that the session started in."""

import pytest

from testing.agent import Agent
from testing.repo import FROZEN


class StartedIn(Agent):
    def __init__(self, repo, folder, client='claude'):
        super().__init__(repo, client)
        self.start = str(repo.path / folder)

    def _root_variable(self):
        return {'CLAUDE_PROJECT_DIR': self.start}


@pytest.fixture
def repo(repo):
    repo.pit('frozen', FROZEN)
    repo.write('apps/web/app.js')
    repo.write('apps/website/app.js')
    repo.save()
    return repo


@pytest.mark.parametrize(
    ('line', 'verdict'),
    [
        ('git mv apps/web apps/shop', 'ask'),
        ('mv -t /tmp apps', 'ask'),
        ('cd apps/web && rm -rf ../web/', 'ask'),
        ('git -C apps rm -r web', 'ask'),
        ('git rm -r --cached apps/web', 'allow'),
        ('mv apps/website apps/web', 'allow'),
        ('rm -r apps/web/* apps/website', 'allow'),
    ],
)
def test_taking_it_away_needs_a_person(repo, line, verdict):
    reply = StartedIn(repo, 'apps/web').shell(line)
    assert reply.verdict == verdict
    assert ('switches the hooks off' in reply.reason) == (verdict == 'ask')


def test_any_other_session_may_do_it(repo):
    line = 'git mv apps/web apps/shop'
    assert StartedIn(repo, '.').shell(line).verdict == 'allow'
    assert StartedIn(repo, 'apps/web', 'codex').shell(line).verdict == 'allow'
    repo.write('.fdd/config.yaml', 'guard_self: false\n')
    assert StartedIn(repo, 'apps/web').shell(line).verdict == 'allow'
