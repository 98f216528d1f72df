"""What the layers hand each other: pits, triggers and findings."""

from __future__ import annotations

import time

from fdd_hooks import fields
from fdd_hooks.support import globs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypedDict

    from fdd_hooks.fields import Field, Value

    Record = dict[str, Any]

    class Override(TypedDict, total=False):
        """Where the config differs from a pit. The first three are always there."""

        id: str  # a pit's, or `PACK/*`, as written
        line: int
        reason: str
        action: str
        exclude: list[str]
        gates: list[str]
        until: str  # its last day, in UTC, as 2030-12-31

    class Source(TypedDict):
        """The written words that a pit enforces."""

        file: str  # from the root; empty for plain text, which is only shown
        quote: str
        partly: str  # what of the rule the pit leaves out
        line: int  # in the pit's file


GATES = ('agent', 'commit', 'ci')
OPERATIONS = ('create', 'update', 'delete')
SEVERITIES = ('critical', 'high', 'medium', 'low')
ACTIONS = ('block', 'ask', 'confirm', 'warn', 'note')  # the strictest first
EXCEPTIONS = ('none', 'ack', None)  # likewise


class Pit:
    """One lesson. Built from a plain record, which is what the cache can hold."""

    def __init__(
        self, record: Record, override: Override | None = None, *, is_removed: bool = False
    ) -> None:
        self.record = record
        self.override = override  # from the config; the triggers have it applied
        self.is_off = override is not None and override.get('action') == 'off'
        self.lapsed_override: Override | None = None  # one that softened it until its date
        self.refused_override: Override | None = None  # one that its `exceptions` forbids
        self.id: str = record['id']
        self.title: str = record.get('title') or self.id
        self.path: str = record['path']
        self.loaded_as = self.path  # differs once a personal pit's path is spelt for the person
        self.body: str = record.get('body', '')
        self.severity: str = record.get('severity', 'medium')
        self.tags: list[str] = record.get('tags', [])
        self.origin: str = record.get('origin', 'inductive')
        self.archived: bool = record.get('archived', False)
        self.temporary: bool = record.get('temporary', False)
        self.expires: float | None = record.get('expires')
        self.branch: str | None = record.get('branch')
        self.root_cause: str = record.get('root_cause', '')
        self.steps: list[str] = record.get('steps', [])
        self.checks: list[str] = record.get('checks', [])
        self.examples: list[tuple[str, str, int]] = record.get('examples', [])  # list, text, line
        self.known_gaps: list[tuple[str, str, int]] = record.get('known', [])  # likewise
        self.sources: list[Source] = record.get('sources', [])
        self.owner: str = record.get('owner', '')
        self.within: str = record.get('within', '')  # a folder; its triggers' globs include it
        self.within_line: int = record.get('within_line', 1)
        self.exceptions: str | None = record.get('exceptions')  # `ack`, `none`, or any will do
        self.is_removed = is_removed  # as it was before the change that is being judged
        self.is_personal = False  # then nothing in a repository excuses from it
        self.wrappers: tuple[str, ...] = ()  # from the config that it is loaded with
        self.packs: list[str] = []  # the names of those that it is loaded with, in lower case
        self.triggers = [Trigger(self, each) for each in record.get('triggers', [])]

    def with_override(self, override: Override | None) -> Pit:
        """With None, the pit as its file has it."""
        pit = Pit(self.record, override, is_removed=self.is_removed)
        pit.wrappers = self.wrappers
        pit.packs = self.packs
        return pit

    def in_its_folder(self) -> Pit | None:
        """As it would be if git tracked its `within`, where that is ignored."""
        if 'if_tracked' not in self.record:
            return None
        pit = Pit(self.record['if_tracked'])
        pit.wrappers = self.wrappers
        pit.packs = self.packs
        return pit

    def is_live(self) -> bool:
        """Whether it holds on some branch."""
        return not (self.archived or self.is_off or self.has_expired())

    def has_expired(self) -> bool:
        return self.expires is not None and self.expires <= time.time()

    def holds_on(self, branch: str | None) -> bool:
        if not self.is_live():
            return False
        if self.branch is None:
            return True
        return branch is not None and globs.match([self.branch], branch)

    def takes_acks(self) -> bool:
        return self.exceptions != 'none' and not self.is_personal

    def allows_more_exceptions(self, other: Pit) -> bool:
        return EXCEPTIONS.index(self.exceptions) > EXCEPTIONS.index(other.exceptions)

    def has_id(self, other: str) -> bool:
        return self.id.casefold() == other.casefold()


def is_of_a_pack(override: Override) -> bool:
    return override['id'].endswith('/*')


def action_field(*, mildest_default: str = 'block', also: tuple[str, ...] = ()) -> fields.Choice:
    """`mildest_default` is the least that a trigger of the kind does if it names no action."""

    def is_as_strict(now: str | None, before: str | None) -> bool:
        return ACTIONS.index(now or mildest_default) <= ACTIONS.index(before or 'block')

    return fields.Choice(
        'what a finding does (default: block)',
        ('block', 'warn', 'ask', 'confirm', *also),
        stricter=is_as_strict,
        default='block',
        name='action',
    )


def _has_more_gates(now: list[str] | None, before: list[str] | None) -> bool:
    return set(now or GATES).issuperset(before or GATES)


# Only a kind that gives notes takes it, but it is part of what any finding says.
NOTE_FIELD = fields.Text(
    'the note; the body stands in for it', stricter=fields.wording_only, name='context'
)


class Trigger:
    """One rule of a pit, with the fields that every kind has. `kinds.of` gives the kind's own."""

    own_message = fields.Text(
        'what to do instead; the body stands in for it',
        stricter=fields.wording_only,
        name='message',
    )
    strength = fields.Choice(
        'how exact it is; this changes no verdict', ('strong', 'weak'), stricter=fields.wording_only
    )
    exclude = fields.Globs('leave these files out', stricter=fields.with_fewer)
    gates = fields.Choices(
        'enforce it only at these gates', GATES, stricter=_has_more_gates, default=list(GATES)
    )
    action = action_field()
    except_authors = fields.Texts(
        'names or addresses of commit authors who are exempt', stricter=fields.with_fewer
    )

    def __init__(self, pit: Pit, record: Record) -> None:
        self.pit = pit
        self.kind: str = record['kind']
        self.index: int = record.get('index', 0)
        self.line: int = record.get('line', 1)
        self.lines: dict[str, int] = record.get('lines', {})  # of each field
        self.needs_session: bool = record.get('needs_session', False)  # by an `agents_only` field
        self.fields: Record = record['fields']  # as stored, for code that walks over them all
        self._values: dict[Field[Any], Any] = {}
        if pit.override and not self.is_allowance():
            self._apply(pit.override)

    def _apply(self, override: Override) -> None:
        changed: Record = {}
        if override.get('action', 'off') != 'off':
            changed[Trigger.action.name] = override['action']
        if 'gates' in override:
            changed[Trigger.gates.name] = override['gates']
        if 'exclude' in override:
            changed[Trigger.exclude.name] = self.exclude + override['exclude']
        self.fields = self.fields | changed
        self._values.clear()

    def has(self, field: Field[Any]) -> bool:
        return field.name in self.fields

    def read(self, field: Field[Value]) -> Value:
        """A field that is not given has its default, as has one of another kind."""
        if field.name not in self.fields:
            return field.default
        if field not in self._values:
            self._values[field] = field.typed(self.fields[field.name])
        value: Value = self._values[field]
        return value

    @property
    def message(self) -> str:
        said = filter(None, (self.read(NOTE_FIELD), self.own_message))
        return '\n'.join(said) or self.pit.body

    def is_allowance(self) -> bool:
        """It objects to nothing, and exempts what it matches from the pit's other triggers."""
        return self.action == 'allow'

    def binds_agents_only(self) -> bool:
        return self.gates == ['agent'] or self.needs_session

    def excludes(self, path: str) -> bool:
        return self.has(Trigger.exclude) and globs.match(self.exclude, path)


class Finding:
    """One objection of one trigger."""

    def __init__(
        self,
        trigger: Trigger,
        path: str | None = None,
        detail: str = '',
        *,
        line: int | None = None,
        action: str | None = None,
        next_step: str = '',
        run: str | None = None,
    ) -> None:
        self.trigger = trigger
        self.pit = trigger.pit
        self.path = path
        self.line = line
        self.detail = detail
        self.action: str = action or trigger.action
        self.next_step = next_step
        self.run = run  # the finding stands only if this command, which the gate runs, fails
        self.output = ''  # of that command
        self.commit: str | None = None  # where a commit's message matched
        self.subject: str | None = None  # of that message, which outlasts a rebase
        self.author: tuple[str, str] | None = None  # who answers for it, if no commit does
        self.command: str | None = None  # the shell command that it objects to
        self.words: list[str] = []  # of that command, as the shell would run it
        self.tool: str | None = None  # the tool that it objects to
        self.root: str | None = None  # of the checkout, where a gate judges several
        self.is_old = False  # the text was there before the change
        self.is_notice = False  # it says what could not be looked at, and objects to nothing
        self.is_uncertain = False  # it stands only because the repository's state cannot be told
        self.captures: dict[str, str] = {}  # the value of each `<name>` in the message
        self.log_key = ''  # of a question, so that its outcome can be logged later
        self.refused_ack: str | None = None  # the file of one that would cover it
        self.error = False  # the trigger could not be judged

    @property
    def detail(self) -> str:
        """What matched. Every gate and verb shows it from here, so here it is masked."""
        return self._detail

    @detail.setter
    def detail(self, words: str) -> None:
        from fdd_hooks.support import masking

        self._detail = masking.mask(words)

    @property
    def message(self) -> str:
        return globs.fill(self.trigger.message, self.captures)


class Loss:
    """What a command would lose that git cannot give back."""

    def __init__(self, words: str, *, is_uncertain: bool = False) -> None:
        self.words = words  # follow the command: "would lose the edits to a.txt"
        self.is_uncertain = is_uncertain


class Weakening:
    """One way in which a change makes the rules milder, or may."""

    def __init__(
        self, path: str, what: str, pit: Pit | None = None, kinds: set[str] | None = None
    ) -> None:
        self.path = path
        self.what = what  # follows "This change", and comes before the pit's name
        self.pit = pit  # as it was; None where it is about no one pit
        self.reason = ''  # as the change gives it
        self.kinds = kinds  # of the triggers that it lost
        self.override: Override | None = None  # the new or changed one that does it


class Problem:
    """Something wrong with a pit or the config."""

    __slots__ = ('level', 'line', 'message', 'path')

    def __init__(self, path: str, line: int, message: str, level: str = 'error') -> None:
        self.path = path
        self.line = line
        self.message = message
        # An error fails every hook, `incomplete` only fdd-validate, and a warning none.
        self.level = level

    def __str__(self) -> str:
        return f'{self.path}:{self.line}: {self.message}'
