"""`unless_obsolete`: tell the tests that go because the code which they test is gone."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from fdd_hooks.facts import Facts
from fdd_hooks.kinds.shared import refinements
from fdd_hooks.kinds.shared.refinements import LineKind
from fdd_hooks.repo.change import Change, FileContent

# A function or a class at any depth, or another name at the top level. A short name says little.
_DEFINITION = re.compile(
    r'^(?:[ \t]*(?:[a-z]+ )*(?:def|func|function|fun|class) +(?:\([^()\n]*\) *)?'
    r'|(?:export )?(?:const|var|type|interface|enum) +)(?P<name>\w{5,})',
    re.MULTILINE,
)
_TEST_MARK = re.compile(r'^test_|[._-](test|spec|cy)$|(Test|Spec)s?$')
_WORD = re.compile(r'\w+')
_NO_CODE = re.compile(r'"[^"\n]*"|\'[^\'\n]*\'|(?:#|//) .*')
_ASSIGNED = re.compile(r'\b(\w+) *:?=(?![=>])')
_NO_PRODUCT_CODE = re.compile(r'(?<![a-z])(conftest|test|spec\b|mock|fixture)|Test|\.(md|rst|txt)$')


def lines(rule: LineKind, facts: Facts, change: Change) -> list[str]:
    """The `removed` lines whose part of the file tested a file or a name that is gone."""
    if not change.before:
        return []
    parts = list(_parts(rule, change.before[0]))
    if change.after is None and _subject(change.path) in facts.derived(_files_gone, rule):
        return [part[0] for part in parts]
    gone = facts.derived(_names_gone, rule)
    kept = set(map(str.strip, change.after.lines)) if change.after else set()
    found = []
    for part in parts:
        title = next((line for line in part if not line.startswith(('@', '['))), '')
        if title not in kept and not gone.isdisjoint(_names_used(part)):
            found.append(part[0])
    return found


def _parts(rule: LineKind, version: FileContent) -> Iterator[list[str]]:
    """From each matching line up to the next."""
    assert rule.removed
    starts = [first - 1 for first, _ in refinements.matches(rule.removed, version, rule)]
    for start, end in zip(starts, [*starts[1:], len(version.lines)], strict=False):
        yield [line.strip() for line in version.lines[start:end]]


def _names_used(part: list[str]) -> set[str]:
    """A word in a text or a comment, or the test's own variable, matches only by chance."""
    code = _NO_CODE.sub('', '\n'.join(part))
    return set(_WORD.findall(code)).difference(_ASSIGNED.findall(code))


def _subject(path: str) -> str:
    """`cart` for `test_cart.py`, `cart.spec.ts`, `CartTest.kt` and the files that they test."""
    return _TEST_MARK.sub('', PurePosixPath(path).stem).casefold()


def _product_changes(facts: Facts, rule: LineKind) -> Iterator[Change]:
    for change in facts.history.changes_since_base() or facts.changes:
        if not rule.covers(change.path) and not _NO_PRODUCT_CODE.search(change.path):
            yield change


def _files_gone(facts: Facts, rule: LineKind) -> set[str]:
    """The subjects of those whose definitions went too, rather than moving elsewhere."""
    names = facts.derived(_names_gone, rule)
    gone = set()
    for change in _product_changes(facts, rule):
        defined = _DEFINITION.findall(_text(next(iter(change.before), None), change.path))
        if change.after is None and defined and 2 * len(names.intersection(defined)) > len(defined):
            gone.add(_subject(change.path))
    return gone


def _names_gone(facts: Facts, rule: LineKind) -> set[str]:
    """A file that defines as many names as before has renamed one, and its tests should follow."""
    removed: set[str] = set()
    remaining: set[str] = set()
    for change in _product_changes(facts, rule):
        if change.after and change.after.data is None:
            continue
        after = _text(change.after, change.path)
        old = set(_DEFINITION.findall(_text(next(iter(change.before), None), change.path)))
        if len(old) > len(set(_DEFINITION.findall(after))) and not change.other_end():
            removed |= old
        remaining.update(_WORD.findall(after))
    return removed - remaining


def _text(version: FileContent | None, path: str) -> str:
    return version.text if version and version.is_text(path) else ''
