"""ai-context: pass a note on to whoever touches the named files. It never objects."""

from __future__ import annotations

from fdd_hooks import fields
from fdd_hooks.kinds import shared
from fdd_hooks.kinds.kind import Kind, path_condition
from fdd_hooks.model import NOTE_FIELD, Finding
from fdd_hooks.support import globs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from fdd_hooks.facts import Facts
    from fdd_hooks.kinds.kind import Prefilter
    from fdd_hooks.kinds.shared.example_case import ExampleCase


class AiContext(Kind):
    title = 'notes on changed files'
    summary = 'Whoever touches these files gets a note.'
    required = (('when_touching',),)
    needs = ('changes', 'call')
    flag = '--when-touching'
    main_field = 'when_touching'
    example_form = shared.FILE_EXAMPLE
    is_note = True

    when_touching = fields.Paths('the files that the note is about')
    context = NOTE_FIELD

    def describe(self) -> str:
        return f'gives a note on {shared.listed(self.when_touching)}'

    def judge(self, facts: Facts) -> Iterator[Finding]:
        touched = [change.path for change in facts.changes_near(self.when_touching)]
        if facts.call:
            touched += [*facts.call.reads, *facts.call.searched]
        for path in dict.fromkeys(touched):
            if self.covers(path):
                finding = Finding(self.trigger, path, action='note')
                finding.captures = _captures(self, path)
                yield finding

    def validate(self) -> Iterator[tuple[str, str]]:
        if not self.trigger.message:
            yield 'kind', 'it has nothing to say. Add `context`, or write the text below the `---`.'

    def prefilter(self) -> list[Prefilter]:
        return [(path_condition(self, 'touched'),)]

    def can_judge(self, case: ExampleCase) -> bool:
        return bool(case.edits or case.reads)


def _captures(rule: AiContext, path: str) -> dict[str, str]:
    """Only those that the note uses, since it comes again for each value."""
    bound = globs.captures(rule.when_touching, path) or {}
    return {name: value for name, value in bound.items() if f'<{name}>' in rule.trigger.message}


KIND = AiContext
