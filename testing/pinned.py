"""Sources for the launcher to install from, and a machine that has next to nothing."""

from __future__ import annotations

import shutil
import sys
import sysconfig
from pathlib import Path

from testing.repo import PROJECT, Repo

CONFIG = '.pre-commit-config.yaml'
# Its wheel only links to this checkout and its dependencies, so pip needs no index and little time.
_BACKEND = """
import zipfile

def build_wheel(folder, config_settings=None, metadata_directory=None):
    name = 'linked-1-py3-none-any.whl'
    with zipfile.ZipFile(f'{folder}/{name}', 'w') as wheel:
        wheel.write('linked.pth')
        about = 'Metadata-Version: 2.1\\nName: linked\\nVersion: 1'
        wheel.writestr('linked-1.dist-info/METADATA', about)
        wheel.writestr('linked-1.dist-info/WHEEL', 'Wheel-Version: 1.0\\nRoot-Is-Purelib: true')
        wheel.writestr('linked-1.dist-info/RECORD', '')
    return name
"""
_PYPROJECT = "[build-system]\nrequires = []\nbuild-backend = 'backend'\nbackend-path = ['.']\n"


def publish(folder: Path) -> Repo:
    """A git repository of the product as it is on disk."""
    copy = Repo.create(folder)
    for name in ('.pre-commit-hooks.yaml', 'LICENSE', 'README.md', 'pyproject.toml', 'setup.cfg'):
        shutil.copy(PROJECT / name, copy.path)
    leftovers = shutil.ignore_patterns('__pycache__')
    shutil.copytree(PROJECT / 'fdd_hooks', copy.path / 'fdd_hooks', ignore=leftovers)
    copy.save()
    return copy


def publish_link(folder: Path) -> Repo:
    """As `publish`, for tests that have no package index."""
    link = Repo.create(folder)
    link.write('pyproject.toml', _PYPROJECT)
    link.write('backend.py', _BACKEND)
    link.write('linked.pth', f'{PROJECT}\n{sysconfig.get_path("purelib")}\n')
    link.save()
    return link


def bare_path(folder: Path) -> Path:
    """A folder to be the whole PATH: git, sh and a Python that has none of our packages."""
    folder.mkdir()
    for name in ('git', 'sh'):
        (folder / name).symlink_to(str(shutil.which(name)))
    (folder / 'python3').symlink_to(Path(sys.executable).resolve())
    return folder


def entry(repo: str, rev: str) -> str:
    return f'repos:\n  - repo: {repo}\n    rev: {rev}\n    hooks:\n      - id: fdd-all\n'
