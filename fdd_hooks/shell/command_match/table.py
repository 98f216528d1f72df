"""A program's subcommands and options, from its file in `tables/`.

A row is `KEY: VALUE`. PATH is a subcommand such as `stash drop`, or nothing for the program.

    options PATH: ITEMS        as in options.py, a long name first; `...` if there are more
    alias PATH: WORDS          another spelling of a subcommand
    with-operands PATH: VERB   what it stands for once it has an operand
    default PATH: VERB         what runs when no subcommand follows
    means PATH FLAG: FLAGS     another spelling of these flags
    implies PATH FLAG: FLAGS   the flag does what these do, and more
    scripts: VERB              its first operand names a script, which counts as a subcommand
    otherwise: VERB            stands before a word that is no subcommand
    stops: PATH, PATH          their options end at the first operand
    style: WORDS               abbreviates, abbreviates-verbs, one-dash (`-force`), boolean-words
                               (`--force false`), scoped (subcommands inherit no option)
"""

from __future__ import annotations

import os

from fdd_hooks.shell.command_match import names

TYPE_CHECKING = False
if TYPE_CHECKING:
    Option = tuple[str, str, bool]  # its name, its arity, and whether this spelling turns it off

_tables: dict[str, Table] = {}


def of(program: str) -> Table:
    """An empty one for a program that has none."""
    if program not in _tables:
        text = 'style: one-dash\n' if program in names.ONE_DASH else ''
        if program in names.SOME_OPTIONS:
            text += f'options: {names.SOME_OPTIONS[program]} ...\n'
        if name := names.table_name(program):
            path = os.path.join(os.path.dirname(__file__), 'tables', f'{name}.txt')
            with open(path, encoding='utf-8') as file:
                text = file.read()
        _tables[program] = Table(text, is_known=bool(name))
    return _tables[program]


class Table:
    """Rows are searched for in the text, since a line needs only a few of several hundred."""

    def __init__(self, text: str, *, is_known: bool) -> None:
        self._text = f'\n{text}'
        self._options: dict[tuple[str, ...], dict[str, Option]] = {}
        self._verbs: dict[tuple[str, ...], list[str]] = {}
        self._reached: dict[str, set[str]] = {}
        self.is_known = is_known
        self.style = self.row('style')

    def row(self, *key: str) -> list[str]:
        """The words of all the rows with this key."""
        start = f'\n{" ".join(key)}:'
        words = []
        place = self._text.find(start)
        while place >= 0:
            end = self._text.index('\n', place + len(start))
            words += self._text[place + len(start) : end].split()
            place = self._text.find(start, end)
        return words

    def has_verbs(self, path: list[str]) -> bool:
        return f'\n{" ".join(("options", *path))} ' in self._text

    def takes_script(self, path: list[str]) -> bool:
        return bool(path) and path == self.row('scripts')

    def stops(self, path: list[str]) -> bool:
        return bool(path) and ' '.join(path) in ' '.join(self.row('stops')).split(', ')

    def verbs(self, path: list[str]) -> list[str]:
        """The words that may follow, aliases included."""
        if tuple(path) not in self._verbs:
            starts = [f'\n{" ".join((kind, *path))} ' for kind in ('options', 'alias')]
            rests = [rest for start in starts for rest in self._text.split(start)[1:]]
            words = (rest.partition(':')[0].partition(' ')[0] for rest in rests)
            self._verbs[tuple(path)] = list(dict.fromkeys(words))
        return self._verbs[tuple(path)]

    def after(self, path: list[str], word: str) -> list[str] | None:
        """The subcommand that a further word leads to; None if it is not one."""
        if not word.replace('-', '').isalnum():
            return None
        longer = [*path, word]
        if alias := self.row('alias', *longer):
            return self.row('alias', *alias) or alias
        if f'\noptions {" ".join(longer)}:' in self._text or self.has_verbs(longer):
            return longer
        if 'abbreviates-verbs' in self.style:
            meant = [self.after(path, verb) for verb in self.verbs(path) if verb.startswith(word)]
            if meant and meant.count(meant[0]) == len(meant):
                return meant[0]
        return None

    def verbs_reached_by(self, word: str) -> set[str]:
        """`docker buildx` leads to `image` too, with a further word."""
        if word not in self._reached:
            path = self.after([], word) or []
            further = [self.after(path, each) or [] for each in self.verbs(path)] if path else []
            paths = (path, *further, self.row('with-operands', *path))
            self._reached[word] = {each[0] for each in paths if each}
        return self._reached[word]

    def lists_all_options(self, path: list[str]) -> bool:
        is_listed = f'\n{" ".join(("options", *path))}:' in self._text
        return is_listed and '...' not in self._items(path)

    def options(self, path: list[str]) -> dict[str, Option]:
        """By spelling. `--no-verify` is the option `verify`, turned off."""
        if tuple(path) not in self._options:
            listed: dict[str, Option] = {}
            opposites: dict[str, Option] = {}
            for item in self._items(path):
                spellings = item.rstrip('=?').split('|')
                arity = item[-1] if item[-1] in '=?' else ''
                is_off = spellings[0].startswith('no-') and not arity
                name = spellings[0].removeprefix('no-') if is_off else spellings[0]
                for spelling in spellings:
                    listed[spelling] = (name, arity, is_off)
                    if len(spelling) > 1:
                        opposites[_opposite(spelling)] = (name, '', not is_off)
            self._options[tuple(path)] = opposites | listed
        return self._options[tuple(path)]

    def _items(self, path: list[str]) -> list[str]:
        """The one that holds comes last: the innermost, and there the one written by hand."""
        first = len(path) if 'scoped' in self.style else 0
        items: list[str] = []
        for length in range(first, len(path) + 1):
            items += reversed(self.row('options', *path[:length]))
        return items


def _opposite(spelling: str) -> str:
    return spelling.removeprefix('no-') if spelling.startswith('no-') else f'no-{spelling}'
