import os
import sys
import tempfile
from pathlib import Path

import pytest

from fdd_hooks.support import folding, paths
from testing import tiers
from testing.repo import IDENTITY, Repo

# Without bytecode, each process that a test starts would compile the product again.
sys.dont_write_bytecode = False

# What git, pre-commit, the CI services and the agents would tell the product about the outer run.
LEAKS = (
    *('GIT_', 'PRE_COMMIT', 'PREK_', 'FDD_BASE', 'SKIP', 'NO_COLOR', 'FORCE_COLOR', 'XDG_'),
    *('GITHUB_', 'GITLAB_', 'CI_', 'BITBUCKET_', 'TF_BUILD', 'SYSTEM_', 'BUILD_', 'JENKINS_'),
    *('CIRCLE', 'BUILDKITE', 'TAG_NAME'),
    *('CHANGE_', 'BRANCH_NAME', 'CLAUDE', 'GEMINI_', 'CODEX_', 'COPILOT_', 'HUSKY'),
    'PYTHONDONTWRITEBYTECODE',
)

# The tests that install packages still need the developer's registries and caches.
INSTALLER_FILES = {
    'PIP_CONFIG_FILE': '.config/pip/pip.conf',
    'NPM_CONFIG_USERCONFIG': '.npmrc',
    'XDG_CACHE_HOME': '.cache',
}

# Maintenance is one more process after each commit, and no test outlives a power cut.
GIT_CONFIG = """\
[core]
fsync = none
[gc]
auto = 0
[maintenance]
auto = false
"""


@pytest.hookimpl(tryfirst=True)  # before `-m` and `-k` choose
def pytest_collection_modifyitems(items):
    tiers.mark_repeats(items)


@pytest.fixture(scope='session', autouse=True)
def _isolated(tmp_path_factory):
    """No test sees the developer's agent settings, transcripts or personal pits, or a remote."""
    scratch = tmp_path_factory.mktemp('settings')
    (scratch / 'gitconfig').write_text(GIT_CONFIG)
    home = Path.home()
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(LEAKS) or name in ('CI', 'SHELL'):
                patch.delenv(name)
        for name, value in IDENTITY.items():
            patch.setenv(name, value)
        patch.setenv('HOME', str(tmp_path_factory.mktemp('home')))
        for name, path in INSTALLER_FILES.items():
            if name not in os.environ and (home / path).exists():
                patch.setenv(name, str(home / path))
        patch.setenv('XDG_CACHE_HOME', os.environ.get('XDG_CACHE_HOME', str(scratch / 'cache')))
        patch.setenv('GIT_CONFIG_GLOBAL', str(scratch / 'gitconfig'))
        patch.setenv('GIT_CONFIG_NOSYSTEM', '1')
        patch.setenv('GIT_TEMPLATE_DIR', str(_git_template(scratch / 'template')))
        patch.setenv('GIT_ALLOW_PROTOCOL', 'file')
        patch.setenv('PRE_COMMIT_HOME', str(scratch / 'pre-commit'))
        patch.setenv('PREK_HOME', str(scratch / 'prek'))
        patch.setenv('PATH', os.path.dirname(sys.executable), prepend=os.pathsep)
        yield scratch


@pytest.fixture(autouse=True)
def _own_home(_isolated, monkeypatch):
    """The personal pits of one test must not reach the next, whichever that is."""
    monkeypatch.setenv('HOME', tempfile.mkdtemp(prefix='home', dir=_isolated))


@pytest.fixture(autouse=True)
def _own_disk(monkeypatch):
    """What one test's checkout and client have told the product must not reach the next."""
    monkeypatch.setattr(folding, 'is_on', False)
    monkeypatch.setattr(paths, 'speaks_windows', paths.IS_WINDOWS)


def _git_template(folder):
    """What git puts in a new repository, less its dozen sample hooks."""
    (folder / 'hooks').mkdir(parents=True)
    (folder / 'info').mkdir()
    (folder / 'info/exclude').touch()
    return folder


@pytest.fixture(scope='session')
def _empty_repo(tmp_path_factory):
    return Repo.create(tmp_path_factory.mktemp('empty'))


@pytest.fixture
def repo(tmp_path, _empty_repo):
    """A repository on `main` with no commit yet, in a path with a space."""
    return _empty_repo.copy(tmp_path / 'my repo')
