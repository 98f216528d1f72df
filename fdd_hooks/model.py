"""What the layers hand each other: pits, triggers and findings."""

from __future__ import annotations

import time

from fdd_hooks.support import globs
from fdd_hooks.support.patterns import Pattern

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from fdd_hooks.pits.records import Override

    Record = dict[str, Any]

GATES = ('agent', 'commit', 'ci')
OPERATIONS = ('create', 'update', 'delete')
SEVERITIES = ('critical', 'high', 'medium', 'low')
ACTIONS = ('block', 'ask', 'warn', 'note')  # the strictest first
_SESSION_FIELDS = ('unless_ran', 'unless_read', 'operands', 'cwd', 'tools')


class Pit:
    """One lesson. Built from a plain record, which is what the cache can hold."""

    def __init__(
        self, record: Record, override: Override | None = None, *, is_removed: bool = False
    ) -> None:
        self._record = record
        self.override = override  # from the config; the triggers have it applied
        self.is_off = override is not None and override.get('action') == 'off'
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
        self.is_removed = is_removed  # as it was before the change that is being judged
        self.is_personal = False  # then nothing in a repository excuses from it
        self.wrappers: tuple[str, ...] = ()  # from the config that it is loaded with
        self.packs: list[str] = []  # the names of those that it is loaded with, in lower case
        self.triggers = [Trigger(self, fields) for fields in record.get('triggers', [])]

    def with_override(self, override: Override | None) -> Pit:
        """With None, the pit as its file has it."""
        pit = Pit(self._record, override, is_removed=self.is_removed)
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

    def has_id(self, other: str) -> bool:
        return self.id.casefold() == other.casefold()


class Trigger:
    """One rule of a pit."""

    def __init__(self, pit: Pit, record: Record) -> None:
        self.pit = pit
        self.kind: str = record['kind']
        self.index: int = record.get('index', 0)
        self.line: int = record.get('line', 1)
        self.lines: dict[str, int] = record.get('lines', {})  # of each field
        self.fields: Record = record['fields']
        if pit.override and self.fields.get('action') != 'allow':
            self.fields = _overridden(self.fields, pit.override)
        self.gates: list[str] = self.fields.get('gates', list(GATES))
        self._patterns: dict[str, Pattern] = {}

    @property
    def message(self) -> str:
        said = [self.fields[name] for name in ('context', 'message') if self.fields.get(name)]
        return '\n'.join(said) or self.pit.body

    def get(self, name: str, default: Any = None) -> Any:
        return self.fields.get(name, default)

    def pattern(self, name: str) -> Pattern | None:
        if name in self.fields and name not in self._patterns:
            self._patterns[name] = Pattern(*self.fields[name])
        return self._patterns.get(name)

    def binds_agents_only(self) -> bool:
        """Only an agent's session shows what was read and run, and in which folder."""
        needs_session = not self.fields.keys().isdisjoint(_SESSION_FIELDS)
        return self.gates == ['agent'] or needs_session

    def excludes(self, path: str) -> bool:
        return 'exclude' in self.fields and globs.match(self.fields['exclude'], path)

    def covers(self, name: str, path: str) -> bool:
        """Whether the globs of a field take the path in. An absent field takes in every path."""
        named = name not in self.fields or globs.match(self.fields[name], path)
        return named and not self.excludes(path)


def _overridden(fields: Record, override: Override) -> Record:
    fields = dict(fields)
    if override.get('action', 'off') != 'off':
        fields['action'] = override['action']
    if 'gates' in override:
        fields['gates'] = override['gates']
    if 'exclude' in override:
        fields['exclude'] = [*fields.get('exclude', ()), *override['exclude']]
    return fields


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
        self.action: str = action or trigger.get('action', 'block')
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
        self.captures: dict[str, str] = {}  # the value of each `<name>` in the message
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
