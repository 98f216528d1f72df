"""An entry of `runs`: a program, its subcommand, then flags and operands that must be present."""

from __future__ import annotations

from fdd_hooks.shell.command_match import invocation, names, quirks
from fdd_hooks.shell.command_match.invocation import OFF_VALUES
from fdd_hooks.shell.command_match.names import fits
from fdd_hooks.shell.model import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Iterator

    from fdd_hooks.shell.command_match.invocation import Flag, Invocation
    from fdd_hooks.shell.model import Command

_HOME = ('~', '$HOME', '${HOME}')


def split(text: str) -> list[str]:
    if '"' not in text and "'" not in text and '\\' not in text:
        return text.split()
    import shlex

    return shlex.split(text)


def split_variables(words: list[str]) -> tuple[dict[str, str], list[str]]:
    """The assignments that stand before the program, and the words from there on."""
    variables: dict[str, str] = {}
    for place, word in enumerate(words):
        name, equals, value = word.partition('=')
        if not equals or not name.isidentifier():
            return variables, words[place:]
        variables[name] = value
    return variables, []


def readings_that_fit(
    entries: list[RunsEntry],
    command: Command,
    home: str | None,
    root: str | None = None,
    *,
    exempts: bool = False,
) -> Iterator[Invocation]:
    """Of the command itself, of its wrappers, and of the script that it starts.

    `exempts` is for the entries of an `allow`.
    """
    script = names.script_started_by(command.words)
    for words, own in (*command.wrappers, (command.words, None), (script, None)):
        program = names.program_of(words[0])[0] if words else UNKNOWN
        for entry in entries:
            if not entry.is_about(program) or not entry.has_variables_in(command.env):
                continue
            if not entry.is_at(words[0], command, home, root, is_searched=words is not script):
                continue
            given = entry.reading_of(words, own)
            if given.path == ['push'] and quirks.names_pushed_branch(entry.wanted):
                if entry.wanted.has('force'):
                    _spell_plus_as_force(given, exempts)
                _add_destinations(given, command, exempts)
            if entry.under(given.path).is_in(given, command.cwd, home):
                yield given


def _spell_plus_as_force(given: Invocation, exempts: bool) -> None:
    """A `+` forces its own branch, and none of the others."""
    remote, refspecs = given.operands[:1], given.operands[1:]
    forced = [refspec for refspec in refspecs if refspec.startswith('+')]
    if not forced or given.has('force'):
        return
    if exempts and forced != refspecs:
        return
    given.operands = remote + forced
    given.turn_on('force')


def _add_destinations(given: Invocation, command: Command, exempts: bool) -> None:
    """Spell out a push's remote and branches."""
    from fdd_hooks.shell.command_match.pushes import Push

    push = Push(given, command)
    branches = list(dict.fromkeys(push.branches()))
    typed = given.operands[1:]
    if exempts and len(branches) > max(len(typed), 1):
        return  # one allowed branch does not excuse `--all`
    if branches and not given.operands:
        given.operands.append(push.remote)
    given.operands += [branch for branch in branches if branch not in typed]


class RunsEntry:
    def __init__(self, words: list[str]) -> None:
        self._variables, self.words = split_variables(words)
        self.program, _ = names.program_of(self.words[0])
        self._wanted: Invocation | None = None

    @property
    def wanted(self) -> Invocation:
        """Read only when its program is on the line, since that opens the program's table."""
        if self._wanted is None:
            self._wanted = wanted = invocation.read(self.words, is_entry=True)
            quirks.respell(wanted)
            if quirks.names_pushed_branch(wanted):
                wanted.operands = list(map(_without_heads, wanted.operands))
            if not wanted.table.is_known and names.may_have_subcommands(self.program):
                wanted.path = names.subcommand_in(self.words[1:])
                taken = len(wanted.path)
                del wanted.operands[:taken]
                wanted.follows = {place - taken: name for place, name in wanted.follows.items()}
        return self._wanted

    def reading_of(self, words: list[str], own: int | None) -> Invocation:
        """`own` is, for a wrapper, how many words come before the command that it runs."""
        if not self.wanted.path and not self.wanted.operands:
            words = words[:own]  # the `-i` of `sudo sed -i` is not sudo's
        given = invocation.read(words)
        other_path = given.table.row('with-operands', *given.path)
        if other_path and other_path == self.wanted.path:  # `pnpm install x` is `pnpm add x`
            other = invocation.read_as(words, other_path)
            if (
                given.operands
                and other.operands
                and (given.sure_operands() or other.sure_operands())
            ):
                given = other
        quirks.respell(given)
        quirks.add_implied(given)
        return given

    def is_about(self, program: str) -> bool:
        if '*' in self.program:
            return program != UNKNOWN and fits(self.program, program)
        if names.table_name(self.program):
            return program == self.program
        return names.is_version_of(program, self.program)

    def is_at(
        self, typed: str, command: Command, home: str | None, root: str | None, *, is_searched: bool
    ) -> bool:
        """An entry that gives its program by a path means no other program of that name."""
        if '/' not in self.words[0]:
            return True
        from fdd_hooks.shell.command_match import program_paths

        wanted = _with_home(self.words[0], home or UNKNOWN)
        if is_searched and '/' not in typed:
            return program_paths.is_found_by_name(wanted, typed, command, root)
        return program_paths.is_same(wanted, typed, command.cwd, root)

    def has_variables_in(self, env: dict[str, str]) -> bool:
        wanted = self._variables.items()
        return all(name in env and fits(value, env[name]) for name, value in wanted)

    def under(self, path: list[str]) -> RunsEntry:
        """The entry for one subcommand, if only that can tell what the `-r` of `cargo -r` is."""
        wanted = self.wanted
        if wanted.path or not path or not 0 < len(wanted.flags) <= len(wanted.unknown):
            return self
        return RunsEntry([self.program, *path, *self.words[1:]])

    def is_in(self, given: Invocation, cwd: str | None, home: str | None) -> bool:
        return self._is_in_own_words(given, cwd, home) or self._is_handed_on(given, cwd, home)

    def _is_handed_on(self, given: Invocation, cwd: str | None, home: str | None) -> bool:
        """The `--filter` of `npm test -- --filter` is a flag too, of whatever reads it."""
        flags = self.wanted.handed_on
        while flags and not invocation.is_option(flags[0]):
            flags = flags[1:]
        if not flags or not given.handed_on:
            return False
        own = RunsEntry(_without_last(self.words, flags))
        theirs = RunsEntry([invocation.ANY_PROGRAM, *flags])
        if not own._is_in_own_words(given, cwd, home):
            return False
        return theirs._is_in_own_words(invocation.read_plainly(given.handed_on), cwd, home)

    def _is_in_own_words(self, given: Invocation, cwd: str | None, home: str | None) -> bool:
        wanted = self.wanted
        if _only_prints_help(given) and not _only_prints_help(wanted):
            return False
        if not has_flags(given, wanted):
            return False
        if not any(self._has_operands(given, rest, home) for rest in self._after_verbs(given)):
            return False
        paths = self._paths()
        return not paths or _has_each(paths, quirks.git_paths(given, cwd), home)

    def _after_verbs(self, given: Invocation) -> Iterator[list[str]]:
        """The operands that remain, for each way to find the entry's subcommand."""
        verbs = self.wanted.path
        for path in quirks.subcommands(given):
            words = path + given.operands
            values = {} if given.path else given.follows  # `helm -n prod uninstall`
            for end in _ends_of(verbs, words, values):
                yield words[end:]

    def _has_operands(self, given: Invocation, operands: list[str], home: str | None) -> bool:
        plain = []
        for place, pattern in enumerate(self.wanted.operands):
            name = self.wanted.follows.get(place)
            if name is None:
                plain.append(pattern)
            elif not _has_each([pattern], _values_or_operands(given, given.flags[name]), home):
                return False
        return _has_each(plain, operands, home) or plain == ['*'] == self._paths()

    def _paths(self) -> list[str]:
        """The operands that must be paths. `git checkout --` stands for any."""
        wanted = self.wanted
        if not quirks.takes_commit_or_paths(wanted) or wanted.before_dashes is None:
            return []
        return wanted.operands[wanted.before_dashes :] or ['*']


def _without_last(words: list[str], last: list[str]) -> list[str]:
    """A `--` among them may have been left out of `last`."""
    rest = list(words)
    for word in reversed(last):
        while rest.pop() != word:
            pass
    return rest


def _without_heads(word: str) -> str:
    return word if word == 'refs/heads/*' else word.removeprefix('refs/heads/')


def _ends_of(verbs: list[str], words: list[str], values: Container[int]) -> set[int]:
    """Where the verbs end, if they lead the words with nothing but options' values between."""
    places = {0}
    for verb in verbs:
        reached = set(places)
        for place in places:
            while place in values and place + 1 not in reached:
                place += 1
                reached.add(place)
        places = {each + 1 for each in reached if each < len(words) and fits(verb, words[each])}
    return places


def _only_prints_help(found: Invocation) -> bool:
    asks_version = found.has('version') and not found.path
    return found.has('help') or (asks_version and (found.table.is_known or not found.operands))


def has_flags(given: Invocation, wanted: Invocation) -> bool:
    pairs = ((given.flags.get(name), flag) for name, flag in wanted.flags.items())
    return all(flag and _is_flag(flag, wanted_flag) for flag, wanted_flag in pairs)


def _is_flag(given: Flag, wanted: Flag) -> bool:
    if wanted.is_off:
        return given.is_off or any(word in OFF_VALUES for word in given.neighbours)
    if given.is_off:
        return False
    patterns = [value for value in wanted.values if value]
    if not patterns or patterns == ['true']:
        return len(given.values) >= len(wanted.values)  # `git clean -ff`
    values = given.values + given.neighbours
    return all(any(fits(pattern, value) for value in values) for pattern in patterns)


def is_exempt(given: Invocation, without: str) -> bool:
    """An exemption holds only where it is sure, which `--dry-run=$MODE` is not."""
    if given.runs_script() and is_exempt(invocation.read_plainly(given.handed_on), without):
        return True  # `npm run deploy -- --dry-run`
    wanted = invocation.read_flags(split(without), beside=given)
    if not has_flags(given, wanted):
        return False
    for name, flag in wanted.flags.items():
        if flag.is_sure and not given.flags[name].is_sure:
            return False
    for place, name in wanted.follows.items():
        flag = given.flags[name]
        if not _has_each([wanted.operands[place]], flag.values + flag.neighbours, None):
            return False
    return True


def _values_or_operands(given: Invocation, flag: Flag) -> list[str]:
    """Where the `prod` of an entry's `--env prod` may be, if no table knows `--env`."""
    operands = given.operands
    if flag.neighbours or any(flag.values):  # then the `prod` of `--name prod` does not count
        operands = [word for place, word in enumerate(operands) if place not in given.follows]
    return [*filter(None, flag.values), *flag.neighbours, *operands]


def _has_each(patterns: list[str], words: list[str], home: str | None) -> bool:
    """Whether each pattern fits a word of its own. The narrowest choose first."""
    left = list(words)
    for pattern in sorted(patterns, key=lambda each: ('*' in each, -len(each))):
        as_path = _tidy(_with_home(pattern, home))
        fitting = (word for word in left if fits(pattern, word) or fits(as_path, _tidy(word)))
        word = next(fitting, None)
        if word is None:
            return False
        left.remove(word)
    return True


def _with_home(pattern: str, home: str | None) -> str:
    head, slash, rest = pattern.partition('/')
    return home + slash + rest if home and head in _HOME else pattern


def _tidy(word: str) -> str:
    """`./build/` is `build`."""
    plain = word.rstrip('/') or word
    return plain if plain == './*' else plain.removeprefix('./')
