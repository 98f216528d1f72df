"""What `init` and `doctor` say of a start in a subfolder. tests/clients has the real clients."""

import pytest

from testing.repo import FROZEN

pytestmark = pytest.mark.slow

CURE = 'fdd generate --user --team --agent gemini'


def line_on_starts(said, client):
    [line] = [each for each in said.splitlines() if each.split()[1:3] == [client, 'started']]
    return line


def test_the_user_level_hook_is_named_until_it_is_there(repo):
    repo.pit('frozen', FROZEN)
    repo.write('web/app.js')
    said = repo.fdd('init', '--repo', 'local', '--agent', 'claude', '--agent', 'gemini').out
    assert CURE in said and 'A fresh clone lacks them' in said
    assert line_on_starts(repo.fdd('doctor').out, 'gemini').startswith('hint')
    said = repo.fdd('doctor', cwd='web').out
    assert line_on_starts(said, 'gemini').startswith('warn') and CURE in said
    assert line_on_starts(said, 'claude').startswith('ok')
    assert repo.fdd(*CURE.split()[1:]).code == 0
    said = repo.fdd('doctor', cwd='web').out
    assert line_on_starts(said, 'gemini').startswith('ok') and CURE not in said
