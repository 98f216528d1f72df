"""Put captured path parts into a shell command so that they never become shell syntax."""

from __future__ import annotations

import re
import shlex

# Text in these is parsed a second time, and one layer of quotes would not hold.
_READ_TWICE = re.compile(
    r"""`|<<|"[^"]*\$[({]|\b(eval|ssh|su|xargs)\b|sh\b.*\s-\w*c\b|\|\s*\w*sh\b"""
    r"""|\b(python[\d.]*|node|perl|ruby)\b.*\s-[ce]\b"""
)
# These paste their arguments into recipes or scripts, where only plain words stay plain.
_RUNS_RECIPES = re.compile(
    r'(?<![\w.-])([gbn]?make|just|task|mise|rake|nx|turbo|lerna|cmake|ninja|tox|hatch|poe'
    r'|watch|parallel|flock|script|[gm]?awk|sed|npx|concurrently|(npm|pnpm|yarn)\s+(exec|dlx))\s'
)
_ACTIVE = frozenset('$`;&|<>(){}\'"\\=\n')


def fill(template: str, bound: dict[str, str]) -> str | None:
    """None where a value cannot be made safe."""
    command = quote = ''
    for piece in re.findall(r'<[\w-]+>|\\.|.', template, re.DOTALL):
        value = bound.get(piece[1:-1]) if piece.startswith('<') else None
        if value is None:
            command += piece
            # In single quotes a backslash escapes nothing.
            if piece == quote or (quote == "'" and piece == "\\'"):
                quote = ''
            elif piece in ('"', "'") and not quote:
                quote = piece
            continue
        if value.startswith('-') and not command.removesuffix(quote)[-1:].strip():
            value = f'./{value}'  # or the program would take it for an option
        if shlex.quote(value) == value and '=' not in value:
            command += value
        elif _could_become_code(template, value):
            return None
        else:
            command += quote + "'" + value.replace("'", "'\\''") + "'" + quote
    return command


def _could_become_code(template: str, value: str) -> bool:
    if _READ_TWICE.search(template):
        return True
    return bool(_RUNS_RECIPES.search(template)) and not _ACTIVE.isdisjoint(value)
