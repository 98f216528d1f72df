"""Follow a checkout's branch through the commands of a line."""

from __future__ import annotations

import os

from fdd_hooks.gates.agent.predict import git_calls
from fdd_hooks.repo import git
from fdd_hooks.shell.model import UNKNOWN
from fdd_hooks.shell.options import Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.repo.checkout import Checkout
    from fdd_hooks.shell.model import Command

_OTHER_SWITCHES = (['gh', 'pr', 'checkout'], ['glab', 'mr', 'checkout'])
_CREATING = ('b', 'B', 'c', 'C', 'orphan')
_SWITCH = 'b= B= c|create= C|force-create= orphan= d|detach t|track no-track'
_REBASE = 'onto= x|exec= s|strategy= X|strategy-option= C='


class Head:
    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        self.branch = checkout.branch()  # None where it is detached or cannot be told
        self.start_points: dict[str | None, str] = {}  # of the branches that the line makes
        self._left: list[str | None] = []  # the branches that the line has been on
        self._made: set[str] = set()

    def follow(self, command: Command) -> None:
        git_call = git_calls.parse(command)
        if git_call is None:
            if command.words[:3] in _OTHER_SWITCHES:
                self.switch_to(None)
        elif git_call.verb == 'branch':
            self._rename(git_call.args)
        elif git_call.verb in ('switch', 'checkout'):
            self._switch(git_call.verb, git_call.args)
        elif git_call.verb == 'rebase':
            for target in Options(git_call.args, _REBASE).operands[1:2]:
                self._go_to(target, may_be_path=False)

    def switch_to(self, branch: str | None) -> None:
        self._left.append(self.branch)
        self.branch = branch

    def _rename(self, args: list[str]) -> None:
        options = Options(args, 'm|move M')
        names = options.operands
        if options.has('m', 'M') and names and names[:-1] in ([], [self.branch]):
            self.branch = None if UNKNOWN in names[-1] else names[-1]

    def _switch(self, verb: str, args: list[str]) -> None:
        options = Options(args, _SWITCH)
        if name := options.value(*_CREATING):
            self.switch_to(None if UNKNOWN in name else name)
            self._made.add(name)
            if options.operands and not options.has('no-track', 'orphan'):
                self.start_points[name] = options.operands[0]
        elif options.has('d'):
            self.switch_to(None)
        elif len(options.operands) == 1 and options.before_dashes != 0:
            target = options.operands[0]
            if options.has('t') and '/' in target and UNKNOWN not in target:
                self.switch_to(target.partition('/')[2])
            else:
                self._go_to(target, may_be_path=verb == 'checkout')

    def _go_to(self, target: str, *, may_be_path: bool) -> None:
        if target in ('-', '@{-1}') and self._left:
            self.switch_to(self._left[-1])
            return
        if target in self._made and UNKNOWN not in target:
            self.switch_to(target)
            return
        if target in ('HEAD', '@'):
            return
        ref = None
        if UNKNOWN not in target:
            ref = git.full_ref_name(self._checkout.root, '@{-1}' if target == '-' else target)
        if ref and ref.startswith('refs/heads/'):
            self.switch_to(ref.removeprefix('refs/heads/'))
            return
        is_path = os.path.lexists(self._checkout.path(target)) or '.' in target
        if not (may_be_path and is_path):
            self.switch_to(None if ref or UNKNOWN in target else target)
