"""`between`: the regions of a file, each from a line that matches START to one that matches END."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from fdd_hooks.fields import Markers
from fdd_hooks.kinds.shared.refinements import LineKind
from fdd_hooks.model import Finding, Trigger
from fdd_hooks.repo import new_matches
from fdd_hooks.repo.change import Change, FileContent
from fdd_hooks.support.patterns import Pattern


class Regions(NamedTuple):
    lines: list[int]  # their numbers from 1, with the markers
    unclosed: int | None  # where one starts whose END is missing


def of(rule: LineKind, content: FileContent) -> Regions:
    return content.derived(_find, rule)


def _markers(rule: LineKind) -> Markers:
    assert rule.between
    return rule.between


def _find(content: FileContent, rule: LineKind) -> Regions:
    markers = _markers(rule)
    start, end = markers.start, markers.end
    starts = [line for line, _ in new_matches.on_lines(start, content)]
    ends = [line for line, _ in new_matches.on_lines(end, content)] if end else []
    lines: list[int] = []
    for first in starts:
        if lines and first <= lines[-1]:
            continue
        last = _next(ends, first)
        following = _next(starts, first)
        has_own_end = last is not None and (following is None or last < following)
        if end and not has_own_end and _holds_both(content.lines[first - 1], start, end):
            last = first  # as in `<!-- version -->1.2<!-- /version -->`
        if last is None:
            lines += range(first, len(content.lines) + 1)
            return Regions(lines, first if end else None)
        lines += range(first, last + 1)
    return Regions(lines, None)


def _holds_both(line: str, start: Pattern, end: Pattern) -> bool:
    rest = start.after_match(line)
    return end.is_in(line) and end.is_in(rest)


def _next(numbers: list[int], after: int) -> int | None:
    index = bisect_right(numbers, after)
    return numbers[index] if index < len(numbers) else None


def describe(rule: LineKind) -> str:
    """The words that follow the files' names."""
    if not rule.between:
        return ''
    end = f'/{rule.between.end.typed}/' if rule.between.end else 'the end'
    return f' from /{rule.between.start.typed}/ to {end}'


def evidence(
    rule: LineKind, before: Sequence[FileContent], after: FileContent | None
) -> tuple[int | None, str] | None:
    """The first line at which the regions differ. Where they stand in the file does not matter."""
    new = _texts(rule, after)
    olds = [_texts(rule, version) for version in before] or [[]]
    if new in olds:
        return None
    if after is None or not new:
        return None, f'removes the region{describe(rule)}'
    pairs = enumerate(zip(new, olds[0], strict=False))
    index = next((i for i, (ours, theirs) in pairs if ours != theirs), len(olds[0]))
    line = of(rule, after).lines[min(index, len(new) - 1)]
    return after.line_in_file(line), f'changes the region{describe(rule)}'


def _texts(rule: LineKind, content: FileContent | None) -> list[str]:
    if content is None:
        return []
    return [content.lines[line - 1] for line in of(rule, content).lines]


def missing_marker(trigger: Trigger, contents: Iterable[FileContent]) -> str | None:
    """None if some file has a whole region, or if there is no file."""
    rule = LineKind(trigger)
    markers = _markers(rule)
    missing = None
    for content in contents:
        regions = of(rule, content)
        if regions.lines and regions.unclosed != regions.lines[0]:
            return None
        if regions.lines:
            missing = markers.end
        elif missing is None:
            missing = markers.start
    return missing.typed if missing else None


def notice(rule: LineKind, change: Change) -> Finding | None:
    """For a change that touches no region: a warning, if that could not really be told."""
    if change.op == 'create' or (change.after and change.after.data is None):
        return None
    content = (change.after or change.before[0]).as_scanned(change.path)
    markers = _markers(rule)
    regions = of(rule, content)
    line = regions.unclosed and content.line_in_file(regions.unclosed)
    fix = (
        f'Put the marker back, correct `between` in {rule.trigger.pit.path}, or `exclude` the file.'
    )
    if change.after in change.before or change.hides_its_lines():
        detail = 'its earlier text is not known, so its regions were not compared'
        fix = 'Check them yourself.'
    elif not regions.lines:
        detail = f'no line matches the marker /{markers.start.typed}/, so no region was judged'
    elif line and markers.end:
        end = markers.end.typed
        detail = f'no later line matches the marker /{end}/, so the region runs to the end'
    else:
        return None
    finding = Finding(rule.trigger, change.path, detail, line=line, action='warn', next_step=fix)
    finding.is_notice = True
    return finding
