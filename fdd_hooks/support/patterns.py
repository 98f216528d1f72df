"""A pit's regular expression, ready to use. `re` is imported only when a match is possible."""

from __future__ import annotations

from fdd_hooks.support import watchdog

TYPE_CHECKING = False
if TYPE_CHECKING:
    import re

    Literals = tuple[tuple[str, ...], ...]

# Opens a source that only the `regex` package compiles. That one is slower to import than `re`.
NEEDS_REGEX = '(?V0)'


class Pattern:
    """Built from what `js_regex.translate` gives."""

    __slots__ = ('_compiled', 'literals', 'source', 'typed')

    def __init__(self, typed: str, source: str, literals: Literals) -> None:
        self.typed = typed
        self.source = source  # in Python's dialect
        self.literals = literals  # a case-folded text that matches holds one literal of each group
        self._compiled: re.Pattern[str] | None = None

    def may_match(self, folded: str) -> bool:
        for group in self.literals:
            for literal in group:
                if literal in folded:
                    break
            else:
                return False
        return True

    def is_in(self, text: str) -> bool:
        if not self.may_match(text.casefold()):
            return False
        return watchdog.bounded(len(text), lambda: self.compiled().search(text)) is not None

    def groups(self, line: str) -> list[tuple[str | None, ...]]:
        """What each match captures."""
        matches = watchdog.bounded(len(line), lambda: list(self.compiled().finditer(line)))
        return [match.groups() for match in matches]

    def after_match(self, line: str) -> str:
        """What follows the first match."""
        match = watchdog.bounded(len(line), lambda: self.compiled().search(line))
        return line[match.end() :] if match else ''

    def matching_lines(self, lines: list[str], size: int) -> list[int]:
        """The numbers, from 1, of the lines that match. They hold `size` characters in all."""
        from itertools import compress, count

        search = self.compiled().search
        return watchdog.bounded(size, lambda: list(compress(count(1), map(search, lines))))

    def matching_spans(self, text: str) -> list[tuple[int, int]]:
        """The first and last line of each match in a whole text."""
        matches = watchdog.bounded(len(text), lambda: list(self.compiled().finditer(text)))
        spans = []
        line, at = 1, 0
        for match in matches:
            # The line breaks that a leading `\s*` takes are not where a reader would look.
            shown = match[0].lstrip('\n') or match[0]
            start = match.end() - len(shown)
            line += text.count('\n', at, start)
            at = start
            spans.append((line, line + shown.removesuffix('\n').count('\n')))
        return spans

    def compiled(self) -> re.Pattern[str]:
        if self._compiled is None:
            self._compiled = _compile(self.source)
        return self._compiled


def _compile(source: str) -> re.Pattern[str]:
    if source.startswith(NEEDS_REGEX):
        import regex

        return regex.compile(source)  # type: ignore[return-value]  # it has the same methods
    import re

    return re.compile(source)
