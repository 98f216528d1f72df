"""Put the changes of a call that has not run to the commit gate and to CI."""

from __future__ import annotations

from functools import cached_property

from fdd_hooks import kinds
from fdd_hooks.authoring.explain import restores
from fdd_hooks.gates.agent.predict import git_calls
from fdd_hooks.gates.agent.predict.effects import PredictedEffects
from fdd_hooks.gates.agent.predict.history import PredictedHistory
from fdd_hooks.gates.git import review
from fdd_hooks.model import Finding, Trigger
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.repo import diff, git
from fdd_hooks.repo.change import Change
from fdd_hooks.repo.history import GitHistory
from fdd_hooks.repo.span import Span
from fdd_hooks.shell.model import UNKNOWN
from fdd_hooks.shell.options import Options


class HistoryAfterCall(PredictedHistory):
    """The agent gate asks what a restore would lose. The later gates see only what it leaves."""

    def __init__(self, effects: PredictedEffects) -> None:
        super().__init__(effects)
        self.restored = restores.sources(effects)

    def restored_since(self, start: str | None) -> list[Change]:
        """The restored files that will still differ from a commit."""
        changes = []
        for source in sorted(set(self.restored.values())):
            differences = diff.Differ(self.root, source).changes(start)
            changes += [each for each in differences if self.restored.get(each.path) == source]
        return changes

    def changes_since_base(self) -> list[Change]:
        others = [each for each in super().changes_since_base() if each.path not in self.restored]
        return others + self.restored_since(self.base.fork)

    def is_as_in_base(self, path: str) -> bool:
        if path not in self.restored:
            return super().is_as_in_base(path)
        since = diff.Differ(self.root, self.restored[path]).since
        return path not in since(self.base.fork) or path not in since(self.base.tip)


class PredictedSpan(Span):
    """Holds only what one call changes, as a commit that starts at `start` would record it."""

    history: HistoryAfterCall

    def __init__(
        self, history: HistoryAfterCall, start: str | None, only_path: str | None = None
    ) -> None:
        super().__init__(history.effects.book.checkout, diff.EVERYTHING, None)
        self.history = history
        self._effects = history.effects
        self._start = start
        self._only_path = only_path

    @cached_property
    def changes(self) -> list[Change]:
        predicted = [c for c in self._effects.changes() if self._only_path in (None, c.path)]
        left_out = unversioned(self.history, [change.path for change in predicted])
        changes = self.history.restored_since(self._start)
        for change in predicted:
            if change.path in left_out or change.path in self.history.restored:
                continue
            if self._only_path is None and self._ends_as_at_start(change):
                continue
            if change.op == 'create' or self.history.is_in(self._start, change.path):
                changes.append(change)
            elif change.after:
                changes.append(Change.between(change.path, [], change.after))
        return changes

    def _ends_as_at_start(self, change: Change) -> bool:
        data = change.whole.data if change.whole else None
        if data is None or not self.history.is_in(self._start, change.path):
            return False
        entry = git.run(self.root, 'ls-tree', str(self._start), '--', git.literal(change.path))
        blob = git.run(self.root, 'hash-object', '--stdin', f'--path={change.path}', stdin=data)
        return entry.split()[2:3] == [blob.strip()]

    def branch(self) -> str | None:
        return self._effects.branch

    def messages(self) -> list[tuple[str, str]]:
        return [('', message) for message in _typed_messages(self._effects)]


def _typed_messages(effects: PredictedEffects) -> list[str]:
    """Of the line's commits that spell them out with `-m`."""
    messages = []
    for call in map(git_calls.parse, effects.commands):
        if call and call.commits():
            message = '\n\n'.join(Options(call.args, 'm|message=').values('m'))
            if message and UNKNOWN not in message:
                messages.append(message)
    return messages


def unversioned(history: GitHistory, paths: list[str]) -> set[str]:
    return history.ignored(paths) | {path for path in paths if path.startswith('.git/')}


class GitGates:
    """With today's base and acks, and the rules that today's work has removed."""

    def __init__(self, book: Rulebook) -> None:
        self.book = book
        self.today = Span(book.checkout, diff.EVERYTHING, None)
        self._removed = review.removed_by(book, self.today)
        of_requests = kinds.needing('requests')  # only a real run of CI has one
        self._kinds = [name for name in kinds.judging_changes() if name not in of_requests]

    def triggers(self, span: Span) -> list[Trigger]:
        return self._triggers(review.ReviewScope('ci', span, None, kinds=self._kinds))

    def findings(self, gate: str, span: Span) -> list[Finding]:
        commits = gate == 'commit'
        return self._findings(
            review.ReviewScope(gate, span, None, commits=commits, kinds=self._kinds)
        )

    def scan(self, path: str) -> list[Finding]:
        """What CI says of a file as it is."""
        scanners = kinds.needing('files')
        return self._findings(
            review.ReviewScope('ci', self.today, [path], is_whole=True, kinds=scanners)
        )

    def _triggers(self, scope: review.ReviewScope) -> list[Trigger]:
        return review.triggers_in_force(self.book, scope, self._removed)

    def _findings(self, scope: review.ReviewScope) -> list[Finding]:
        return review.verdict(self._triggers(scope), scope).findings
