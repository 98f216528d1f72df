"""The repositories that a session made elsewhere. They are gone today, and had no pits of ours."""

from __future__ import annotations

from pathlib import PureWindowsPath

from fdd_hooks.evidence.replay.setting import PastCheckout
from fdd_hooks.gates.agent.predict import git_calls
from fdd_hooks.gates.agent.predict.tool_call import ToolCall
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.shell.model import UNKNOWN
from fdd_hooks.shell.options import Options
from fdd_hooks.support import paths

_OPTIONS = 'b|branch|initial-branch= o|origin= c|config= depth= filter= reference= template='


def note(call: ToolCall, checkout: PastCheckout, recorded_folder: str) -> None:
    """A clone of this very repository has its pits, so it is not among them."""
    own_names = {_name(checkout.root), _name(recorded_folder), ''}
    for command in call.reading.commands if call.reading else ():
        git_call = git_calls.parse(command)
        if git_call is None or git_call.verb not in ('init', 'clone') or command.cwd is None:
            continue
        if any(UNKNOWN in word for word in git_call.args):
            continue
        operands = Options(git_call.args, _OPTIONS).operands
        folder = '.'
        if git_call.verb == 'clone' and operands:
            source = operands.pop(0)
            folder = _name(source)
            if folder in own_names or paths.real(source, command.cwd) == checkout.root:
                continue
        root = paths.real(next(iter(operands), folder), command.cwd)
        if not paths.holds(checkout.root, root) and not paths.holds(root, checkout.root):
            checkout.other_repositories[root] = Checkout(root, f'{root}/.git')


def _name(source: str) -> str:
    """Of a URL, or of a path with either slash."""
    return PureWindowsPath(source).name.removesuffix('.git')
