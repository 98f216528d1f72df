"""The lock file names the package manager; its rivals would write a second one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from posixpath import basename, commonpath
from typing import NamedTuple

from fdd_hooks.authoring.suggest.proposal import Proposal
from fdd_hooks.authoring.suggest.survey import Survey, is_aside, split
from fdd_hooks.kinds import shared
from fdd_hooks.pits import writer
from fdd_hooks.repo.workspaces import Packages


class PackageManager(NamedTuple):
    name: str
    locks: tuple[str, ...]
    install: str
    verbs: str  # those that write its lock file


class _Project(NamedTuple):
    folder: str  # with a final slash, or empty for the root
    manager: PackageManager
    locks: list[str]
    outer: PackageManager | None  # that of the project around it


_MOST_APART = 3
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
        projects = _folded(_projects(survey, locks))
        for project, pit_id in zip(projects, _ids(projects), strict=True):
            inside = {path: each for path, each in locks.items() if path.startswith(project.folder)}
            rivals = [other for other in family if other not in inside.values()]
            # The pit of the project around it may stop every rival but that project's own.
            telling = [project.outer] if project.outer in rivals else rivals
            if rivals and not any(
                survey.covers_command(r.install, project.folder) for r in telling
            ):
                yield _proposal(pit_id, project, family, inside)


def _projects(survey: Survey, locks: dict[str, PackageManager]) -> list[_Project]:
    """One for each folder whose manager is clear, and is not that of a project around it."""
    by_folder: dict[str, list[str]] = {}
    for path in locks:
        if not is_aside(path):
            by_folder.setdefault(split(path)[0], []).append(path)
    projects: list[_Project] = []
    for folder, paths in sorted(by_folder.items()):
        manager, *others = {locks[path] for path in paths}
        around = [project for project in projects if folder.startswith(project.folder)]
        outer = around[-1].manager if around else None
        is_member = any(
            Packages(survey.checkout.root, each.manager.name).has_member(each.folder, folder)
            for each in around
        )
        if not others and manager != outer and not is_member:
            projects.append(_Project(folder, manager, paths, outer))
    return projects


def _folded(projects: list[_Project]) -> list[_Project]:
    """Many projects that all have one manager share a pit, in the folder that holds them."""
    if len(projects) <= _MOST_APART or len({project.manager for project in projects}) > 1:
        return projects
    folder = f'{commonpath([project.folder for project in projects])}/'.lstrip('/')
    locks = [path for project in projects for path in project.locks]
    return [_Project(folder, projects[0].manager, locks, None)]


def _ids(projects: list[_Project]) -> list[str]:
    """The folder is named only where the manager's name would not tell two apart."""
    uses = Counter(project.manager for project in projects)
    ids: list[str] = []
    for number, project in enumerate(projects, 1):
        pit_id = f'use-{project.manager.name}'
        if uses[project.manager] > 1 and (name := writer.slug(project.folder)):
            pit_id += f'-in-{name}'
        ids.append(f'{pit_id}-{number}' if pit_id in ids else pit_id)
    return ids


def _proposal(
    pit_id: str,
    project: _Project,
    family: tuple[PackageManager, ...],
    inside: dict[str, PackageManager],
) -> Proposal:
    manager, main = project.manager, project.locks
    rivals = [other for other in family if other not in inside.values()]
    folders = list(dict.fromkeys(split(path)[0] for path in main))
    # Also of a manager that stays allowed for a folder further down.
    names = [lock for other in family if other != manager for lock in other.locks]
    any_name = f'{{{",".join(names)}}}'
    # Scripts are left alone: they have their reasons, such as trying a release with each manager.
    triggers: list[dict[str, object]] = [
        _ban(manager, rivals),
        {
            'kind': 'protect',
            'paths': [folder.removeprefix(project.folder) + any_name for folder in folders],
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
    others = {other.name: path for path, other in inside.items() if other != manager}
    evidence += [f'{name} stays allowed, for {path}.' for name, path in others.items()]
    within = project.folder.removesuffix('/')
    title = f'Install packages with {manager.name}'
    return Proposal(
        id=pit_id,
        title=f'{title} in {within}' if within else title,
        within=within or None,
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
