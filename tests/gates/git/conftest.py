import pytest

from testing.repo import FROZEN


@pytest.fixture
def team(repo):
    """On the branch `feature`, forked from a `main` with one frozen migration."""
    repo.pit('frozen', FROZEN)
    repo.write('migrations/1.sql', 'create table a;\n')
    repo.write('app.py', 'one\n')
    repo.save()
    repo.git('switch', '-qc', 'feature')
    return repo
