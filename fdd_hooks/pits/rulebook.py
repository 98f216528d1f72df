"""The one rule loader: a checkout's pits and config, parsed only as far as they are needed."""

from __future__ import annotations

from fdd_hooks.pits import layout
from fdd_hooks.pits.cache import Cache
from fdd_hooks.pits.listing import UNSURE, Listing
from fdd_hooks.support.errors import FddError, did_you_mean

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any, TypeVar

    from fdd_hooks.model import Override, Pit, Problem, Trigger
    from fdd_hooks.pits.records import ParsedFile, ProblemRow, ScriptHook, Summary
    from fdd_hooks.pits.tracked import TrackedPaths
    from fdd_hooks.repo.checkout import Checkout

    T = TypeVar('T')


def load(checkout: Checkout) -> Rulebook:
    return Rulebook(checkout)


def load_existing(checkout: Checkout) -> Rulebook:
    """For a verb that would only mislead where nothing is set up."""
    book = Rulebook(checkout)
    if not checkout.uses_fdd() and not book.kinds:
        from fdd_hooks.pits import unloaded

        raise FddError(unloaded.why_none(checkout))
    return book


class Rulebook:
    is_personal = False

    def __init__(self, checkout: Checkout, tree: Checkout | None = None) -> None:
        """`tree` holds the folders that `within` names, where the rules are kept apart from it."""
        self.checkout = checkout
        self._tree = tree or (checkout if checkout.has_git else None)
        self._tracked: TrackedPaths | None = None
        self._listing = Listing(checkout)
        self._cache = Cache(checkout, tree.root if tree else '')
        self._entries: dict[int, ParsedFile] = {}
        self._pits: dict[int, Pit] = {}
        self._derived: dict[str, Any] = {}  # what is known to be current
        self._today = ''
        summary = self._cache.summary
        if not summary or not self._is_current(summary):
            summary = self._rebuild()
        self._summary = summary
        config = summary['config']
        self.guard_self: bool = config.get('guard_self', True)
        self.is_required: bool = config.get('required', False)
        self.keeps_log: bool = config.get('log', True)
        self.max_pits_in_context: int = config.get('max_pitfalls_in_context', 5)
        self.command_timeout: float = config.get('command_timeout', 300)
        self.wrappers = tuple(config.get('wrappers', ()))
        self.overrides: dict[str, Override] = config.get('overrides', {})
        self.script_hooks: list[ScriptHook] = config.get('hooks', [])  # in running order
        self.kinds: list[str] = list(summary['by_kind'])  # of the pits that are not archived
        self.has_errors = bool(summary['errors'])
        self.tracked = summary['tracked']  # the paths that a `within` depends on
        self.paths = self._listing.paths
        self.linked = summary['linked']  # the paths in `.fdd` that links lead from, by their target

    @property
    def today(self) -> str:
        """Read once, so that no override lapses in the middle of a run."""
        if not self._today:
            from fdd_hooks.pits import overriding

            self._today = overriding.today()
        return self._today

    def read(self, path: str) -> bytes | None:
        return self._listing.read(path)

    @property
    def pits(self) -> list[Pit]:
        """All of them, archived and expired ones too."""
        return self._numbered(range(len(self._listing.paths)))

    @property
    def live_pits(self) -> list[Pit]:
        """Those that hold on some branch."""
        return [pit for pit in self.pits if pit.is_live()]

    @property
    def errors(self) -> list[Problem]:
        """The problems that fail every hook."""
        return _problems(self._summary['errors'])

    @property
    def problems(self) -> list[Problem]:
        rows = self._summary['errors'] + self._summary['warnings']
        for number in range(len(self._listing.paths)):
            for path, line, message, level in self._entry(number)['problems']:
                if level != 'error':
                    rows.append((path, line, message, level))
        return _problems(sorted(rows))

    def has(self, pit_id: str) -> bool:
        return any(pit.has_id(pit_id) for pit in self.pits)

    def find(self, pit_id: str) -> Pit:
        for pit in self.pits:
            if pit.has_id(pit_id):
                return pit
        ids = [pit.id.lower() for pit in self.pits]
        fix = 'there are none yet. Start with `fdd add`.'
        if likely := layout.likely_id(pit_id.lower(), ids):
            fix = f'did you mean `{likely}`?'
        elif ids:
            fix = did_you_mean(pit_id, ids)
        if len(fix) >= 200:
            fix = '`fdd list` shows them.'
        raise FddError(f'no pit has the id `{pit_id}`; {fix}')

    def overridden_pits(self) -> list[Pit]:
        """Also those whose override has lapsed, or does not count."""
        if not self.overrides:
            return []
        pits = [pit for pit in self.pits if not pit.archived]
        return [pit for pit in pits if pit.override or pit.lapsed_override or pit.refused_override]

    def configured(self, written: Pit) -> Pit:
        """Under the override that holds for it today."""
        if not self.overrides:
            return written
        from fdd_hooks.pits import overriding

        return overriding.applied(written, self.overrides, self.today)

    def in_force(self, branch: str | None) -> list[Pit]:
        return [pit for pit in self.pits if pit.holds_on(branch)]

    def triggers(self, branch: str | None, kinds: Iterable[str] | None = None) -> list[Trigger]:
        """The triggers in force, of these kinds or of all."""
        wanted = set(self.kinds if kinds is None else kinds)
        numbers: set[int] = set()
        for kind in wanted:
            numbers.update(self._summary['by_kind'].get(kind, ()))
        return [trigger for trigger in self.triggers_of(numbers, branch) if trigger.kind in wanted]

    def triggers_of(self, numbers: Iterable[int], branch: str | None) -> list[Trigger]:
        """The triggers in force, of the pits with these numbers."""
        triggers = []
        for pit in self._numbered(numbers):
            if pit.holds_on(branch):
                triggers += pit.triggers
        return triggers

    def numbered_triggers(self) -> Iterator[tuple[int, Trigger]]:
        """Each trigger of a pit that is not archived, after that pit's number."""
        for number in range(len(self.paths)):
            for pit in self._numbered([number]):
                if not pit.archived:
                    yield from ((number, trigger) for trigger in pit.triggers)

    def parsed_files(self) -> Iterator[tuple[int, ParsedFile]]:
        """Each after its number, and with the config's overrides applied."""
        from fdd_hooks.pits import compiler

        config = self._summary['config']
        for number in range(len(self.paths)):
            yield number, compiler.overridden(self._entry(number), config, self.today)

    def derived(
        self, name: str, build: Callable[[], T], is_current: Callable[[T], bool] | None = None
    ) -> T:
        """Plain data that follows from the rules. The cache keeps it until they change."""
        if name not in self._derived:
            kept = self._summary['derived']
            if name not in kept or (is_current and not is_current(kept[name])):
                kept[name] = build()
                self._save(self._summary)
            self._derived[name] = kept[name]
        value: T = self._derived[name]
        return value

    @property
    def hides_files(self) -> bool:
        return bool(self._hiding())

    def hiding_pits(self) -> list[Pit]:
        """Those that deny reading some file, on whichever branch."""
        return [pit for pit in self._numbered(self._hiding()) if pit.is_live()]

    def hiding_files(self, branch: str | None) -> list[Trigger]:
        """The triggers that deny reading."""
        from fdd_hooks import kinds

        triggers = self.triggers_of(self._hiding(), branch)
        return [trigger for trigger in triggers if kinds.of(trigger).denies_reading()]

    def _hiding(self) -> list[int]:
        def find() -> list[int]:
            return [number for number, parsed in self.parsed_files() if parsed.get('hides')]

        return self.derived('hiding', find)

    def _numbered(self, numbers: Iterable[int]) -> list[Pit]:
        pits = []
        for number in numbers:
            if number not in self._pits and 'pit' in self._entry(number):
                from fdd_hooks.model import Pit

                pit = Pit(self._entry(number)['pit'])
                pit.wrappers = self.wrappers
                pit.packs = self._summary['packs']
                self._pits[number] = self.configured(pit)
            if number in self._pits:
                pits.append(self._pits[number])
        return sorted(pits, key=lambda pit: pit.path)

    def _entry(self, number: int) -> ParsedFile:
        if number not in self._entries:
            self._entries[number] = self._cache.entry(number) or self._parse(number)
        return self._entries[number]

    def _parse(self, number: int) -> ParsedFile:
        from fdd_hooks.pits import compiler

        path = self._listing.paths[number]
        return compiler.entry(path, self._listing.read(path), self._tracks if self._tree else None)

    def _tracks(self, path: str) -> bool:
        return self._tracked_now([path])[path]

    def _tracked_now(self, paths: Iterable[str]) -> dict[str, bool]:
        if not paths or self._tree is None:
            return {}
        from fdd_hooks.pits.tracked import TrackedPaths

        self._tracked = self._tracked or TrackedPaths(self._tree)
        return self._tracked.answers(paths)

    def _has_same_folders(self, parsed: Summary | ParsedFile) -> bool:
        then = parsed.get('tracked', {})
        return self._tracked_now(then) == then

    def _is_current(self, summary: Summary) -> bool:
        return (
            summary['signatures'] == self._listing.signatures
            and summary['paths'] == '\0'.join(self._listing.paths)
            and UNSURE not in self._listing.signatures
            and self._has_same_folders(summary)
            and self._has_same_lapses(summary)
        )

    def _has_same_lapses(self, summary: Summary) -> bool:
        """An override lapses with no file changed."""
        overrides = summary['config'].get('overrides', {})
        if not any('until' in override for override in overrides.values()):
            return True
        from fdd_hooks.pits import overriding

        return summary['lapsed'] == overriding.lapsed_ids(overrides, self.today)

    def _rebuild(self) -> Summary:
        """Parse the files that changed, and take the others over from the old cache."""
        from fdd_hooks.pits import compiler

        listing = self._listing
        old_numbers = {}
        if old := self._cache.summary:
            old_files = zip(old['paths'].split('\0'), old['signatures'], strict=False)
            old_numbers = {file: number for number, file in enumerate(old_files)}
        new_files = zip(listing.paths, listing.signatures, strict=True)
        for number, (path, signature) in enumerate(new_files):
            cached = None
            if signature != UNSURE and (path, signature) in old_numbers:
                cached = self._cache.entry(old_numbers[path, signature])
            if cached and not self._has_same_folders(cached):
                cached = None
            self._entries[number] = cached or self._parse(number)
        entries = list(self._entries.values())
        summary = compiler.summary(entries, self.today)
        summary['linked'] = listing.linked()
        summary['paths'] = '\0'.join(listing.paths)
        summary['signatures'] = listing.signatures
        self._save(summary)
        return summary

    def _save(self, summary: Summary) -> None:
        count = len(self._listing.paths)
        if count or self._listing.checkout.uses_fdd():
            self._cache.save(summary, [self._entry(number) for number in range(count)])


def _problems(rows: list[ProblemRow]) -> list[Problem]:
    from fdd_hooks.model import Problem

    return [Problem(*row) for row in rows]
