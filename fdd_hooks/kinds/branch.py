"""branch: object to work on the named branches, or on one whose name is not as required."""

from __future__ import annotations

from fdd_hooks import fields
from fdd_hooks.kinds import shared
from fdd_hooks.kinds.kind import ANYTHING, Kind, path_condition
from fdd_hooks.model import Finding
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
    required = (('branches', 'must_match'),)
    needs = ('branch', 'changes')
    flag = '--branch'
    main_field = 'branches'
    example_form = "a branch's name"
    gates = ('agent', 'commit')
    judges_acks = True

    branches = fields.NameGlobs('the branches that are ruled out', stricter=fields.neither_way)
    must_match = fields.Regex(
        'what is required, rather than forbidden', stricter=fields.neither_way
    )
    paths = fields.Paths('only changes to these files count')

    def describe(self) -> str:
        places = []
        if self.branches:
            places.append(shared.listed(self.branches))
        if self.must_match:
            places.append(f'a branch not named like /{self.must_match.typed}/')
        what = 'work'
        if self.paths:
            what = f'changes to {shared.listed(self.paths)}'
        return f'{shared.verb(self)} {what} on {" or ".join(places)}'

    def judge(self, facts: Facts) -> Iterator[Finding]:
        if facts.branch is None:
            return
        required = self.must_match
        if globs.match(self.branches, facts.branch):
            detail = f'on {facts.branch}'
            next_step = 'Work on another branch: git switch -c NAME'
        elif required and not required.is_in(facts.branch):
            detail = f'on {facts.branch}, which does not match /{required.typed}/'
            next_step = 'Work on a branch whose name matches: git switch -c NAME'
        else:
            return
        paths = [change.path for change in facts.changes if self.covers(change.path)]
        if facts.gate == 'agent':  # build output and scratch files never reach the branch
            ignored = facts.history.ignored(paths)
            paths = [path for path in paths if path not in ignored]
        for path in paths:
            yield Finding(self.trigger, path, detail, next_step=next_step)
        if facts.commits and not facts.changes and not self.paths:
            yield Finding(self.trigger, None, f'a commit {detail}', next_step=next_step)

    def prefilter(self) -> list[Prefilter]:
        on_branch: Condition = ('branch', ANYTHING)
        if not self.must_match:
            on_branch = ('branch', globs.literals(self.branches))
        return [
            (on_branch, path_condition(self, 'written')),
            (on_branch, ('command', ('commit',))),
        ]

    def can_judge(self, case: ExampleCase) -> bool:
        if self.paths and not case.edits and not self.trigger.pit.within:
            return False
        return case.branch is not None

    def case_of_text(self, example: str) -> ExampleCase | None:
        from fdd_hooks.kinds.shared.example_case import Edit, ExampleCase
        from fdd_hooks.kinds.shared.samples import sample_path

        path = sample_path(self)
        if path is None or any(char in _NOT_IN_A_NAME for char in example):
            return None
        return ExampleCase([Edit('update', path)], branch=example)


KIND = Branch
