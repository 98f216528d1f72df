"""The lock file names the package manager; its rivals would write a second one."""

from __future__ import annotations

from collections.abc import Iterator
from posixpath import basename
from typing import NamedTuple

from fdd_hooks.authoring.suggest.proposal import Proposal
from fdd_hooks.authoring.suggest.survey import Survey, is_aside, split
from fdd_hooks.kinds import shared


class PackageManager(NamedTuple):
    name: str
    locks: tuple[str, ...]
    install: str
    verbs: str  # those that write its lock file


_JAVASCRIPT = (
    PackageManager(
        'npm',
        ('package-lock.json', 'npm-shrinkwrap.json'),
        'npm install',
        'install ci uninstall update',
    ),
    PackageManager('pnpm', ('pnpm-lock.yaml',), 'pnpm install', 'install add remove update'),
    PackageManager('yarn', ('yarn.lock',), 'yarn install', 'install add remove up'),
    PackageManager('bun', ('bun.lock', 'bun.lockb'), 'bun install', 'install add remove update'),
)
_PYTHON = (
    PackageManager('uv', ('uv.lock',), 'uv sync', 'sync add remove lock'),
    PackageManager(
        'poetry', ('poetry.lock',), 'poetry install', 'install sync add remove lock update'
    ),
    PackageManager('pdm', ('pdm.lock',), 'pdm install', 'install sync add remove lock update'),
    PackageManager(
        'pipenv', ('Pipfile.lock',), 'pipenv install', 'install sync uninstall lock update'
    ),
)
# Installing a tool, or the project itself, is not a mistake, so pip only gets a warning.
_PIP = {
    'kind': 'command',
    'runs': ['pip install'],
    'gates': ['agent'],
    'action': 'warn',
}

LOCK_FILES = {
    *(lock for manager in (*_JAVASCRIPT, *_PYTHON) for lock in manager.locks),
    *('go.sum', 'go.work.sum', 'gradle.lockfile', 'packages.lock.json', 'Package.resolved'),
    '.terraform.lock.hcl',
}


def is_lock_file(path: str) -> bool:
    return path.endswith('.lock') or basename(path) in LOCK_FILES


def propose(survey: Survey) -> Iterator[Proposal]:
    for family in (_JAVASCRIPT, _PYTHON):
        by_lock = {lock: manager for manager in family for lock in manager.locks}
        locks = {path: by_lock[basename(path)] for path in survey.own if basename(path) in by_lock}
        main = [path for path in locks if not is_aside(path)]
        main = [path for path in main if '/' not in path] or main
        if len({locks[path] for path in main}) != 1:
            continue
        manager = locks[main[0]]
        rivals = [other for other in family if other not in locks.values()]
        if rivals and not any(survey.covers_command(rival.install) for rival in rivals):
            yield _proposal(manager, rivals, main, locks)


def _proposal(
    manager: PackageManager,
    rivals: list[PackageManager],
    main: list[str],
    locks: dict[str, PackageManager],
) -> Proposal:
    folders = list(dict.fromkeys(split(path)[0] for path in main))
    names = [lock for rival in rivals for lock in rival.locks]
    any_name = f'{{{",".join(names)}}}' if len(names) > 1 else names[0]
    # Scripts are left alone: they have their reasons, such as trying a release with each manager.
    triggers: list[dict[str, object]] = [
        _ban(manager, rivals),
        {
            'kind': 'protect',
            'paths': [folder + any_name for folder in folders],
            'permissions': {'create': 'deny'},
        },
    ]
    commands = [rival.install for rival in rivals]
    if manager in _PYTHON:
        add = 'pipenv install' if manager.name == 'pipenv' else f'{manager.name} add'
        message = f'pip does not update {manager.locks[0]}. For a dependency, run `{add} NAME`.'
        triggers.append({**_PIP, 'message': message})
        commands.append('pip install requests')
    evidence = [f'Git tracks {shared.listed(main)}, which {manager.name} writes.']
    others = {other.name: path for path, other in locks.items() if other != manager}
    evidence += [f'{name} stays allowed, for {path}.' for name, path in others.items()]
    return Proposal(
        id=f'use-{manager.name}',
        title=f'Install packages with {manager.name}',
        triggers=triggers,
        advice=(
            f'Use {manager.name}, as in `{manager.install}`. '
            f'Another package manager would not keep {basename(main[0])} up to date.'
        ),
        evidence=evidence,
        fires=[*commands, f'create {folders[0]}{names[0]}'],
        passes=[manager.install, f'{rivals[0].name} --version', f'update {main[0]}'],
    )


def _ban(manager: PackageManager, rivals: list[PackageManager]) -> dict[str, object]:
    runs = [f'{rival.name} {verb}' for rival in rivals for verb in rival.verbs.split()]
    without = {'without': ['--global']} if manager in _JAVASCRIPT else {}
    return {'kind': 'command', 'runs': runs, **without, 'gates': ['agent']}
