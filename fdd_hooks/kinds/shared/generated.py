"""Tell a generated file by what the comments at its top say."""

from __future__ import annotations

import re

from fdd_hooks.repo.change import FileContent

_HEAD = 8000  # characters, which leaves room for a licence
_COMMENTS = re.compile(
    r'(?:\s+|(?:#|//|--|<\?).*|/\*[\s\S]*?\*/|<!--[\s\S]*?-->|"""[\s\S]*?"""|[\'"]use \w+[\'"];?)*'
)
_GENERATED = r'(?:auto-?|auto |automatically |machine-)?generated'
# Each is said of the file itself, as "Tests for the generated client" is not.
_SIGNS = (
    re.compile(r'(?m)^\W*(?:@generated\b|<auto-?generated\b)'),
    re.compile(rf'(?i)\bthis (?:\w+ )?(?:file|code) (?:is|was|has been) {_GENERATED}\b'),
    re.compile(rf'(?m)^\W*(?=[A-Z])(?i:(?:code )?{_GENERATED} (?:by|from|with|using)\b)'),
    re.compile(rf'(?im)^\W*{_GENERATED}(?: file| code)?\W*$'),
)
_WARNING = re.compile(r"(?i)\b(?:do not|don't|should not be) (?:\w+ )?(?:edit|modif)")


def is_generated(content: FileContent) -> bool:
    top = _COMMENTS.match(content.text[:_HEAD])
    comments = top[0] if top else ''
    if 'generated' not in comments.lower():
        return False
    return any(sign.search(comments) for sign in (*_SIGNS, _WARNING))
