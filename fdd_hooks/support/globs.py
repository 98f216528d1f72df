"""The one glob matcher. It is written out by hand, because `re` is slow to import.

On a disk that folds names, a glob's whole words fit in any letter case: `*.pem` fits `key.PEM`.
Part of a word does not, or `*Test.java` would fit `Latest.java`.
"""

from __future__ import annotations

from fdd_hooks.support import folding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    Token = tuple[str, str]
    Captures = dict[str, str]

MAX_ALTERNATIVES = 4096

_TEXT, _WORDS, _CAPTURE = 'text', 'text in any case', '<>'
_STAR, _FOLDERS, _ANYTHING, _ONE, _CLASS = '*', '**/', '**', '?', '[]'
_compiled: dict[str, list[_Alternative]] = {}
_compiled_to_fold: dict[str, list[_FoldingAlternative]] = {}


def match(globs: Iterable[str], path: str, bound: Captures | None = None) -> bool:
    return captures(globs, path, bound) is not None


def match_exactly(globs: Iterable[str], path: str) -> bool:
    """As another program would, whatever the disk."""
    return folding.without(lambda: match(globs, path))


def captures(globs: Iterable[str], path: str, bound: Captures | None = None) -> Captures | None:
    """What each `<name>` stands for in the first glob that fits. Names in `bound` are fixed."""
    for glob in globs:
        for alternative in _compiled.get(glob) or _compile(glob):
            found = alternative.captures(path, bound or {})
            if found is not None:
                return found
        if folding.is_on:
            for alternative in _compile_to_fold(glob):
                found = alternative.captures(path, bound or {})
                if found is not None:
                    return found
    return None


def captures_in(globs: list[str], folder: str, bound: Captures | None = None) -> Captures | None:
    """As `captures`, for globs that name what a folder holds, whatever that is."""
    if any(folding.starts_with(prefix, (f'{folder}/',)) for prefix in prefixes(globs)):
        return {}
    return captures(globs, f'{folder}/', bound)


def names(glob: str) -> set[str]:
    """The `<name>` parts of a glob."""
    found: set[str] = set()
    for alternative in _compile(glob):
        found.update(text for kind, text in alternative.tokens if kind == _CAPTURE)
    return found


def fill(template: str, bound: Captures) -> str:
    """Put each value in the place of its `<name>`. A value is never read for names itself."""
    head, *parts = template.split('<')
    for part in parts:
        name, closed, rest = part.partition('>')
        head += bound[name] + rest if closed and name in bound else f'<{part}'
    return head


def literals(globs: Iterable[str], bound: Captures | None = None) -> tuple[str, ...]:
    """Every path that fits holds one of these, once a line break is put before it."""
    found = set()
    for glob in globs:
        for alternative in _compile(glob):
            texts = ['\n']
            for kind, text in alternative.tokens:
                if kind == _CAPTURE and bound and text in bound:
                    kind, text = _TEXT, bound[text]
                if kind == _TEXT:
                    texts[-1] += text
                else:
                    texts.append('')
            found.add(max(texts, key=len))
    return tuple(sorted(found))


def prefixes(globs: Iterable[str]) -> set[str]:
    """Every path that fits starts with one of these."""
    return {alternative.prefix for glob in globs for alternative in _compile(glob)}


def normalise(glob: str) -> str:
    if '/' in glob:  # then a backslash before a bracket is an escape, not Windows' separator
        for bracket in '[](){}':
            glob = glob.replace(f'\\{bracket}', bracket)
    parts = [part for part in glob.replace('\\', '/').split('/') if part not in ('', '.')]
    if not parts or glob.endswith(('/', '\\')):
        parts.append('**')
    return '/'.join(parts)


def in_folder(folder: str, glob: str) -> str:
    """The same glob, starting in a folder. That name is plain text, even `app/[id]`."""
    plain = ''.join(f'[{char}]' if char in '[*?<' else char for char in folder)
    return f'{plain}/{normalise(glob)}'


def readable(glob: str) -> str:
    """With the brackets of a folder's name as people write them."""
    return glob.replace('[[]', '[')


def expand_braces(glob: str) -> list[str]:
    """Raises ValueError past MAX_ALTERNATIVES."""
    done: list[str] = []
    pending = [glob]
    while pending:
        if len(done) + len(pending) > MAX_ALTERNATIVES:
            raise ValueError(f'its braces give more than {MAX_ALTERNATIVES} alternatives')
        text = pending.pop()
        cuts = _first_brace_group(text)
        if not cuts:
            done.append(text)
        for index in reversed(range(len(cuts) - 1)):
            choice = text[cuts[index] + 1 : cuts[index + 1]].strip(' ')
            pending.append(text[: cuts[0]] + choice + text[cuts[-1] + 1 :])
    return done


def _first_brace_group(text: str) -> list[int]:
    """Where a group's braces and commas are. Braces without a comma are plain text."""
    opened: list[list[int]] = []
    for index, char in enumerate(text):
        if char == '{':
            opened.append([index])
        elif char == ',' and opened:
            opened[-1].append(index)
        elif char == '}' and opened and len(cuts := opened.pop()) > 1:
            return [*cuts, index]
    return []


def _spellings(glob: str) -> Iterable[str]:
    return dict.fromkeys(map(normalise, [*expand_braces(normalise(glob)), glob]))


def _compile(glob: str) -> list[_Alternative]:
    if glob not in _compiled:
        _compiled[glob] = list(map(_Alternative, _spellings(glob)))
    return _compiled[glob]


def _compile_to_fold(glob: str) -> list[_FoldingAlternative]:
    if glob not in _compiled_to_fold:
        _compiled_to_fold[glob] = list(map(_FoldingAlternative, _spellings(glob)))
    return _compiled_to_fold[glob]


class Paths:
    """Many paths, from which a text search picks those that some globs may fit."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._paths = list(paths)
        self._text = folding.key('\0\n'.join(['', *self._paths]) + '\0')

    def near(self, globs: Iterable[str], bound: Captures | None = None) -> list[str]:
        """In the order given."""
        return self.holding(literals(globs, bound))

    def holding(self, some_literals: Iterable[str]) -> list[str]:
        text, starts = self._text, set()
        for literal in some_literals:
            literal = folding.key(literal) or '\n'
            end = 0
            while (at := text.find(literal, end)) >= 0:
                starts.add(text.rfind('\0', 0, at))
                end = text.find('\0', at)
        found = []
        number = counted = 0
        for start in sorted(starts):
            number += text.count('\0', counted, start)
            counted = start
            found.append(self._paths[number])
        return found


class _Alternative:
    """A glob with no braces left to expand."""

    __slots__ = ('covers_folder', 'prefix', 'texts', 'tokens')

    def __init__(self, glob: str) -> None:
        self.tokens = _tokenise(glob)
        self.texts = [text for kind, text in self.tokens if kind == _TEXT]
        first_kind, first_text = self.tokens[0]
        self.prefix = first_text if first_kind == _TEXT else ''
        # `docs/*` means the files in that folder; any other last part may name a folder.
        self.covers_folder = glob.rpartition('/')[2] != '*'

    def captures(self, path: str, bound: Captures) -> Captures | None:
        if not path.startswith(self.prefix):
            return None
        for text in self.texts:
            if text not in path:
                return None
        pending = [(1, len(self.prefix), bound) if self.prefix else (0, 0, bound)]
        tried = set()  # keeps `*a*a*a*b` from taking exponential time
        while pending:
            index, at, found = pending.pop()
            if index == len(self.tokens):
                if at == len(path) or (self.covers_folder and path[at] == '/'):
                    return found
            elif (state := (index, at, *found.values())) not in tried:
                tried.add(state)
                kind, text = self.tokens[index]
                if kind == _CAPTURE and text in found:
                    kind, text = _TEXT, found[text]
                for end in self._ends(index, kind, text, path, at):
                    taken = {**found, text: path[at:end]} if kind == _CAPTURE else found
                    pending.append((index + 1, end, taken))
        return None

    def _ends(self, index: int, kind: str, text: str, path: str, at: int) -> list[int]:
        """Where a token that starts at `at` may end; the last is tried first."""
        if kind == _TEXT:
            return [at + len(text)] if path.startswith(text, at) else []
        if kind == _FOLDERS:
            slashes = _positions(path, '/', at, len(path))
            return [at, *(slash + 1 for slash in slashes)]
        if kind in (_ONE, _CLASS):
            ends = []
            char = path[at : at + 1]
            if char not in ('', '/') and (kind == _ONE or _in_class(text, char)):
                ends.append(at + 1)
            if kind == _CLASS and path.startswith(text, at):  # as in app/[id]/page.tsx
                ends.append(at + len(text))
            return ends
        first, last = at, path.find('/', at)
        if kind == _CAPTURE:  # it is never empty
            first += 1
        if kind == _ANYTHING or last < 0:
            last = len(path)
        if index + 1 == len(self.tokens):
            return [last] if first <= last else []
        next_kind, next_text = self.tokens[index + 1]
        if next_kind == _TEXT:
            return _positions(path, next_text, first, last)[::-1]
        return list(range(last, first - 1, -1))


class _FoldingAlternative(_Alternative):
    __slots__ = ('folded_texts',)

    def __init__(self, glob: str) -> None:
        super().__init__(folding.composed(glob))
        self.folded_texts = list(map(folding.folded, self.texts))
        self.tokens = [(_WORDS if kind == _TEXT else kind, text) for kind, text in self.tokens]
        self.prefix, self.texts = '', []

    def captures(self, path: str, bound: Captures) -> Captures | None:
        folded = folding.folded(path)
        if not all(text in folded for text in self.folded_texts):
            return None
        return super().captures(folding.composed(path), bound)

    def _ends(self, index: int, kind: str, text: str, path: str, at: int) -> list[int]:
        if kind != _WORDS:
            return super()._ends(index, kind, text, path, at)
        end = at + len(text)
        written = path[at:end]
        if folding.folded(written) != folding.folded(text):
            return []
        if _splits_word(path, at) and _first_word(written) != _first_word(text):
            return []
        if _splits_word(path, end) and _first_word(written[::-1]) != _first_word(text[::-1]):
            return []
        return [end]


def _splits_word(path: str, at: int) -> bool:
    return 0 < at < len(path) and path[at - 1 : at + 1].isalpha()


def _first_word(text: str) -> str:
    for at, char in enumerate(text):
        if not char.isalpha():
            return text[:at]
    return text


def _positions(path: str, text: str, first: int, last: int) -> list[int]:
    positions = []
    while 0 <= (first := path.find(text, first)) <= last:
        positions.append(first)
        first += 1
    return positions


def _in_class(spelling: str, char: str) -> bool:
    negated = spelling[1] in '!^'
    members = spelling[2:-1] if negated else spelling[1:-1]
    while members:
        low = high = members[0]
        members = members[1:]
        if members.startswith('-') and len(members) > 1:
            high, members = members[1], members[2:]
        if low <= char <= high:
            return not negated
    return negated


def _tokenise(glob: str) -> list[Token]:
    tokens: list[Token] = []
    at = 0
    last_kind = ''
    while at < len(glob):
        kind, text, at = _next_token(glob, at)
        if kind == last_kind == _TEXT:
            _, before = tokens.pop()
            text = before + text
        tokens.append((kind, text))
        last_kind = kind
    return tokens


def _next_token(glob: str, at: int) -> tuple[str, str, int]:
    char = glob[at]
    if char == '*':
        end = len(glob) - len(glob[at:].lstrip('*'))
        if end - at == 1:
            return _STAR, '', end
        if glob[end : end + 1] == '/' and (at == 0 or glob[at - 1] == '/'):
            return _FOLDERS, '', end + 1
        return _ANYTHING, '', end
    if char == '?':
        return _ONE, '', at + 1
    if char == '[' and (end := glob.find(']', at + 2)) > 0 and '/' not in glob[at:end]:
        return _CLASS, glob[at : end + 1], end + 1
    if char == '<' and (end := glob.find('>', at)) > 0:
        name = glob[at + 1 : end]
        if name.replace('-', '_').isidentifier():
            return _CAPTURE, name, end + 1
    return _TEXT, char, at + 1
