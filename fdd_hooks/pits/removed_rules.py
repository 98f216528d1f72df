"""The rules that a change removes or loosens, which still apply to that change."""

from __future__ import annotations

import datetime
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from fdd_hooks import kinds
from fdd_hooks.kinds.shared import CommandFields
from fdd_hooks.model import Pit, Trigger, Weakening, is_of_a_pack
from fdd_hooks.pits import acks, layout, overriding, strictness
from fdd_hooks.pits.committed import CommittedRules
from fdd_hooks.pits.records import ScriptHook, Settings
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.repo.objects import Objects
from fdd_hooks.repo.span import Span
from fdd_hooks.support import files

if TYPE_CHECKING:
    from fdd_hooks.model import Override

_WITHOUT_EFFECT = ('id', 'line', 'reason')


class Removed:
    """What a commit had, and the rules on disk lack."""

    def __init__(self) -> None:
        self.triggers: list[Trigger] = []
        self.weakenings: list[Weakening] = []

    def add_earlier(self, earlier: Removed) -> None:
        """Take over the triggers that the branch removed before, without naming them again."""
        for old in earlier.triggers:
            as_strict = (known for known in self.triggers if strictness.keeps(known, old))
            if all(_needs_other_wrappers(old, known.pit.wrappers) for known in as_strict):
                self.triggers.append(old)

    def judges(self, branch: str | None) -> list[Trigger]:
        """The triggers that still have a say on this branch."""
        objecting = [trigger for trigger in self.triggers if not kinds.of(trigger).is_note]
        return [trigger for trigger in objecting if trigger.pit.holds_on(branch)]


def gives_way(removed: Trigger, changed_paths: Iterable[str]) -> bool:
    """No ack can lift a rule with `exceptions: none`, so it lets a change of the rules alone pass.

    Otherwise one that objects to old lines, or to its own removal, could never be taken out.
    """
    return removed.pit.exceptions == 'none' and all(map(_is_about_rules, changed_paths))


def _is_about_rules(path: str) -> bool:
    return layout.is_rule_file(path) or layout.is_pack_file(path) or acks.is_ack(path)


def of_span(book: Rulebook, span: Span) -> Removed:
    """An earlier commit of the branch may have loosened a rule too, but only that one names it."""
    objects, base = span.differ.objects, span.history.base
    on_branch = since(book, objects, [base.fork, base.tip])
    if span.starts() == [base.fork]:
        return on_branch
    removed = since(book, objects, span.starts())
    removed.add_earlier(on_branch)
    return removed


def since(
    book: Rulebook,
    objects: Objects,
    commits: Sequence[str | None],
    changed_paths: Collection[str] | None = None,
) -> Removed:
    """Since the first commit. A rule file that is as another one has it was not changed here.

    With `changed_paths`, only a difference that one of those paths explains counts.
    """
    removed = Removed()
    first, *others = dict.fromkeys(commits)
    if first is None:
        return removed
    root = book.checkout.root
    before = CommittedRules(root, objects, first)
    paths = before.differences(book)
    if changed_paths is not None:
        paths = {path for path in paths if not _route(before, path).isdisjoint(changed_paths)}
        for path, folder in before.moved(book).items():
            if any(changed.startswith(f'{folder}/') for changed in changed_paths):
                paths.add(path)
    redirected = _redirected_packs(book, before)
    if changed_paths is not None and layout.PACKS_LOCK not in changed_paths:
        redirected.clear()
    for other in others:
        if other and (paths or redirected):
            rules = CommittedRules(root, objects, other)
            paths &= rules.differences(book)
            redirected &= _redirected_packs(book, rules)
    current = {pit.path: pit.triggers for pit in book.live_pits} if paths else {}
    old_overrides = before.config().get('overrides', {}) if layout.CONFIG in paths else None
    for pit in before.pits_affected_by(paths, book.today):
        if lost := _lost_triggers(current, pit):
            removed.triggers += lost
            removed.weakenings.append(_of_pit(book, pit, lost, old_overrides))
        elif old_overrides and (later := _from_a_later_day(book, pit, old_overrides)):
            removed.weakenings.append(later)
        kept = [trigger for trigger in _limits(pit) if trigger not in lost]
        removed.triggers += [old for old in kept if _needs_other_wrappers(old, book.wrappers)]
    for path in before.lost_submodules:
        what = 'moves or removes a submodule of pits, whose earlier rules cannot be read here'
        removed.weakenings.append(Weakening(path, what))
    for name in sorted(redirected):
        what = f'takes the pack `{name}` and its updates from another source'
        removed.weakenings.append(Weakening(layout.PACKS_LOCK, what))
    if layout.CONFIG in paths:
        removed.weakenings += _of_config(book, before.config())
    return removed


def _redirected_packs(book: Rulebook, before: CommittedRules) -> set[str]:
    """Their rules may be the same today, but the next update is someone else's."""
    if before.lock is None:
        return set()
    old = before.lock.objects.read(before.lock.oid)
    new = files.read(book.checkout.path(layout.PACKS_LOCK))
    if new is None or new == old:
        return set()
    from fdd_hooks.pits import pack_lock

    return pack_lock.redirected(old, new)


def _route(rules: CommittedRules, path: str) -> set[str]:
    return set(rules.files[path].route) if path in rules.files else {path}


def _limits(pit: Pit) -> list[Trigger]:
    triggers = pit.triggers if pit.is_live() else []
    return [trigger for trigger in triggers if not trigger.is_allowance()]


def _needs_other_wrappers(trigger: Trigger, wrappers: Collection[str]) -> bool:
    """Whether it looked for commands behind a wrapper that is not one of these."""
    reads_commands = isinstance(kinds.of(trigger), CommandFields)
    return reads_commands and not set(wrappers).issuperset(trigger.pit.wrappers)


def _lost_triggers(current: dict[str, list[Trigger]], pit: Pit) -> list[Trigger]:
    lost = _limits(pit)
    # Its own file comes first, since that nearly always settles it.
    for triggers in (current.get(pit.path, []), *current.values()):
        lost = [old for old in lost if not any(strictness.keeps(new, old) for new in triggers)]
        if not lost:
            break
    return lost


def _of_pit(
    book: Rulebook, pit: Pit, lost: list[Trigger], old_overrides: dict[str, Override] | None
) -> Weakening:
    """`old_overrides` is None if the config has not changed."""
    now = _namesake(book, pit)
    if now and now.override and old_overrides is not None and _is_new(now.override, old_overrides):
        return _by_override('overrides', pit, lost, now.override)
    how = 'may loosen'
    if now is None:
        how = 'removes'
    elif now.archived:
        how = 'archives'
    elif now.allows_more_exceptions(pit):
        how = f'takes `exceptions: {pit.exceptions}` from'
    return Weakening(pit.path, f'{how} the pit', pit, {trigger.kind for trigger in lost})


def _from_a_later_day(
    book: Rulebook, pit: Pit, old_overrides: dict[str, Override]
) -> Weakening | None:
    """As where `until` is put off: the pit is the same today, and milder once a date has passed."""
    dated = overriding.naming(pit, old_overrides) + overriding.naming(pit, book.overrides)
    last_days = {override.get('until', '') for override in dated}
    coming = sorted(day for day in last_days if book.today <= day < str(datetime.date.max))
    now = _namesake(book, pit) if coming else None
    if now is None:
        return None
    for last_day in coming:
        day = str(datetime.date.fromisoformat(last_day) + datetime.timedelta(days=1))
        old = overriding.applied(pit.with_override(None), old_overrides, day)
        new = overriding.applied(now.with_override(None), book.overrides, day)
        lost = _lost_triggers({new.path: _limits(new)}, old)
        if lost and new.override:
            is_known = new.override['id'].casefold() in old_overrides
            how = 'extends the override of' if is_known else 'overrides'
            return _by_override(how, pit, lost, new.override)
    return None


def _namesake(book: Rulebook, pit: Pit) -> Pit | None:
    return next((each for each in book.pits if each.has_id(pit.id)), None)


def _is_new(override: Override, old_overrides: dict[str, Override]) -> bool:
    return _effect(override) != _effect(old_overrides.get(override['id'].casefold()))


def _by_override(how: str, pit: Pit, lost: list[Trigger], override: Override) -> Weakening:
    what = f'{how} the pack' if is_of_a_pack(override) else f'{how} the pit'
    weakening = Weakening(layout.CONFIG, what, pit, {trigger.kind for trigger in lost})
    weakening.reason = override['reason']
    weakening.override = override
    return weakening


def _effect(override: Override | None) -> dict[str, object]:
    return {key: value for key, value in (override or {}).items() if key not in _WITHOUT_EFFECT}


def _of_config(book: Rulebook, before: Settings) -> Iterator[Weakening]:
    if before.get('guard_self', True) and not book.guard_self:
        yield Weakening(layout.CONFIG, 'switches the self-guard off')
    if before.get('required') and not book.is_required:
        yield Weakening(layout.CONFIG, 'switches `required` off')
    for name in before.get('wrappers', ()):
        if name not in book.wrappers:
            yield Weakening(layout.CONFIG, f'removes `{name}` from `wrappers`')
    current = [_settings(hook) for hook in book.script_hooks]
    for hook in before.get('hooks', ()):
        if _settings(hook) not in current:
            yield Weakening(layout.CONFIG, f'removes or changes the script hook `{hook["name"]}`')


def _settings(hook: ScriptHook) -> dict[str, object]:
    return {key: value for key, value in hook.items() if key not in ('name', 'line')}
