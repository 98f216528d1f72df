"""What narrows or excuses a change to a file: its lines, and the files that changed with it."""

from __future__ import annotations

from fdd_hooks import fields
from fdd_hooks.kinds.kind import Kind
from fdd_hooks.support import globs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence
    from typing import Literal

    from fdd_hooks.facts import Facts
    from fdd_hooks.model import Finding, Trigger
    from fdd_hooks.repo.change import Change, FileContent
    from fdd_hooks.repo.new_matches import LineSpan
    from fdd_hooks.support.patterns import Pattern

    # A deletion or a rename brings no new text. Emptying or respacing a file brings no new words.
    Needed = Literal['anything', 'new text', 'new words']

_DONE = {'create': 'created', 'update': 'updated', 'delete': 'deleted'}


class LineKind(Kind):
    """A kind that can narrow a change to some of its lines."""

    added = fields.LineRegex(
        'only a change that adds such a line counts', stricter=fields.neither_way
    )
    removed = fields.LineRegex(
        'only a change that removes such a line counts', stricter=fields.neither_way
    )
    between = fields.Region(
        'only lines from START to END, or to the end of the file, count',
        stricter=fields.when_absent,
    )


class Companions:
    """Whether a file that fits some globs has changed, here or anywhere since the base."""

    def __init__(
        self, wanted: list[str], facts: Facts, is_eligible: Callable[[str], bool] = bool
    ) -> None:
        self.globs = wanted
        self._facts = facts
        self._is_eligible = is_eligible
        self._answers: dict[tuple[str, tuple[str, ...]], bool] = {}

    def filled(self, bound: dict[str, str]) -> list[str]:
        return [globs.fill(glob, bound) for glob in self.globs]

    def changed(self, bound: dict[str, str], needs: Needed = 'anything') -> bool:
        """A new mode alone never counts."""
        key = (needs, tuple(self.filled(bound)))
        if key not in self._answers:
            self._answers[key] = any(_is_met(changes, needs) for changes in self._fitting(bound))
        return self._answers[key]

    def gained(self, bound: dict[str, str], pattern: Pattern) -> bool:
        """Whether one of them has a matching line that it did not have."""
        key = (f'/{pattern.typed}/', tuple(self.filled(bound)))
        if key not in self._answers:
            fitting = (change for changes in self._fitting(bound) for change in changes)
            self._answers[key] = any(_gains(change, pattern) for change in fitting)
        return self._answers[key]

    def _fitting(self, bound: dict[str, str]) -> Iterator[list[Change]]:
        """Those of this change, and only then those of its whole branch, which cost a diff."""
        for changes_near in (self._facts.changes_near, self._facts.changes_since_base_near):
            near = changes_near(self.globs, bound)
            fitting = [c for c in near if captures(self.globs, c, bound) is not None]
            yield [change for change in fitting if self._is_eligible(change.path)]


def _is_met(changes: list[Change], needs: Needed) -> bool:
    if needs == 'anything':
        return any(change.op != 'update' or _has_new_text(change, []) for change in changes)
    deleted = [change for change in changes if change.op == 'delete']
    if needs == 'new words':
        changes = [change for change in changes if not empties_or_respaces(change)]
    return any(_has_new_text(change, deleted) for change in changes)


def _gains(change: Change, pattern: Pattern) -> bool:
    if change.after is None:
        return False
    before = [version.as_scanned(change.path) for version in change.earlier_versions()]
    return bool(_only_in(pattern, change.after.as_scanned(change.path), before))


def _has_new_text(change: Change, deleted: list[Change]) -> bool:
    """A file that the change creates may be one of the deleted, under another name."""
    if change.after is None:
        return False
    if change.after in change.before:  # it stands in for an earlier text that is not known
        return True
    earlier = change.before or [version for other in deleted for version in other.before]
    return change.after.data is None or all(old.data != change.after.data for old in earlier)


def empties_or_respaces(change: Change) -> bool:
    """Only an update can: a new file may be empty on purpose, as a trivial news fragment is."""
    after = change.after
    if change.op != 'update' or after is None or after.data is None or after in change.before:
        return False
    words = after.text.split()
    return not words or any(old.data and old.text.split() == words for old in change.before)


def captures(
    some_globs: list[str], change: Change, bound: dict[str, str] | None = None
) -> dict[str, str] | None:
    """As `globs.captures`. A submodule stands for all the files in it."""
    found = globs.captures(some_globs, change.path, bound)
    if found is not None or not change.is_of_submodule():
        return found
    return globs.captures_in(some_globs, change.path, bound)


def unbound_names(rule: Kind, target: fields.Texts) -> Iterator[tuple[str, str]]:
    """A `<name>` in the target field must get its value from the rule's paths."""
    known = {name for glob in rule.path_globs() for name in globs.names(glob)}
    for value in rule.read(target):
        words = [value]
        if isinstance(target, fields.Commands):  # only a name beside a slash is surely no markup
            words = [word for word in value.split() if '/<' in word or '>/' in word]
        used = {name for word in words for name in globs.names(word)}
        for name in sorted(used - known):
            fix = f'Put it in `{rule.path_field}` too, or write `*`'
            yield target.name, f'`<{name}>` has no value. {fix}.'


def looks_at_lines(trigger: Trigger) -> bool:
    return any(map(trigger.has, LineKind.fields.values()))


def describe(rule: LineKind) -> str:
    """The words that follow the files' names."""
    if not rule.between:
        return ''
    from fdd_hooks.kinds.shared import regions

    return regions.describe(rule)


def notices(rule: LineKind, change: Change) -> Iterator[Finding]:
    """What to say of a change that has no `evidence`."""
    if rule.between:
        from fdd_hooks.kinds.shared import regions

        yield from filter(None, [regions.notice(rule, change)])


def evidence(rule: LineKind, change: Change) -> tuple[int | None, str] | None:
    """Why a change counts, as a line number and words; None if the line fields say no."""
    if not looks_at_lines(rule.trigger):
        return None, _DONE[change.op]
    versions = _versions(rule, change)
    if versions is None:
        return None
    before, after = versions
    added, removed = rule.added, rule.removed
    if not added and not removed:
        from fdd_hooks.kinds.shared import regions

        return regions.evidence(rule, before, after)
    if added and change.after and after and (lines := _only_in(added, after, before, rule)):
        return after.line_in_file(lines[0]), f'adds {_quoted(after, lines[0])}'
    if removed and change.before:
        remaining = [after] if after else []
        gone = {old: _only_in(removed, old, remaining, rule) for old in before}
        if all(gone.values()):
            old = before[0]
            return None, f'removes {_quoted(old, gone[old][0])}'
    return None


def added_lines(rule: LineKind, change: Change) -> list[str]:
    """Those that fit `added`."""
    before, after = _versions(rule, change) or ([], None)
    added = rule.added
    if not added or not after or not change.after:
        return []
    return [after.lines[line - 1] for line in _only_in(added, after, before, rule)]


def _versions(
    rule: LineKind, change: Change
) -> tuple[list[FileContent], FileContent | None] | None:
    """The old texts and the new, through a rename. None where they cannot be compared."""
    before = change.before
    after = change.after
    if change.op == 'update' and change.hides_its_lines():
        return None
    other_end = change.other_end()
    if other_end and rule.covers(other_end.path):
        before = before or other_end.before
        after = after or other_end.after
    if after and after.data is None:  # a shell write whose text shows only once it has run
        return None
    scanned = [version.as_scanned(change.path) for version in before]
    return scanned, after and after.as_scanned(change.path)


def _quoted(content: FileContent, line: int) -> str:
    from fdd_hooks.support import masking

    return f'`{masking.quote(content.lines[line - 1].strip(), 100)}`'


def matches(pattern: Pattern, content: FileContent, rule: LineKind | None) -> list[LineSpan]:
    """On the lines that the trigger's `between` takes in."""
    from fdd_hooks.repo import new_matches

    spans = new_matches.on_lines(pattern, content)
    if not spans or not rule or not rule.between:
        return spans
    from fdd_hooks.kinds.shared import regions

    inside = set(regions.of(rule, content).lines)
    return [(first, last) for first, last in spans if first in inside]


def _only_in(
    pattern: Pattern,
    content: FileContent,
    others: Sequence[FileContent],
    rule: LineKind | None = None,
) -> list[int]:
    from fdd_hooks.repo import new_matches

    def find(some: FileContent) -> list[LineSpan]:
        return matches(pattern, some, rule)

    spans = find(content)
    if spans:
        spans = new_matches.absent_from(others, content, spans, find)
    return [first for first, _ in spans]
