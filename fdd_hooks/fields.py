"""The types of a trigger's fields.

A field is declared once, as an attribute of a class. That gives the loader's checks, the flag of
`fdd add`, the JSON Schema, which way is stricter, and a typed value: `rule.unless_changed`.
"""

from __future__ import annotations

from fdd_hooks.support.patterns import Pattern

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Generic, Protocol, TypeVar, overload

    from typing_extensions import Self

    Value = TypeVar('Value')
    # Whether a trigger with the first value surely objects to all that one with the second does.
    # Each is as the loader stores it, or None if the field is not given. They are never equal.
    Stricter = Callable[[Any, Any], bool]

    class HasFields(Protocol):
        def read(self, field: Field[Value]) -> Value: ...

else:

    class Generic:
        """Stands in for typing's, which is too slow to import for a tool call."""

        def __class_getitem__(cls, _value_type):
            return cls


def neither_way(now: object, before: object) -> bool:
    """Any change may loosen the rule."""
    return False


def wording_only(now: object, before: object) -> bool:
    """It changes no verdict."""
    return True


def when_absent(now: object, before: object) -> bool:
    return now is None


def when_present(now: object, before: object) -> bool:
    return before is None


def with_fewer(now: list[str] | None, before: list[str] | None) -> bool:
    return set(now or ()).issubset(before or ())


def with_more(now: list[str] | None, before: list[str] | None) -> bool:
    """Adding or dropping the field itself makes another rule of it."""
    if not now or not before:
        return False
    return set(now).issuperset(before)


def with_more_or_absent(now: list[str] | None, before: list[str] | None) -> bool:
    """Without the field, everything counts."""
    return now is None or with_more(now, before)


def when_lower(now: int | None, before: int | None) -> bool:
    """Without the field, there is no limit."""
    return now is not None and (before is None or now < before)


_by_owner: dict[type, list[Field[Any]]] = {}


class Field(Generic['Value']):
    """One key of a trigger. `stricter` has no default, since a wrong one would hide a weakening."""

    shape: str  # names its reader in pits/shapes.py, its kind of flag and its JSON type
    empty: Value  # its value when it is not given, unless it has a default

    def __init__(
        self,
        help: str,
        choices: tuple[str, ...] = (),
        *,
        stricter: Stricter,
        agents_only: bool = False,
        needs: tuple[str, ...] = (),
        implies: dict[str, str] | None = None,
        default: Value | None = None,
        name: str = '',
    ) -> None:
        self.help = help
        self.choices = choices
        self.stricter = stricter
        self.agents_only = agents_only  # only an agent's session shows what it asks about
        self.needs = needs  # the facts that it reads, beyond those of its kind
        self.implies = implies or {}  # other fields' defaults, in a trigger that has this one
        self.default = self.empty if default is None else default
        self.name = name  # in a pit's file; the attribute's own unless it is given

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = self.name or name
        _by_owner.setdefault(owner, []).append(self)

    if TYPE_CHECKING:

        @overload
        def __get__(self, instance: None, owner: type) -> Self: ...
        @overload
        def __get__(self, instance: HasFields, owner: type) -> Value: ...

    def __get__(self, instance: HasFields | None, owner: type) -> Self | Value:
        if instance is None:
            return self
        return instance.read(self)

    def typed(self, stored: Any) -> Value:
        """From the plain value that the loader's cache holds."""
        value: Value = stored
        return value


def declared_on(owner: type) -> dict[str, Field[Any]]:
    """By name: the class's own, then those that it inherits."""
    found: dict[str, Field[Any]] = {}
    for each in owner.__mro__:
        for field in _by_owner.get(each, ()):
            found.setdefault(field.name, field)
    return found


class Flag(Field[bool]):
    shape = 'flag'
    empty = False


class LineCount(Field['int | None']):
    """An upper limit."""

    shape = 'line count'
    empty = None

    def __init__(self, help: str) -> None:
        super().__init__(help, stricter=when_lower)


class ByteCount(LineCount):
    shape = 'byte count'


class Text(Field[str]):
    shape = 'text'
    empty = ''


class Choice(Text):
    shape = 'choice'


class Texts(Field[list[str]]):
    shape = 'texts'
    empty = []


class Choices(Texts):
    shape = 'choices'


class Commands(Texts):
    shape = 'commands'


class Options(Texts):
    shape = 'options'


class NameGlobs(Texts):
    shape = 'name globs'


class Globs(Texts):
    shape = 'globs'


class Paths(Globs):
    """The files that a trigger is about: all of them, if it is not given. One to a kind."""

    def __init__(self, help: str) -> None:
        super().__init__(help, stricter=with_more_or_absent)


class Regex(Field['Pattern | None']):
    shape = 'pattern'
    empty = None

    def typed(self, stored: Any) -> Pattern | None:
        return Pattern(*stored)


class LineRegex(Regex):
    """Its `^` and `$` hold each line."""

    shape = 'line pattern'


class NamedRegexes(Field[dict[str, Pattern]]):
    shape = 'named patterns'
    empty = {}

    def typed(self, stored: Any) -> dict[str, Pattern]:
        return {name: Pattern(*parts) for name, parts in stored.items()}


class Markers:
    """Where a region starts and ends. With no end, it runs to the end of the file."""

    def __init__(self, start: Pattern, end: Pattern | None = None) -> None:
        self.start = start
        self.end = end


class Region(Field['Markers | None']):
    shape = 'region'
    empty = None

    def typed(self, stored: Any) -> Markers:
        return Markers(*(Pattern(*parts) for parts in stored))


class Permissions(Field[dict[str, str]]):
    shape = 'permissions'
    empty = {}


class SyntaxRule(Field['dict[str, Any]']):
    shape = 'syntax rule'
    empty = {}


class SyntaxRules(SyntaxRule):
    shape = 'syntax rules'
