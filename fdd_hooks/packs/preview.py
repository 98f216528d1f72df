"""A pack's change in words: where it comes from, and the rules that differ."""

from __future__ import annotations

import difflib
from collections.abc import Iterator

from fdd_hooks.model import Pit
from fdd_hooks.packs.changes import PackChange
from fdd_hooks.packs.upstream import Branch, Newer
from fdd_hooks.pits import overriding, strictness, unread
from fdd_hooks.pits.pack_lock import Pin
from fdd_hooks.reports import wording
from fdd_hooks.support import text, yamldoc

_DIFF_LINES_SHOWN = 20


def origin(pin: Pin) -> str:
    if pin.commit is None:
        return f'built in, from fdd-hooks {pin.release}'
    words = pin.source
    if pin.path:
        words += f', folder {pin.path}'
    if pin.rev and not pin.commit.startswith(pin.rev):
        words += f', {pin.rev}'
    return f'{words} at {pin.commit[:10]}'


def rules(change: PackChange) -> Iterator[str]:
    old, new = change.old, change.new
    if new.pin is None:
        yield f'removed {change.name}'
    elif old is new:
        yield f'{change.name} is there already; `fdd pack update {change.name}` fetches it again'
    elif change.is_empty():
        yield from standing(change.name, new.pin, change.newer)
    else:
        verb = 'updated' if old.pin else 'added'
        yield f'{verb} {change.name} ({origin(new.pin)})'
        yield from _ways_on(change.name, new.pin, change.newer)
    if change.lacks_latest:
        yield '  it has no version tag at or after its commit, so `--latest` chose none'
    if change.left and new.pin:
        yield _left(change.name, new.pin, change.left)
    for pit in change.changed_pits():
        if pit.id in old.pits:
            yield f'  {_how_changed(old.pits[pit.id], pit)}: {wording.name(pit)}'
            yield from _diff(old.rules[pit.id], new.rules[pit.id])
        else:
            yield f'  new: {wording.name(pit)}'
    for pit in change.dropped_pits():
        yield f'  removed: {wording.name(pit)}'
    if not all(pit.takes_acks() for pit in _weakened(change)):
        yield f'  A pit with `exceptions: none` holds until the merge. {wording.RULES_FIRST}'
    if not change.is_empty() and old.rules == new.rules:
        yield '  no rule changed'
    for pit_id, command in change.new_commands():
        yield f'  {pit_id} runs: {command}'
    for pit in new.pits.values():
        yield from (f'warning: {problem} Tell its author.' for problem in unread.problems(pit))


def _left(name: str, pin: Pin, branch: Branch) -> str:
    words = f'  it is now on {pin.rev}, and no longer follows {branch.name or "the default branch"}'
    if branch.commit != pin.commit:
        words += f', which is at {branch.commit[:10]}'
    rev = text.shell_word(branch.name or 'HEAD')
    return f'{words}. To follow that again: `fdd pack update {name} --rev {rev}`'


def standing(name: str, pin: Pin, newer: Newer) -> Iterator[str]:
    if newer.is_any():
        yield f'{name} is behind ({origin(pin)})'
    elif newer.pre_release:
        yield f'{name} has no newer release ({origin(pin)})'
    else:
        yield f'{name} is up to date ({origin(pin)})'
    yield from _ways_on(name, pin, newer)


def _ways_on(name: str, pin: Pin, newer: Newer) -> Iterator[str]:
    update = f'fdd pack update {name}'
    if newer.tag:
        yield f'  {newer.tag} is newer: `{update} --latest`'
    if newer.commit:
        commit = newer.commit[:10]
        if pin.rev and (pin.commit or '').startswith(pin.rev.lower()):
            yield f'  the default branch is now at {commit}: `{update} --rev {commit}`'
        else:
            yield f'  {pin.rev or "the default branch"} is now at {commit}: `{update}`'
    if newer.release:
        yield f'  fdd-hooks {newer.release} has other rules for it: `{update}`'
    if newer.pre_release:
        rev = text.shell_word(newer.pre_release)
        yield f'  {newer.pre_release} is a pre-release: `{update} --rev {rev}`'


def _weakened(change: PackChange) -> list[Pit]:
    """As they were."""
    old = change.old.pits
    changed = [pit for pit in change.changed_pits() if pit.id in old]
    loosened = [old[pit.id] for pit in changed if _how_changed(old[pit.id], pit) != 'changed']
    return loosened + change.dropped_pits()


def _how_changed(old: Pit, new: Pit) -> str:
    if new.archived and not old.archived:
        return 'archived'
    limits = [trigger for trigger in old.triggers if not trigger.is_allowance()]
    if all(any(strictness.keeps(now, was) for now in new.triggers) for was in limits):
        return 'changed'
    return 'loosened' if _is_surely_looser(old, new) else 'may be looser'


def _is_surely_looser(old: Pit, new: Pit) -> bool:
    """Of two patterns, nobody can tell which stops more."""
    if new.allows_more_exceptions(old):
        return True
    pairs = zip(new.triggers, old.triggers, strict=False)
    return any(
        overriding.acts_more_mildly(now, was) or set(now.exclude) > set(was.exclude)
        for now, was in pairs
        if now.kind == was.kind
    )


def _diff(old: object, new: object) -> list[str]:
    """Both are written out afresh, so that a change of layout does not show."""
    before, after = (text.lines(yamldoc.dump(rule)) for rule in (old, new))
    _, _, *hunks = difflib.unified_diff(before, after, n=0)
    lines = [f'    {line[0]} {line[1:]}' for line in hunks if not line.startswith('@@')]
    if len(lines) > _DIFF_LINES_SHOWN:
        lines[_DIFF_LINES_SHOWN:] = ['    (more in `git diff`)']
    return lines
