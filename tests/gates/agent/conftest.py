import pytest

from testing.repo import FROZEN, NO_NPM


@pytest.fixture
def guarded(repo):
    """The repository of the bug reports: migrations are frozen, and npm is ruled out."""
    repo.pit('frozen', FROZEN)
    repo.pit('bun', NO_NPM)
    for name in ('migrations/1.sql', 'web/a.js', 'src/a.py'):
        repo.write(name)
    repo.save()
    return repo
