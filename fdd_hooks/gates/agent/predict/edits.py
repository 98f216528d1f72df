"""Work out the text that an edit tool will leave in a file."""

from __future__ import annotations

from fdd_hooks.support import files, text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.clients.event import Edit


def apply(edit: Edit, source: str) -> bytes:
    if edit.content is not None:
        return text.encode(edit.content)
    original = files.read(source) if edit.original is None else edit.original
    content = text.decode_as_git(original or b'')
    if edit.path.endswith('.ipynb'):
        from fdd_hooks.clients.notebook import CellEdit

        if isinstance(edit, CellEdit) and (notebook := edit.applied_to(content)):
            return text.encode(notebook)
    at = 0
    for hunk in edit.hunks:
        old, new = (side.replace('\r\n', '\n') for side in hunk)
        start, end = _find(content, old, at)
        if edit.replaces_all and start < end:
            content = content.replace(content[start:end], new)
            continue
        if start == len(content) and content and not content.endswith('\n'):
            new = f'\n{new}'
        if start == len(content) and old:  # not found: only what the hunk adds is judged
            kept = set(old.split('\n'))
            new = '\n'.join(line for line in new.split('\n') if not line or line not in kept)
        content = content[:start] + new + content[end:]
        at = start + len(new)
    return text.encode(content)


def _find(content: str, old: str, at: int) -> tuple[int, int]:
    """Where the old text is, or else the end. The clients forgive a difference in white space."""
    if not old:
        return len(content), len(content)
    for start in (content.find(old, at), content.find(old)):
        if start >= 0:
            return start, start + len(old)
    found = _find_lines(content, old) or _find_words(content, old) or _find_block(content, old)
    return found or (len(content), len(content))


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
