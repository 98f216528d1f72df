"""Sort a command's words into its subcommand, flags and operands, each in one spelling."""

from __future__ import annotations

from fdd_hooks.shell.command_match import names, table
from fdd_hooks.shell.model import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.shell.command_match.table import Option

OFF_VALUES = ('false', 'none')
ANY_PROGRAM = '_'
_MORE_OFF_VALUES = ('no', 'off', '0')  # these may be plain values where the option is unknown
_HAND_NOTHING_ON = ('git', 'rm')  # after their `--` come paths
_NO_OPTION = ('', '', False)
_MAX_BUNDLE = 63  # letters after one dash
_MAX_LOOKAHEAD = 8  # words


class Flag:
    """All the uses of one option."""

    def __init__(self) -> None:
        self.values: list[str] = []  # one for each use, and '' for a use without a value
        self.neighbours: list[str] = []  # what may be its value, if no table knows the option
        self.is_off = False  # as after `--no-force` or `--force=false`
        self.is_sure = True  # not so with a value that may be `false`


class Invocation:
    def __init__(self, program: str) -> None:
        self.program = program
        self.table = table.of(program)
        self.path: list[str] = []  # the subcommand, as in ['stash', 'drop']
        self.flags: dict[str, Flag] = {}  # by name, in the order of their last use
        self.operands: list[str] = []
        self.follows: dict[int, str] = {}  # the operands that may be the value of this flag
        self.before_dashes: int | None = None  # how many operands precede `--`
        self.unknown: list[str] = []  # the options that the table lacks, as typed
        self.handed_on: list[str] = []  # the last words, which a script or another program reads

    def has(self, name: str) -> bool:
        return name in self.flags and not self.flags[name].is_off

    def runs_script(self) -> bool:
        return self.table.takes_script(self.path[:-1])

    def sure_operands(self) -> list[str]:
        """Without those that may be an option, or the value of one."""
        placed = enumerate(self.operands)
        return [word for place, word in placed if place not in self.follows and word != UNKNOWN]

    def values(self, name: str) -> list[str]:
        return self.flags[name].values if name in self.flags else []

    def add(self, option: Option, value: str = '') -> Flag:
        name, arity, is_off = option
        if arity != '=' and value.lower() in OFF_VALUES:
            is_off = not is_off
        flag = self.flags.pop(name, None)
        if flag is None or flag.is_off or is_off:
            flag = Flag()
        self.flags[name] = flag
        flag.values.append(value)
        flag.is_off = is_off
        flag.is_sure = value.lower() not in OFF_VALUES and (arity == '=' or UNKNOWN not in value)
        return flag

    def turn_on(self, name: str) -> None:
        self.add((name, '', False))


def read(words: list[str], *, is_entry: bool = False) -> Invocation:
    """An entry has no default subcommand: `git stash` stands for all of them."""
    program, verb = names.program_of(words[0])
    found = Invocation(program)
    parser = _ArgumentParser(found, [*verb, *words[1:]])
    parser.read_subcommand(is_entry)
    parser.read_arguments()
    return found


def read_as(words: list[str], path: list[str]) -> Invocation:
    """Read a command as if its subcommand were this one."""
    found = Invocation(names.program_of(words[0])[0])
    parser = _ArgumentParser(found, words[1:])
    parser.read_subcommand(is_entry=False)
    found.path = path
    parser.read_arguments()
    return found


def read_plainly(args: list[str]) -> Invocation:
    """Read the arguments of a program that nothing is known of."""
    return read([ANY_PROGRAM, *args])


def read_flags(words: list[str], beside: Invocation) -> Invocation:
    """Read flags as they would be read in that command."""
    found = Invocation(beside.program)
    found.path = beside.path
    _ArgumentParser(found, words).read_arguments()
    return found


def is_option(word: str) -> bool:
    return word.startswith('-') and word != '-'


class _ArgumentParser:
    def __init__(self, found: Invocation, args: list[str]) -> None:
        self.found = found
        self.table = found.table
        self.ahead = args[::-1]  # the next word comes last

    def read_subcommand(self, is_entry: bool) -> None:
        found, ahead = self.found, self.ahead
        deferred: list[str] = []  # options that only the subcommand knows: `gh -R x pr merge`
        while ahead and (self.table.has_verbs(found.path) or self.table.takes_script(found.path)):
            word = ahead[-1]
            if word == '--' and not self.table.row('default', *found.path):
                ahead.pop()
            elif not is_option(word):
                if not self._read_verb(is_entry):
                    break
            elif self._knows(word):
                self._read_option()
            elif word == '--' or (found.path and self.table.row('default', *found.path)):
                break  # `git stash -m drop`
            else:
                deferred.append(ahead.pop())
                if '=' not in word and self._is_value_before_verb(is_entry):
                    deferred.append(ahead.pop())
        if (ahead or deferred or not is_entry) and not found.has('version'):
            found.path = found.path + self.table.row('default', *found.path)
        if found.runs_script() and (is_entry or found.program != 'npm'):  # npm needs a `--`
            found.handed_on = [word for word in reversed(ahead) if word != '--']
        ahead += reversed(deferred)

    def _read_verb(self, is_entry: bool) -> bool:
        """False where the word is an operand."""
        found, word = self.found, self.ahead[-1]
        if found.has('version') and not found.path:
            found.turn_on('help')  # the program prints its version, and does no more
        if self._skips_prefix(word):
            return True
        if self.table.takes_script(found.path):
            found.path = [*found.path, self.ahead.pop()]
        elif longer := self.table.after(found.path, word):
            self.ahead.pop()
            found.path = [each for each in longer if not is_option(each)]
            self.ahead += filter(is_option, longer)
        elif is_entry and word.startswith('*') and word != '*' and not self.table.row('otherwise'):
            return False  # `uv *@latest`
        elif not found.path:
            found.path = [*self.table.row('otherwise'), self.ahead.pop()]
        elif is_entry and '*' in word:
            found.path = [*found.path, self.ahead.pop()]
        else:
            return False
        return True

    def _skips_prefix(self, word: str) -> bool:
        """Read `yarn workspace web add x` as `yarn add x`, and so on."""
        if self.found.path:
            return False
        if self.found.program == 'yarn' and word == 'workspace' and len(self.ahead) > 2:
            self.ahead.pop()
            self.found.add(('workspace', '=', False), self.ahead.pop())
            return True
        if self.found.program == 'cargo' and word.startswith('+'):
            self.found.add(('toolchain', '=', False), self.ahead.pop())
            return True
        return False

    def _is_value_before_verb(self, is_entry: bool) -> bool:
        """An entry need not name a subcommand at all: `cargo --profile release`."""
        following = self.ahead[: -_MAX_LOOKAHEAD - 1 : -1]
        are_verbs = [bool(self.table.after(self.found.path, word)) for word in following]
        if not following or are_verbs[0] or is_option(following[0]):
            return False
        return any(are_verbs) or (is_entry and not self.table.row('otherwise'))

    def read_arguments(self) -> None:
        found, ahead = self.found, self.ahead
        stops = self.table.stops(found.path)
        while ahead:
            if ahead[-1] in ('--', '--end-of-options'):
                if ahead.pop() == '--':
                    found.before_dashes = len(found.operands)
                break
            if is_option(ahead[-1]):
                self._read_option()
            elif stops and len(found.operands) not in found.follows:
                break
            else:
                found.operands.append(ahead.pop())
        found.operands += reversed(ahead)
        if found.program not in _HAND_NOTHING_ON:
            found.handed_on = found.handed_on or ahead[::-1]

    def _knows(self, word: str) -> bool:
        if self._is_long(word):
            return self._long_option(word.lstrip('-').partition('=')[0]) is not None
        return word[1] in self.table.options(self.found.path)

    def _is_long(self, word: str) -> bool:
        if word.startswith('--') or 'one-dash' in self.table.style:
            return True
        spelling = word[1:].partition('=')[0]  # npm also takes `-force`
        is_spelled_out = len(spelling) > 1 and spelling in self.table.options(self.found.path)
        return is_spelled_out and 'boolean-words' in self.table.style

    def _long_option(self, spelling: str) -> Option | None:
        options = self.table.options(self.found.path)
        style = self.table.style
        takes_letters = 'abbreviates' not in style or 'boolean-words' in style
        if spelling in options and (len(spelling) > 1 or takes_letters):
            return options[spelling]
        if 'abbreviates' not in style or not self.table.lists_all_options(self.found.path):
            return None
        meant = {options[each] for each in options if len(each) > 1 and each.startswith(spelling)}
        return meant.pop() if len(meant) == 1 else None

    def _read_option(self) -> None:
        word = self.ahead.pop()
        if not self._is_long(word):
            self._read_bundle(word[1 : _MAX_BUNDLE + 1], word)
            return
        spelling, equals, value = word.lstrip('-').partition('=')
        if option := self._long_option(spelling):
            self._add_known(option, value if equals else None)
        else:
            self._add_unknown(word.partition('=')[0], value if equals else None)

    def _read_bundle(self, letters: str, word: str) -> None:
        options = self.table.options(self.found.path)
        for end, letter in enumerate(letters, 2):
            rest = word[end:]
            option = options.get(letter)
            _, arity, _ = option or _NO_OPTION
            has_value = rest.startswith('=') or bool(rest and arity)
            value = rest.removeprefix('=') if has_value else None
            if option:
                self._add_known(option, value)
            else:
                flag = self._add_unknown(f'-{letter}', value)
                if rest:
                    flag.neighbours.append(rest)
            if has_value:
                return

    def _add_known(self, option: Option, value: str | None) -> None:
        name, arity, _ = option
        following = self.ahead[-1] if self.ahead else None
        is_boolean_word = following in ('true', 'false') and 'boolean-words' in self.table.style
        if value is None and self.ahead and (arity == '=' or is_boolean_word):
            value = self.ahead.pop()
        if arity != '=' and value and value.lower() in _MORE_OFF_VALUES:
            value = 'false'
        typed = f'-{name}' if len(name) == 1 else f'--{name}'
        if others := self.table.row('means', *self.found.path, typed):
            for other in others:
                self.found.turn_on(other.lstrip('-'))
        else:
            self.found.add(option, value or '')

    def _add_unknown(self, typed: str, value: str | None) -> Flag:
        """Whether it takes a value cannot be told, so the next word counts as both."""
        found = self.found
        spelling = typed.lstrip('-')
        if spelling == 'help' or (spelling == 'h' and self.table.is_known):
            return found.add(('help', '', False))
        found.unknown.append(typed)
        name = spelling.removeprefix('no-')
        flag = found.add((name, '', name != spelling), value or '')
        if value is None and self.ahead and not is_option(self.ahead[-1]):
            flag.neighbours.append(self.ahead[-1])
            found.follows[len(found.operands)] = name
        return flag
