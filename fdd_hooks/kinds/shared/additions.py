"""`must_add`: the line that a companion file has to gain."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from fdd_hooks.kinds.shared import Requirements, refinements
from fdd_hooks.kinds.shared.refinements import LineKind
from fdd_hooks.repo.change import Change
from fdd_hooks.support import globs, js_regex
from fdd_hooks.support.errors import Unjudged
from fdd_hooks.support.patterns import Pattern

# A `<name>`, or else the syntax in which a `<` means something different.
_NAME = re.compile(r'\\k<\w+>|\\.|\[(?:\\.|[^\]\\])*\]|\(\?P?<|<([^\W\d][\w-]*)>')
_SPECIAL = re.compile(r'[\\^$.|?*+()[\]{}]')
_CONTROL = re.compile(r'[\x00-\x1f\x7f-\x9f]')


def wanted(rule: LineKind, change: Change, bound: dict[str, str]) -> list[Pattern]:
    """One pattern for each set of values that the path and the added lines give the names."""
    template = rule.read(Requirements.must_add)
    assert template
    from_lines = _names(template).difference(bound)
    value_sets = [bound]
    if from_lines and (added := rule.added):
        names = js_regex.group_names(added.typed)
        lines = refinements.added_lines(rule, change)
        matches = [groups for line in lines for groups in added.groups(line)]
        value_sets = [_named(names, groups) | bound for groups in matches] or value_sets
    spellings = dict.fromkeys(_filled(template.typed, values) for values in value_sets)
    return list(map(_compiled, spellings))


def _named(names: list[str | None], groups: tuple[str | None, ...]) -> dict[str, str]:
    pairs = zip(names, groups, strict=True)
    return {name: value for name, value in pairs if name and value is not None}


def _names(template: Pattern) -> set[str]:
    return {match[1] for match in _NAME.finditer(template.typed) if match[1]}


def _filled(typed: str, values: dict[str, str]) -> str:
    """A name that this change gives no value stands for any text, as it would in a glob."""

    def replacement(match: re.Match[str]) -> str:
        if not match[1]:
            return match[0]
        if match[1] not in values:
            return '(?:.+)'
        literal = _SPECIAL.sub(r'\\\g<0>', values[match[1]])
        literal = _CONTROL.sub(lambda char: rf'\x{ord(char[0]):02x}', literal)
        is_repeated = typed.startswith(tuple('*+?{'), match.end())
        return f'(?:{literal})' if is_repeated or not literal else literal

    return _NAME.sub(replacement, typed)


@lru_cache(maxsize=256)
def _compiled(typed: str) -> Pattern:
    try:
        return Pattern(*js_regex.translate(typed, by_line=True))
    except js_regex.PatternError as error:
        cause = f'with its names filled in, `must_add` is not usable: {error}'
        raise Unjudged(cause, 'Correct the pattern.') from None


def errors(rule: LineKind) -> Iterator[tuple[str, str]]:
    template = rule.read(Requirements.must_add)
    assert template
    if not rule.trigger.has(Requirements.must_change):
        yield 'must_add', '`must_add` needs the files that gain the line. Add `must_change`.'
    known = {name for glob in rule.path_globs() for name in globs.names(glob)}
    if added := rule.added:
        known.update(filter(None, js_regex.group_names(added.typed)))
    for name in sorted(_names(template) - known):
        fix = f'Put it in `when_changed` too, or write `[<]{name}>` for the text itself'
        yield 'must_add', f'`<{name}>` has no value. {fix}.'
