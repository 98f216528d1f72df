"""The packs that ship with the product."""

from __future__ import annotations

from pathlib import Path

import fdd_hooks
from fdd_hooks.pits import layout
from fdd_hooks.support import files
from fdd_hooks.support.errors import FddError

FOLDER = Path(fdd_hooks.__file__).parent / 'builtin'


def names() -> list[str]:
    return sorted({path.parent.name for path in FOLDER.glob('*/*.md')})


def require(name: str) -> None:
    if name not in names():
        raise FddError(f'this release has no built-in pack `{name}`. Upgrade fdd-hooks.')


def ships(path: str, data: bytes | None) -> bool:
    """Whether this release has exactly that pit, for a pack that keeps its own name."""
    if data is None or not layout.is_pack_file(path):
        return False
    return files.read(str(FOLDER / path.removeprefix(f'{layout.PACKS}/'))) == data


def read(name: str) -> dict[str, bytes]:
    """The content of each pit, by its file's name."""
    paths = sorted((FOLDER / name).glob('*.md'))
    return {path.name: path.read_bytes() for path in paths if not layout.is_skipped(path.name)}
