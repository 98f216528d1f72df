"""Prove that each gate is live, and say how to fix one that is not.

Sends a probe through the installed git hooks, through `pre-commit run --all-files` and through
each agent's hook command. It reads the CI files for a job that runs us. It commits nothing and
leaves your files and the index alone. Exits 1 on a failure; a warning or a hint is none.
"""

from __future__ import annotations

import argparse
import itertools
import os
from collections.abc import Iterable, Iterator

from fdd_hooks.authoring.coverage import summary
from fdd_hooks.pits import rulebook
from fdd_hooks.repo import checkout as checkouts
from fdd_hooks.reports import advice
from fdd_hooks.setup.doctor import examination
from fdd_hooks.setup.doctor.verdict import Diagnosis
from fdd_hooks.support import text

EXAMPLE = 'fdd doctor'

_SUBJECT_WIDTH = 11


def configure(parser: argparse.ArgumentParser) -> None:
    """It has no options."""


def run(args: argparse.Namespace) -> int:
    return _show(itertools.chain(examination.run(), _written_rules()))


def _written_rules() -> Iterator[Diagnosis]:
    checkout = checkouts.find(os.getcwd())
    if checkout and checkout.uses_fdd():
        yield from summary.diagnoses(rulebook.load(checkout))


def _show(verdicts: Iterable[Diagnosis]) -> int:
    failures = 0
    for verdict in verdicts:
        if verdict.level == 'FAIL':
            failures += 1
        head = f'{verdict.level:<6}{verdict.subject:<{_SUBJECT_WIDTH}}'
        print(head + text.inert(verdict.finding), flush=True)
        for line in advice.runnable(verdict.advice).splitlines():
            print(' ' * len(head) + text.inert(line), flush=True)
    if failures:
        print(f'\n{text.counted(failures, "failure")}. Follow the advice, then run this again.')
        return 1
    print('\nNo gate failed.')
    return 0
