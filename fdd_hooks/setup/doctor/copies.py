"""Doctor: the copy of fdd-hooks that the config pins, beside the one that a person types."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Iterator

from fdd_hooks.pits import rulebook
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.setup import pointer, precommit_config
from fdd_hooks.setup.doctor import probe
from fdd_hooks.setup.doctor.verdict import Diagnosis
from fdd_hooks.setup.generated import launcher
from fdd_hooks.support import installs

_INSTALL = f'{launcher.START_FROM_DISK} install'  # through git, which has an sh on Windows too


def examine(checkout: Checkout) -> Iterator[Diagnosis]:
    """Comes after the git gates, whose probe has the runner install the pinned copy."""
    if not precommit_config.pins_us(checkout):
        yield from _examine_unpinned(checkout)
        return
    if fault := _install(checkout):
        yield fault
        return
    pinned = pointer.pinned_python(checkout)
    if pinned is None:
        return
    in_use = _version(checkout, pinned, '-I', '-m', 'fdd_hooks')
    finding = f'commits and agents use the pinned {in_use}'
    other = _other_copy()
    if other is None:
        yield Diagnosis('ok', 'version', finding)
        return
    typed = _version(checkout, *other)
    finding += f'; {other[0]} has {typed}'
    if typed == in_use:
        yield Diagnosis('ok', 'version', finding)
    else:
        advice = f'Install the same version, or run verbs as `sh {launcher.PATH} fdd VERB`.'
        yield Diagnosis('warn', 'version', finding, advice)


def _examine_unpinned(checkout: Checkout) -> Iterator[Diagnosis]:
    if not precommit_config.listed_ids(checkout):
        return  # the git gates report that
    finding = 'the hook is a local one, so where fdd-hooks is not installed'
    advice = 'Run `fdd init --repo URL`, and each clone installs it by itself.'
    if rulebook.load(checkout).is_required:
        yield Diagnosis('warn', 'version', f'{finding}, `required` denies every call', advice)
    else:
        yield Diagnosis('hint', 'version', f'{finding}, no pit stops an agent', advice)


def _install(checkout: Checkout) -> Diagnosis | None:
    """As an agent's first hook would. Returns what stands in its way."""
    if launcher.is_outdated(checkout):
        finding = 'the launcher is of an earlier format, and installs nothing in a fresh clone'
        return Diagnosis('warn', 'version', finding, 'Run `fdd generate`.')
    if launcher.is_altered(checkout) and not launcher.is_newer(checkout):
        return None  # the agent gate reports that
    answer = probe.send(
        checkout, ['git', '-c', f'alias.fdd-install=!{_INSTALL}', 'fdd-install'], {}
    )
    if answer.code == 0:
        return None
    advice = answer.err.strip().removeprefix('fdd: ')
    return Diagnosis('FAIL', 'version', 'the launcher cannot get the pinned copy ready', advice)


def _other_copy() -> list[str] | None:
    """How to start the one on PATH, or else this one, unless that is the pinned one."""
    if program := shutil.which(installs.name_on_path() or 'fdd-hooks'):
        return [os.path.abspath(program)]
    if installs.is_pinned(sys.executable):
        return None
    return [sys.executable, '-I', '-m', 'fdd_hooks']


def _version(checkout: Checkout, *argv: str) -> str:
    answer = probe.send(checkout, [*argv, '--version'], {})
    return answer.out.strip() or 'fdd-hooks that does not start'
