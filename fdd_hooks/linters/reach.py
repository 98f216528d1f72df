"""Whether a config's globs leave a check any file, tried on made-up paths."""

from __future__ import annotations

import fnmatch
import os
import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from fdd_hooks.repo import git
from fdd_hooks.support import globs

ORDINARY = 'ordinary'  # a name that no config singles out

_TOKEN = re.compile(r'(?<![^/])\*\*/|(?<![^/])\*\*$|\*+|\?|\[[!^]?\]?[^\]]*\]|\\?.')


def samples(patterns: Iterable[str], extensions: Sequence[str]) -> Iterator[str]:
    """Ordinary paths first, then every folder that a glob names with every file that one names."""
    folders = ['', ORDINARY, f'{ORDINARY}/{ORDINARY}']
    names = [f'{ORDINARY}.{extension}' for extension in extensions]
    for pattern in patterns:
        for glob in _alternatives(pattern.lstrip('!')):
            example = _TOKEN.sub(_filled_in, glob)
            folder, name = posixpath.split(example)
            folders.append(folder)
            if extension_of(name) in extensions:
                names.append(name)
            elif glob.endswith('*'):
                names += [f'{name}.{extension}' for extension in extensions]
            if not extension_of(name):
                folders.append(example)
    for folder in dict.fromkeys(folders):
        for name in dict.fromkeys(names):
            yield posixpath.join(folder, name)


def matches(pattern: str, path: str, *, star_crosses: bool) -> bool:
    """With `star_crosses`, `*` also matches a slash."""
    return any(each.fullmatch(path) for each in _compiled(pattern, star_crosses))


def with_folders(path: str) -> list[str]:
    parts = path.split('/')
    return ['/'.join(parts[:depth]) for depth in range(len(parts), 0, -1)]


def extension_of(path: str) -> str:
    _, extension = posixpath.splitext(path)
    return extension.removeprefix('.')


def files(root: str) -> list[str]:
    """Those that git tracks, or would."""
    if not os.path.exists(os.path.join(root, '.git')):
        return []
    return git.fields(git.run(root, 'ls-files', '-z', '--cached', '--others', '--exclude-standard'))


def _alternatives(pattern: str) -> list[str]:
    pattern = re.sub(r'\{([^{},]*)\}', r'\1', pattern.removeprefix('./').rstrip('/'))
    try:
        return globs.expand_braces(pattern)
    except ValueError:  # too many to try
        return [pattern]


@cache
def _compiled(pattern: str, star_crosses: bool) -> list[re.Pattern[str]]:
    compiled = []
    for glob in _alternatives(pattern):
        parts = [_translated(token, star_crosses) for token in _TOKEN.findall(glob)]
        compiled.append(re.compile(''.join(parts)))
    return compiled


def _translated(token: str, star_crosses: bool) -> str:
    if token == '**/':
        return '(?:.*/)?'
    if token == '**' or (token.startswith('*') and star_crosses):
        return '.*'
    if token.startswith('*'):
        return '[^/]*'
    if token == '?':
        return '[^/]'
    if _is_class(token):
        return fnmatch.translate(token.replace('[^', '[!', 1))[:-2]  # less its `\Z`
    return re.escape(token[-1])


def _filled_in(found: re.Match[str]) -> str:
    token = found[0]
    if token == '**/':
        return ''
    if token.startswith('*'):
        return ORDINARY
    if token == '?' or token.startswith(('[!', '[^')):
        return 'q'
    if _is_class(token):
        return token[1]
    return token[-1]


def _is_class(token: str) -> bool:
    return token.startswith('[') and len(token) > 1
