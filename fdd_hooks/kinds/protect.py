"""protect: object to creating, updating, deleting or reading the named files."""

from __future__ import annotations

from fdd_hooks import fields
from fdd_hooks.facts import Call, Facts
from fdd_hooks.kinds import shared
from fdd_hooks.kinds.kind import ANYTHING, path_condition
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
_DOING = {'create': 'creating', 'update': 'changing', 'delete': 'deleting', 'read': 'reading'}
_UNREAD = "Do not read this file. Leave it out of a search, or of git's diff with `-- ':!PATH'`."
_FEW_FILES = 10  # a look at their lines costs less than asking git for the base


def _denies_more(now: dict[str, str] | None, before: dict[str, str] | None) -> bool:
    if not now or not before:
        return False
    return all(now.get(op) == 'deny' for op, word in before.items() if word == 'deny')


class Protect(refinements.LineKind, order.Precondition):
    title = 'protected files'
    summary = 'These files must not be created, changed, deleted or read.'
    required = (('paths',),)
    needs = ('changes', 'call')
    flag = '--protect'
    main_field = 'paths'
    example_form = shared.FILE_EXAMPLE
    protects_files = True

    paths = fields.Paths('the protected files')
    permissions = fields.Permissions(
        'deny only these operations',
        _ALL_OPERATIONS,
        stricter=_denies_more,
        default=dict.fromkeys(OPERATIONS, 'deny'),
    )
    unless_changed = fields.Globs(
        'let it through when one of these changed too', stricter=fields.neither_way
    )
    unless_replaced = fields.Flag(
        'let a `removed` line be reworded or moved', stricter=fields.neither_way
    )
    unless_obsolete = fields.Flag(
        'let a `removed` test go with the code that it uses', stricter=fields.neither_way
    )
    unless_recoverable = fields.Flag(
        'object only when an agent would lose text that git does not have',
        stricter=fields.neither_way,
    )

    def describe(self) -> str:
        doing = [_DOING[operation] for operation in denied(self.trigger)]
        what = shared.one_of(doing) if doing else 'nothing in'
        files = shared.listed(self.paths) + refinements.describe(self)
        if self.unless_recoverable:
            files += ' if that loses text which git does not have'
        return f'{shared.verb(self)} {what} {files}{order.describe(self)}'

    def needs_an_agent(self) -> bool:
        only_reading = denied(self.trigger) == ['read']
        return only_reading or self.unless_recoverable or super().needs_an_agent()

    def judge(self, facts: Facts) -> Iterator[Finding]:
        if order.is_ordered(self.trigger) and facts.gate != 'agent':
            return
        if facts.call and self.denies_reading():
            for path in facts.call.reads:
                if not self.covers(path) or _is_spared(self, facts, path):
                    continue
                if (unmet := _unmet_precondition(self, facts, path)) is not None:
                    yield Finding(self.trigger, path, 'would be read', next_step=unmet or _UNREAD)
        changes = _denied_changes(self, facts)
        for change in changes:
            evidence = _evidence(self, facts, change)
            if evidence is None:
                yield from refinements.notices(self, change)
                continue
            unmet = _unmet_precondition(self, facts, change.path)
            if unmet is None:
                continue
            line, detail = evidence
            if facts.is_predicted and not refinements.looks_at_lines(self.trigger):
                detail = f'would be {detail}'
            step = unmet or _next_step(self, facts, changes)
            yield Finding(self.trigger, change.path, detail, line=line, next_step=step)

    def validate(self) -> Iterator[tuple[str, str]]:
        yield from refinements.unbound_names(self, Protect.unless_changed)
        if self.unless_replaced and (self.added or not self.removed):
            yield 'unless_replaced', '`unless_replaced` needs `removed`, and no `added` beside it.'
        if self.unless_obsolete and not self.unless_replaced:
            yield 'unless_obsolete', '`unless_obsolete` needs `unless_replaced`.'
        yield from refinements.unbound_names(self, Protect.unless_read)
        yield from order.errors(self, has_captures=True)

    def doubts(self) -> Iterator[tuple[str, str]]:
        yield from order.doubts(self)
        if self.unless_recoverable and 'agent' not in self.trigger.gates:
            cause = '`unless_recoverable` binds agents only'
            yield 'gates', f'{cause}, so this does nothing. Remove `gates`.'
        if self.between and self.denies_reading():
            fix = 'Give `read: deny` a trigger of its own'
            yield 'between', f'`between` narrows changes, so no part may be read. {fix}.'

    def expected_files(self) -> dict[str, list[str]]:
        expected = super().expected_files()
        if denied(self.trigger) == ['create']:  # such a rule is doing well when no file matches
            del expected[Protect.paths.name]
        return expected

    def prefilter(self) -> list[Prefilter]:
        field = 'touched' if self.denies_reading() else 'written'
        found: list[Prefilter] = [(path_condition(self, field),)]
        if first := self.unless_ran:  # the rest of its line may write unseen
            found.append(tuple(('command', group) for group in first.literals or [ANYTHING]))
        return found

    def denies_reading(self) -> bool:
        return 'read' in denied(self.trigger)

    def objects_to_any_edit(self) -> bool:
        return 'update' in denied(self.trigger) and not refinements.looks_at_lines(self.trigger)

    def judges_turns(self) -> bool:
        # With no source named, the generator's own run looks like any other script's edit.
        if _any_file(self) in self.unless_changed:
            return False
        return not self.unless_recoverable  # by then a loss cannot be undone

    def spares_own_files(self) -> bool:
        if self.trigger.gates != ['agent'] or order.is_ordered(self.trigger):
            return False
        return 'create' not in denied(self.trigger) and not refinements.looks_at_lines(self.trigger)

    def can_judge(self, case: ExampleCase) -> bool:
        return bool(case.edits or case.reads)


def denied(trigger: Trigger) -> list[str]:
    """The operations that a `protect` trigger denies."""
    permissions = trigger.read(Protect.permissions)
    return [op for op in _ALL_OPERATIONS if permissions.get(op) == 'deny']


def _any_file(rule: Protect) -> str:
    folder = rule.trigger.pit.within
    if folder and '**' not in rule.unless_changed:
        return globs.in_folder(folder, '**')
    return '**'


def _is_spared(rule: Protect, facts: Facts, path: str) -> bool:
    """A rule that lets an agent create a file leaves that file to the agent."""
    return bool(facts.call and rule.spares_own_files() and facts.call.is_own(path))


def _unmet_precondition(rule: Protect, facts: Facts, path: str) -> str | None:
    """As `order` has it. The end of a turn has no call, and checks preconditions by itself."""
    if not order.is_ordered(rule.trigger):
        return ''
    bound = globs.captures(rule.paths, path)
    if facts.call:
        return order.unmet_precondition(rule, facts.call, path, bound)
    unmet = order.unmet_precondition(rule, Call(), path, bound)
    return f'Undo the change. {unmet} Then make it again.'


def _evidence(rule: Protect, facts: Facts, change: Change) -> tuple[int | None, str] | None:
    if not rule.unless_replaced:
        return refinements.evidence(rule, change)
    from fdd_hooks.kinds.shared import replacements

    lost = replacements.evidence(rule, facts, change, unless_obsolete=rule.unless_obsolete)
    return lost if lost and refinements.evidence(rule, change) else None


def _denied_changes(rule: Protect, facts: Facts) -> list[Change]:
    operations = denied(rule.trigger)
    paths = rule.paths
    near = facts.changes_near(paths)
    covered = [c for c in near if refinements.captures(paths, c) is not None]
    changes = [c for c in covered if c.op in operations and not rule.trigger.excludes(c.path)]
    changes = [c for c in changes if not _is_spared(rule, facts, c.path)]
    if facts.is_predicted and len(changes) <= _FEW_FILES and not rule.between:
        changes = [c for c in changes if refinements.evidence(rule, c)]
    if rule.unless_recoverable:
        return [change for change in changes if _loses_text(change, facts)]
    if changes and 'create' not in operations:
        drafts = facts.history.still_being_created(change.path for change in changes)
        changes = [change for change in changes if change.path not in drafts]
    changes = [change for change in changes if not facts.history.is_as_in_base(change.path)]
    if facts.is_predicted or not rule.unless_changed:
        return changes
    sources = refinements.Companions(rule.unless_changed, facts, lambda path: not rule.covers(path))
    return [c for c in changes if not sources.changed(refinements.captures(paths, c) or {})]


def _loses_text(change: Change, facts: Facts) -> bool:
    """A file that is moved, or that only gains lines, loses none."""
    if facts.gate != 'agent' or not change.before or change.only_appends or change.other_end():
        return False
    old, *_ = change.before
    lines = set(filter(None, old.lines))
    kept = set(filter(None, change.after.lines)) if change.after else set()
    if lines < kept:
        return False
    committed = facts.history.committed(change.path)
    return committed is None or not kept.union(committed.lines).issuperset(lines)


def _next_step(rule: Protect, facts: Facts, changes: list[Change]) -> str:
    sources = shared.listed(rule.unless_changed, ' or ')
    if rule.unless_changed == [_any_file(rule)]:
        sources = 'its source'
    if rule.unless_recoverable:
        return 'Add to it or move it aside, or leave this to a person.'
    if facts.is_predicted:
        part = 'that region' if rule.between else 'it'
        remedy = f'Do not edit {part}'  # the pit may name another way, such as a generator
        if sources:
            remedy = f'Change {sources} and regenerate it'
        path = changes[0].path if len(changes) == 1 else rule.paths[0]
        return shared.or_ack(remedy, '. If it must change, a person can run', rule.trigger, path)
    remedy = f'Change {sources} too' if sources else 'Undo the change'
    who = 'ask a person to record' if facts.gate == 'agent' else 'record'
    return shared.or_ack(remedy, f', or {who} an exception', rule.trigger)


KIND = Protect
