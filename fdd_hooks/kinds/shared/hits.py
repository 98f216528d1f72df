"""Tell a new hit from an old one that was laid out anew, or whose line was edited."""

from __future__ import annotations

import re
from collections import Counter, defaultdict, deque
from itertools import islice

from fdd_hooks.repo import new_matches
from fdd_hooks.support import watchdog

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from fdd_hooks.repo.change import FileContent
    from fdd_hooks.repo.new_matches import Finder, LineSpan
    from fdd_hooks.support.patterns import Pattern

    CodeReader = Callable[[FileContent, LineSpan], list[str]]  # the code of each hit on some lines
    Landmark = tuple[str, int]  # a line, and how many like it come before

_WORD = re.compile(r'\w+')
# What formatters add and drop is no token: white space, round brackets and separators.
_TOKEN = re.compile(r'\w+|[^\w\s\\(),;]')
_SEAM = re.compile(r'"\s*"')  # of two strings that a formatter may join
_QUOTED_KEY = re.compile(r'"(\w+)":')  # which a formatter may leave bare
# A match that stops inside a word, or inside something as long as a key, stands for all of it.
_REST_OF_A_VALUE = re.compile(r'\S{64,}|(?<=[\w-])[\w-]*|')
# So does one that stops where a value starts, as `password =` and `http://` do.
_BEFORE_A_VALUE = re.compile(r'(?:=|:|://)\s*[\'"]?\Z')
_VALUE = re.compile(r'[\s(]*[^\s,;)]*')
_LONGEST_LEAD = 2000  # characters of a match in which to look for its shortest matching end
_MOST_CANDIDATES = 50  # for one hit, so that rewriting a whole file takes linear time


class Hit:
    def __init__(self, span: LineSpan, code: str) -> None:
        self.span = span
        self.shape = shape_of(code)


class HitFinder:
    """How one trigger's hits are found, and what makes two of them the same."""

    def __init__(
        self, find: Finder, code: CodeReader | None, pattern: Pattern | None, are_blocks: bool
    ) -> None:
        self.find = find
        self._code = code
        self._pattern = pattern
        self._are_blocks = are_blocks

    def hits(self, version: FileContent, spans: Iterable[LineSpan]) -> list[Hit]:
        hits = []
        for span in sorted(set(spans)):
            pieces = self._code(version, span) if self._code else []
            hits += [Hit(span, code) for code in pieces or [_text(version, span)]]
        return hits

    def new_hits(
        self, version: FileContent, spans: list[LineSpan], earlier: list[FileContent]
    ) -> list[Hit]:
        """Those that none of the earlier versions had."""
        if not earlier:
            return self.hits(version, spans)
        new, *by_others = (self._absent_from(old, version, spans) for old in earlier)
        for hits in by_others:
            also_new = {hit.span for hit in hits}
            new = [hit for hit in new if hit.span in also_new]
        return new

    def _absent_from(self, old: FileContent, new: FileContent, spans: list[LineSpan]) -> list[Hit]:
        old_spans = self.find(old)
        arrived, gone = new_matches.unpaired(new, spans, old, old_spans)
        if not arrived:
            return []
        ours, theirs = _of_other_shapes(self.hits(new, arrived), self.hits(old, gone))
        if not ours or not theirs:
            return ours
        after, before = _Side(new, old), _Side(old, new)
        if self._are_blocks:
            return _starting_anew(after, ours, before, theirs)
        if self._pattern is None:
            return ours
        left = _not_edited_in_place(self._pattern, after, ours, before, theirs)
        if left:  # of several equal lines, the wrong ones may have been paired off
            ours, theirs = self.hits(new, spans), self.hits(old, old_spans)
            by_place_alone = _not_edited_in_place(self._pattern, after, ours, before, theirs)
            return min(left, by_place_alone, key=len)
        return left


def shape_of(code: str) -> str:
    """The same however a formatter lays the code out."""
    code = _SEAM.sub(' ', code.replace("'", '"'))
    code = _QUOTED_KEY.sub(r'\1:', code)
    return ' '.join(_TOKEN.findall(code))


def words_of(code: str) -> list[str]:
    return _WORD.findall(code)


def _text(version: FileContent, span: LineSpan) -> str:
    first, last = span
    return '\n'.join(version.lines[first - 1 : last])


def _of_other_shapes(ours: list[Hit], theirs: list[Hit]) -> tuple[list[Hit], list[Hit]]:
    """What is left of each, once those of one shape are paired off."""
    by_shape: dict[str, list[Hit]] = defaultdict(list)
    for hit in theirs:
        by_shape[hit.shape].append(hit)
    left = []
    for hit in ours:
        if by_shape[hit.shape]:
            by_shape[hit.shape].pop()
        else:
            left.append(hit)
    return left, [hit for hits in by_shape.values() for hit in hits]


class _Side:
    """One of two versions. A line that both have equally often is a landmark."""

    def __init__(self, version: FileContent, other: FileContent) -> None:
        self.version = version
        lines = [line.strip() for line in version.lines]
        own_counts = Counter(lines)
        other_counts = Counter(line.strip() for line in other.lines)
        seen: Counter[str] = Counter()
        self._landmarks: list[Landmark] = [('', 0)]
        self._numbers = [0]  # the line of each landmark
        self._passed = [0]  # for each line number, the index of the last landmark up to it
        self._gained: dict[str, list[list[str]]] = defaultdict(list)  # each line's words, by word
        for number, line in enumerate(lines, 1):
            if line and own_counts[line] == other_counts[line]:
                self._landmarks.append((line, seen[line]))
                self._numbers.append(number)
                seen[line] += 1
            elif own_counts[line] > other_counts[line]:
                words = words_of(line)
                for word in set(words):
                    self._gained[word].append(words)
            self._passed.append(len(self._landmarks) - 1)
        self._landmarks.append(('', 0))
        self._numbers.append(len(lines) + 1)

    def above(self, hit: Hit) -> Landmark:
        return self._landmarks[self._index_above(hit)]

    def below(self, hit: Hit) -> Landmark:
        return self._landmarks[self._index_below(hit)]

    def distances(self, hit: Hit) -> tuple[int, int]:
        """In lines, to the landmarks above and below."""
        first, last = hit.span
        above = self._numbers[self._index_above(hit)]
        below = self._numbers[self._index_below(hit)]
        return first - above, below - last

    def _index_above(self, hit: Hit) -> int:
        first, _ = hit.span
        return self._passed[min(first, len(self._passed)) - 1]

    def _index_below(self, hit: Hit) -> int:
        _, last = hit.span
        return self._passed[min(last, len(self._passed) - 1)] + 1

    def has_without_hit(self, text: str, matched: list[str]) -> bool:
        """Whether a line that only this version has is this text, less what matched."""
        words = words_of(text)
        in_hits = set(words_of(' '.join(matched)))
        rest = set(words) - in_hits
        if not rest:
            return False
        every_word = set(words)
        rarest = min((self._gained[word] for word in rest), key=len)
        return any(line[0] == words[0] and rest <= set(line) < every_word for line in rarest)


class _Matches:
    """What a pattern matches on one hit's lines."""

    def __init__(self, pattern: Pattern, hit: Hit, own: _Side, other: _Side) -> None:
        text = _text(own.version, hit.span)
        _, last = hit.span
        shapes = _matched(pattern, text, _text(own.version, (last + 1, last + 1)))
        self.left = Counter(shapes)  # not paired off yet
        self.words = set(words_of(text)).difference(*map(words_of, shapes))  # around the matches
        self.spot = (own.above(hit), own.below(hit), own.distances(hit))
        self.is_only_difference = other.has_without_hit(text, shapes)

    def pair_off(self, old: _Matches) -> None:
        if self._is_edit_of(old):
            shared = self.left & old.left
            self.left -= shared
            old.left -= shared

    def _is_edit_of(self, old: _Matches) -> bool:
        fewer, more = sorted((self.words, old.words), key=len)
        if fewer <= more:  # wrapped or joined
            return True
        if self.is_only_difference or old.is_only_difference:  # taken off a line, put on another
            return False
        return self.spot == old.spot or 2 * len(fewer & more) >= len(fewer)


def _not_edited_in_place(
    pattern: Pattern, new: _Side, ours: list[Hit], old: _Side, theirs: list[Hit]
) -> list[Hit]:
    """A hit is old if the same text matched at its place, whatever else is on the line."""
    by_place: dict[tuple[str, Landmark, str], deque[_Matches]] = defaultdict(deque)
    for hit in theirs:
        matches = _Matches(pattern, hit, old, new)
        for place in _places(old, hit, matches):
            by_place[place].append(matches)
    left = []
    for hit in ours:
        matches = _Matches(pattern, hit, new, old)
        places = _places(new, hit, matches)
        for place in places:
            _pair_off(matches, by_place[place])
        if matches.left or not places:
            left.append(hit)
    return left


def _places(side: _Side, hit: Hit, matches: _Matches) -> list[tuple[str, Landmark, str]]:
    """One landmark will do, since the lines on the other side may have moved."""
    landmarks = {'above': side.above(hit), 'below': side.below(hit)}
    return [(name, line, shape) for name, line in landmarks.items() for shape in matches.left]


def _pair_off(matches: _Matches, candidates: deque[_Matches]) -> None:
    while candidates and not candidates[0].left:
        candidates.popleft()
    for old in islice(candidates, _MOST_CANDIDATES):
        if matches.left:
            matches.pair_off(old)


def _matched(pattern: Pattern, text: str, next_line: str) -> list[str]:
    """The shape of each match, or of its group `hit` if the pattern has one."""
    from fdd_hooks.support import js_regex

    regex = pattern.compiled()
    with_next_line = f'{text}\n{next_line}'  # where a formatter may have put a value
    names = js_regex.group_names(pattern.typed)
    group = names.index('hit') + 1 if 'hit' in names else None

    def shape(match: re.Match[str]) -> str:
        if group and match[group] is not None:
            return shape_of(match[group])
        rest = _REST_OF_A_VALUE.match(text, match.end())
        if _BEFORE_A_VALUE.search(match[0]):
            rest = _VALUE.match(with_next_line, match.end())
        end = rest.end() if rest else match.end()
        return shape_of(with_next_line[_essential_start(regex, match) : end])

    return watchdog.bounded(len(text), lambda: list(map(shape, regex.finditer(text))))


def _essential_start(regex: re.Pattern[str], match: re.Match[str]) -> int:
    """Leave out the words that a pattern such as `^[^#]*print` only passes over."""
    if match.start() > 0 or len(match[0]) > _LONGEST_LEAD:
        return match.start()
    for gap in reversed(list(re.finditer(r'\W(?=\S)|\b(?=\W)', match[0]))):
        shorter = regex.match(match.string[gap.end() :])
        if shorter and gap.end() + shorter.end() == match.end():
            return gap.end()
    return 0


def _starting_anew(new: _Side, ours: list[Hit], old: _Side, theirs: list[Hit]) -> list[Hit]:
    """A match may be a whole function, which an edit below its first line does not make new."""
    by_place: dict[Landmark, list[Hit]] = defaultdict(list)
    for hit in theirs:
        by_place[old.above(hit)].append(hit)
    left = []
    for hit in ours:
        nearby = by_place[new.above(hit)]
        same = next((each for each in nearby if _start_alike(old, each, new, hit)), None)
        if same:
            nearby.remove(same)
        else:
            left.append(hit)
    return left


def _start_alike(old: _Side, before: Hit, new: _Side, after: Hit) -> bool:
    old_text, new_text = _text(old.version, before.span), _text(new.version, after.span)
    if '\n' not in old_text:
        return old_text.strip() == new_text.partition('\n')[0].strip()
    return _opens(old_text, new_text) and _opens(new_text, old_text)


def _opens(text: str, other: str) -> bool:
    """Whether the other starts as the first line of the text does, however it is wrapped."""
    first_line, _, _ = text.partition('\n')
    return f'{shape_of(other)} '.startswith(f'{shape_of(first_line)} ')
