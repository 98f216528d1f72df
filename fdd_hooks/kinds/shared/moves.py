"""Tell a match that moved here from another file of the same change. A copy is no move."""

from __future__ import annotations

from collections import Counter, defaultdict

from fdd_hooks.kinds.shared import hits
from fdd_hooks.repo import new_matches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from fdd_hooks.facts import Facts
    from fdd_hooks.kinds.shared.hits import Hit, HitFinder
    from fdd_hooks.model import Trigger
    from fdd_hooks.repo.change import Change, FileContent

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
        self.claims: dict[str, set[tuple[str, int]]] = defaultdict(set)  # a path, and which hit


class Moves:
    """Matching is dear, so only an edit that changed a line or the words of a hit is searched."""

    def __init__(self, facts: Facts) -> None:
        self._stocks: dict[Trigger, _Stock] = defaultdict(_Stock)
        self._edits_of_line: dict[str, set[_Edit]] = defaultdict(set)
        self._edits_of_word: dict[str, set[_Edit]] = defaultdict(set)
        self._facts = facts
        self._lacks_earlier_calls = facts.is_predicted  # an agent moves code in two calls
        self._searches_left = _MOST_SEARCHES
        self._add([_Edit(change, is_judged=True) for change in facts.changes])

    def unclaimed(
        self,
        trigger: Trigger,
        path: str,
        content: FileContent,
        new: list[Hit],
        finder: HitFinder,
        is_source: Callable[[str, FileContent], bool],
    ) -> list[Hit]:
        """Those of a file's new hits for which no removed hit of the same shape is left."""

        def shapes(version: FileContent) -> list[str]:
            return [hit.shape for hit in finder.hits(version, finder.find(version))]

        stock = self._stocks[trigger]
        left = []
        for number, hit in enumerate(new):
            text = new_matches.unindented(content, hit.span)
            if self._lacks_earlier_calls:
                self._add_earlier_calls(text, hit)
            for edit in self._edits_near(text, hit) - stock.counted:
                stock.counted.add(edit)
                version = edit.before or edit.after
                if version and is_source(edit.path, version):
                    stock.removed.update(edit.difference(shapes))
            claims = stock.claims[hit.shape]
            if len(claims) < stock.removed[hit.shape]:
                claims.add((path, number))
            if (path, number) not in claims:
                left.append(hit)
        return left

    def _edits_near(self, text: str, hit: Hit) -> set[_Edit]:
        near = set()
        if words := hits.words_of(hit.shape):
            near = set.intersection(*(self._edits_of_word[word] for word in words))
        return near.union(*(self._edits_of_line[line] for line in text.split('\n')))

    def _add_earlier_calls(self, text: str, hit: Hit) -> None:
        """Listing them would double the cost of a denial, so first ask whether they can matter."""
        history = self._facts.history
        self._searches_left -= 1
        sought = max(filter(str.isascii, hits.words_of(hit.shape)), key=len, default='')
        may_matter = not sought or self._searches_left < 0 or self._edits_near(text, hit)
        if may_matter or history.may_have_removed(sought):
            self._lacks_earlier_calls = False
            self._add([_Edit(change, is_judged=False) for change in history.uncommitted()])

    def _add(self, edits: list[_Edit]) -> None:
        in_use = set(self._facts.files.values())
        for edit in edits:
            counts = edit.difference(lambda version: map(str.strip, version.lines))
            changed = list(filter(counts.get, counts))
            for line in changed:
                self._edits_of_line[line].add(edit)
            for word in set(hits.words_of(' '.join(changed))):
                self._edits_of_word[word].add(edit)
            for version in (edit.before, edit.after):
                if version and version not in in_use:
                    version.release()
