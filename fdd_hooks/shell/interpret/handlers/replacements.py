"""The text that a file must hold for a search and replace to change it."""

from __future__ import annotations

_PLAIN = ' _-,:=/#%!"\''
_STARTS = ('^', '\\b', '\\<')
_MAY_BE_ABSENT = ('*', '?', '{', '\\?', '\\{')  # after a character


def of_script(script: str) -> list[str] | None:
    """For sed or Perl: one text for each `s///`. None if the script does anything else."""
    literals = []
    rest = script.strip()
    while rest:
        if len(rest) < 2 or rest[0] != 's' or rest[1].isalnum():
            return None
        delimiter = rest[1]
        unescaped = rest[2:].replace('\\\\', '.').replace(f'\\{delimiter}', '.')
        parts = unescaped.split(delimiter, 2)
        if len(parts) < 3:
            return None
        pattern, _, after = parts
        flags, _, rest = after.replace('\n', ';').partition(';')
        literal = of_pattern(pattern)
        if literal is None or flags.strip(' g0123456789'):
            return None
        literals.append(literal)
        rest = rest.strip('; ')
    return literals or None


def of_pattern(pattern: str) -> str | None:
    """The plain text that a regular expression starts with, in any dialect."""
    if '|' in pattern:
        return None
    for start in _STARTS:
        pattern = pattern.removeprefix(start)
    length = 0
    while length < len(pattern) and (pattern[length].isalnum() or pattern[length] in _PLAIN):
        length += 1
    if pattern.startswith(_MAY_BE_ABSENT, length):
        length = max(length - 1, 0)
    return pattern[:length] or None
