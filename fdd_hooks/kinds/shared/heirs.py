"""Give each deleted file one heir among the files that a change creates. The rest are copies."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from fdd_hooks.repo import renames
from fdd_hooks.repo.change import Change


def sources(
    creates: Sequence[Change],
    changes: Iterable[Change],
    old_names: dict[str, str] | None = None,
) -> dict[str, Change]:
    """The deletion that each path inherits from. An earlier create has the first claim.

    `old_names` are the renames that are known, however little of the text is left.
    """
    left = {change.path: change for change in changes if change.op == 'delete'}
    found = {new: left.pop(old) for new, old in (old_names or {}).items() if old in left}
    copies = []
    for create in creates:
        source = create.other_end()
        if source is None or create.path in found:
            continue
        if source.path in left:
            found[create.path] = left.pop(source.path)
        else:
            copies.append(create)
    for create in copies:  # several files with one text may have moved
        if left and (source := renames.Candidates(list(left.values())).partner(create)):
            found[create.path] = left.pop(source.path)
    return found
