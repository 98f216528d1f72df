"""Find the other end of a rename, as git does: the most similar file, if half of it is the same."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from fdd_hooks.facts.change import Change, Version

_ENOUGH = 0.5
_by_name: tuple[Sequence[Change], dict[str, list[Change]]] = ((), {})


def partner(change: Change, candidates: Sequence[Change]) -> Change | None:
    own = _version(change)
    if not own.text:
        return None
    weights = Counter(own.lines)
    # Most moves keep the file's name, which spares reading every other candidate.
    for group in (_namesakes(change, candidates), candidates):
        best, best_score = None, _ENOUGH
        for candidate in group:
            score = _similarity(own, weights, _version(candidate))
            if score == 1:
                return candidate
            if score >= best_score:
                best, best_score = candidate, score
        if best:
            return best
    return None


def _namesakes(change: Change, candidates: Sequence[Change]) -> list[Change]:
    global _by_name
    if _by_name[0] is not candidates:
        _by_name = (candidates, {})
        for candidate in candidates:
            _by_name[1].setdefault(candidate.path.rpartition('/')[2], []).append(candidate)
    return _by_name[1].get(change.path.rpartition('/')[2], [])


def _version(change: Change) -> Version:
    return change.after or (change.before[0] if change.before else Version.of(None))


def _similarity(own: Version, weights: Counter[str], other: Version) -> float:
    if own.text == other.text:
        return 1
    smaller, larger = sorted((len(own.text), len(other.text)))
    if smaller < larger * _ENOUGH:
        return 0
    shared = weights & Counter(line for line in other.lines if line in weights)
    return min(sum((len(line) + 1) * count for line, count in shared.items()) / larger, 0.999)
