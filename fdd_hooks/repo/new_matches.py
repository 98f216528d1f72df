"""Find the matches that a change added.

No diff is needed: a match is old if an earlier version has one on the same lines, however they
are indented. So moving a line or a file, or changing the line ends, adds nothing, whatever git's
diff settings are.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from fdd_hooks.repo.change import FileContent
    from fdd_hooks.support.patterns import Pattern

    LineSpan = tuple[int, int]  # the first and the last line, from 1
    Finder = Callable[[FileContent], list[LineSpan]]

# Of several equal matches, those that kept their neighbouring lines are the old ones.
_NEIGHBOURS = ((1, 1), (1, 0), (0, 1), (0, 0))


def on_lines(pattern: Pattern, version: FileContent) -> list[LineSpan]:
    if not pattern.may_match(version.folded):
        return []
    return [(line, line) for line in pattern.matching_lines(version.lines, len(version.text))]


def absent_from(
    others: Iterable[FileContent], version: FileContent, spans: list[LineSpan], find: Finder
) -> list[LineSpan]:
    """Those of a version's matches that none of the other versions has."""
    new = set(spans)
    for other in others:
        ours, _ = unpaired(version, spans, other, find(other))
        new.intersection_update(ours)
    return [span for span in spans if span in new]


def unpaired(
    version: FileContent, ours: list[LineSpan], other: FileContent, theirs: list[LineSpan]
) -> tuple[list[LineSpan], list[LineSpan]]:
    """What is left of two versions' matches, once those on the same lines are paired off."""
    for above, below in _NEIGHBOURS:
        unclaimed: dict[str, list[LineSpan]] = {}
        for span in theirs:
            unclaimed.setdefault(unindented(other, span, above, below), []).append(span)
        unmatched = []
        for span in ours:
            if equal := unclaimed.get(unindented(version, span, above, below)):
                equal.pop()
            else:
                unmatched.append(span)
        ours = unmatched
        theirs = [span for group in unclaimed.values() for span in group]
    return ours, theirs


def unindented(version: FileContent, span: LineSpan, above: int = 0, below: int = 0) -> str:
    first, last = span
    lines = version.lines[max(first - 1 - above, 0) : last + below]
    return '\n'.join(map(str.strip, lines))
