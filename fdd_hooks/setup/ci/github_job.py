"""A workflow of our own for GitHub Actions."""

from __future__ import annotations

import os
from pathlib import PurePath

from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.setup import plan
from fdd_hooks.setup.ci.job import (
    LOG_FILE,
    OUR_NAME,
    PYTHON,
    SOURCE_VARIABLE,
    WRITE_LOG,
    Job,
    names,
)
from fdd_hooks.support import yamldoc
from fdd_hooks.support.errors import FddError

_START = """\
# Checks each change against the pits in .fdd/. `fdd init --ci` wrote it, and it is yours to edit.
name: fdd
on:
  push:
  merge_group:
  pull_request:
    # The last three are for pits on a pull request's title, text and labels.
    types: [opened, synchronize, reopened, edited, labeled, unlabeled]
permissions:
  contents: read
jobs:
  fdd:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # a change is judged against its base
          persist-credentials: false
"""
_PYTHON = f"""\
      - uses: actions/setup-python@v7
        with:
          python-version: "{PYTHON}"
"""
_LOG = f"""\
      - name: Write the log, for `fdd stats --log`
        if: ${{{{ !cancelled() }}}}
        run: {WRITE_LOG} > "$RUNNER_TEMP/{LOG_FILE}"
      - uses: actions/upload-artifact@v7
        if: ${{{{ !cancelled() }}}}
        with:
          name: fdd-log
          path: ${{{{ runner.temp }}}}/{LOG_FILE}
          overwrite: true
"""


def is_there(checkout: Checkout, callers: set[str]) -> bool:
    """Whether a workflow with our name calls us, however well."""
    return any(OUR_NAME.fullmatch(PurePath(path).stem) for path in callers)


def changes(checkout: Checkout, job: Job, notes: list[str]) -> plan.Plan:
    if '${{' in job.install + job.run:
        raise FddError(f'GitHub would fill in the `${{{{` of `{job.run}`. Rename the config.')
    source = _START
    if job.has_submodules:
        source += '          submodules: recursive\n'
    source += _PYTHON
    if job.lacks_source:
        source += _step(job.install, {SOURCE_VARIABLE: f'${{{{ vars.{SOURCE_VARIABLE} }}}}'})
    else:
        source += _step(job.install, {})
    source += _step(job.run, {'SKIP': ','.join(job.skipped)} if job.skipped else {})
    if job.keeps_log:
        source += _LOG
    return {_free_path(checkout): plan.encode(source)}


def _step(command: str, variables: dict[str, str]) -> str:
    step: dict[str, object] = {'run': command}
    if variables:
        step['env'] = variables
    return ''.join(f'      {line}\n' for line in yamldoc.dump([step]).splitlines())


def _free_path(checkout: Checkout) -> str:
    paths = (f'.github/workflows/{name}.yml' for name in names())
    return next(path for path in paths if not os.path.lexists(checkout.path(path)))
