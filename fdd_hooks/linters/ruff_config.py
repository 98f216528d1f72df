"""Find and read the config files that ruff would use, and the version that a project pins."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import Any

from fdd_hooks.linters import configs
from fdd_hooks.support.configs import mapping, parse_toml
from fdd_hooks.support.errors import FddError

NAMES = ('.ruff.toml', 'ruff.toml', 'pyproject.toml')
_PIN_FILES = (
    'uv.lock',
    'poetry.lock',
    'pdm.lock',
    '.pre-commit-config.yaml',
    'requirements-dev.txt',
    'requirements.txt',
    'pyproject.toml',
)
_PIN = re.compile(
    r"""(?:^name = "ruff"\nversion = "|(?<![\w-])ruff ?[=~]= ?"""
    r"""|/ruff-pre-commit\S*\s+(?:#.*\s+){0,5}rev: *(?:\w{40} +# frozen: )?["']?v?)"""
    r"""([0-9]+\.[0-9]+(?:\.[0-9]+)?)""",
    re.MULTILINE,
)


class RuffConfig:
    """The ruff settings in one file."""

    def __init__(self, root: str, path: str) -> None:
        self.path = path
        self.text = configs.read(root, path)
        self.top = parse_toml(self.text, path)
        self.start = 0
        if path.rpartition('/')[2] == 'pyproject.toml':
            self.top = mapping(self.top, 'tool', 'ruff')
            self.start = max(self.text.find('tool.ruff'), 0)
        self.lint = mapping(self.top, 'lint')

    def get(self, key: str) -> Any:
        return self.lint.get(key, self.top.get(key))

    def selectors(self, key: str) -> list[str]:
        value = self.get(key)
        if value is not None and not strings(value) and value != []:
            raise FddError(f'{self.where(key)}: `{key}` must be a list of strings. Fix it.')
        return strings(value)

    def selected(self) -> list[str]:
        return self.selectors('select') + self.selectors('extend-select')

    def where(self, key: str, value: str | None = None) -> str:
        """`path:line` of a key, or of a string in its value. TOML readers keep no positions."""
        at = self.start
        patterns = [rf'(?<![\w-]){re.escape(key)}(?=["\']?\s*[=\].])']
        if value:
            patterns.append(rf'["\']{re.escape(value)}["\']')
        for pattern in patterns:
            for match in re.compile(rf'#.*|(?P<outside_comment>{pattern})').finditer(self.text, at):
                if match['outside_comment']:
                    at = match.start()
                    break
        line = self.text.count('\n', 0, at) + 1
        return f'{self.path}:{line}'


def strings(value: object) -> list[str]:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return value
    return []


def layers(root: str, path: str) -> list[RuffConfig]:
    """A file and those that it extends, the base first."""
    chain = [RuffConfig(root, path)]
    while isinstance(extended := chain[0].top.get('extend'), str):
        where = chain[0].where('extend')
        if '\0' not in extended:
            extended = os.path.expanduser(os.path.expandvars(extended))
        path = configs.beside(chain[0].path, extended)
        if not configs.exists(root, path):
            raise FddError(f'{where}: `extend` names {path}, which does not exist. Correct it.')
        if len(chain) == configs.MAX_EXTENDED:
            raise FddError(f'{where}: `extend` goes round in a circle. Remove one link.')
        chain.insert(0, RuffConfig(root, path))
    return chain


def is_mentioned(root: str, path: str) -> bool:
    """Whether a project with only a pyproject.toml shows any sign of using ruff."""
    return any(re.search(r'\bruff\b', text) for text in _pin_texts(root, path))


def pinned_version(root: str, chain: list[RuffConfig]) -> tuple[int, ...] | None:
    for layer in reversed(chain):
        if exact := re.fullmatch(r'(?:[=~]=)? *([0-9.]+)', str(layer.top.get('required-version'))):
            return configs.version(exact[1])
    for text in _pin_texts(root, chain[-1].path):
        if pin := _PIN.search(text):
            return configs.version(pin[1])
    return None


def _pin_texts(root: str, path: str) -> Iterator[str]:
    for name in _PIN_FILES:
        for place in configs.upwards(path, name):
            yield configs.read_if_any(root, place)
