"""One start of a client, and the settings that it would read."""

from __future__ import annotations

import fnmatch
import glob
import itertools
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from fdd_hooks import clients
from fdd_hooks.clients.config.switch_table import Row, SettingsFile
from fdd_hooks.pits import personal
from fdd_hooks.repo import checkout as checkouts
from fdd_hooks.shell.model import UNKNOWN
from fdd_hooks.support import configs, files, jsonc, text
from fdd_hooks.support.errors import FileError

COMMAND_LINE = 'the command line'


@dataclass(frozen=True)
class Start:
    root: str
    is_user_level: bool = False  # which of our hooks the question is about
    env: Mapping[str, str] = field(default_factory=lambda: os.environ)
    words: Sequence[str] = ()  # after the program's name
    cwd: str = ''  # if it is not the root
    # Files as they are about to be, by real path. None where only running `line` would tell.
    written: Mapping[str, bytes | None] = field(default_factory=dict)
    line: str = ''

    def values(self, *options: str) -> list[str]:
        """What these options are given, the last first."""
        found = []
        for word, following in itertools.pairwise([*self.words, '']):
            for option in options:
                is_short = not option.startswith('--')
                if word == option:
                    found.append(following)
                elif word.startswith(f'{option}=') or (is_short and word.startswith(option)):
                    found.append(word.removeprefix(option).removeprefix('='))
        return found[::-1]

    def absolute(self, path: str) -> str:
        return os.path.join(self.cwd or self.root, os.path.expanduser(path))

    def user_folder(self, client: str) -> str:
        moved = self.env.get(clients.user_variable(client))
        return self.absolute(moved) if moved else clients.user_folder(client)

    def moves(self, variable: str) -> bool:
        return self.env.get(variable) != os.environ.get(variable)

    def roots(self) -> list[str]:
        """A linked worktree gets some of its settings from the main checkout."""
        checkout = checkouts.find(self.root)
        if checkout and os.path.basename(checkout.common_dir) == '.git':
            return list(dict.fromkeys([self.root, os.path.dirname(checkout.common_dir)]))
        return [self.root]


class Layer(NamedTuple):
    scope: str  # a file's, or `option`
    name: str  # as it is shown
    content: object


def of_files(row: Row, start: Start) -> Iterator[Layer]:
    for file in row.files:
        for path in _paths(row, file, start):
            name = file.path if file.scope == 'project' else personal.shown(path)
            yield Layer(file.scope, name, load(path, row, start))


def of_options(row: Row, start: Start) -> Iterator[Layer]:
    for value in start.values(*row.managed_options):
        yield Layer('managed', COMMAND_LINE, _given(value, row, start))
    for value in start.values(*row.settings_options):
        yield Layer('option', COMMAND_LINE, _given(value, row, start))


def load(path: str, row: Row, start: Start) -> object:
    data = None
    if UNKNOWN not in path:
        data = start.written.get(os.path.realpath(path), files.read(path) or b'')
    if data is None:
        return _spelt_in_line(row, start)
    return _parse(text.decode(data), path)


def look_up(content: object, dotted_key: str) -> object:
    """A name may hold a dot itself, as VS Code's do."""
    for key, value in configs.mapping(content).items():
        if key == dotted_key:
            return value
        if dotted_key.startswith(f'{key}.'):
            found = look_up(value, dotted_key.removeprefix(f'{key}.'))
            if found is not None:
                return found
    return None


def _paths(row: Row, file: SettingsFile, start: Start) -> list[str]:
    if moved := start.env.get(file.variable):
        return [start.absolute(moved)]
    if file.scope == 'project':
        folder = start.root
    elif file.scope == 'user':
        folder = start.user_folder(row.client)
    else:
        folder = row.system_folder()
    if '*' not in file.path:
        return [os.path.join(folder, os.path.expanduser(file.path))]
    pattern = os.path.join(glob.escape(os.path.realpath(folder)), file.path)
    return sorted({*glob.glob(pattern), *fnmatch.filter(start.written, pattern)}, reverse=True)


def _given(value: str, row: Row, start: Start) -> object:
    if UNKNOWN in value:
        return _spelt_in_line(row, start)
    if value.lstrip().startswith('{'):
        return _parse(value, '')
    if '=' in value:
        key, _, word = value.partition('=')
        return _parse(value, '.toml') or {key.strip(): word.strip()}  # a bare word is text
    path = start.absolute(value)
    if not os.path.isfile(path) or start.line.count(os.path.basename(path)) > 1:
        return _spelt_in_line(row, start) or load(path, row, start)  # the line may write it first
    return load(path, row, start)


def _parse(source: str, path: str) -> object:
    try:
        if path.endswith('.toml'):
            return configs.parse_toml(source, path) if source else None
        return jsonc.parse(source, path, comments=True).value
    except FileError:
        return None  # the client cannot read a switch from it either


def _spelt_in_line(row: Row, start: Start) -> dict[str, bool]:
    return {
        key: off
        for key, off in {**row.settings, **row.managed_settings}.items()
        if all(word in start.line for word in (*key.split('.'), json.dumps(off)))
    }
