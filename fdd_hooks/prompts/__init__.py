"""Read whether a prompt asks for an act, such as `commit`, `pull request` or `/ship`.

1. `own_text` drops what is quoted or pasted.
2. `clauses` cuts the rest into parts, and bars those in a negation, a question or a statement.
3. `orders` looks at the word's neighbours in its part.

All that they know of a language is in `words`.
"""

from __future__ import annotations

import re
from collections.abc import Iterable

from fdd_hooks.prompts import clauses, forms, orders, own_text, phrases
from fdd_hooks.prompts.clauses import Part
from fdd_hooks.prompts.forms import Forms

ABSENT = 'it does not occur'
QUOTED = 'it is quoted or pasted'

_REFUSALS = (clauses.NEGATED, clauses.PUT_OFF)
_LOOKED_AT_FOR_A_REASON = 20_000  # characters
# As typed, with `$` for a skill in some clients; or as a transcript has it.
_TYPED_COMMAND = re.compile(r'\s*[/$]([\w:.-]+)(?!\S)')
_RECORDED_COMMAND = re.compile(
    r'\s*(?:<command-message>[^<]*</command-message>\s*)?<command-name>/?([^<\s]+)</command-name>'
)


def asked_for(prompt: str, listed: Iterable[str]) -> list[str]:
    return [word for word, reason in read(prompt, listed).items() if reason is None]


def refused(prompt: str, listed: Iterable[str]) -> list[str]:
    """The words that it negates or puts off, and does not ask for."""
    return [word for word, reason in read(prompt, listed).items() if reason in _REFUSALS]


def read(prompt: str, listed: Iterable[str]) -> dict[str, str | None]:
    """For each word, None if the prompt asks for it, or else why it does not."""
    command, text = _split_off_command(prompt.removeprefix('\ufeff'))
    # A command's name is read too, so `/create-pr` asks for a pull request.
    name = re.sub(r'[-_]', ' ', command.rpartition(':')[2])
    typed = f'{name}\n{own_text.of(text)}'
    start = prompt[:_LOOKED_AT_FOR_A_REASON]
    tokens = {*phrases.tokens(typed), *phrases.tokens(start)}
    reasons: dict[str, str | None] = {}
    for word in listed:
        spelt = forms.of(word)
        if _is_command(word, command):
            reasons[word] = None
        elif any(tokens.issuperset(form.split()) for form in spelt.all):
            reasons[word] = _read_word(spelt, typed, start)
        else:
            reasons[word] = ABSENT
    return reasons


def _read_word(spelt: Forms, typed: str, start: str) -> str | None:
    """Each word has its own cut, or one pit's `force push` would hide another's `push`."""
    cutter = phrases.Cutter(spelt.all)
    reason = _why_not(spelt, clauses.parts(typed, cutter))
    if reason == ABSENT and not spelt.all.isdisjoint(cutter.cut(start)):
        return QUOTED
    return reason


def _split_off_command(prompt: str) -> tuple[str, str]:
    """The name of the slash command that it starts with, if any, and the rest."""
    if recorded := _RECORDED_COMMAND.match(prompt):
        arguments = prompt.partition('<command-args>')[2].partition('</command-args>')[0]
        return recorded[1].casefold(), arguments
    if typed := _TYPED_COMMAND.match(prompt):
        return typed[1].casefold(), prompt[typed.end() :]
    return '', prompt


def _is_command(word: str, command: str) -> bool:
    """A plugin's command has the plugin's name before it."""
    if not command or not word.startswith('/'):
        return False
    return word.casefold().removeprefix('/') in (command, command.rpartition(':')[2])


def _why_not(spelt: Forms, parts: Iterable[Part]) -> str | None:
    every_form = spelt.all
    reason: str | None = ABSENT
    for part in parts:
        for at, phrase in enumerate(part.phrases):
            if phrase not in every_form:
                continue
            here = orders.why_not(part, at, spelt)
            is_taken_back = here == clauses.NEGATED and orders.takes_back(part, at)
            says_more = reason == ABSENT or (reason is not None and here in _REFUSALS)
            if here is None or is_taken_back or says_more:
                reason = here
    return reason
