"""Doctor: the copy of fdd-hooks that the config pins, beside the one that a person types."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Iterator

from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.setup import pointer
from fdd_hooks.setup.doctor import probe
from fdd_hooks.setup.doctor.verdict import Diagnosis
from fdd_hooks.setup.generated import launcher
from fdd_hooks.support import installs


def examine(checkout: Checkout) -> Iterator[Diagnosis]:
    """Comes after the git gates, whose probe has the runner install the pinned copy."""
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
