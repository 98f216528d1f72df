"""The comments that exempt a line from a pit: `fdd: ignore` and `fdd: ignore-next-line`."""

from __future__ import annotations

from fdd_hooks.kinds import shared

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from fdd_hooks.model import Pit, Trigger
    from fdd_hooks.repo.change import FileContent

_MARKER = 'fdd: ignore'
_NEXT_LINE = '-next-line'
NEXT_LINE_MARKER = _MARKER + _NEXT_LINE
# How a line ends, or the next one starts, where a formatter has wrapped a statement.
_WRAPPED_ENDS = (
    *('(', '[', ',', '=', '=>', '\\', '.', '+', '|', '&'),
    *('({', '[{', '= {', ', {', 'return {', 'import {', 'export {'),
)
_WRAPPED_STARTS = ('.', '?', '+', '|', '&')
_OPENS_A_BODY = ('=> {', ') {')


def are_honoured(pit: Pit) -> bool:
    return pit.exceptions is None and not pit.is_personal


def has_marker(pit: Pit, line: str) -> bool:
    """One that counts."""
    return are_honoured(pit) and any(names(pit, rest) for rest in _after_markers(line))


def exempt_lines(content: FileContent, pit: Pit) -> set[int]:
    """Their numbers, from 1."""
    return _marked_lines(content, pit) if are_honoured(pit) else set()


def refused_lines(content: FileContent, pit: Pit) -> set[int]:
    """Those that a comment would exempt, if the pit honoured it."""
    return set() if are_honoured(pit) else _marked_lines(content, pit)


def next_step(trigger: Trigger, gate: str, *, is_refused: bool = False) -> str:
    """For a line that breaks the rule. `is_refused` if it has a comment that does not count."""
    pit = trigger.pit
    if pit.is_personal:
        return 'Do not work around this rule.'
    marker = f'`{NEXT_LINE_MARKER} {pit.id}`'
    if are_honoured(pit) and gate == 'agent':
        return f'Do not work around this rule. Only a person can exempt a line, with {marker}.'
    if are_honoured(pit):
        return f'Fix it, or exempt the line with a comment above it that holds {marker}.'
    first = 'Do not work around this rule.' if gate == 'agent' else 'Fix it.'
    return f'{first} {refusal(trigger) if is_refused else what_counts(trigger)}'


def refusal(trigger: Trigger) -> str:
    return f'The `{_MARKER}` comment does not count for this pit. {what_counts(trigger)}'


def what_counts(trigger: Trigger) -> str:
    """For a pit with `exceptions`: what may excuse from it."""
    if trigger.pit.exceptions == 'none':
        return 'It allows no exception (`exceptions: none`), so only a fix will do.'
    return f'Only an ack can excuse it, which a person records: {shared.ack_command(trigger)}'


def _marked_lines(content: FileContent, pit: Pit) -> set[int]:
    exempt: set[int] = set()
    if 'fdd:' not in content.folded:
        return exempt
    for number, line in enumerate(content.lines, 1):
        for rest in _after_markers(line):
            if not names(pit, rest):
                continue
            is_for_next_line = rest.startswith(_NEXT_LINE)
            if is_for_next_line:
                exempt.update(next_statement(content.lines, number))
            if not is_for_next_line or _is_only_a_marker(line):  # the id may match the pattern
                exempt.add(number)
    return exempt


def _after_markers(line: str) -> list[str]:
    _, *rests = line.casefold().replace('fdd:ignore', _MARKER).split(_MARKER)
    return rests


def _is_only_a_marker(line: str) -> bool:
    before, found, _ = line.casefold().partition('fdd:')
    return bool(found) and not any(map(str.isalnum, before))


def next_statement(lines: list[str], marker_line: int) -> Iterator[int]:
    """The line below, and those that it is wrapped over, but not a block that it opens."""
    is_markup = lines[marker_line - 1].rstrip().endswith('-->')  # formatters add a blank line
    for number in range(marker_line + 1, len(lines) + 1):
        line = lines[number - 1]
        if _is_only_a_marker(line) or (is_markup and not line.strip()):
            continue
        yield number
        yield from _continuation(lines, number)
        return


def _continuation(lines: list[str], first: int) -> Iterator[int]:
    depth = _indentation(lines[first - 1])
    for number in range(first + 1, len(lines) + 1):
        above = _without_comment(lines[number - 2])
        line = lines[number - 1]
        if _indentation(line) <= depth:
            is_wrapped = number > first + 1 and line.lstrip().startswith((')', ']', '}'))
        elif _indentation(above) > depth:
            is_wrapped = not above.endswith(_OPENS_A_BODY)
        else:
            is_wrapped = above.endswith(_WRAPPED_ENDS) or line.lstrip().startswith(_WRAPPED_STARTS)
        if not is_wrapped:
            return
        yield number


def _without_comment(line: str) -> str:
    indentation = line[: _indentation(line)]
    code = line.strip()
    for opener in (' # ', ' // '):
        code, _, _ = code.partition(opener)
    return indentation + code.rstrip()


def _indentation(line: str) -> int:
    return len(line) - len(line.lstrip())


def names(pit: Pit, rest: str) -> bool:
    """Whether the case-folded text after a marker holds the pit's id."""
    if pit.is_personal:
        return False
    pit_id = pit.id.casefold()
    pieces = f'{rest} '.replace('-->', ' ').split(pit_id)
    for index in range(len(pieces) - 1):
        before, after = pieces[index : index + 2]
        is_whole_word = _is_edge(before[-1:]) and _is_edge(after[:1])
        if is_whole_word and not _is_half_of_an_id(before, pit_id, after, pit.packs):
            return True
    return False


def _is_half_of_an_id(before: str, word: str, after: str, packs: list[str]) -> bool:
    """A slash after a pack's name joins `NAME/ID`. Any other separates two ids."""
    if word in packs and after.startswith('/') and after[1:2].isalnum():
        return True
    heads = (before.removesuffix(f'{name}/') for name in packs)
    return any(head != before and _is_edge(head[-1:]) for head in heads)


def _is_edge(char: str) -> bool:
    return not char.isalnum() and char not in '-_'
