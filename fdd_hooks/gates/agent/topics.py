"""How a feature declares what it remembers of a session: marks, and values of one type.

A topic is private to the module that declares it. State is a cache, so a value that is damaged,
or that another release wrote in another shape, reads as missing.
"""

from __future__ import annotations

from fdd_hooks.gates.agent.session import FOR_ONE_TURN, Session

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar, Generic, TypeVar

    from typing_extensions import Self, dataclass_transform

    Value = TypeVar('Value')

    class _Holding(Generic[Value]):
        pass

    @dataclass_transform(kw_only_default=True)
    class _Fields:
        pass

else:  # every tool call loads this module, and `typing` and `dataclasses` are slow to import
    Value = None
    _Fields = object

    class _Holding:
        def __class_getitem__(cls, _):
            return cls


_record_types: dict[str, type[Record]] = {}


class Record(_Fields):
    """A dataclass that can be stored. Its fields hold plain data and records, but no tuples."""

    _defaults: ClassVar[dict[str, object]] = {}
    _names: ClassVar[frozenset[str]] = frozenset()

    def __init_subclass__(cls) -> None:
        own = cls.__annotations__
        cls._names = cls._names.union(own)
        cls._defaults = cls._defaults | {name: vars(cls)[name] for name in own if name in vars(cls)}
        _record_types[_type_name(cls)] = cls

    def __init__(self, **fields: object) -> None:
        vars(self).update(self._defaults, **fields)
        if vars(self).keys() != self._names:
            raise TypeError(f'{type(self).__name__} has the fields {sorted(self._names)}')

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __repr__(self) -> str:
        return f'{type(self).__name__}({sorted(vars(self).items())})'

    def replace(self, **changes: object) -> Self:
        return type(self)(**vars(self) | changes)


class _Topic:
    def __init__(self, name: str, *, for_one_turn: bool = False) -> None:
        self.name = FOR_ONE_TURN + name if for_one_turn else name

    def has(self, session: Session, key: str) -> bool:
        return session.has(self.name, key)

    def has_any(self, session: Session) -> bool:
        return bool(session.names(self.name))

    def written_at(self, session: Session, key: str) -> int | None:
        """In nanoseconds."""
        return session.written(self.name, key)

    def remove(self, session: Session, key: str) -> bool:
        """Of hooks that race, exactly one is told that it removed it."""
        return session.remove(self.name, key)

    def clear(self, session: Session) -> None:
        session.clear(self.name)

    def keep_latest(self, session: Session, count: int) -> None:
        session.keep_latest(self.name, count)


class Marks(_Topic):
    """A set of keys."""

    def mark(self, session: Session, key: str) -> bool:
        """Of hooks that race, exactly one is told that it was the first."""
        return session.mark(self.name, key)

    def reserve(self, session: Session, key: str) -> str:
        """The path of a mark whose file the caller makes. Empty if no state can be kept."""
        return session.reserve(self.name, key)

    def content(self, session: Session, key: str) -> bytes:
        """What was written into a reserved mark."""
        return session.read_bytes(self.name, key) or b''


class Values(_Topic, _Holding[Value]):
    """A value for each key: a record, a text or a number."""

    def __init__(self, name: str, of_type: type[Value], *, for_one_turn: bool = False) -> None:
        super().__init__(name, for_one_turn=for_one_turn)
        self._type = of_type

    def read(self, session: Session, key: str) -> Value | None:
        return self._checked(session.read(self.name, key))

    def all(self, session: Session) -> list[Value]:
        """The oldest first."""
        values = map(self._checked, session.values(self.name))
        return [value for value in values if value is not None]

    def write(self, session: Session, key: str, value: Value) -> bool:
        """Tell whether that worked."""
        return session.write(self.name, key, _stored(value))

    def overwrite(self, session: Session, key: str, value: Value) -> None:
        """Quicker than `write`, for a small value. A hook that reads meanwhile may miss it."""
        session.overwrite(self.name, key, _stored(value))

    def has_unreadable(self, session: Session) -> bool:
        return len(self.all(session)) < len(session.names(self.name))

    def _checked(self, stored: object) -> Value | None:
        try:
            value = _restored(stored)
        except (AttributeError, KeyError, TypeError, ValueError):
            return None
        return value if isinstance(value, self._type) else None


def _type_name(record_type: type) -> str:
    return f'{record_type.__module__}.{record_type.__name__}'


def _stored(value: object) -> object:
    """A record becomes a pair of its type's name and its fields."""
    if isinstance(value, Record):
        return _type_name(type(value)), _stored(vars(value))
    if isinstance(value, dict):
        return {key: _stored(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_stored(item) for item in value]
    return value


def _restored(stored: object) -> Any:
    if isinstance(stored, tuple):
        name, fields = stored
        return _record_types[name](**_restored(fields))
    if isinstance(stored, dict):
        return {key: _restored(item) for key, item in stored.items()}
    if isinstance(stored, list):
        return [_restored(item) for item in stored]
    return stored
