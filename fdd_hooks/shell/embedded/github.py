"""The `run` steps of GitHub workflows and composite actions."""

from __future__ import annotations

from fdd_hooks.shell.embedded import yaml_scalar
from fdd_hooks.shell.embedded.detect import is_other_language, is_powershell
from fdd_hooks.shell.embedded.snippet import Snippet
from fdd_hooks.shell.model import UNKNOWN
from fdd_hooks.support import yamldoc


def snippets(text: str) -> list[Snippet]:
    documents, _ = yamldoc.salvage(text)
    # Sets throughout, since aliases may repeat a node endlessly.
    step_lists = set()
    for root in set(documents):
        for job in {root.get('runs'), *root.get('jobs').members.values()}:
            default = _shell(job.get('defaults', 'run')) or _shell(root.get('defaults', 'run'))
            folder = _folder(job.get('defaults', 'run')) or _folder(root.get('defaults', 'run'))
            for shell in [default] if default else _shells_of_runners(job):
                step_lists.add((job.get('steps'), shell, folder))
    runs = set()
    for steps, default, folder in step_lists:
        for step in _steps(steps):
            shell = _shell(step) or default
            if is_powershell(shell) or not is_other_language(shell):
                runs.add((step.get('run'), is_powershell(shell), _folder(step) or folder))
    return [
        yaml_scalar.snippet(run, '${{', '}}', dialect)._replace(folder=folder)
        for run, dialect, folder in runs
    ]


def _shells_of_runners(job: yamldoc.Node) -> set[str]:
    """Windows runs a step in PowerShell. With a matrix, one step may run in both shells."""
    runner = job.get('runs-on')
    labels = [runner, *runner.items, runner.get('labels'), *runner.get('labels').items]
    machines = [' '.join(label.text[:200] for label in labels)]
    if 'matrix.' in runner.text:
        key = runner.text.partition('matrix.')[2].partition('}')[0].strip().split('.')
        matrix = job.get('strategy', 'matrix')
        choices = [row.get(*key[1:]) for row in matrix.get(key[0]).items]
        choices += [row.get(*key) for row in matrix.get('include').items]
        machines = [runner.text + each.text for each in choices if each.text] or machines
    return {'pwsh' if 'windows' in machine.lower() else 'bash' for machine in machines}


def _steps(steps: yamldoc.Node) -> set[yamldoc.Node]:
    """With those that a `parallel` step holds."""
    found: set[yamldoc.Node] = set()
    waiting = list(steps.items)
    while waiting:
        step = waiting.pop()
        if step not in found:
            found.add(step)
            waiting += step.get('parallel').items
    return found


def _folder(node: yamldoc.Node) -> str:
    _, is_filled_in, rest = node.get('working-directory').text[:400].rpartition('}}')
    return UNKNOWN + rest if is_filled_in else rest


def _shell(node: yamldoc.Node) -> str:
    return node.get('shell').text[:200]
