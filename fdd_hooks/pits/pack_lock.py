"""Read and write `packs.lock`: where each pack came from, and a hash of each of its rules."""

from __future__ import annotations

import hashlib
import json
import re
from dataclasses import asdict, dataclass, field

from fdd_hooks.pits import layout, pit_file
from fdd_hooks.pits.records import ProblemRow
from fdd_hooks.pits.shapes import NodeReader
from fdd_hooks.repo.change import Change
from fdd_hooks.support import text, yamldoc
from fdd_hooks.support.errors import FileError

FORMAT_VERSION = 1
NAME_RULE = 'up to 64 letters, digits, `-`, `_` and `.`, with a letter or digit at each end'

_HEADER = '# Written by `fdd pack`. To differ from a pack, use `overrides` in config.yaml.\n'
_NAME = re.compile(r'[A-Za-z0-9](?:[A-Za-z0-9._-]{0,62}[A-Za-z0-9])?')
_RESTORE = 'Restore the file from git, or delete it and run `fdd pack add` for each pack again.'


@dataclass
class Pin:
    """One pack in the lock."""

    source: str  # a git URL without credentials, or the name of a built-in pack
    rev: str | None = None  # what an update follows; None for the default branch
    path: str | None = None  # the folder in the repository; None for its root
    commit: str | None = None  # None for a built-in pack
    release: str | None = None  # of fdd-hooks, for a built-in pack
    pits: dict[str, str] = field(default_factory=dict)  # the hash of each file's rule
    # Of each whole file as it was fetched. It only tells an edited copy, and a lock may lack it.
    texts: dict[str, str] = field(default_factory=dict, compare=False)


def is_name(name: str) -> bool:
    """Whether it is safe as a folder's name, and one that the loader reads."""
    return bool(_NAME.fullmatch(name)) and name.lower() != 'readme.md'


def rule(data: bytes, path: str) -> object:
    """A pit's front matter as plain texts, lists and dicts."""
    source = text.decode(data)
    start, end, _ = pit_file.front_matter(source, path)
    return yamldoc.parse(source[start:end], path).data


def rule_hash(data: bytes, path: str) -> str:
    """Of the parsed front matter, so that quotes, layout, comments and key order do not count."""
    canonical = json.dumps(rule(data, path), sort_keys=True)
    return f'sha256:{hashlib.sha256(canonical.encode()).hexdigest()}'


def text_hash(data: bytes) -> str:
    """Of the whole file, whatever line ends git gave it."""
    return hashlib.sha256(data.replace(b'\r\n', b'\n')).hexdigest()[:16]


def hash_or_none(data: bytes) -> str | None:
    """For a file that may be no pit at all."""
    try:
        return rule_hash(data, '')
    except FileError:
        return None


def is_same_rule(data: bytes, pit: bytes) -> bool:
    return hash_or_none(data) == rule_hash(pit, '')


def render(pins: dict[str, Pin]) -> bytes:
    packs = {}
    for name in sorted(pins):
        packs[name] = {key: value for key, value in asdict(pins[name]).items() if value}
    return text.encode(_HEADER + yamldoc.dump({'version': FORMAT_VERSION, 'packs': packs}))


def parse(data: bytes, path: str) -> dict[str, Pin]:
    """Raises FileError at the first fault."""
    reader = NodeReader(path)
    try:
        root = yamldoc.parse(reader.decode(data), path)
    except FileError as error:
        raise FileError(path, error.line, f'this lock is not valid YAML. {_RESTORE}') from error
    _check_version(root.get('version'), path)
    top = reader.fields(root, 'the lock')
    reader.reject_unknown(top, ('version', 'packs'), 'the lock')
    reader.fields(top.get('packs'), '`packs`')
    pins = {key.text: _pin(reader, key, node) for key, node in root.get('packs').pairs}
    for problem in reader.problems:
        if problem.level == 'error':
            raise FileError(path, problem.line, f'{problem.message} {_RESTORE}')
    return pins


def pinned_paths(data: bytes) -> list[str]:
    """The pits that the lock promises. `validate` reports a lock that cannot be read."""
    try:
        pins = parse(data, layout.PACKS_LOCK)
    except FileError:
        return []
    return [f'{layout.PACKS}/{name}/{inside}' for name in pins for inside in pins[name].pits]


def missing(paths: list[str]) -> list[ProblemRow]:
    """An error for each pack that lacks some of these pinned pits."""
    by_pack: dict[str, list[str]] = {}
    for path in paths:
        by_pack.setdefault(layout.pack_of(path) or '', []).append(path)
    rows = []
    for name, (first, *others) in by_pack.items():
        message = f'{layout.PACKS_LOCK} pins this pit, but it is gone.'
        if others:
            message += f' The pack `{name}` is missing {text.counted(len(others) + 1, "pit")}.'
        rows.append((first, 1, f'{message} {restore(name)}', 'error'))
    return rows


def restore(name: str) -> str:
    return (
        f'Restore it from git, or with `fdd pack update {name}`. '
        f'To differ from the pack, use `overrides` in {layout.CONFIG}.'
    )


def only_adds_packs(change: Change) -> bool:
    if change.after is None:
        return False
    try:
        after = parse(change.after.data or b'', change.path)
        earlier = [parse(version.data or b'', change.path) for version in change.before]
    except FileError:
        return False
    return all(after.get(name) == pin for pins in earlier for name, pin in pins.items())


def redirected(old: bytes, new: bytes) -> set[str]:
    """The packs that both locks have, but from different repositories or folders."""
    try:
        before, after = parse(old, layout.PACKS_LOCK), parse(new, layout.PACKS_LOCK)
    except FileError:  # `validate` fails on it
        return set()
    origins = {name: (pin.source, pin.path) for name, pin in after.items()}
    kept = origins.keys() & before.keys()
    return {name for name in kept if origins[name] != (before[name].source, before[name].path)}


def _check_version(node: yamldoc.Node, path: str) -> None:
    if node.text == str(FORMAT_VERSION):
        return
    if node.text.isdecimal():
        known = f'this release reads version {FORMAT_VERSION}'
        message = f'this lock has format version {node.text}, and {known}. Upgrade fdd-hooks.'
        raise FileError(path, node.line, message)
    raise FileError(path, node.line, f'this lock names no format `version`. {_RESTORE}')


def _pin(reader: NodeReader, key: yamldoc.Node, node: yamldoc.Node) -> Pin:
    if not is_name(key.text):
        reader.fault(key.line, f'`{key.text}` cannot be the name of a pack.')
    fields = reader.fields(node, 'a pack')
    source = reader.text(fields.get('source'), 'source')
    if source is None:
        reader.fault(key.line, f'the pack `{key.text}` has no `source`.')
    return Pin(
        source=source or '',
        rev=reader.text(fields.get('rev'), 'rev'),
        path=reader.text(fields.get('path'), 'path'),
        commit=reader.text(fields.get('commit'), 'commit'),
        release=reader.text(fields.get('release'), 'release'),
        pits={name.text: value.text for name, value in node.get('pits').pairs},
        texts={name.text: value.text for name, value in node.get('texts').pairs},
    )
