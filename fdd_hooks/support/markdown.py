"""What a reader sees of a Markdown text, such as a pull request's body."""

from __future__ import annotations

import re

# Code comes first, since a comment's marks are plain text there.
_CODE_OR_COMMENT = re.compile(
    r'^[ \t]*(?P<fence>`{3,}(?=[^`\n]*$)|~{3,}).*?(?:^[ \t]*(?P=fence)[`~]*[ \t]*$|\Z)'
    r'|(?<!`)(?P<ticks>`+)(?!`)(?:[^\n]|\n(?!\n))*?(?<!`)(?P=ticks)(?!`)'
    r'|\\<'
    r'|(?P<comment>^ {0,3}<!(?=--)(?:(?!-->).)*-->\s*\n'  # on lines of its own, which go with it
    r'|<!(?=--).*?-->|^ {0,3}<!--[^\0]*)',
    re.MULTILINE | re.DOTALL,
)
_HEADING = re.compile(r' {0,3}(#{1,6})[ \t]+(.*)')


def without_comments(source: str) -> str:
    return _CODE_OR_COMMENT.sub(lambda found: '' if found['comment'] else found[0], source)


def heading(line: str) -> tuple[int, str] | None:
    """Its level and its words."""
    found = _HEADING.match(line)
    return (len(found[1]), found[2].strip()) if found else None


def title_after_empty_section(lines: list[str]) -> str | None:
    """If these lines are a heading, nothing, and the heading of the next section: its words."""
    filled = [line for line in lines if line.strip()]
    if len(filled) != 2:
        return None
    first, last = map(heading, filled)
    if first is None or last is None:
        return None
    level, _ = first
    next_level, title = last
    return title if next_level <= level else None
