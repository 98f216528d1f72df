"""Cut a person's words into parts, each of which may be one order."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise, takewhile

from fdd_hooks.prompts import forms, own_text, phrases, words

NEGATED = 'it is negated'
QUESTION = 'it is part of a question'
MENTION = 'it is only mentioned'
PUT_OFF = 'it is put off'

_SENTENCE_END = re.compile(r'(?<=[?\uff1f])|[\n!;\u3002\uff01\uff1b\u2026]|\.(?!\w)|\.{2,}')
_CLAUSE_MARKS = frozenset((',', ':', '(', ')', '-', '\u2013', '\u2014'))
_PART_MARKS = frozenset(('&', '+', '/', '->', '=>', '\u3001'))
_LONGEST_REMARK_END = 5  # phrases, with the fillers that follow it
_MOST_STEPS = 12  # of a plan, so that an endless sentence costs no more than its length
_PATH = 'of'  # stands for the slash of a path, and makes a name of what is on either side


@dataclass
class Part:
    """As "push it" in "commit and push it"."""

    joiner: str = ''  # what joins it to the part before, in the same clause
    phrases: list[str] = field(default_factory=list)
    bar: str | None = None  # why no order in it counts, from the rest of its sentence
    follows_comma: bool = False

    def without_fillers(self) -> list[str]:
        for at, phrase in enumerate(self.phrases):
            if phrase not in forms.fillers():
                return self.phrases[at:]
        return []


Clause = list[Part]


def parts(text: str, cutter: phrases.Cutter) -> Iterator[Part]:
    lines = text.split('\n')
    bars: dict[int, str] = {}  # by line, from the heading of its list
    for number, line in enumerate(lines):
        sentences = [cutter.cut(sentence) for sentence in _SENTENCE_END.split(line)]
        for sentence in sentences:
            yield from _parts_of_sentence(sentence, bars.get(number))
        last = next(filter(None, reversed(sentences)), [])
        if number not in bars and (bar := _bar_of_heading(last)):
            below = _listed_below(lines, number, has_colon=last[-1] == ':')
            bars |= dict.fromkeys(below, bar)


def _parts_of_sentence(sentence: list[str], bar: str | None) -> Iterator[Part]:
    clauses = _clauses(sentence)
    _bar_after_colon(sentence, clauses)
    _bar_lists(clauses)
    if phrases.has_any(sentence[-2:], words.QUESTION_ENDS) or '?' in sentence[-1:]:
        _bar_questions(clauses)
    _bar_waiting(clauses)
    _bar_own_plans(clauses)
    for clause in clauses:
        if bar:
            _bar(clause, bar)
        _bar_later_parts(clause)
        _bar_joint_subjects(clause)
        yield from clause


def _bar_of_heading(sentence: list[str]) -> str | None:
    """Why nothing that it introduces is an order, as with "Never touch git by:"."""
    if sentence[-1:] == [':'] and (clauses := _clauses(sentence)):
        opening = clauses[-1][-1].without_fillers()[:1]
        if phrases.has_any(opening, words.PROHIBITIONS):
            return NEGATED
    return _bar_left_open(sentence)


def _bar_left_open(said: list[str]) -> str | None:
    """For words that still lack their act: "do not" and "I will", but not "it does not build"."""
    for phrase in reversed(said):
        if phrase in phrases.of(words.PROHIBITIONS):
            return NEGATED
        if phrase in phrases.of(words.OWN_PLANS):
            return MENTION
        if phrase not in phrases.of(words.BEFORE_A_LIST) and phrase not in _CLAUSE_MARKS:
            break
    return None


def _listed_below(lines: list[str], heading: int, *, has_colon: bool) -> Iterator[int]:
    """A list with no marks needs a colon, and ends with its paragraph."""
    depth = _depth(lines[heading])
    may_lack_marks = has_colon and not depth
    for number in range(heading + 1, len(lines)):
        line = lines[number]
        if _depth(line) > depth or not line.strip():
            may_lack_marks = False
        elif not may_lack_marks:
            return
        yield number


def _depth(line: str) -> int:
    """Zero unless it is an item of a list."""
    indent, mark, _ = line.partition(own_text.ITEM)
    return len(indent) + 1 if mark and not indent.strip() else 0


def _bar_after_colon(sentence: list[str], clauses: list[Clause]) -> None:
    """As in "do not: commit, push"."""
    if ':' not in sentence:
        return
    heading = sentence[: sentence.index(':')]
    if bar := _bar_left_open(heading):
        for clause in clauses[len(_clauses(heading)) :]:
            _bar(clause, bar)


def _clauses(sentence: list[str]) -> list[Clause]:
    clauses = [[Part()]]
    for phrase in sentence:
        clause = clauses[-1]
        if phrase == '?' or phrase in phrases.of(words.QUESTION_ENDS):
            continue
        if phrase in _CLAUSE_MARKS or phrase in phrases.of(words.CLAUSE_STARTS):
            clauses.append([Part(follows_comma=phrase == ',')])
        elif phrase == '/' and _is_in_a_path(clause[-1]):
            clause[-1].phrases.append(_PATH)
        elif _joins(phrase, clause[-1]):
            clause.append(Part(phrase))
        elif _starts_an_order(phrase, clause):
            clauses.append([Part(phrases=[phrase])])
        else:
            clause[-1].phrases.append(phrase)
    return [clause for clause in clauses if any(part.phrases for part in clause)]


def _is_in_a_path(part: Part) -> bool:
    """A slash joins acts, as in "add/commit/push"."""
    return not phrases.has_any(part.phrases[-1:], words.SAME_ACTS, words.LEADING_VERBS)


def _joins(phrase: str, before: Part) -> bool:
    if phrase == 'to':
        return phrases.has_any(before.without_fillers()[:1], words.MEANS)
    return phrase in _PART_MARKS or phrase in phrases.of(words.PART_STARTS, words.ALTERNATIVES)


def _starts_an_order(phrase: str, clause: Clause) -> bool:
    """Where a comma was left out, as in "that works now commit"."""
    if phrase in phrases.of(words.POLITE):
        return _has_ended(clause)
    if phrase not in phrases.of(words.SAME_ACTS):
        return False
    said = clause[-1].phrases[-_LONGEST_REMARK_END:]
    while said and not _ends_a_remark(said):
        if said.pop() not in forms.fillers():
            return False
    return bool(said)


def _ends_a_remark(said: list[str]) -> bool:
    if phrases.has_any(said[-1:], words.SUCCESS, words.WHOLE_REMARKS):
        return True
    is_linked = phrases.has_any(said[-2:-1], words.LINKING_VERBS)
    return is_linked and phrases.has_any(said[-1:], words.PRAISE)


def _has_ended(clause: Clause) -> bool:
    """Before a polite word: "looks fine please push", but not "how can we push"."""
    said = clause[-1].phrases[-1:]
    if not said:
        return len(clause) > 1
    return not phrases.has_any(said, words.NEGATIONS, words.QUESTIONS)


def _mood(part: Part) -> str | None:
    """Why a part is no order."""
    opening = part.without_fillers()[:1]
    if phrases.has_any(opening, words.NEGATIONS):
        return NEGATED
    if phrases.has_any(opening, words.QUESTIONS):
        return QUESTION
    if phrases.has_any(opening, words.SUBJECTS, words.CONDITIONS):
        return MENTION
    if phrases.has_any(part.phrases, words.DESCRIPTIONS):
        return MENTION
    return None


def _bar(clause: Clause, reason: str) -> None:
    for part in clause:
        part.bar = part.bar or reason


def _bar_later_parts(clause: Clause) -> None:
    """As in "I will commit and push"."""
    for at, part in enumerate(clause):
        if part.joiner in phrases.of(words.ALTERNATIVES):
            _bar([part], _mood(clause[0]) or MENTION)
        mood = _mood(part)
        if mood is None:
            continue
        if phrases.has_any(part.without_fillers()[:1], words.CONDITIONS) and not _has_subject(part):
            continue  # "if it builds then push"
        _bar(clause[at + 1 :], mood)
        return


def _bar_waiting(clauses: list[Clause]) -> None:
    """As in "wait for my review, then commit", and "commit, but only when I say so"."""
    all_parts = [part for clause in clauses for part in clause]
    for at, part in enumerate(all_parts):
        if not phrases.has_any(part.phrases, words.WAITS):
            continue
        is_afterthought = part is clauses[-1][0] and phrases.has_any(part.phrases[:1], words.WAITS)
        _bar(all_parts if is_afterthought else all_parts[at:], PUT_OFF)
        return


def _bar_own_plans(clauses: list[Clause]) -> None:
    """As in "I will test it, then commit"."""
    for at, clause in enumerate(clauses):
        openings = [phrase for part in clause for phrase in part.without_fillers()[:1]]
        if not phrases.has_any(openings, words.OWN_PLANS):
            continue
        steps = list(takewhile(_may_be_a_step, clauses[at + 1 : at + _MOST_STEPS]))
        series = [part for step in steps for part in step]
        is_joined = bool(series) and not series[0].phrases
        # "I will review later, commit and push" gives the reason for an order.
        is_reason = phrases.has_any(clause[-1].phrases, words.PUT_OFF)
        if is_joined or (len(series) > 1 and not is_reason):
            _bar(series, MENTION)


def _may_be_a_step(clause: Clause) -> bool:
    """Of a series, as in "I will review, commit and push". With "please" it turns to the agent."""
    first = clause[0]
    if not first.phrases:  # it starts with a joiner
        return True
    return first.follows_comma and first.phrases[0] not in forms.fillers()


def _bar_joint_subjects(clause: Clause) -> None:
    """As in "commit and push failed"."""
    for part, following in pairwise(clause):
        is_pair = len(part.phrases) == 1 and phrases.has_any(following.phrases[:1], words.SAME_ACTS)
        verb = Part(phrases=following.phrases[1:]).without_fillers()[:1]
        if is_pair and phrases.has_any(verb, words.STATEMENT_VERBS):
            _bar([part], MENTION)
        is_later = following.joiner in phrases.of(words.AFTERWARDS)  # "after the push it failed"
        if is_later and phrases.has_any(following.phrases, words.STATEMENT_VERBS):
            _bar([part], MENTION)


def _has_subject(condition: Part) -> bool:
    return phrases.has_any(condition.without_fillers()[1:2], words.PERSONS)


def _bar_lists(clauses: list[Clause]) -> None:
    """As in "do not commit, push or merge", where the commas end no clause."""
    for at, clause in enumerate(clauses):
        mood = _mood(clause[-1])
        if mood is None or len(clause[-1].without_fillers()) < 2:
            continue
        items = []
        for later in clauses[at + 1 :]:
            items.append(later)
            if len(later[0].phrases) > 1:
                break
            is_last = len(later) > 1
            if is_last and (_has_alternative(later) or _ends_in_a_bare_verb(clause[-1])):
                _bar([part for item in items for part in item], mood)
                break


def _has_alternative(clause: Clause) -> bool:
    return phrases.has_any([part.joiner for part in clause], words.ALTERNATIVES)


def _ends_in_a_bare_verb(part: Part) -> bool:
    """As in "do not commit", or "users can edit"."""
    if phrases.has_any(part.phrases[-1:], words.SAME_ACTS):
        return True
    has_modal = phrases.has_any(part.phrases[-2:-1], words.MODALS, words.DESCRIPTIONS)
    return has_modal and not phrases.has_any(part.phrases[-1:], words.SUCCESS)


def _bar_questions(clauses: list[Clause]) -> None:
    """The question mark is for the last clause, and for all since a word such as "why"."""
    is_polite = is_open = False
    for clause in clauses:
        opening = [phrase for part in clause for phrase in part.without_fillers()][:1]
        if any(phrases.has_any(part.phrases, words.POLITE) for part in clause):
            is_polite = True
        elif phrases.has_any(opening, words.QUESTIONS):
            is_polite, is_open = False, True
        elif phrases.has_any(opening, words.CONDITIONS):
            is_open = True
        is_asked = is_open or clause is clauses[-1]
        ends_politely = phrases.of(words.POLITE).issuperset(clauses[-1][0].phrases)
        if is_asked and not is_polite and not ends_politely:
            _bar(clause, QUESTION)
