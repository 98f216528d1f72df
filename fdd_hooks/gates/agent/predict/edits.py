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
    """Where the old text is, or else the end."""
    if not old:
        return len(content), len(content)
    for start in (content.find(old, at), content.find(old)):
        if start >= 0:
            return start, start + len(old)
    from fdd_hooks.gates.agent.predict import near_matches

    return near_matches.find(content, old) or (len(content), len(content))
