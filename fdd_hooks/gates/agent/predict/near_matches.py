"""Find an edit's old text where it differs a little from the file's, as the clients do."""

from __future__ import annotations

from fdd_hooks.support import text


def find(content: str, old: str) -> tuple[int, int] | None:
    return _find_lines(content, old) or _find_words(content, old) or _find_block(content, old)


def _find_lines(content: str, old: str) -> tuple[int, int] | None:
    wanted = [''.join(line.split()) for line in text.lines(old)]
    lines = content.split('\n')
    squeezed = [''.join(line.split()) for line in lines]
    for first, line in enumerate(squeezed):
        if line == wanted[0] and squeezed[first : first + len(wanted)] == wanted:
            return _span(lines, first, len(wanted), old)
    return None


def _find_words(content: str, old: str) -> tuple[int, int] | None:
    import re

    found = re.search(r'\s+'.join(map(re.escape, old.split())), content)
    return found.span() if found and found[0] else None


def _find_block(content: str, old: str) -> tuple[int, int] | None:
    """Some clients forgive any small difference between the first line and the last."""
    wanted = [line.strip() for line in text.lines(old)]
    if len(wanted) < 3:
        return None
    lines = content.split('\n')
    for first, (top, bottom) in enumerate(zip(lines, lines[len(wanted) - 1 :], strict=False)):
        if (top.strip(), bottom.strip()) == (wanted[0], wanted[-1]):
            return _span(lines, first, len(wanted), old)
    return None


def _span(lines: list[str], first: int, count: int, old: str) -> tuple[int, int]:
    start = sum(len(above) + 1 for above in lines[:first])
    size = sum(len(own) + 1 for own in lines[first : first + count])
    if not old.endswith('\n'):
        size -= 1
    return start, start + size
