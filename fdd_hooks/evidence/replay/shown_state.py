"""What a transcript shows of the work that only the working tree or the stash holds."""

from __future__ import annotations

import os
import re

from fdd_hooks.gates.agent.predict import git_calls
from fdd_hooks.gates.agent.predict.effects import PredictedEffects
from fdd_hooks.gates.agent.predict.git_calls import GitCall
from fdd_hooks.model import Finding
from fdd_hooks.shell.command_match import invocation, quirks
from fdd_hooks.shell.model import UNKNOWN, Command
from fdd_hooks.support import paths

_STASH_NOT_APPLIED = re.compile(
    r'would be overwritten by merge|already exists, no checkout|not restore untracked files'
)
_NOT_PLAIN = {*'*?[:', UNKNOWN}  # in a pathspec
# Any other verb may commit, move or discard edits, so nothing is known of them afterwards.
_KEEP_EDITS = (
    *('add', 'blame', 'branch', 'cat-file', 'config', 'diff', 'fetch', 'grep', 'log', 'ls-files'),
    *('ls-tree', 'merge-base', 'push', 'remote', 'rev-list', 'rev-parse', 'show', 'status', 'tag'),
)


class ShownState:
    """It knows only of losses. Where it knows of none, the state stays unknown."""

    def __init__(self) -> None:
        self._edited: set[str] = set()  # files that git has, edited since its last command on them
        self._staged: set[str] = set()  # those of them whose edits the index may have
        self._has_unapplied_stash = False

    def start_turn(self) -> None:
        """The person may have committed meanwhile."""
        self._edited.clear()

    def remember(self, effects: PredictedEffects, output: str, *, has_run: bool) -> None:
        for command in effects.commands:
            call = git_calls.parse(command)
            if call is None:
                continue
            if call.verb == 'add':
                self._staged |= self._added_by(command, effects.book.checkout.root)
            if call.verb == 'stash':
                self._follow_stash(call, output)
            if call.verb not in _KEEP_EDITS:
                self._edited.clear()
        if has_run and effects.edit_texts and effects.history:
            updated = [change.path for change in effects.changes() if change.op == 'update']
            self._edited.update(filter(effects.history.committed, updated))
            self._staged.difference_update(updated)

    def _follow_stash(self, call: GitCall, output: str) -> None:
        action = next(iter(call.args), 'push')
        if action in ('pop', 'apply'):
            self._has_unapplied_stash = bool(_STASH_NOT_APPLIED.search(output))
        elif action not in ('list', 'show'):
            self._has_unapplied_stash = False

    def settle(self, finding: Finding, effects: PredictedEffects) -> None:
        """Make an uncertain finding sure, if the transcript shows what its command loses."""
        root = effects.book.checkout.root
        staged = set(self._staged)
        for command in effects.commands:
            call = git_calls.parse(command)
            if call and call.verb == 'add':
                staged |= self._added_by(command, root)
            if call is None or call.verb in _KEEP_EDITS:
                continue
            is_meant = call.verb in (finding.command or '').split()
            if is_meant and (loss := self._loss(call, command, root, staged)):
                finding.is_uncertain = False
                shown, _, _ = finding.detail.partition(': may lose')
                finding.detail = f'{shown}: would lose {loss}'
            return  # what follows it meets another state

    def _loss(self, call: GitCall, command: Command, root: str, staged: set[str]) -> str | None:
        if paths.below(root, command.cwd or '') is None:
            return None
        if call.verb == 'stash' and call.args in (['drop'], ['drop', 'stash@{0}'], ['clear']):
            return 'a stash that failed to apply' if self._has_unapplied_stash else None
        given = invocation.read(command.words)
        quirks.add_implied(given)
        lost: set[str] = set()
        if call.verb == 'reset' and given.has('hard'):
            lost = self._edited
        elif call.verb == 'restore' and given.has('worktree'):
            lost = self._named(given.operands, command, root)
            lost -= set() if given.has('staged') else staged
        elif call.verb == 'checkout':
            words = quirks.git_paths(given, command.cwd)
            names_commit = len(words) < len(given.operands)  # which replaces the index too
            lost = self._named(words, command, root)
            lost -= set() if names_commit else staged
        return f"the session's edits of {min(lost)}" if lost else None

    def _added_by(self, command: Command, root: str) -> set[str]:
        """All the edited files, unless it names plain paths."""
        words = invocation.read(command.words).operands
        is_plain = _NOT_PLAIN.isdisjoint(''.join(words))
        if words and is_plain and paths.below(root, command.cwd or '') is not None:
            return self._named(words, command, root)
        return set(self._edited)

    def _named(self, words: list[str], command: Command, root: str) -> set[str]:
        """Of the edited files."""
        folder = paths.below(root, command.cwd or '') or ''
        places = [os.path.normpath(os.path.join(root, folder, word)) for word in words]
        return {
            path
            for path in self._edited
            if any(paths.holds(place, f'{root}/{path}') for place in places)
        }
