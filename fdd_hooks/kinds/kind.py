"""What a kind declares. The gates, the verbs and the JSON Schema all work from this."""

from __future__ import annotations

from fdd_hooks import fields
from fdd_hooks.model import GATES, Finding, Trigger
from fdd_hooks.support import globs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from fdd_hooks.facts import Facts
    from fdd_hooks.fields import Field, Value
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

COMMON_FIELDS = fields.declared_on(Trigger)


class Kind:
    """A subclass is a kind, or a group of fields that several have. An instance is a *rule*: one
    trigger, read as that kind. It judges facts, and never prints, exits or runs anything.

    Every default here is safe: it may cost time or give plainer words, but hides no finding.
    """

    title: str  # names its pre-commit hook
    summary: str  # what such a rule says, in one sentence
    required: tuple[tuple[str, ...], ...]  # a trigger needs one field of each group
    needs: tuple[str, ...]  # the facts that `judge` reads, as facts.py names them
    flag: str  # the flag of `fdd add` that starts such a rule
    main_field: str  # takes that flag's value
    other_main_field: str | None = None  # its flag starts such a rule too
    example_form: str | None  # how to write an example, in words; None if it takes none

    gates: tuple[str, ...] = GATES
    common_fields = COMMON_FIELDS
    packages: tuple[str, ...] = ()  # of its extra, as pip names them
    is_note = False  # it never objects
    has_requirements = False  # it says what a finished change requires
    protects_files = False  # it objects to a file being changed at all, even an ignored one
    goes_by_working_folder = False  # its `judge` asks whether a call is made in `pit.within`
    judges_acks = False  # it objects to a commit of an ack file too

    # These follow from the fields that it declares.
    fields: dict[str, Field[Any]]
    path_field: str | None  # the name of its `Paths`

    def __init_subclass__(cls) -> None:
        cls.fields = fields.declared_on(cls)
        paths = (name for name, field in cls.fields.items() if isinstance(field, fields.Paths))
        cls.path_field = next(paths, None)

    def __init__(self, trigger: Trigger) -> None:
        self.trigger = trigger

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Kind) and other.trigger is self.trigger

    def __hash__(self) -> int:
        return hash(self.trigger)

    def read(self, field: Field[Value]) -> Value:
        return self.trigger.read(field)

    @classmethod
    def all_fields(cls) -> dict[str, Field[Any]]:
        return cls.common_fields | cls.fields

    def path_globs(self) -> list[str]:
        """The files that it is about."""
        found: list[str] = self.trigger.fields.get(self.path_field or '', ['**'])
        return found

    def covers(self, path: str) -> bool:
        is_narrowed = self.path_field in self.trigger.fields
        is_named = not is_narrowed or globs.match(self.path_globs(), path)
        return is_named and not self.trigger.excludes(path)

    # For every gate

    def describe(self) -> str:
        """The rule in a few words."""
        raise NotImplementedError

    def effective_action(self) -> str:
        """What its findings do in an agent."""
        return 'note' if self.is_note else self.trigger.action

    def needs_an_agent(self) -> bool:
        """Whether it objects only to what git does not record, such as a session's steps."""
        return self.trigger.binds_agents_only()

    def judge(self, facts: Facts) -> Iterator[Finding]:
        raise NotImplementedError

    @classmethod
    def read_ahead(cls, triggers: list[Trigger], facts: Facts) -> None:
        """Called with all its triggers before they judge `facts.files`, to ask a reader once."""

    # For the loader, `validate` and `add`

    def validate(self) -> Iterator[tuple[str, str]]:
        """The field and the fix, for each mistake that no single field shows.

        To point into a list, follow the field with a space and the item.
        """
        return iter(())

    def doubts(self) -> Iterator[tuple[str, str]]:
        """As `validate`, for what is only likely a mistake. The trigger has no errors."""
        return iter(())

    def other_fields_in(self, place: Callable[[str], str]) -> dict[str, Any]:
        """For `within`: its fields that hold a path but are no `Globs`, with `place` applied."""
        return {}

    def setup_problem(self, root: str) -> str | None:
        """What the repository lacks for such a pit to be added at all."""
        return None

    @classmethod
    def missing_extra(cls, python: str) -> Unjudged | None:
        """Why the copy that this interpreter runs cannot judge the kind at all."""
        return None

    def expected_files(self) -> dict[str, list[str]]:
        """By field, the globs for which it is likely a mistake to match no file."""
        of_files = (field for field in self.fields.values() if isinstance(field, fields.Globs))
        return {field.name: self.read(field) for field in of_files}

    # For the agent gate

    def prefilter(self) -> list[Prefilter]:
        """A tool call that fits none of these cannot fire the trigger."""
        conditions = []
        if 'changes' in self.needs or 'files' in self.needs:
            conditions.append(path_condition(self, 'written'))
        if 'call' in self.needs:
            conditions += [('touched', ANYTHING), ('command', ANYTHING)]
        if 'branch' in self.needs:
            conditions.append(('branch', ANYTHING))
        return [(condition,) for condition in conditions]

    def denies_reading(self) -> bool:
        return False

    def objects_to_any_edit(self) -> bool:
        """Whether a further edit of a file is a new fault, though its finding reads the same."""
        return False

    def judges_turns(self) -> bool:
        """Whether the end of a turn is judged by it, as well as each tool call."""
        return 'agent' in self.gates and not self.is_note

    def spares_own_files(self) -> bool:
        """Whether it asks `Call.is_own`, so that the agent gate must note what the agent makes."""
        return False

    # For `test`

    def can_judge(self, case: ExampleCase) -> bool:
        """Whether an example that is written as steps is about this kind at all."""
        return not case.facts_given().isdisjoint(self.needs)

    def case_of_text(self, example: str) -> ExampleCase | None:
        """What an example that is plain text stands for."""
        return None

    # For `explain`

    def is_about(self, path: str, content: FileContent) -> bool:
        """Whether the trigger looks at this file, before `exclude`."""
        if 'changes' not in self.needs and 'files' not in self.needs:
            return False
        return globs.match(self.path_globs(), path)


def path_condition(rule: Kind, field: str) -> Condition:
    return field, globs.literals(rule.path_globs())
