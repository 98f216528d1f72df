"""What a new CI job must do in this repository, whichever service runs it."""

from __future__ import annotations

import itertools
import os
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass

from fdd_hooks import kinds
from fdd_hooks.pits import layout
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.repo import git
from fdd_hooks.setup import hook_ids, precommit_config
from fdd_hooks.setup.generated import launcher
from fdd_hooks.setup.precommit_config import edit as precommit_edit
from fdd_hooks.setup.precommit_config import source
from fdd_hooks.support import configs, paths

OUR_NAME = re.compile(r'fdd(?:-\d+)?')
PYTHON = '3.13'
LOG_FILE = 'fdd-log.json'
WRITE_LOG = f'{launcher.START_FROM_DISK} fdd log --json'
SOURCE_VARIABLE = 'FDD_HOOKS_SOURCE'

_NEED_THE_MACHINE = ('system', 'script', 'unsupported', 'unsupported_script')
_FAIL_IN_CI = ('no-commit-to-branch',)
_PLAIN_ID = re.compile(r'[\w .:/-]+')


@dataclass(frozen=True)
class Job:
    install: str
    run: str
    skipped: list[str]  # the team's hooks that cannot work on a bare machine
    lacks_source: bool  # it installs fdd-hooks from wherever a variable of the service says
    keeps_log: bool
    has_submodules: bool  # that hold pits


def names() -> Iterator[str]:
    """For the job or its file. The first that is free is taken."""
    return itertools.chain(['fdd'], (f'fdd-{number}' for number in itertools.count(2)))


def of(book: Rulebook) -> Job:
    checkout = book.checkout
    config = precommit_edit.open_all(checkout)[0]
    run = f'{config.runner} run --all-files'
    found_alone: tuple[str, ...] = precommit_config.ROOT_NAMES
    if config.runner == 'pre-commit':
        found_alone = found_alone[:1]
    if config.path not in found_alone:
        run += f' -c {shlex.quote(config.path)}'

    packages = [config.runner]
    lacks_source = False
    if not precommit_config.pins_us(checkout):
        packages += map(shlex.quote, kinds.packages(book.kinds))
        origin = source.installed_from()
        # No package index is asked for the name: anyone could have published it there.
        lacks_source = '://' not in origin.repo
        if lacks_source:
            packages.append(f'${{{SOURCE_VARIABLE}:+"${SOURCE_VARIABLE}"}}')
        else:
            packages.append(shlex.quote(f'git+{origin.repo}@{origin.rev}'))
    return Job(
        install=f'pip install {" ".join(packages)}',
        run=run,
        skipped=_unfit(book, config.path),
        lacks_source=lacks_source,
        keeps_log=book.keeps_log,
        has_submodules=_has_pits_in_submodule(book),
    )


def _unfit(book: Rulebook, path: str) -> list[str]:
    repos = configs.mappings(precommit_config.read(book.checkout, path) or {}, 'repos')
    ids = []
    for hook in (hook for repo in repos for hook in configs.mappings(repo, 'hooks')):
        name = str(hook.get('id'))
        is_unfit = hook.get('language') in _NEED_THE_MACHINE or name in _FAIL_IN_CI
        if is_unfit and name not in (hook_ids.ALL, *hook_ids.SPLIT) and _PLAIN_ID.fullmatch(name):
            ids.append(name)
    return list(dict.fromkeys(ids))


def _has_pits_in_submodule(book: Rulebook) -> bool:
    checkout = book.checkout
    query = ('config', '-z', '-f', '.gitmodules', '--get-regexp', r'\.path$')
    pits = os.path.realpath(checkout.path(layout.PITS))
    for entry in git.fields(git.ask(checkout.root, *query)):
        folder = entry.partition('\n')[2]
        if folder.startswith('.fdd') or paths.holds(os.path.realpath(checkout.path(folder)), pits):
            return True
    return False
