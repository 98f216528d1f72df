"""The ways in which a listed word may be written: bent, translated or mistyped."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache

from fdd_hooks.prompts import phrases, words

_SHORTEST_TO_MISTYPE = 4


@dataclass(frozen=True)
class Forms:
    plain: frozenset[str]  # may be an order by itself
    nouns: frozenset[str]  # "commits" and "committing" need a verb such as "make"
    past: frozenset[str]
    may_be_a_file: bool = False

    @property
    def all(self) -> frozenset[str]:
        return self.plain | self.nouns | self.past


@cache
def of(word: str) -> Forms:
    own = phrases.phrase(word)
    if own.startswith('/'):
        return Forms(frozenset([own]), frozenset(), frozenset())
    names = _same_acts(own)
    plain = {spelling for name in names for spelling in _spellings(name)} | {f'/{own}'}
    nouns = {
        form for name in names for ending in ('s', 'es', 'ing') for form in _bent(name, ending)
    }
    past = {form for name in names for form in _bent(name, 'ed')}
    may_be_a_file = own in phrases.of(words.FILES) or own not in phrases.of(words.SAME_ACTS)
    if may_be_a_file:
        nouns.add(f'{own}.md')
    return Forms(frozenset(plain), frozenset(nouns - plain), frozenset(past - plain), may_be_a_file)


def _same_acts(name: str) -> set[str]:
    rows = [phrases.of((row,)) for row in words.SAME_ACTS]
    return {name}.union(*(row for row in rows if name in row))


def _spellings(name: str) -> set[str]:
    found = {name}
    if not name.isascii():
        return found
    first, _, rest = name.replace('-', ' ').partition(' ')
    if rest:
        found |= {f'{first} {rest}', f'{first} {rest}'.replace(' ', '-')}
        for thing in _same_acts(re.sub(r'^(?:an?|the) ', '', rest)):
            found |= {f'{first} {article}{thing}' for article in ('', 'a ', 'an ', 'the ')}
        return found
    prefixes = [prefix.strip() for row in words.PREFIXES for prefix in row.split(',')]
    return found | {prefix + name for prefix in prefixes} | slips(name)


def _bent(name: str, ending: str) -> set[str]:
    """All that English might do; the forms that it lacks do no harm."""
    if ending == 's':
        return {f'{name}s', re.sub(r'y$', 'ies', name)}
    return {name + ending, name + name[-1:] + ending, name.removesuffix('e') + ending}


def slips(word: str) -> set[str]:
    """With two letters swapped, a letter doubled, or a double one single."""
    if len(word) < _SHORTEST_TO_MISTYPE or not word.isalpha():
        return set()
    inner = range(1, len(word) - 1)
    swapped = {word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in inner}
    doubled = {word[: at + 1] + word[at:] for at in range(len(word))}
    single = re.sub(r'(.)\1', r'\1', word)
    return (swapped | doubled | {single}) - phrases.known()


@cache
def fillers() -> frozenset[str]:
    """Also mistyped."""
    exact = phrases.of(words.FILLERS, words.POLITE)
    mistyped: set[str] = set()
    for word in exact:
        mistyped |= slips(word)
        if len(word) > _SHORTEST_TO_MISTYPE + 1 and word.isalpha():
            mistyped |= {word[:at] + word[at + 1 :] for at in range(1, len(word))}
    return exact | (mistyped - phrases.known())
