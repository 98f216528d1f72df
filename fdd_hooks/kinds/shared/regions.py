"""`between`: the regions of a file, each from a line that matches START to one that matches END."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from fdd_hooks.model import Finding, Trigger
from fdd_hooks.repo import new_matches
from fdd_hooks.repo.change import Change, FileContent
from fdd_hooks.support.patterns import Pattern


class Regions(NamedTuple):
    lines: list[int]  # their numbers from 1, with the markers
    unclosed: int | None  # where one starts whose END is missing


def of(trigger: Trigger, content: FileContent) -> Regions:
    return content.derived(_find, trigger)


def _markers(trigger: Trigger) -> list[Pattern]:
    return [Pattern(*parts) for parts in trigger.get('between')]


def _find(content: FileContent, trigger: Trigger) -> Regions:
    start, *others = _markers(trigger)
    end = next(iter(others), None)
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


def describe(trigger: Trigger) -> str:
    """The words that follow the files' names."""
    if not trigger.get('between'):
        return ''
    start, *end = _markers(trigger)
    return f' from /{start.typed}/ to {f"/{end[0].typed}/" if end else "the end"}'


def evidence(
    trigger: Trigger, before: Sequence[FileContent], after: FileContent | None
) -> tuple[int | None, str] | None:
    """The first line at which the regions differ. Where they stand in the file does not matter."""
    new = _texts(trigger, after)
    olds = [_texts(trigger, version) for version in before] or [[]]
    if new in olds:
        return None
    if after is None or not new:
        return None, f'removes the region{describe(trigger)}'
    pairs = enumerate(zip(new, olds[0], strict=False))
    index = next((i for i, (ours, theirs) in pairs if ours != theirs), len(olds[0]))
    line = of(trigger, after).lines[min(index, len(new) - 1)]
    return after.line_in_file(line), f'changes the region{describe(trigger)}'


def _texts(trigger: Trigger, content: FileContent | None) -> list[str]:
    if content is None:
        return []
    return [content.lines[line - 1] for line in of(trigger, content).lines]


def missing_marker(trigger: Trigger, contents: Iterable[FileContent]) -> str | None:
    """None if some file has a whole region, or if there is no file."""
    markers = _markers(trigger)
    missing = None
    for content in contents:
        regions = of(trigger, content)
        if regions.lines and regions.unclosed != regions.lines[0]:
            return None
        missing = markers[-1] if regions.lines else missing or markers[0]
    return missing.typed if missing else None


def notice(trigger: Trigger, change: Change) -> Finding | None:
    """For a change that touches no region: a warning, if that could not really be told."""
    if change.op == 'create' or (change.after and change.after.data is None):
        return None
    content = (change.after or change.before[0]).as_scanned(change.path)
    start, *end = _markers(trigger)
    regions = of(trigger, content)
    line = regions.unclosed and content.line_in_file(regions.unclosed)
    fix = f'Put the marker back, correct `between` in {trigger.pit.path}, or `exclude` the file.'
    if change.after in change.before or change.hides_its_lines():
        detail = 'its earlier text is not known, so its regions were not compared'
        fix = 'Check them yourself.'
    elif not regions.lines:
        detail = f'no line matches the marker /{start.typed}/, so no region was judged'
    elif line:
        detail = f'no later line matches the marker /{end[0].typed}/, so the region runs to the end'
    else:
        return None
    finding = Finding(trigger, change.path, detail, line=line, action='warn', next_step=fix)
    finding.is_notice = True
    return finding
