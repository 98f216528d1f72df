"""Run the commands that `must_run` demands, and keep the findings of those that fail."""

from __future__ import annotations

import hashlib
import os
import re
import shlex
import sys

from fdd_hooks import kinds
from fdd_hooks.kinds import change, shared
from fdd_hooks.kinds.shared import Requirements
from fdd_hooks.model import Finding, Trigger
from fdd_hooks.pits import secrecy
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.repo import git
from fdd_hooks.reports import Report
from fdd_hooks.support import files, processes, text

_RUNNING = 'FDD_RUNNING_REQUIRED_COMMAND'
_HOOK_ENVIRONMENT_MARKS = ('.install_state_v1', '.install_state_v2', '.prek-hook.json')
_COLOUR = re.compile(r'\x1b\[[0-9;]*[mK]')


def with_checks(triggers: list[Trigger]) -> list[Trigger]:
    """For `--verify`: a pit's checks are owed whenever one of its `change` rules applies."""
    checks = []
    for trigger in triggers:
        if kinds.of(trigger).has_requirements and trigger.pit.checks:
            checks.append(change.with_required_commands(trigger, trigger.pit.checks))
    return triggers + checks


def run_owed(book: Rulebook, report: Report) -> None:
    root = book.checkout.root
    owed = [finding for finding in report.findings if finding.run]
    is_rebasing = book.checkout.is_rebasing()
    if is_rebasing:
        report.remarks.append('`must_run` commands are left out during a rebase.')
    # A required command such as `pre-commit run` starts us again.
    if is_rebasing or os.environ.get(_RUNNING) == root:
        report.findings = [finding for finding in report.findings if not finding.run]
        return
    met = set()
    failures: dict[str, tuple[str, str] | None] = {}
    for finding in owed:
        assert finding.run
        if finding.pit.is_removed and not _is_still_demanded(finding, report.triggers):
            remedy = f'Run `{finding.run}` yourself'
            finding.next_step = shared.or_ack(remedy, ', then record that', finding.trigger)
            continue
        if finding.run not in failures:
            failures[finding.run] = _masked_failure(book, finding.run)
        if failure := failures[finding.run]:
            next_step, finding.output = failure
            finding.next_step = next_step + _where_it_ran(finding.run, finding.pit.within)
        else:
            met.add(finding)
    report.findings = [finding for finding in report.findings if finding not in met]


def _where_it_ran(command: str, folder: str) -> str:
    """Under `within`, one that names a path in the folder is not moved there."""
    if not folder or command.startswith('cd '):
        return ''
    fix = f'To run it there, start it with `cd {shlex.quote(folder)} &&` in the pit'
    return f" It ran at the repository's root, not in {folder}/. {fix}."


def _is_still_demanded(finding: Finding, current: list[Trigger]) -> bool:
    """Only a command that a current pit names is ever run."""
    templates = {command for trigger in current for command in trigger.read(Requirements.must_run)}
    return templates.issuperset(finding.trigger.read(Requirements.must_run))


def _masked_failure(book: Rulebook, command: str) -> tuple[str, str] | None:
    failure = _failure(book.checkout.root, command, book.command_timeout)
    if failure is None:
        return None
    next_step, output = failure
    return next_step, secrecy.masked_output(book, output)


def _failure(root: str, command: str, timeout: float) -> tuple[str, str] | None:
    """The way forward and the command's output, or None if all went well."""
    env = {**_team_environment(), _RUNNING: root}
    before = _fingerprints(root)
    try:
        done = processes.run(['sh', '-c', command], root, env, timeout, one_stream=True)
    except OSError as error:
        return f'`{command}` could not be started ({error.strerror}). Put `sh` on PATH.', ''
    output = _COLOUR.sub('', text.decode(done.out)).strip('\n')
    if done.code is None:
        fix = 'Make it quicker, or raise `limits.command_timeout` in .fdd/config.yaml'
        return f'`{command}` timed out after {timeout:g} seconds. {fix}.', output
    if done.code:
        return f'`{command}` failed with exit code {done.code}. Make it pass.', output
    after = _fingerprints(root)
    if changed := sorted(p for p in {*before, *after} if before.get(p) != after.get(p)):
        return f'`{command}` changed {shared.listed(changed)}. Review that and stage it.', output
    return None


def _team_environment() -> dict[str, str]:
    """Without the virtualenv that pre-commit built for us, whose `python` lacks their packages."""
    env = git.neutral_environment()
    if any(os.path.exists(os.path.join(sys.prefix, mark)) for mark in _HOOK_ENVIRONMENT_MARKS):
        own = os.path.realpath(os.path.dirname(sys.executable))
        folders = env.get('PATH', os.defpath).split(os.pathsep)
        env['PATH'] = os.pathsep.join(sorted(folders, key=lambda f: os.path.realpath(f) == own))
        env.pop('VIRTUAL_ENV', None)
    return env


def _fingerprints(root: str) -> dict[str, str]:
    """Of every file that is not ignored. The index is there for a command that stages its work."""
    found = {}
    for row in git.fields(git.run(root, 'ls-files', '-z', '-s')):
        entry, _, path = row.partition('\t')
        found[path] = entry
    listing = git.run(root, 'ls-files', '-z', '--modified', '--others', '--exclude-standard')
    for path in git.fields(listing):
        data = files.read(os.path.join(root, path)) or b'\0'
        found[path] = hashlib.sha256(data).hexdigest()
    return found
