"""Tell whether a word, at its place in a part of a sentence, is an order."""

from __future__ import annotations

import re
from itertools import takewhile

from fdd_hooks.prompts import clauses, forms, phrases, words
from fdd_hooks.prompts.clauses import Part
from fdd_hooks.prompts.forms import Forms

_MOST_NEIGHBOURS = 40  # on each side, so that an endless sentence costs no more than its length
_MOST_ADJECTIVES = 4  # between "make" and its object
_COMMIT_ID = re.compile(r'(?=.*\d)[0-9a-f]{7,40}')


def why_not(part: Part, at: int, word: Forms) -> str | None:
    """None if it is an order."""
    phrase = part.phrases[at]
    before = part.phrases[max(at - _MOST_NEIGHBOURS, 0) : at]
    after = part.phrases[at + 1 : at + _MOST_NEIGHBOURS]
    if part.bar:
        return part.bar
    if reason := _bar_before(before):
        return reason
    if phrases.has_any(after, words.PUT_OFF):
        return clauses.PUT_OFF
    if _is_a_name(after):
        return clauses.MENTION
    if phrase in word.past:
        is_order = _is_to_be_finished(before, after)
    elif phrase in phrases.of(words.NOUNS):
        is_order = _is_noun_asked_for(part, before, after)
    else:
        is_verb = phrase in word.plain and _is_verb(before, after)
        is_order = is_verb or _is_object(part, before, after)
    if word.may_be_a_file and _is_to_be_changed(before, after):
        is_order = True
    return None if is_order else clauses.MENTION


def takes_back(part: Part, at: int) -> bool:
    """For a negated word: "don't commit yet" does, but not "don't commit the logs"."""
    return phrases.of(words.WITHOUT_OBJECT).issuperset(part.phrases[at + 1 :])


def _bar_before(before: list[str]) -> str | None:
    if phrases.has_any(before, words.NEGATIONS):
        return clauses.NEGATED
    if phrases.has_any(_without_fillers(before)[:1], words.QUESTIONS):
        return clauses.QUESTION
    if phrases.has_any(before, words.DESCRIPTIONS):
        return clauses.MENTION
    return None


def _is_a_name(after: list[str]) -> bool:
    """As in "commit message", "commit 1a2b3c4" and "push to main failed"."""
    if not after:
        return False
    if after[0] in phrases.of(words.NAMED_THINGS) or _COMMIT_ID.fullmatch(after[0]):
        return True
    starts_more = phrases.of(words.SUBJECTS, words.CONDITIONS, words.POINTERS, words.RELATIVES)
    subject = list(takewhile(lambda phrase: phrase not in starts_more, after[:3]))
    return phrases.has_any(subject, words.STATEMENT_VERBS)


def _without_fillers(before: list[str]) -> list[str]:
    """Another act is one too, as in "commit push"."""
    verbs = phrases.of(words.SAME_ACTS, words.LEADING_VERBS) - phrases.of(words.NOUNS)
    return [phrase for phrase in before if phrase not in forms.fillers() and phrase not in verbs]


def _is_verb(before: list[str], after: list[str]) -> bool:
    said = _without_fillers(before)
    if not said:
        return True
    if phrases.has_any(said, words.QUESTIONS):
        return False
    is_statement = phrases.has_any(said[:1], words.PERSONS)
    if phrases.has_any(said[:-1], words.OBJECT_FIRST):
        return not is_statement and not phrases.has_any(said[-1:], words.POINTERS)
    if _ends_a_condition(said):
        return True
    governors = (words.PERSONS, words.POINTERS, words.PREPOSITIONS, words.ARTICLES, words.DEFINITE)
    if is_statement or phrases.has_any(said[-1:], *governors, words.CONDITIONS):
        return False
    has_object = phrases.has_any(after[:1], words.OBJECTS)
    return has_object and not phrases.has_any(after[1:2], words.STATEMENT_VERBS)


def _ends_a_condition(said: list[str]) -> bool:
    """As in "after you fix it commit", with no comma."""
    is_condition = phrases.has_any(said[:1], words.CONDITIONS)
    return is_condition and phrases.has_any(said[-1:], words.PRAISE, words.OBJECTS)


def _is_noun_asked_for(part: Part, before: list[str], after: list[str]) -> bool:
    if after and after[0][0].isdigit():  # one that exists
        return phrases.has_any(before[-1:], words.RUNNERS)
    stands_alone = not after or phrases.has_any(after[:1], words.OBJECTS)
    if part.joiner and phrases.has_any(after[:1], words.PREPOSITIONS):
        stands_alone = True
    if stands_alone and not _without_fillers(before):
        return True  # "push and PR"
    return _is_object(part, before, after)


def _is_object(part: Part, before: list[str], after: list[str]) -> bool:
    """As in "open a draft pull request"."""
    is_new = phrases.has_any(before[-2:], words.ARTICLES)
    if is_new and phrases.has_any(after[:1], words.AFTER_A_NEW_OBJECT):
        after = after[1:]
    if not _ends_here(after):
        return False
    for at, phrase in enumerate(before):
        between = before[at + 1 :]
        if not _only_describes(between):
            continue
        lead = _without_fillers(before[:at])
        if phrase in phrases.of(words.MAKERS) and not lead:
            return True
        if phrase in phrases.of(words.MAKERS_ANYWHERE):
            return not phrases.has_any(lead[:1], words.SUBJECTS, words.CONDITIONS)
        if phrase in phrases.of(words.ARTICLES) and part.joiner and not lead:
            return True  # "push and a draft pull request"
    return False


def _is_to_be_changed(before: list[str], after: list[str]) -> bool:
    """As in "update the changelog"."""
    said = _without_fillers(before)
    is_object = phrases.has_any(said[:1], words.CHANGERS) and _only_describes(said[1:])
    return is_object and _ends_here(after)


def _is_to_be_finished(before: list[str], after: list[str]) -> bool:
    return phrases.has_any(_without_fillers(before)[:1], words.FINISHERS) and _ends_here(after)


def _ends_here(after: list[str]) -> bool:
    if not after or after[0][0].isdigit() or after[0].startswith('_'):
        return True
    return phrases.has_any(after[:1], words.PREPOSITIONS, words.AFTER_AN_OBJECT)


def _only_describes(between: list[str]) -> bool:
    others = (words.PREPOSITIONS, words.POINTERS, words.PERSONS, words.QUESTIONS, words.CONDITIONS)
    return len(between) <= _MOST_ADJECTIVES and not phrases.has_any(between, *others)
