"""external: object when a check that another tool runs is gone or switched off."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from fdd_hooks import fields, linters
from fdd_hooks.facts import Facts
from fdd_hooks.kinds import shared
from fdd_hooks.kinds.kind import Kind
from fdd_hooks.model import Finding

_OF_THE_WHOLE_REPOSITORY = ('husky', 'pre-commit')  # as git's hooks are


class External(Kind):
    title = "other tools' checks"
    summary = "Another tool's check stays switched on."
    required = (('tool',), ('ref',))
    needs = ('tree',)
    flag = '--external'
    main_field = 'ref'
    example_form = None
    gates = ('commit', 'ci')

    tool = fields.Choice('the tool that runs the check', linters.TOOLS, stricter=fields.neither_way)
    ref = fields.Text(
        'FILE or FILE#NAME, such as package.json#scripts.check', stricter=fields.neither_way
    )

    def describe(self) -> str:
        return f"{shared.verb(self)} switching off {self.tool}'s check {self.ref}"

    def judge(self, facts: Facts) -> Iterator[Finding]:
        reason = linters.why_dead(self.tool, self.ref, facts.tree)
        if reason:
            archive = f'fdd archive {self.trigger.pit.id} --reason "..."'
            yield Finding(
                self.trigger,
                self.trigger.pit.path,
                f'{self.ref} is dead. {reason}',
                line=self.trigger.lines.get(External.ref.name),
                next_step=f'Bring the check back, or retire the pit: {archive}',
            )

    def validate(self) -> Iterator[tuple[str, str]]:
        if problem := linters.ref_fault(self.tool, self.ref):
            yield 'ref', problem

    def other_fields_in(self, place: Callable[[str], str]) -> dict[str, Any]:
        if self.tool in _OF_THE_WHOLE_REPOSITORY:
            return {}
        path, mark, name = self.ref.partition('#')
        return {External.ref.name: place(path.strip()) + mark + name}

    def setup_problem(self, root: str) -> str | None:
        return linters.missing_setup(self.tool, self.ref, root)


KIND = External
