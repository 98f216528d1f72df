"""branch: object to work on the named branches, or on one whose name is not as required."""

from __future__ import annotations

from fdd_hooks.kinds import shared
from fdd_hooks.kinds.kind import ANYTHING, Field, Kind
from fdd_hooks.model import Finding, Trigger
from fdd_hooks.support import globs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from fdd_hooks.facts import Facts
    from fdd_hooks.kinds.kind import Condition, Prefilter
    from fdd_hooks.kinds.shared.example_case import ExampleCase

_NOT_IN_A_NAME = ' \t\n~^:?*[\\'


class Branch(Kind):
    title = 'branch rules'
    summary = 'These branches take no direct work.'
    fields = {
        'branches': Field('name globs', 'the branches that are ruled out'),
        'must_match': Field('pattern', 'what is required, rather than forbidden'),
        'paths': Field('globs', 'only changes to these files count'),
    }
    required = (('branches', 'must_match'),)
    needs = ('branch', 'changes')
    flag = '--branch'
    main_field = 'branches'
    example_form = "a branch's name"
    gates = ('agent', 'commit')
    path_field = 'paths'
    judges_acks = True

    def describe(self, trigger: Trigger) -> str:
        places = []
        if branches := trigger.get('branches'):
            places.append(shared.listed(branches))
        if required := trigger.pattern('must_match'):
            places.append(f'a branch not named like /{required.typed}/')
        what = 'work'
        if paths := trigger.get('paths'):
            what = f'changes to {shared.listed(paths)}'
        return f'no {what} on {" or ".join(places)}'

    def judge(self, trigger: Trigger, facts: Facts) -> Iterator[Finding]:
        if facts.branch is None:
            return
        required = trigger.pattern('must_match')
        if globs.match(trigger.get('branches', ()), facts.branch):
            detail = f'on {facts.branch}'
            next_step = 'Work on another branch: git switch -c NAME'
        elif required and not required.is_in(facts.branch):
            detail = f'on {facts.branch}, which does not match /{required.typed}/'
            next_step = 'Work on a branch whose name matches: git switch -c NAME'
        else:
            return
        paths = [change.path for change in facts.changes if trigger.covers('paths', change.path)]
        if facts.gate == 'agent':  # build output and scratch files never reach the branch
            ignored = facts.history.ignored(paths)
            paths = [path for path in paths if path not in ignored]
        for path in paths:
            yield Finding(trigger, path, detail, next_step=next_step)
        if facts.commits and not facts.changes and not trigger.get('paths'):
            yield Finding(trigger, None, f'a commit {detail}', next_step=next_step)

    def prefilter(self, trigger: Trigger) -> list[Prefilter]:
        on_branch: Condition = ('branch', ANYTHING)
        if not trigger.get('must_match'):
            on_branch = ('branch', globs.literals(trigger.get('branches')))
        return [
            (on_branch, self.path_condition(trigger, 'written')),
            (on_branch, ('command', ('commit',))),
        ]

    def can_judge(self, trigger: Trigger, case: ExampleCase) -> bool:
        if trigger.get('paths') and not case.edits:
            return False
        return case.branch is not None

    def case_of_text(self, trigger: Trigger, example: str) -> ExampleCase | None:
        from fdd_hooks.kinds.shared.example_case import Edit, ExampleCase, sample_path

        path = sample_path(trigger, 'paths')
        if path is None or any(char in _NOT_IN_A_NAME for char in example):
            return None
        return ExampleCase([Edit('update', path)], branch=example)

    def why_silent(self, trigger: Trigger, path: str, facts: Facts) -> str:
        return f'the branch is {facts.branch or "detached"}'


KIND = Branch()
