"""`unless_replaced`: tell a `removed` line that is lost from one that was reworded or moved."""

from __future__ import annotations

from collections import Counter

from fdd_hooks.kinds.shared import refinements
from fdd_hooks.repo import new_matches
from fdd_hooks.support import masking

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.facts import Facts
    from fdd_hooks.kinds.shared.refinements import LineKind
    from fdd_hooks.repo.change import Change, FileContent


def evidence(
    rule: LineKind, facts: Facts, change: Change, *, unless_obsolete: bool
) -> tuple[None, str] | None:
    """A matching line that the file had at the base, and for which nothing makes up."""
    is_unknown = change.after is not None and change.after.data is None
    if is_unknown or _difference(rule, change).total() >= 0:
        return None
    lost = facts.derived(_lost_by_file, rule).get(change.path)
    if lost and unless_obsolete:
        lost = _still_needed(rule, facts, change.path, lost)
    if not lost:
        return None
    more = f' and {len(lost) - 1} more' if len(lost) > 1 else ''
    return None, f'removes `{masking.quote(lost[0], 100)}`{more}'


def _still_needed(rule: LineKind, facts: Facts, path: str, lost: list[str]) -> list[str]:
    from fdd_hooks.kinds.shared import obsolete

    change = next(each for each in facts.derived(_since_base, rule) if each.path == path)
    return list((Counter(lost) - Counter(obsolete.lines(rule, facts, change))).elements())


def _since_base(facts: Facts, rule: LineKind) -> list[Change]:
    """The covered files. An example has no history, so its own changes are all there are."""
    changes = facts.history.changes_since_base() or facts.changes
    covered = [change for change in changes if rule.covers(change.path)]
    return sorted(covered, key=lambda change: change.path)


def _lost_by_file(facts: Facts, rule: LineKind) -> dict[str, list[str]]:
    changes = facts.derived(_since_base, rule)
    differences = {change.path: _difference(rule, change) for change in changes}
    removed: Counter[str] = Counter()
    added: Counter[str] = Counter()
    for difference in differences.values():
        removed.update(-difference)
        added.update(+difference)
    departures = removed & added
    arrivals = departures.copy()
    gone = {path: _unclaimed(-each, departures) for path, each in differences.items()}
    new = {path: _unclaimed(+each, arrivals) for path, each in differences.items()}
    lost = {}
    for change in changes:
        renamed = change.other_end() if gone[change.path] else None
        rewordings = new.get((renamed or change).path, [])
        lost[change.path] = _without_likest(gone[change.path], rewordings)
    return lost


def _difference(rule: LineKind, change: Change) -> Counter[str]:
    """How many more of each matching line the file has afterwards."""
    counts = Counter(_matching(rule, change.path, change.after))
    counts.subtract(_matching(rule, change.path, next(iter(change.before), None)))
    return counts


def _matching(rule: LineKind, path: str, version: FileContent | None) -> list[str]:
    pattern = rule.removed
    if pattern is None or version is None:
        return []
    scanned = version.as_scanned(path)
    spans = refinements.matches(pattern, scanned, rule)
    return [new_matches.unindented(scanned, span) for span in spans]


def _unclaimed(lines: Counter[str], moved: Counter[str]) -> list[str]:
    """Each moved line accounts for one, and is then used up."""
    claimed = lines & moved
    moved.subtract(claimed)
    return list((lines - claimed).elements())


def _without_likest(gone: list[str], rewordings: list[str]) -> list[str]:
    """Which line became which is a guess, and decides only which one a finding quotes."""
    if len(rewordings) >= len(gone):
        return []
    left = gone.copy()
    for line in rewordings:
        words = _words(line)
        shared = [len(words & _words(old)) for old in left]
        del left[shared.index(max(shared))]
    return left


def _words(line: str) -> set[str]:
    return set(line.replace('_', ' ').replace('(', ' ').split())
