"""change: remind of what a change entails, or require a companion change or a command."""

from __future__ import annotations

from functools import cached_property

from fdd_hooks import fields
from fdd_hooks.facts import Facts
from fdd_hooks.kinds import shared
from fdd_hooks.kinds.kind import COMMON_FIELDS
from fdd_hooks.kinds.shared import refinements
from fdd_hooks.model import Finding, Trigger, action_field
from fdd_hooks.support import text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from fdd_hooks.kinds.kind import Prefilter
    from fdd_hooks.repo.change import Change as FileChange

_OR_EXCEPTION = ', or record an exception'


class Change(shared.Requirements, shared.Operations, refinements.LineKind):
    title = 'required changes and commands'
    summary = 'A change to these files needs a companion change or a passing command.'
    required = (('when_changed',),)
    needs = ('changes',)
    flag = '--when-changed'
    main_field = 'when_changed'
    example_form = '`update PATH` (or `create`, `delete`)'
    # With nothing to check it is only a reminder, which warns.
    common_fields = COMMON_FIELDS | {'action': action_field(mildest_default='warn')}
    has_requirements = True

    when_changed = fields.Paths('the files whose change requires it')
    when_message = fields.Regex(
        'only a commit with such a message requires it',
        stricter=fields.when_absent,
        needs=('messages',),
    )

    def describe(self) -> str:
        change = f'a change to {shared.listed(self.when_changed)}{refinements.describe(self)}'
        if self.when_message:
            change += f' in a commit whose message matches /{self.when_message.typed}/'
        conditions = []
        companions = shared.listed(self.must_change, ' or ')
        if self.must_add:
            conditions.append(f'{companions} gains /{self.must_add.typed}/')
        elif companions:
            conditions.append(f'{companions} changes too')
        conditions += [f'`{command}` passes' for command in self.must_run]
        if conditions:
            return f'{shared.verb(self)} {change}, unless {" and ".join(conditions)}'
        if self.effective_action() == 'warn':
            return f'gives a reminder after {change}'
        if self.effective_action() == 'confirm' or self.trigger.pit.exceptions == 'none':
            return f'{shared.verb(self)} {change}'
        return f'{shared.verb(self)} {change}, unless its reminder has an ack'

    def effective_action(self) -> str:
        is_reminder = not self.must_change and not self.must_run
        if is_reminder and not self.trigger.has(Trigger.action):
            return 'warn'
        return self.trigger.action

    def judge(self, facts: Facts) -> Iterator[Finding]:
        if facts.is_predicted:
            return
        watched = self.when_changed
        companions = refinements.Companions(self.must_change, facts)
        commits = _Commits(self, facts)
        for change in facts.changes_near(watched):
            path = change.path
            if change.op not in self.operations or self.trigger.excludes(path):
                continue
            bound = refinements.captures(watched, change)
            if bound is None or not commits.cover(path):
                continue
            evidence = refinements.evidence(self, change)
            if evidence is None:
                yield from refinements.notices(self, change)
                continue
            line, detail = evidence
            detail += commits.named(path)
            unmet = _unmet(self, companions, change, bound)
            # Undoing a change requires nothing, as CI would find.
            if unmet and not facts.history.is_as_in_base(path):
                for required_change in unmet:
                    next_step = shared.or_ack(required_change, _OR_EXCEPTION, self.trigger)
                    yield Finding(self.trigger, path, detail, line=line, next_step=next_step)
            for template in self.must_run:
                yield _required_command(self, path, detail, template, bound)
            if not companions.globs and not self.must_run:
                yield _reminder(self, path, detail, line)

    def validate(self) -> Iterator[tuple[str, str]]:
        yield from refinements.unbound_names(self, Change.must_change)
        yield from refinements.unbound_names(self, Change.must_run)
        if self.must_add:
            from fdd_hooks.kinds.shared import additions

            yield from additions.errors(self)

    def prefilter(self) -> list[Prefilter]:
        return []  # it is judged at the end of the turn, not at a tool call


class _Commits:
    """Those whose message fits `when_message`. Each answers for its own files, at every gate."""

    def __init__(self, rule: Change, facts: Facts) -> None:
        self._pattern = rule.when_message
        self._facts = facts

    def cover(self, path: str) -> bool:
        return self._pattern is None or path in self._by_path

    def named(self, path: str) -> str:
        """The words that follow what was done to the file."""
        return self._by_path[path] if self._pattern else ''

    @cached_property
    def _by_path(self) -> dict[str, str]:
        from fdd_hooks.kinds import commit_message
        from fdd_hooks.repo import messages

        assert self._pattern
        found: dict[str, str] = {}
        for commit, written in self._facts.messages:
            message = messages.tidied(written)
            is_merge = isinstance(written, messages.MergeMessage)
            if not is_merge and commit_message.satisfies(self._pattern, message):
                subject = text.shorten(message.partition('\n')[0], 100)
                paths = commit_message.paths_of(self._facts, commit)
                found |= dict.fromkeys(paths, f', in "{subject}"')
        return found


def _unmet(
    rule: Change, companions: refinements.Companions, change: FileChange, bound: dict[str, str]
) -> list[str]:
    """What is still to be done to the companions, in words."""
    if not companions.globs:
        return []
    files = shared.listed(companions.filled(bound), ' or ')
    if rule.must_add:
        from fdd_hooks.kinds.shared import additions

        wanted = additions.wanted(rule, change, bound)
        missing = [line for line in wanted if not companions.gained(bound, line)]
        return [f'Add a line that matches /{line.typed}/ to {files}' for line in missing]
    # The tests of a module that is deleted, moved, emptied or respaced may do the same.
    if change.op == 'delete' or (change.op == 'create' and change.other_end()):
        is_met = companions.changed(bound)
    else:
        is_met = companions.changed(bound, 'new words') or (
            companions.changed(bound, 'new text') and refinements.empties_or_respaces(change)
        )
    return [] if is_met else [f'Change {files} too']


def _reminder(rule: Change, path: str, detail: str, line: int | None) -> Finding:
    finding = Finding(rule.trigger, path, detail, line=line, action=rule.effective_action())
    if finding.action == 'block' and rule.trigger.pit.exceptions == 'none':
        finding.next_step = f'Undo the change. {shared.NO_EXCEPTION}'
    elif finding.action == 'block':
        finding.next_step = f'When that is done, say so: {shared.ack_command(rule.trigger)}'
    return finding


def _required_command(
    rule: Change, path: str, detail: str, template: str, bound: dict[str, str]
) -> Finding:
    from fdd_hooks.support import command_template  # it imports `re`

    command = command_template.fill(template, bound)
    if command is not None:
        return Finding(rule.trigger, path, detail, run=command)
    next_step = (
        f'`{template}` hands the path to a program that reads it as code, where its special '
        'characters cannot be kept as text. Rename the path, or pass it to one that does not.'
    )
    return Finding(rule.trigger, path, detail, next_step=next_step)


def with_required_commands(trigger: Trigger, commands: list[str]) -> Trigger:
    """A trigger on the same changes, which requires these commands and nothing else."""
    values = trigger.fields | {Change.must_run.name: commands, Trigger.action.name: 'block'}
    values.pop(Change.must_change.name, None)
    values.pop(Change.must_add.name, None)
    record = {'kind': trigger.kind, 'index': trigger.index, 'line': trigger.line, 'fields': values}
    return Trigger(trigger.pit, record)


KIND = Change
