"""Name a command by its program and subcommand, with no word that could be a secret."""

from __future__ import annotations

from fdd_hooks.shell.command_match import invocation, names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

_LONGEST_NAME = 64
_LONGEST_PART = 15  # of a name, between its dots and dashes
_MOST_DIGITS = 6
_MOST_WORDS = 64  # a subcommand comes long before that


def of(words: list[str], entries: Iterable[str] = ()) -> str:
    """A word is a subcommand only if the program's table says so, or an entry of `runs`."""
    program, _ = names.program_of(words[0])
    if '=' in words[0] or '://' in words[0] or not _is_name(program) or _looks_random(program):
        return ''
    if names.table_name(program):
        return ' '.join([program, *_listed_subcommand(words)])
    if len(words) > 1 and names.may_have_subcommands(program) and words[1].isalpha():
        starts = (entry.split()[:2] for entry in entries)
        if [program, words[1]] in starts:
            return f'{program} {words[1]}'
    return program


def _listed_subcommand(words: list[str]) -> list[str]:
    found = invocation.read(words[:_MOST_WORDS], is_entry=True)
    path: list[str] = []
    for word in found.path:
        if found.table.after(path, word) != [*path, word]:
            break
        path.append(word)
    return path


def _is_name(word: str) -> bool:
    return 0 < len(word) <= _LONGEST_NAME and all(c.isalnum() or c in '._+-' for c in word)


def _looks_random(word: str) -> bool:
    """A token stands where a program should after `KEY= token`, or a line break gone wrong."""
    parts = ''.join(char if char.isalnum() else ' ' for char in word).split()
    is_long = any(len(part) > _LONGEST_PART for part in parts)
    return is_long or sum(map(str.isdigit, word)) > _MOST_DIGITS
