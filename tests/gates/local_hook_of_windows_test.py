"""The local hook that `init` writes on Windows serves teammates on other systems too."""

import pytest

from testing.repo import FROZEN

CONFIG = '.pre-commit-config.yaml'


@pytest.mark.slow
def test_hook_that_git_starts_still_sees_the_commits_flags(repo):
    repo.write('migrations/1.sql')
    repo.pit('frozen', FROZEN)
    repo.rule(kind='commit-message', pattern='TODO')
    assert repo.fdd('init', '--repo', 'local').code == 0
    config = repo.read(CONFIG)
    assert 'entry: sh -c' in config
    repo.write(CONFIG, config.replace('entry: sh -c', 'entry: git -c alias.sh=!sh sh -c'))
    repo.save()
    message = 'Fine\n\n# TODO'
    assert repo.commit(message, '--allow-empty').code == 1
    result = repo.commit(message, '--allow-empty', '--cleanup=strip')
    assert result.code == 0, result.said
    repo.write('migrations/1.sql', 'changed\n')
    assert 'Applied migrations are frozen' in repo.commit().said
