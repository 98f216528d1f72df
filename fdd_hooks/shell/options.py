"""Sort a program's arguments into options and operands, as getopt does."""

from __future__ import annotations

_MAX_BUNDLE = 63  # letters after one dash


class Options:
    """A command line, read by a spec such as `'t|target-directory= n|no-clobber backup?'`.

    Each item lists the spellings of one option, and the first is its name here. `=` means that
    it takes a value, `==` two, and `?` a value only if attached. An option that is not listed
    is a flag under its own spelling.
    """

    def __init__(
        self, args: list[str], spec: str = '', *, stop: bool = False, abbreviates: bool = False
    ) -> None:
        """With `stop`, options end at the first operand. `abbreviates` allows `--targ`."""
        self.given: list[tuple[str, str, int]] = []  # name, value, and the value's place in args
        self.operand_places: list[int] = []
        self.before_dashes: int | None = None  # how many operands precede `--`
        self._known = _table(spec) if args else {}
        place = 0
        while place < len(args):
            arg = args[place]
            if arg == '--':
                self.before_dashes = len(self.operand_places)
                place += 1
                break
            if arg.startswith('--'):
                place = self._long(args, place, abbreviates)
            elif arg.startswith('-') and arg != '-':
                place = self._bundle(args, place)
            elif stop:
                break
            else:
                self.operand_places.append(place)
            place += 1
        self.operand_places += range(place, len(args))
        self.operands = [args[place] for place in self.operand_places]

    def has(self, *names: str) -> bool:
        return any(name in names for name, _, _ in self.given)

    def values(self, *names: str) -> list[str]:
        return [value for name, value, _ in self.given if name in names]

    def value(self, *names: str) -> str | None:
        values = self.values(*names)
        return values[-1] if values else None

    def last_of(self, *names: str) -> str | None:
        """Which of several options that overrule each other wins."""
        return next((name for name, _, _ in reversed(self.given) if name in names), None)

    def _long(self, args: list[str], place: int, abbreviates: bool) -> int:
        known = self._known
        spelling, equals, value = args[place].removeprefix('--').partition('=')
        if abbreviates and spelling not in known:
            meant = {option for each, option in known.items() if each.startswith(spelling)}
            if len(meant) == 1:
                spelling, _ = meant.pop()
        name, arity = known.get(spelling, (spelling, ''))
        if arity.startswith('=') and not equals:
            place += len(arity)
            value = args[place] if place < len(args) else ''
        self.given.append((name, value, place))
        return place

    def _bundle(self, args: list[str], place: int) -> int:
        letters = args[place].removeprefix('-')
        for end, letter in enumerate(letters[:_MAX_BUNDLE], 1):
            name, arity = self._known.get(letter, (letter, ''))
            value = letters[end:] if arity else ''
            if arity.startswith('=') and not value:
                place += 1
                value = args[place] if place < len(args) else ''
            self.given.append((name, value, place))
            if arity:
                break
        return place


def shell_options(args: list[str]) -> tuple[set[str], int]:
    """A shell's own: the letters and `-o` names that are on, and the first operand's place."""
    flags: set[str] = set()
    place = 0
    while place < len(args) and args[place].startswith(('-', '+')):
        arg = args[place]
        place += 1
        if arg in ('-', '--'):
            break
        if arg.startswith('--'):
            flags.add(arg.removeprefix('--'))
            if arg in ('--rcfile', '--init-file'):
                place += 1
            continue
        named = args[place : place + arg.lower().count('o')]
        place += len(named)
        if arg[0] == '-':
            flags.update(arg[1:], named)
    return flags, place


_tables: dict[str, dict[str, tuple[str, str]]] = {}


def _table(spec: str) -> dict[str, tuple[str, str]]:
    """The name and the arity (`=`, `==`, `?` or nothing) of each spelling."""
    if spec not in _tables:
        table = _tables[spec] = {}
        for item in spec.split():
            spellings = item.rstrip('=?')
            names = spellings.split('|')
            arity = item.removeprefix(spellings)
            table.update(dict.fromkeys(names, (names[0], arity)))
    return _tables[spec]
