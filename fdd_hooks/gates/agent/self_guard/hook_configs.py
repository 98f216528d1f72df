"""The edits to a hook manager's config that would take our call out, or switch it off."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from typing import Any

from fdd_hooks.repo.change import Change, FileContent
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.support import configs, files
from fdd_hooks.support.errors import FileError

_STAGES = ('pre-commit', 'pre-merge-commit', 'commit-msg')
_PACKAGE = 'package.json'
_SIMPLE = 'simple-git-hooks'
# These keys bear on every hook in the config, or on every job of a lefthook stage.
_RUNNER_KEYS = ('files', 'exclude', 'default_stages', 'default_install_hook_types', 'ci')
_LEFTHOOK_KEYS = ('skip', 'only', 'exclude_tags', 'exclude', 'files')
_RUNNER = re.compile(r'(?:.*/)?(?:[^/]*pre-commit-config[^/]*\.ya?ml|prek\.toml)')
_CONFIG_OPTION = re.compile(
    r"""\b(?:hook-impl|(?:pre-commit|prek) run)\b.*?(?:--config[= ]|-c )"""
    r"""(?:["'](?P<quoted>[^"']+)|(?P<bare>[^\s)"']+))"""
)
_OUR_ID = re.compile(r"""\bid["']?\s*[:=]\s*["']?fdd-""")
_LEFTHOOK = re.compile(r'(?:\.|\.config/)?lefthook(?P<local>-local)?\.(?:ya?ml|jsonc?|toml)')
_SIMPLE_FILE = re.compile(rf'\.?{_SIMPLE}\.(?:[cm]?js|json)')
_OUR_CALL = re.compile(r'^(?!\s*(?:#|//)).*?(\.fdd/launch\.sh.*?),?\s*$', re.MULTILINE)


def is_weakened(change: Change, line: str | None, checkout: Checkout) -> bool:
    """`line` is the shell line that makes the change, if one does."""
    entries = _reader(change.path)
    if entries is None and change.path in named_configs(checkout):
        entries = _runner_entries
    if entries is None:
        return False
    before = change.before[0] if change.before else None
    is_local = '-local.' in change.path
    if _adds_a_source(change):
        return True
    if before is None and not is_local:
        return _displaces_a_config(change)
    if not is_local and (before is None or 'fdd' not in before.text):
        return False
    old = _read(entries, before, change.path)
    if change.after is None:
        return bool(old) and not is_local
    if change.after.data is None:
        # Most tools that rewrite package.json have no interest in its hooks.
        words = (_SIMPLE, 'fdd', 'commit')
        return change.path != _PACKAGE or any(word in (line or '') for word in words)
    return old is not None and old != _read(entries, change.after, change.path)


def named_configs(checkout: Checkout) -> list[str]:
    """Those that the git hooks give to pre-commit or prek, as after `install --config`."""
    found = []
    for folder in (os.path.join(checkout.common_dir, 'hooks'), checkout.path('.husky')):
        for stage in _STAGES:
            script = os.fsdecode(files.read(os.path.join(folder, stage)) or b'')
            for option in _CONFIG_OPTION.finditer(script):
                path = os.path.normpath(checkout.path(option['quoted'] or option['bare']))
                found.append(checkout.relative(path))
    return sorted(set(filter(None, found)))


def _adds_a_source(change: Change) -> bool:
    """The launcher installs the copy that such an entry names, and judges with it."""
    if '/' in change.path or not _RUNNER.fullmatch(change.path) or change.after is None:
        return False
    had_one = any(_OUR_ID.search(version.text) for version in change.before)
    return not had_one and bool(_OUR_ID.search(change.after.text))


def _displaces_a_config(change: Change) -> bool:
    """A manager reads only the first config that it finds."""
    path = change.path
    is_config = path == 'prek.toml' or _LEFTHOOK.fullmatch(path) or _SIMPLE_FILE.fullmatch(path)
    return bool(is_config and change.after and 'fdd' not in change.after.text)


def _reader(path: str) -> Callable[[str, str], list[Any]] | None:
    if _RUNNER.fullmatch(path):
        return _runner_entries
    if _LEFTHOOK.fullmatch(path):
        return _lefthook_entries
    if path == _PACKAGE or (_SIMPLE_FILE.fullmatch(path) and path.endswith('.json')):
        return _json_calls
    if _SIMPLE_FILE.fullmatch(path) or path.rpartition('/')[2] in _STAGES:
        return _script_calls
    return None


def _read(
    entries: Callable[[str, str], list[Any]], content: FileContent | None, path: str
) -> list[Any] | None:
    """None for a broken file, which never blocks its own repair."""
    if content is None:
        return []
    try:
        return entries(content.text, path)
    except FileError:
        return None


def _runner_entries(source: str, path: str) -> list[Any]:
    top = configs.mapping(configs.parse(source, path))
    return [top.get(key) for key in _RUNNER_KEYS] + [
        (repo.get('repo'), repo.get('rev'), hook)
        for repo in configs.mappings(top, 'repos')
        for hook in configs.mappings(repo, 'hooks')
        if str(hook.get('id')).startswith('fdd-')
    ]


def _lefthook_entries(source: str, path: str) -> list[Any]:
    top = configs.parse(source, path)
    found: list[Any] = []
    for stage in _STAGES:
        hook = configs.mapping(top, stage)
        jobs = [*configs.mapping(hook, 'commands').items(), *configs.mappings(hook, 'jobs')]
        found += [(stage, job) for job in jobs if 'fdd' in str(job)]
        for key in _LEFTHOOK_KEYS:
            if key in hook and (key != 'exclude_tags' or 'fdd' in str(hook[key])):
                found.append((stage, key, hook[key]))
    return found


def _json_calls(source: str, path: str) -> list[Any]:
    top = configs.mapping(configs.parse(source, path))
    if path == _PACKAGE:
        top = {**configs.mapping(top, 'scripts'), **configs.mapping(top, _SIMPLE)}
    calls = [(key, _OUR_CALL.findall(str(command))) for key, command in top.items()]
    return sorted((key, found) for key, found in calls if found)


def _script_calls(source: str, path: str) -> list[Any]:
    """From our call to the end of its line: the team's command before it is theirs to edit."""
    return _OUR_CALL.findall(source)
