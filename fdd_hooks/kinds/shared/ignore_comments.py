"""Read the ignore comments of a file, and tell which of them an earlier version had."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass

from fdd_hooks.kinds.shared import hits, ignores
from fdd_hooks.model import Pit
from fdd_hooks.repo.change import FileContent

_MARKER = re.compile(r'fdd: ?ignore(?P<next_line>-next-line)?', re.IGNORECASE)
_OPENERS = ('#', '//', '/*', '--', ';', '%')
_CLOSER = re.compile(r'-->|\*/|#\}|%\}|%>|\?>')
_FIRST_WORD = re.compile(r'[\s,;:/\[(=]*([\w./-]*\w)[\])]?')
_BEFORE_A_REASON = ' \t,;:.-\u2013\u2014#/'


@dataclass(frozen=True, eq=False)
class Comment:
    """One for each pit that a marker names."""

    line: int  # as the file is scanned
    pit: Pit | None  # None if it names no pit that looks at its file
    reason: str
    covers: int  # the first line that it is about
    shape: str  # of the code there


def read(content: FileContent, pits: Sequence[Pit]) -> list[Comment]:
    """`pits` are those that look at the file."""
    comments = []
    for number, line in enumerate(content.lines, 1):
        for marker, rest in _markers(line):
            named = [pit for pit in pits if ignores.names(pit, rest.casefold())]
            before = line[: marker.start()]
            if not named and not _is_meant(before, rest):
                continue
            covered = [number]
            if marker['next_line']:
                covered = list(ignores.next_statement(content.lines, number)) or covered
            shape = hits.shape_of('\n'.join(_code(content.lines[n - 1]) for n in covered))
            reason = _reason(_within_comment(before, rest), named)
            each_pit: Sequence[Pit | None] = named or [None]
            comments += [Comment(number, pit, reason, covered[0], shape) for pit in each_pit]
    return comments


def unpaired(
    new: FileContent, ours: list[Comment], old: FileContent, theirs: list[Comment]
) -> tuple[list[Comment], list[Comment]]:
    """Those that arrived, and those that went. One stays while its code or its place does."""
    if not ours or not theirs:
        return ours, theirs
    places = _places(new, ours, old) | _places(old, theirs, new)
    ours, theirs = pair_off(ours, theirs, lambda each: (each.shape, places[each]))
    ours, theirs = pair_off(ours, theirs, lambda each: each.shape)
    return pair_off(ours, theirs, lambda each: places[each])


def pair_off(
    ours: list[Comment], theirs: list[Comment], likeness: Callable[[Comment], Hashable]
) -> tuple[list[Comment], list[Comment]]:
    """What is left of each, once those that are alike and for the same pit are taken out."""
    alike: dict[Hashable, deque[Comment]] = defaultdict(deque)
    for comment in theirs:
        alike[comment.pit, likeness(comment)].append(comment)
    left = []
    for comment in ours:
        if partners := alike[comment.pit, likeness(comment)]:
            partners.popleft()
        else:
            left.append(comment)
    return left, [comment for partners in alike.values() for comment in partners]


def _places(
    version: FileContent, comments: list[Comment], other: FileContent
) -> dict[Comment, tuple[str, str]]:
    """The nearest lines above and below each, of those that both versions have."""
    in_other = set(map(_code, other.lines)) - {''}
    lines = ['', *map(_code, version.lines), '']
    shared = [0, *(n for n, line in enumerate(lines) if line in in_other), len(lines) - 1]
    places = {}
    for comment in comments:
        above = shared[bisect_left(shared, comment.covers) - 1]
        below = shared[bisect_right(shared, comment.covers)]
        places[comment] = (lines[above], lines[below])
    return places


def _markers(line: str) -> Iterator[tuple[re.Match[str], str]]:
    """Each with the text that follows it, up to the next."""
    found = list(_MARKER.finditer(line))
    ends = [*(marker.start() for marker in found[1:]), len(line)]
    for marker, end in zip(found, ends, strict=False):
        yield marker, line[marker.end() : end]


def _code(line: str) -> str:
    """The line without its ignore comment."""
    if marker := _MARKER.search(line):
        return line[: marker.start()].rstrip(' \t#/*<!-;%{').strip()
    return line.strip()


def _is_meant(before: str, rest: str) -> bool:
    """Whether a marker starts a comment, unlike one that a text only speaks of."""
    is_whole_word = not rest[:1].isalnum()
    return is_whole_word and before.rstrip().endswith(_OPENERS) and not _open_quote(before)


def _open_quote(before: str) -> str:
    return next((quote for quote in '`"\'' if before.count(quote) % 2), '')


def _within_comment(before: str, rest: str) -> str:
    """Code may follow a comment or a string that holds the marker, and is no reason."""
    if quote := _open_quote(before):
        rest = rest.partition(quote)[0]
    return _CLOSER.split(rest, maxsplit=1)[0]


def _reason(rest: str, pits: list[Pit]) -> str:
    """What follows the ids."""
    while (word := _FIRST_WORD.match(rest)) and _is_id(word[1], pits):
        rest = rest[word.end() :]
    words = ' '.join(rest.lstrip(_BEFORE_A_REASON).split())
    if words.casefold().startswith('reason:'):
        return words.partition(':')[2].strip()
    return words


def _is_id(word: str, pits: list[Pit]) -> bool:
    return any(ignores.names(pit, f' {word.casefold()}') for pit in pits)
