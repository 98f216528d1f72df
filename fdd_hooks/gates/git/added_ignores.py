"""Find the ignore comments that a change adds, so that no rule is waived unseen."""

from __future__ import annotations

from collections.abc import Collection

from fdd_hooks import kinds
from fdd_hooks.kinds.shared import ignore_comments, scanning
from fdd_hooks.kinds.shared.ignore_comments import Comment
from fdd_hooks.model import Trigger
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.repo.change import Change, FileContent
from fdd_hooks.repo.span import Span
from fdd_hooks.reports import AddedIgnore
from fdd_hooks.support import masking

_LONGEST_REASON = 200


def reads_ignores(trigger: Trigger) -> bool:
    """A kind that judges a file as a whole, as by its size, has no line to exempt."""
    return isinstance(kinds.of(trigger), scanning.ScanningKind)


def find(
    book: Rulebook, span: Span, scanners: list[Trigger], names: Collection[str] | None
) -> list[tuple[AddedIgnore, set[str]]]:
    """Those in the named files, each with the kinds that it bears on."""
    reader = _Reader(scanners)
    wanted = None if names is None else set(names)
    asked = [change for change in span.changes if wanted is None or change.path in wanted]
    if not any(reader.arrived(change) for change in asked):
        return []
    arrived = [comment for change in span.changes for comment in reader.arrived(change)]
    gone = [comment for change in span.changes for comment in reader.gone(change)]
    unmoved, _ = ignore_comments.pair_off(arrived, gone, lambda comment: comment.shape)
    new = set(unmoved)
    found = []
    for change in asked:
        if comments := [comment for comment in reader.arrived(change) if comment in new]:
            found += _described(book, reader, change, comments)
    return found


class _Reader:
    """Compares the versions of each file once, and keeps none of their text."""

    def __init__(self, scanners: list[Trigger]) -> None:
        self._rules = [kinds.of(trigger) for trigger in scanners]
        self._arrived: dict[Change, list[Comment]] = {}

    def looking_at(self, path: str, content: FileContent) -> list[Trigger]:
        covering = (rule for rule in self._rules if rule.covers(path))
        return [rule.trigger for rule in covering if rule.is_about(path, content)]

    def arrived(self, change: Change) -> list[Comment]:
        """Those that none of the file's earlier versions had."""
        if change not in self._arrived:
            comments = self._comments(change.path, change.after)
            if comments:
                source = change.other_end() if change.op == 'create' else None
                earlier = source or change
                new = set(comments)
                for old in earlier.before:
                    left, _ = self._compare(change, comments, earlier.path, old)
                    new.intersection_update(left)
                comments = [comment for comment in comments if comment in new]
            self._arrived[change] = comments
            _release(change)
        return self._arrived[change]

    def gone(self, change: Change) -> list[Comment]:
        if not change.before or not self._comments(change.path, change.before[0]):
            _release(change)
            return []
        renamed = change.other_end() if change.op == 'delete' else None
        later = renamed or change
        comments = self._comments(later.path, later.after)
        _, left = self._compare(later, comments, change.path, change.before[0])
        _release(change)
        return left

    def _compare(
        self, change: Change, comments: list[Comment], old_path: str, old: FileContent
    ) -> tuple[list[Comment], list[Comment]]:
        earlier = self._comments(old_path, old)
        if change.after is None:
            return [], earlier
        new = change.after.as_scanned(change.path)
        return ignore_comments.unpaired(new, comments, old.as_scanned(old_path), earlier)

    def _comments(self, path: str, content: FileContent | None) -> list[Comment]:
        if content is None or not any(rule.covers(path) for rule in self._rules):
            return []
        if not scanning.is_text(path, content) or 'fdd:' not in content.folded:
            return []
        pits = list(dict.fromkeys(trigger.pit for trigger in self.looking_at(path, content)))
        return ignore_comments.read(content.as_scanned(path), pits) if pits else []


def _release(change: Change) -> None:
    for version in filter(None, (*change.before, change.after)):
        version.release()


def _described(
    book: Rulebook, reader: _Reader, change: Change, comments: list[Comment]
) -> list[tuple[AddedIgnore, set[str]]]:
    assert change.after
    path = change.path
    triggers = reader.looking_at(path, change.after)
    is_secret = _is_secret(book, path)
    found: dict[object, tuple[AddedIgnore, set[str]]] = {}
    for comment in comments:
        line = change.after.as_scanned(path).line_in_file(comment.line)
        reason = '' if is_secret else masking.quote(comment.reason, _LONGEST_REASON)
        own = {trigger.kind for trigger in triggers if comment.pit in (None, trigger.pit)}
        ignore = AddedIgnore(path, line, comment.pit, reason)
        found.setdefault((line, comment.pit), (ignore, own))  # a notebook shows each line twice
    _release(change)
    return list(found.values())


def _is_secret(book: Rulebook, path: str) -> bool:
    rules = (kinds.of(trigger) for pit in book.hiding_pits() for trigger in pit.triggers)
    is_hidden = any(rule.denies_reading() and rule.covers(path) for rule in rules)
    return is_hidden or masking.is_secret_name(path)
