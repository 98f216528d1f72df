"""The screen: one list of the steps that each feature must see, kept in the rulebook's cache."""

from __future__ import annotations

import os
import sys

from fdd_hooks import clients
from fdd_hooks.clients import event as events
from fdd_hooks.support import folding
from fdd_hooks.support.shortcuts import judges_all

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from types import ModuleType
    from typing import TypedDict

    from fdd_hooks.model import Trigger
    from fdd_hooks.pits.rulebook import Rulebook

    # A field of the step, and literals of which one is in it. Each part of a field, such as a
    # path, stands between line breaks.
    Condition = tuple[str, tuple[str, ...]]
    # A literal of a watch's first condition, its pit's number, and its other conditions.
    Row = tuple[str, int | None, tuple[Condition, ...]]
    Index = dict[str, list[Row]]  # by the first condition's field
    FieldReader = Callable[[str], str]

    class WatchList(TypedDict):
        # By event, then by feature. The second needs the call's effects predicted.
        on_step: dict[str, dict[str, Index]]
        on_effects: dict[str, dict[str, Index]]
        is_complete: bool  # no feature failed to declare its watches
        handlers: dict[str, list[str]]  # the features that have each
        pits: dict[str, set[int]]  # by feature, those that its watches are for
        vital: list[str]
        guarded_prefixes: list[str]
        guarded_anywhere: list[str]
        sources: dict[str, int]  # the files that the declarations are in, and their times


ANYTHING = ('\n',)  # the literal that every field holds, unless it is empty
ALWAYS = ('always', ANYTHING)
EVERY_EVENT = (
    *(events.SESSION_START, events.TURN_START, events.BEFORE_TOOL, events.AFTER_TOOL),
    *(events.TURN_END, events.COMPACTION, events.SESSION_END, events.SUB_AGENT_START),
)
NEEDED_AFTER = 'needed after'  # in the place of an event: the watches that keep a call's last hook

# The fields of a call's effects in one checkout. `HookContext.field` has those of the whole step.
FIELDS_OF_ANY_TOOL = frozenset(('read', 'touched', 'branch', 'tool'))
EFFECT_FIELDS = FIELDS_OF_ANY_TOOL | {
    *('written', 'deleted', 'text', 'edited lines', 'given text'),
    *('command', 'program', 'words'),
}
_NAMES_ON_DISK = frozenset(('written', 'deleted', 'read', 'touched', 'branch'))
_SWITCHING_VERBS = ('switch', 'checkout', 'pull', 'merge', 'rebase', 'reset', 'stash')


class Watch:
    """A step that a feature must see: one of this event, for which all the conditions hold.

    `pit` is the number of the pit that asks for it. `may_be_skipped` says that it is not worth a
    hook after the call by itself. `is_vital` says that the paths in the first condition keep the
    rules in force, so that even a write which may not happen counts, and one deep in a folder.
    """

    def __init__(
        self,
        event: str,
        *conditions: Condition,
        pit: int | None = None,
        may_be_skipped: bool = False,
        is_vital: bool = False,
    ) -> None:
        self.event = event
        self.conditions = conditions or (ALWAYS,)
        self.pit = pit
        self.may_be_skipped = may_be_skipped
        self.is_vital = is_vital


def exactly(parts: Iterable[str]) -> tuple[str, ...]:
    return tuple(f'\n{part}\n' for part in parts)


def starting(starts: Iterable[str]) -> tuple[str, ...]:
    return tuple(f'\n{start}' for start in starts)


def ending(endings: Iterable[str]) -> tuple[str, ...]:
    return tuple(f'{end}\n' for end in endings)


def field_of(parts: list[str]) -> str:
    return '\n'.join(('', *parts, '')) if parts else ''


def load_feature(name: str) -> ModuleType:
    module = f'fdd_hooks.gates.agent.{name}'
    __import__(module)  # importlib would cost every call more than most features do
    return sys.modules[module]


class Screen:
    """Reads one rulebook's list."""

    def __init__(self, book: Rulebook) -> None:
        self._book = book
        name = 'personal watches' if book.is_personal else 'watches'
        self._list = book.derived(name, lambda: _compile(book), _is_current)
        self.is_off = judges_all() or not self._list['is_complete']
        self.guarded_prefixes = self._list['guarded_prefixes']
        self.guarded_anywhere = self._list['guarded_anywhere']  # globs with no fixed start

    def features_with(self, handler: str) -> list[str]:
        return self._list['handlers'][handler]

    def features_at(self, event: str) -> set[str]:
        return {*self._list['on_step'][event], *self._list['on_effects'][event]}

    def fits_step(self, event: str, feature: str, field: FieldReader) -> bool:
        return _fits(self._list['on_step'][event].get(feature), field)

    def fits_effects(self, event: str, feature: str, field: FieldReader) -> bool:
        return _fits(self._list['on_effects'][event].get(feature), field)

    def effect_fields(self, event: str, feature: str) -> Iterable[str]:
        """Those that the feature's watches start with."""
        return self._list['on_effects'][event].get(feature, ())

    def candidates(self, field: FieldReader, branch: str | None) -> list[Trigger]:
        """The triggers that a tool call may fire."""
        if self.is_off:
            return self._book.triggers(branch)
        pits: set[int] = set()
        try:
            for feature, index in self._list['on_effects'][events.BEFORE_TOOL].items():
                if feature in self._list['pits']:
                    pits.update(pit for pit in _fitting(index, field) if pit is not None)
        except Exception:  # it was only a shortcut, and the engine names what it cannot judge
            return self._book.triggers(branch)
        return self._book.triggers_of(pits, branch)

    def triggers_for(self, feature: str, branch: str | None) -> list[Trigger]:
        """Of the pits that a feature's watches are for."""
        if self.is_off:
            return self._book.triggers(branch)
        return self._book.triggers_of(self._list['pits'].get(feature, ()), branch)

    def is_vital(self, path: str) -> bool:
        field = field_of([path])
        return any(literal in field for literal in self._list['vital'])

    def as_watched(self, path: str) -> str:
        """A vital file that is not on disk yet may be named in other letters."""
        if not folding.is_on or not path.isascii():
            return path
        field = field_of([path])
        for literal in self._list['vital']:
            if (at := field.lower().find(literal.lower())) >= 0:
                field = field[:at] + literal + field[at + len(literal) :]
        return field[1:-1]

    def looks_at(self, field: str) -> bool:
        """Whether some watch before a call starts with this field."""
        indexes = self._list['on_effects'][events.BEFORE_TOOL].values()
        return self.is_off or any(field in index for index in indexes)

    def path_literals(self, fields: tuple[str, ...], line: str = '') -> set[str]:
        """A file with no known text matters to no one, unless its path holds one of these."""
        if self.is_off:
            return {''}
        found: set[str] = set()
        for pit, conditions in self._watches_of_calls():
            by_field = dict(conditions)
            on_paths = [literals for field, literals in conditions if field in fields]
            if not on_paths or 'text' in by_field:
                continue
            literals, *_ = on_paths
            if 'given text' in by_field:
                matters = any(each in line.casefold() for each in by_field['given text'])
            else:  # a feature that wants any write is shown one
                matters = pit is not None or literals != ANYTHING
            if matters:
                found.update(literal.removesuffix('\n') for literal in literals)
        return found

    def command_literals(self) -> list[list[tuple[str, ...]]]:
        """A command that fires a pit holds a literal from each group of one of these."""
        found = []
        for index in self._list['on_effects'][events.BEFORE_TOOL].values():
            for literal, _, others in index.get('command', ()):
                found.append([(literal,), *(literals for _, literals in others)])
        return found

    def _watches_of_calls(self) -> Iterator[tuple[int | None, tuple[Condition, ...]]]:
        for event in (events.BEFORE_TOOL, events.AFTER_TOOL):
            for index in self._list['on_effects'][event].values():
                for field, rows in index.items():
                    for literal, pit, others in rows:
                        yield pit, ((field, (literal,)), *others)


def _fits(index: Index | None, field: FieldReader) -> bool:
    if not index:
        return False
    try:
        for _ in _fitting(index, field):
            return True
    except Exception:  # it was only a shortcut, and the feature names what it cannot judge
        return True
    return False


def _fitting(index: Index, field: FieldReader) -> Iterator[int | None]:
    """The pit of each watch that fits."""
    for name, rows in index.items():
        if text := field(name):
            if folding.is_on and name in _NAMES_ON_DISK:
                text = folding.folded(text)
                rows = [(folding.folded(literal), pit, others) for literal, pit, others in rows]
            for literal, pit, others in rows:
                if literal in text and all(_holds(field, on, any_of) for on, any_of in others):
                    yield pit


def _holds(field: FieldReader, name: str, literals: tuple[str, ...]) -> bool:
    text = field(name)
    if folding.is_on and name in _NAMES_ON_DISK:
        text, literals = folding.folded(text), tuple(map(folding.folded, literals))
    return bool(text) and any(literal in text for literal in literals)


# Compiling the list, when the rules or the features have changed.


def _is_current(watch_list: WatchList) -> bool:
    return all(_changed_at(path) == time for path, time in watch_list['sources'].items())


def _changed_at(path: str) -> int:
    try:
        return os.stat(path).st_mtime_ns
    except OSError:
        return 0


def _compile(book: Rulebook) -> WatchList:
    from fdd_hooks.gates.agent import features
    from fdd_hooks.support import globs

    modules = {name: load_feature(name) for name in features.NAMES}
    sources = [str(module.__file__) for module in (features, clients, *modules.values())]
    watch_list: WatchList = {
        'on_step': {event: {} for event in (*EVERY_EVENT, NEEDED_AFTER)},
        'on_effects': {event: {} for event in (*EVERY_EVENT, NEEDED_AFTER)},
        'handlers': {
            handler: [name for name, module in modules.items() if hasattr(module, handler)]
            for handler in features.HANDLERS
        },
        'is_complete': True,
        'pits': {},
        'vital': [],
        'guarded_prefixes': [],
        'guarded_anywhere': [],
        'sources': {path: _changed_at(path) for path in (__file__, *sources)},
    }
    for watch in _changes_of_the_rules(book):
        _add(watch_list, 'the list itself', watch)
    guarded = set()
    for name, module in modules.items():
        try:
            for watch in module.watches(book):
                _add(watch_list, name, watch)
            if hasattr(module, 'guarded_globs'):
                guarded.update(module.guarded_globs(book))
        except Exception as error:  # a bug of ours here must only cost time
            from fdd_hooks.repo import crash_log

            crash_log.record(error)
            watch_list['is_complete'] = False
    prefixes = globs.prefixes(guarded)
    prefixes.update(each.strip('\n') for each in watch_list['vital'] if each.startswith('\n'))
    watch_list['guarded_prefixes'] = sorted(prefixes - {''})
    watch_list['guarded_anywhere'] = sorted(g for g in guarded if '' in globs.prefixes([g]))
    return watch_list


def _changes_of_the_rules(book: Rulebook) -> Iterator[Watch]:
    """After these, another list may hold."""
    yield Watch(events.AFTER_TOOL, ('words', exactly(_SWITCHING_VERBS)))
    yield Watch(events.AFTER_TOOL, ('written', ('\n.fdd', *exactly(book.linked))))


def _add(watch_list: WatchList, feature: str, watch: Watch) -> None:
    (field, literals), *others = watch.conditions
    by_event = watch_list['on_step']
    if any(name in EFFECT_FIELDS for name, _ in watch.conditions):
        by_event = watch_list['on_effects']
    rows = [(literal, watch.pit, tuple(others)) for literal in literals]
    by_event[watch.event].setdefault(feature, {}).setdefault(field, []).extend(rows)
    if watch.event == events.AFTER_TOOL and not watch.may_be_skipped:
        by_event[NEEDED_AFTER].setdefault(feature, {}).setdefault(field, []).extend(rows)
    if watch.pit is not None:
        watch_list['pits'].setdefault(feature, set()).add(watch.pit)
    if watch.is_vital:
        watch_list['vital'] += literals
