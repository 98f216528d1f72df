"""protect: object to creating, updating, deleting or reading the named files."""

from __future__ import annotations

import os

from fdd_hooks.facts import Call, Facts
from fdd_hooks.kinds import shared
from fdd_hooks.kinds.kind import ANYTHING, Field, Kind
from fdd_hooks.kinds.shared import order, refinements
from fdd_hooks.model import OPERATIONS, Finding, Trigger
from fdd_hooks.support import globs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from fdd_hooks.kinds.kind import Prefilter
    from fdd_hooks.kinds.shared.example_case import ExampleCase
    from fdd_hooks.repo.change import Change

_ALL_OPERATIONS = (*OPERATIONS, 'read')
_UNREAD = "Do not read this file. Leave it out of a search, or of git's diff with `-- ':!PATH'`."
_FEW_FILES = 10  # a look at their lines costs less than asking git for the base


class Protect(Kind):
    title = 'protected files'
    summary = 'These files must not be created, changed, deleted or read.'
    fields = {
        'paths': Field('globs', 'the protected files'),
        'permissions': Field('permissions', 'deny only these operations', _ALL_OPERATIONS),
        'unless_changed': Field('globs', 'let it through when one of these changed too'),
        **refinements.LINE_FIELDS,
        'unless_replaced': Field('flag', 'let a `removed` line be reworded or moved'),
        **order.FIELDS,
    }
    required = (('paths',),)
    needs = ('changes', 'call')
    flag = '--protect'
    main_field = 'paths'
    example_form = shared.FILE_EXAMPLE
    path_field = 'paths'
    protects_files = True

    def describe(self, trigger: Trigger) -> str:
        rule = f'no {"/".join(denied(trigger)) or "limit"} of {shared.listed(trigger.get("paths"))}'
        return rule + refinements.describe(trigger) + order.describe(trigger)

    def judge(self, trigger: Trigger, facts: Facts) -> Iterator[Finding]:
        if order.is_ordered(trigger) and facts.gate != 'agent':
            return
        if facts.call and self.denies_reading(trigger):
            for path in facts.call.reads:
                if not trigger.covers('paths', path):
                    continue
                if (owed := _owed(trigger, facts, path)) is not None:
                    yield Finding(trigger, path, 'would be read', next_step=owed or _UNREAD)
        changes = _denied_changes(trigger, facts)
        for change in changes:
            evidence = _evidence(trigger, facts, change)
            if evidence is None:
                yield from refinements.notices(trigger, change)
                continue
            owed = _owed(trigger, facts, change.path)
            if owed is None:
                continue
            line, detail = evidence
            if facts.is_predicted and not refinements.looks_at_lines(trigger):
                detail = f'would be {detail}'
            step = owed or _next_step(trigger, facts, changes)
            yield Finding(trigger, change.path, detail, line=line, next_step=step)

    def validate(self, trigger: Trigger) -> Iterator[tuple[str, str]]:
        yield from refinements.unbound_names(trigger, 'paths', 'unless_changed')
        if trigger.get('unless_replaced') and (trigger.get('added') or not trigger.get('removed')):
            yield 'unless_replaced', '`unless_replaced` needs `removed`, and no `added` beside it.'
        yield from refinements.unbound_names(trigger, 'paths', 'unless_read')
        yield from order.errors(trigger, has_captures=True)

    def doubts(self, trigger: Trigger) -> Iterator[tuple[str, str]]:
        yield from order.doubts(trigger)
        if trigger.get('between') and self.denies_reading(trigger):
            fix = 'Give `read: deny` a trigger of its own'
            yield 'between', f'`between` narrows changes, so no part may be read. {fix}.'

    def expects_files(self, trigger: Trigger, field: str) -> bool:
        if field == 'paths' and denied(trigger) == ['create']:
            return False  # such a rule is doing well when no file matches
        return order.names_files(trigger, field) and super().expects_files(trigger, field)

    def prefilter(self, trigger: Trigger) -> list[Prefilter]:
        field = 'touched' if self.denies_reading(trigger) else 'written'
        found: list[Prefilter] = [(self.path_condition(trigger, field),)]
        if first := trigger.pattern('unless_ran'):  # the rest of its line may write unseen
            found.append(tuple(('command', group) for group in first.literals or [ANYTHING]))
        return found

    def denies_reading(self, trigger: Trigger) -> bool:
        return 'read' in denied(trigger)

    def judges_turns(self, trigger: Trigger) -> bool:
        # With no source named, the generator's own run looks like any other script's edit.
        return '**' not in trigger.get('unless_changed', ())

    def can_judge(self, trigger: Trigger, case: ExampleCase) -> bool:
        return bool(case.edits or case.reads)

    def why_silent(self, trigger: Trigger, path: str, facts: Facts) -> str:
        if 'create' not in denied(trigger) and not refinements.looks_at_lines(trigger):
            if not os.path.lexists(os.path.join(facts.tree, path)):
                return 'it allows creating a file'
            if facts.history.still_being_created([path]):
                return 'the file is new since the base, so it is still being created'
        return super().why_silent(trigger, path, facts)

    def why_no_backtest(self, trigger: Trigger) -> str | None:
        if denied(trigger) == ['read'] and not trigger.binds_agents_only():
            return 'git does not record who read a file'
        return super().why_no_backtest(trigger)

    def backtest_gap(self, trigger: Trigger) -> str | None:
        if self.denies_reading(trigger):
            return 'reads, which git does not record; changes were judged'
        return None


def denied(trigger: Trigger) -> list[str]:
    permissions = trigger.get('permissions', dict.fromkeys(OPERATIONS, 'deny'))
    return [op for op in _ALL_OPERATIONS if permissions.get(op) == 'deny']


def _owed(trigger: Trigger, facts: Facts, path: str) -> str | None:
    """As `order.owed`. The end of a turn has no call, and drops what was lifted by itself."""
    if not order.is_ordered(trigger):
        return ''
    bound = globs.captures(trigger.get('paths'), path)
    if facts.call:
        return order.owed(trigger, facts.call, path, bound)
    return f'Undo the change. {order.owed(trigger, Call(), path, bound)} Then make it again.'


def _evidence(trigger: Trigger, facts: Facts, change: Change) -> tuple[int | None, str] | None:
    if not trigger.get('unless_replaced'):
        return refinements.evidence(trigger, 'paths', change)
    from fdd_hooks.kinds.shared import replacements

    lost = replacements.evidence(trigger, facts, change)
    return lost if lost and refinements.evidence(trigger, 'paths', change) else None


def _denied_changes(trigger: Trigger, facts: Facts) -> list[Change]:
    operations = denied(trigger)
    paths = trigger.get('paths')
    near = facts.changes_near(paths)
    covered = [c for c in near if refinements.captures(paths, c) is not None]
    changes = [c for c in covered if c.op in operations and not trigger.excludes(c.path)]
    if facts.is_predicted and len(changes) <= _FEW_FILES and not trigger.get('between'):
        changes = [c for c in changes if refinements.evidence(trigger, 'paths', c)]
    if changes and 'create' not in operations:
        drafts = facts.history.still_being_created(change.path for change in changes)
        changes = [change for change in changes if change.path not in drafts]
    changes = [change for change in changes if not facts.history.is_as_in_base(change.path)]
    if facts.is_predicted or not trigger.get('unless_changed'):
        return changes
    sources = refinements.Companions(
        trigger.get('unless_changed'), facts, lambda path: not trigger.covers('paths', path)
    )
    return [c for c in changes if not sources.changed(refinements.captures(paths, c) or {})]


def _next_step(trigger: Trigger, facts: Facts, changes: list[Change]) -> str:
    sources = shared.listed(trigger.get('unless_changed', []), ' or ')
    if sources == '**':
        sources = 'its source'
    if facts.is_predicted:
        part = 'that region' if trigger.get('between') else 'it'
        remedy = f'Do not edit {part}.'  # the pit may name another way, such as a generator
        if sources:
            remedy = f'Change {sources} and regenerate it.'
        path = changes[0].path if len(changes) == 1 else trigger.get('paths')[0]
        return f'{remedy} If it must change, a person can run: {shared.ack_command(trigger, path)}'
    remedy = f'Change {sources} too' if sources else 'Undo the change'
    who = 'ask a person to record' if facts.gate == 'agent' else 'record'
    return f'{remedy}, or {who} an exception: {shared.ack_command(trigger)}'


KIND = Protect()
