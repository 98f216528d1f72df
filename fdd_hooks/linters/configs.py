"""Read other tools' config files. Paths are relative to the root and use `/`."""

from __future__ import annotations

import difflib
import json
import os
import posixpath
import re
from pathlib import Path
from typing import Any

from fdd_hooks.support import files, text
from fdd_hooks.support.errors import FddError

MAX_EXTENDED = 50  # files in one chain of `extends`


def exists(root: str, path: str) -> bool:
    return os.path.isfile(os.path.join(root, path))


def rule_table(name: str) -> Any:
    """What testing/rule_tables.py recorded of a tool: its `version` and its `rules`."""
    return json.loads((Path(__file__).parent / 'tables' / f'{name}.json').read_bytes())


def in_force(root: str, path: str, by_precedence: tuple[str, ...]) -> str | None:
    """The file that a tool reads in the folder of `path`, of the names that it looks for."""
    candidates = [path]
    if posixpath.basename(path) in by_precedence:
        candidates = [beside(path, name) for name in by_precedence]
    return next((each for each in candidates if exists(root, each)), None)


def beside(path: str, name: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), name))


def upwards(path: str, name: str) -> list[str]:
    """`name` in the folder of `path`, then in each folder above it up to the root."""
    folders = path.split('/')[:-1]
    return ['/'.join([*folders[:depth], name]) for depth in range(len(folders), -1, -1)]


def read(root: str, path: str) -> str:
    data = files.read(os.path.join(root, path))
    if data is None:
        raise FddError(f'{path} is missing or cannot be read. Restore it, or update the pit.')
    return text.decode(data)


def read_if_any(root: str, path: str) -> str:
    return text.decode(files.read(os.path.join(root, path)) or b'')


def spelling_hint(name: str, choices: list[str]) -> str:
    """A hint to go inside a sentence, if one of the choices is close to the name."""
    close = difflib.get_close_matches(name, choices, n=1, cutoff=0.75)
    return f' (did you mean `{close[0]}`?)' if close else ''


def version(spelt: str) -> tuple[int, ...]:
    return tuple(int(number) for number in re.findall(r'[0-9]{1,9}', spelt))
