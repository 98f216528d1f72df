"""What a kind declares. The gates, the verbs and the JSON Schema all work from this."""

from __future__ import annotations

from fdd_hooks.model import GATES, Finding, Trigger
from fdd_hooks.support import globs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from fdd_hooks.facts import Facts
    from fdd_hooks.kinds.shared.example_case import ExampleCase
    from fdd_hooks.repo.change import FileContent
    from fdd_hooks.support.errors import Unjudged

    # A field, and literals of which one is in it. The fields are the paths `written` or
    # `touched` and the `branch`, each after a line break; and, case-folded, the `command`,
    # the names of the `tool`, the `text` after an edit, and its `edited lines`.
    Condition = tuple[str, tuple[str, ...]]
    # Conditions that all hold for a tool call that fires a trigger.
    Prefilter = tuple[Condition, ...]

ANYTHING = ('\n',)  # the literal that every field holds, unless it is empty


class Field:
    """One key of a trigger. `shape` names a reader in pits/shapes.py."""

    def __init__(self, shape: str, help: str, choices: tuple[str, ...] = ()) -> None:
        self.shape = shape
        self.help = help
        self.choices = choices  # for the shapes `choice` and `choices`


COMMON_FIELDS = {
    'message': Field('text', 'what to do instead; the body stands in for it'),
    'strength': Field('choice', 'how exact it is; this changes no verdict', ('strong', 'weak')),
    'exclude': Field('globs', 'leave these files out'),
    'gates': Field('choices', 'enforce it only at these gates', GATES),
    'action': Field('choice', 'what a finding does (default: block)', ('block', 'warn', 'ask')),
    'except_authors': Field('texts', 'names or addresses of commit authors who are exempt'),
}


class Kind:
    """A kind judges facts. It never prints, exits or runs anything.

    Every default here is safe: it may cost time or give plainer words, but hides no finding.
    """

    title: str  # names its pre-commit hook
    summary: str  # what such a rule says, in one sentence
    fields: dict[str, Field]
    required: tuple[tuple[str, ...], ...]  # a trigger needs one field of each group
    needs: tuple[str, ...]  # the facts that `judge` reads, as facts.py names them
    flag: str  # the flag of `fdd add` that starts such a rule
    main_field: str  # takes that flag's value
    other_main_field: str | None = None  # its flag starts such a rule too
    example_form: str | None  # how to write an example, in words; None if it takes none

    needs_by_field: tuple[tuple[str, str], ...] = ()  # a field, and one more fact that it reads
    gates: tuple[str, ...] = GATES
    path_field: str | None = None  # the globs of the files that it is about
    packages: tuple[str, ...] = ()  # of its extra, as pip names them
    is_note = False  # it never objects
    sets_duties = False  # it says what a finished change still owes
    protects_files = False  # it objects to a file being changed at all, even an ignored one
    judges_acks = False  # it objects to a commit of an ack file too

    def describe(self, trigger: Trigger) -> str:
        """The rule in a few words."""
        raise NotImplementedError

    def judge(self, trigger: Trigger, facts: Facts) -> Iterator[Finding]:
        raise NotImplementedError

    def needs_of(self, trigger: Trigger) -> set[str]:
        return {*self.needs, *(fact for field, fact in self.needs_by_field if trigger.get(field))}

    def may_need(self, fact: str) -> bool:
        return fact in self.needs or any(fact == other for _, other in self.needs_by_field)

    def read_ahead(self, triggers: list[Trigger], facts: Facts) -> None:
        """Called with all its triggers before they judge `facts.files`, to ask a reader once."""

    # For the loader, `validate` and `add`

    def all_fields(self) -> dict[str, Field]:
        return COMMON_FIELDS | self.fields

    def validate(self, trigger: Trigger) -> Iterator[tuple[str, str]]:
        """The field and the fix, for each mistake that no single field shows.

        To point into a list, follow the field with a space and the item.
        """
        return iter(())

    def doubts(self, trigger: Trigger) -> Iterator[tuple[str, str]]:
        """As `validate`, for what is only likely a mistake. The trigger has no errors."""
        return iter(())

    def setup_problem(self, trigger: Trigger, root: str) -> str | None:
        """What the repository lacks for such a pit to be added at all."""
        return None

    def missing_extra(self, python: str) -> Unjudged | None:
        """Why the copy that this interpreter runs cannot judge the kind at all."""
        return None

    def expects_files(self, trigger: Trigger, field: str) -> bool:
        """Whether a glob in this field that matches no file is likely a mistake."""
        return self.fields[field].shape == 'globs'

    # For the agent gate

    def prefilter(self, trigger: Trigger) -> list[Prefilter]:
        """A tool call that fits none of these cannot fire the trigger."""
        conditions = []
        if 'changes' in self.needs or 'files' in self.needs:
            conditions.append(self.path_condition(trigger, 'written'))
        if 'call' in self.needs:
            conditions += [('touched', ANYTHING), ('command', ANYTHING)]
        if 'branch' in self.needs:
            conditions.append(('branch', ANYTHING))
        return [(condition,) for condition in conditions]

    def path_condition(self, trigger: Trigger, field: str) -> Condition:
        return field, globs.literals(self.path_globs(trigger))

    def path_globs(self, trigger: Trigger) -> list[str]:
        found: list[str] = trigger.get(self.path_field or '', ['**'])
        return found

    def guarded_globs(self, trigger: Trigger) -> list[str]:
        """Where a line such as `rm -r` must be followed file by file."""
        if 'changes' in self.needs:
            return self.path_globs(trigger)
        return []

    def denies_reading(self, trigger: Trigger) -> bool:
        return False

    def judges_turns(self, trigger: Trigger) -> bool:
        """Whether the end of a turn is judged by it, as well as each tool call."""
        return 'agent' in self.gates and not self.is_note

    # For `test`

    def can_judge(self, trigger: Trigger, case: ExampleCase) -> bool:
        """Whether an example that is written as steps is about this kind at all."""
        return not case.facts_given().isdisjoint(self.needs)

    def case_of_text(self, trigger: Trigger, example: str) -> ExampleCase | None:
        """What an example that is plain text stands for."""
        return None

    # For `explain`

    def is_about(self, trigger: Trigger, path: str, content: FileContent) -> bool:
        """Whether the trigger looks at this file, before `exclude`."""
        if 'changes' not in self.needs and 'files' not in self.needs:
            return False
        return globs.match(self.path_globs(trigger), path)

    def why_silent(self, trigger: Trigger, path: str, facts: Facts) -> str:
        """Why a trigger that is about a file has no say when that file is changed."""
        if 'files' in self.needs or any(map(trigger.get, ('added', 'removed', 'between'))):
            return 'it depends on the lines that a change adds or removes'
        return 'it is about other operations, gates or authors'

    # For `backtest`

    def why_no_backtest(self, trigger: Trigger) -> str | None:
        if self.is_note:
            return 'it gives a note, and never stops a commit'
        if 'tree' in self.needs:
            return "it judges today's set-up, not a change"
        if 'branch' in self.needs:
            return 'git does not record the name of the branch that a commit was made on'
        if trigger.binds_agents_only():
            return 'it is for agents only, and git does not record their tool calls'
        return None

    def why_no_replay(self) -> str | None:
        """Why no tool call is stopped by such a trigger."""
        if self.is_note:
            return 'it gives a note, and never stops a call'
        if 'tree' in self.needs:
            return "it judges today's set-up, not a call"
        if self.sets_duties or 'messages' in self.needs:
            return 'it judges finished work, not a call. Leave out `--sessions`'
        return None

    def backtest_gap(self, trigger: Trigger) -> str | None:
        """The part of the trigger that history cannot show, where the rest is judged."""
        return None
