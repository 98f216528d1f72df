"""Find the statements that a quote stands for."""

from __future__ import annotations

import bisect
import itertools
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from fdd_hooks.authoring.coverage import words
from fdd_hooks.authoring.coverage.statements import Parsed, Statement
from fdd_hooks.support import masking

_MOST_PLACES = 5


@dataclass(frozen=True)
class Fit:
    """Where a quote was found. One that runs over several statements stands for them all."""

    statements: tuple[Statement, ...]  # none, for a heading with nothing below it
    is_ambiguous: bool = False  # it is in each of them, so it may mean any
    is_whole: bool = False  # each of them has these words and no others

    def places(self) -> str:
        places = [statement.place for statement in self.statements]
        if len(places) > _MOST_PLACES + 1:
            places[_MOST_PLACES:] = [f'{len(places) - _MOST_PLACES} more']
        return f'{", ".join(places[:-1])} and {places[-1]}'


class Index:
    """The words of one file."""

    def __init__(self, parsed: Parsed) -> None:
        self._statements = parsed.statements
        self._headings = parsed.headings

    def find(self, quote: str) -> Fit | None:
        """The statements are masked, so a quote may fit only once it is masked too."""
        return self._find(words.of(quote)) or self._find(words.of(masking.mask(quote)))

    def find_whole(self, wanted: str) -> Fit | None:
        """A heading in front tells equal statements apart."""
        same = self.with_words(wanted) or self._by_headed_words.get(wanted)
        if not same:
            return None
        headings = {statement.heading for statement in same}
        return Fit(tuple(same), is_ambiguous=len(headings) > 1, is_whole=True)

    def _find(self, wanted: str) -> Fit | None:
        if not wanted:
            return None
        if self.with_words(wanted):
            return self.find_whole(wanted)
        runs = self._runs(wanted)
        inside_one = [run for run in runs if len(run) == 1]
        if found := inside_one or runs:
            statements = dict.fromkeys(itertools.chain.from_iterable(found))
            return Fit(tuple(statements), is_ambiguous=len(found) > 1)
        return self.find_whole(wanted) or self._find_with_heading(wanted)

    def has(self, wanted: str) -> bool:
        return bool(wanted) and wanted in self._all_words

    def with_words(self, wanted: str) -> list[Statement]:
        """The statements that have just these words."""
        return self._by_words.get(wanted, [])

    def _runs(self, wanted: str) -> list[tuple[Statement, ...]]:
        """The statements that each occurrence overlaps."""
        runs = []
        at = self._all_words.find(wanted)
        while at >= 0:
            first = bisect.bisect_right(self._starts, at) - 1
            last = bisect.bisect_right(self._starts, at + len(wanted) - 2) - 1
            runs.append(tuple(self._statements[first : last + 1]))
            at = self._all_words.find(wanted, at + 1)
        return list(dict.fromkeys(runs))

    def _find_with_heading(self, wanted: str) -> Fit | None:
        """The heading may be the rule itself."""
        holding = (same for headed, same in self._by_headed_words.items() if wanted in headed)
        if found := tuple(itertools.chain.from_iterable(holding)):
            return Fit(found, is_ambiguous=len(found) > 1)
        if any(wanted in words.of(heading) for heading in self._headings):
            return Fit(())
        return None

    @cached_property
    def _by_words(self) -> dict[str, list[Statement]]:
        found = defaultdict(list)
        for statement in self._statements:
            found[statement.words].append(statement)
        return found

    @cached_property
    def _all_words(self) -> str:
        return ''.join(statement.words[:-1] for statement in self._statements) + ' '

    @cached_property
    def _starts(self) -> list[int]:
        lengths = (len(statement.words[:-1]) for statement in self._statements)
        return list(itertools.accumulate(lengths, initial=0))

    @cached_property
    def _by_headed_words(self) -> dict[str, list[Statement]]:
        found = defaultdict(list)
        for statement in self._statements:
            found[words.of(statement.heading)[:-1] + statement.words].append(statement)
        return found
