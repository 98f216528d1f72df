"""Tell a match that moved here from another file of the same change. A copy is no move."""

from __future__ import annotations

from collections import Counter, defaultdict

from fdd_hooks.repo import new_matches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from fdd_hooks.facts import Facts
    from fdd_hooks.model import Trigger
    from fdd_hooks.repo.change import Change, FileContent
    from fdd_hooks.repo.new_matches import Finder, LineSpan

_MOST_SEARCHES = 3  # past this, listing the uncommitted work once is cheaper


class _Edit:
    """The two versions of one file, as a kind scans them."""

    def __init__(self, change: Change, *, is_judged: bool) -> None:
        self.path = change.path
        self.is_judged = is_judged  # or made by an earlier tool call
        self.before = change.before[0] if change.before else None
        self.after = change.after
        if is_judged and change.op == 'delete' and (renamed := change.other_end()):
            self.after = renamed.after

    def difference(self, items: Callable[[FileContent], Iterable[str]]) -> Counter[str]:
        """How many of each it took away. What a judged edit adds is counted as it is claimed."""
        counts: Counter[str] = Counter()
        if self.before and self.before.is_text(self.path):
            counts.update(items(self.before.as_scanned(self.path)))
        if self.after and (counts or not self.is_judged) and self.after.is_text(self.path):
            counts.subtract(items(self.after.as_scanned(self.path)))
        return +counts if self.is_judged else counts


class _Stock:
    """The matches of one trigger that the change took away, and who has claimed them."""

    def __init__(self) -> None:
        self.counted: set[_Edit] = set()
        self.removed: Counter[str] = Counter()
        self.claims: dict[str, set[tuple[str, LineSpan]]] = defaultdict(set)


class Moves:
    """Matching is dear, so only an edit that changed a line of the new match is searched."""

    def __init__(self, facts: Facts) -> None:
        self._stocks: dict[Trigger, _Stock] = defaultdict(_Stock)
        self._edits_of_line: dict[str, list[_Edit]] = defaultdict(list)
        self._facts = facts
        self._lacks_earlier_calls = facts.is_predicted  # an agent moves code in two calls
        self._searches_left = _MOST_SEARCHES
        self._add([_Edit(change, is_judged=True) for change in facts.changes])

    def _add_earlier_calls(self, text: str) -> None:
        """Listing them would double the cost of a denial, so first ask whether they can matter."""
        history = self._facts.history
        self._searches_left -= 1
        is_in_this_call = any(line in self._edits_of_line for line in text.split('\n'))
        if is_in_this_call or self._searches_left < 0 or history.may_have_removed(_plain(text)):
            self._lacks_earlier_calls = False
            self._add([_Edit(change, is_judged=False) for change in history.uncommitted()])

    def _add(self, edits: list[_Edit]) -> None:
        in_use = set(self._facts.files.values())
        for edit in edits:
            counts = edit.difference(lambda version: map(str.strip, version.lines))
            for line in filter(counts.get, counts):
                self._edits_of_line[line].append(edit)
            for version in (edit.before, edit.after):
                if version and version not in in_use:
                    version.release()

    def claim(
        self,
        trigger: Trigger,
        place: tuple[str, LineSpan],
        text: str,
        find: Finder,
        is_source: Callable[[str], bool],
    ) -> bool:
        """Whether a removed match with this text is left to account for the one at this place."""

        def matches(version: FileContent) -> list[str]:
            return [new_matches.unindented(version, span) for span in find(version)]

        if self._lacks_earlier_calls:
            self._add_earlier_calls(text)
        stock = self._stocks[trigger]
        for line in text.split('\n'):
            for edit in self._edits_of_line.get(line, ()):
                if edit not in stock.counted and is_source(edit.path):
                    stock.counted.add(edit)
                    stock.removed.update(edit.difference(matches))
        if len(stock.claims[text]) < stock.removed[text]:
            stock.claims[text].add(place)
        return place in stock.claims[text]


def _plain(text: str) -> str:
    """Its longest part that a notebook or an 8-bit encoding stores as it reads."""
    marked = ''.join(char if ' ' <= char <= '~' and char not in '"\\' else '\n' for char in text)
    return max(marked.split('\n'), key=len)
