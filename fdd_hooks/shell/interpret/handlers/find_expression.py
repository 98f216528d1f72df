"""The expression of a `find` command: its tests, operators and actions."""

from __future__ import annotations

import os
import time

from fdd_hooks.shell.disk import FILE, FOLDER, LINK
from fdd_hooks.shell.model import UNKNOWN
from fdd_hooks.shell.options import Options
from fdd_hooks.shell.programs import names
from fdd_hooks.shell.programs.specs import GREP, number
from fdd_hooks.shell.wildcards import Wildcard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from fdd_hooks.shell.interpret.effects import Files

    # None is "may be": the actions that follow count, and so do those after `-o`.
    Test = Callable[['Found'], 'bool | None']

_RUNNERS = ('-exec', '-execdir', '-ok', '-okdir')
_ACTIONS = {
    **dict.fromkeys(('-print', '-print0', '-ls', '-delete'), 0),
    **dict.fromkeys(('-printf', '-fprint', '-fprint0', '-fls'), 1),
    '-fprintf': 2,
}
_ALWAYS = names(
    '-true -depth -d -xdev -mount -follow -noleaf -daystart -warn -nowarn -quit -readable '
    '-writable -ignore_readdir_race'
)
_OWNER_RUNS = ('u+x', 'u=x', 'a+x', 'a=x', '+x', '100', '111', '0100', '0111')
_AGES = {
    **{f'-{letter}time': (f'st_{letter}time', 24 * 60 * 60) for letter in 'acm'},
    **{f'-{letter}min': (f'st_{letter}time', 60) for letter in 'acm'},
}
_SIZES = {'c': 1, 'w': 2, 'b': 512, 'k': 1 << 10, 'M': 1 << 20, 'G': 1 << 30}


class Found:
    """An entry that the search has come to."""

    __slots__ = ('below_start', 'kind', 'path', 'pruned', 'real')

    def __init__(self, path: str, below_start: str, real: str, kind: str) -> None:
        self.path = path  # as find prints it
        self.below_start = below_start
        self.real = real
        self.kind = kind
        self.pruned = False


class Action:
    """Something that find does, with the entries that it is done to."""

    def __init__(self, expression: Expression, name: str, args: list[str], batched: bool) -> None:
        self.expression = expression
        self.name = name
        self.args = args
        self.batched = batched  # `-exec … {} +`
        self.found: list[Found] = []

    def __call__(self, found: Found) -> bool | None:
        self.found.append(found)
        return None if self.name in _RUNNERS and not self.batched else True


class Expression:
    def __init__(self, args: list[str], files: Files) -> None:
        self._waiting = args[::-1]
        self._files = files
        self._budget = files.disk.budget
        self._extended = False
        self.actions: list[Action] = []
        self.min_depth, self.max_depth = 0, 1 << 30
        self.incomplete = False  # a starting point could not be searched
        self.apply = self._alternatives()
        if not self.actions:
            self.apply = _all([self.apply, self._action('-print', [])])

    def _next(self) -> str:
        return self._waiting.pop() if self._waiting else ''

    def _alternatives(self) -> Test:
        groups: list[list[Test]] = [[]]
        while self._waiting and (word := self._next()) != ')':
            if word in ('-o', '-or'):
                groups.append([])
            elif word not in ('-a', '-and', ','):
                groups[-1].append(self._term(word))
        none_holds = _all([_negation(_all(group)) for group in groups])
        return _negation(none_holds)

    def _term(self, word: str) -> Test:
        if word == '(':
            with self._budget:
                return self._alternatives()
        if word in ('!', '-not'):
            with self._budget:
                return _negation(self._term(self._next()))
        if word in _RUNNERS:
            return self._runner(word)
        if word in _ACTIONS:
            return self._action(word, [self._next() for _ in range(_ACTIONS[word])])
        if word in _ALWAYS:
            return _true
        if word == '-empty':
            return self._is_empty
        if word in _FLAGS:
            return _FLAGS[word]
        value = self._next()
        if UNKNOWN in value:
            self.incomplete = True
            return _false
        return _TESTS[word](self, word, value) if word in _TESTS else _maybe

    def _runner(self, name: str) -> Test:
        words: list[str] = []
        while self._waiting:
            word = self._next()
            if word == ';' and words[:1] == ['grep'] and words[-1] == '{}':
                return self._grep(self._action(name, words), words[1:])
            if word == ';' or (word == '+' and words[-1:] == ['{}']):
                return self._action(name, words, batched=word == '+')
            words.append(word)
        return self._action(name, words)

    def _grep(self, action: Test, args: list[str]) -> Test:
        """`-exec grep -q PATTERN {} ;` chooses files by their content."""
        from fdd_hooks.shell.interpret.handlers import regexes

        options = Options(args, GREP)
        given = {name for name, _, _ in options.given}
        if len(options.operands) != 2 or given - {'q', 'l', 's', 'E', 'F'}:
            return action
        dialect = 'basic'
        if 'F' in given:
            dialect = 'fixed'
        elif 'E' in given:
            dialect = 'extended'
        search = regexes.searcher(regexes.translate(options.operands[0], dialect))

        def holds(found: Found) -> bool | None:
            action(found)
            if found.kind != FILE or self._files.disk.is_skimmed(os.path.dirname(found.real)):
                return None
            results = set()
            for line in self._files.disk.text(found.real).split('\n'):
                self._budget.check_time()
                results.add(None if UNKNOWN in line else search(line))
            if None in results and True not in results:
                return None
            return True in results

        return holds

    def _action(self, name: str, args: list[str], batched: bool = False) -> Test:
        self.actions.append(Action(self, name, args, batched))
        return self.actions[-1]

    def _by_name(self, name: str, value: str) -> Test:
        fold = str.lower if name.startswith('-i') else str
        matches = Wildcard(fold(value), self._budget).matches
        return lambda found: matches(fold(_compared_part(name, found)))

    def _by_regex(self, name: str, value: str) -> Test:
        from fdd_hooks.shell.interpret.handlers import regexes

        source = regexes.translate(value, 'extended' if self._extended else 'emacs')
        flags = 'i' if name == '-iregex' else ''
        search = regexes.searcher(source and f'^(?{flags}:{source})$')
        return lambda found: search(found.path)

    def _by_link(self, _: str, value: str) -> Test:
        points_to = Wildcard(value, self._budget).matches
        target = self._files.disk.link_target
        return lambda found: found.kind == LINK and points_to(target(found.real) or '')

    def _by_mode(self, _: str, value: str) -> Test:
        asks_to_run = value.startswith(('-', '/')) and value.lstrip('-/') in _OWNER_RUNS
        return _is_executable if asks_to_run else _maybe

    def _by_type(self, name: str, value: str) -> Test:
        kinds = value.split(',')
        if name == '-xtype':
            return lambda found: (self._files.kind(found.real) or LINK) in kinds
        return lambda found: found.kind in kinds

    def _by_status(self, name: str, value: str) -> Test:
        return lambda found: self._compare_status(name, value, found)

    def _set(self, name: str, value: str) -> Test:
        if name == '-regextype':
            self._extended = 'extended' in value or 'egrep' in value or 'awk' in value
        elif name == '-maxdepth':
            self.max_depth = number(value, self.max_depth)
        else:
            self.min_depth = number(value, self.min_depth)
        return _true

    def _is_empty(self, found: Found) -> bool | None:
        if found.kind == FOLDER:
            return not self._files.disk.listing(found.real)
        return found.kind == FILE and self._compare_status('-size', '0c', found)

    def _compare_status(self, name: str, value: str, found: Found) -> bool | None:
        if found.real in self._files.disk.entries:
            return None
        try:
            status = os.lstat(found.real)
            if name == '-newer':
                return status.st_mtime > os.stat(self._files.resolve(value) or '').st_mtime
            wanted = int(value.lstrip('+-').rstrip('cwbkMG'))
        except (OSError, ValueError):
            return None
        if name == '-size':
            unit = _SIZES.get(value[-1], _SIZES['b'])
            actual = (status.st_size + unit - 1) // unit
        else:
            field, seconds = _AGES[name]
            actual = (time.time() - getattr(status, field)) // seconds
        if value.startswith('+'):
            return bool(actual > wanted)
        if value.startswith('-'):
            return bool(actual < wanted)
        return bool(actual == wanted)


def _compared_part(test: str, found: Found) -> str:
    if test in ('-name', '-iname'):
        return os.path.basename(found.path.rstrip('/'))
    return found.path


def _maybe(_: Found) -> None:
    return None


def _prune(found: Found) -> bool:
    found.pruned = True
    return True


def _negation(test: Test) -> Test:
    def negated(found: Found) -> bool | None:
        result = test(found)
        return None if result is None else not result

    return negated


def _all(tests: list[Test]) -> Test:
    def every(found: Found) -> bool | None:
        sure = True
        for test in tests:
            result = test(found)
            if result is False:
                return False
            sure &= result is True
        return sure or None

    return every


def _true(_: Found) -> bool:
    return True


def _false(_: Found) -> bool:
    return False


def _is_executable(found: Found) -> bool:
    return os.access(found.real, os.X_OK)


_FLAGS: dict[str, Test] = {
    '-executable': _is_executable,
    '-false': _false,
    '-nogroup': _maybe,
    '-nouser': _maybe,
    '-prune': _prune,
}
# These take a value, and so does any that is not known.
_TESTS: dict[str, Callable[[Expression, str, str], Test]] = {
    **dict.fromkeys(names('-name -path -wholename -iname -ipath -iwholename'), Expression._by_name),
    **dict.fromkeys(('-regex', '-iregex'), Expression._by_regex),
    **dict.fromkeys(('-type', '-xtype'), Expression._by_type),
    **dict.fromkeys((*_AGES, '-size', '-newer'), Expression._by_status),
    **dict.fromkeys(('-maxdepth', '-mindepth', '-regextype'), Expression._set),
    '-lname': Expression._by_link,
    '-perm': Expression._by_mode,
}
