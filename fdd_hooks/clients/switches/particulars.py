"""The switches that are more than a name and a value, and so fit no column of the table."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from fdd_hooks import clients
from fdd_hooks.clients.config import Switch, is_hook_command, is_user_hook_command
from fdd_hooks.clients.config.switch_table import Row
from fdd_hooks.clients.switches import start as starts
from fdd_hooks.clients.switches.start import COMMAND_LINE, Layer, Start, look_up
from fdd_hooks.pits import personal
from fdd_hooks.support import configs

_ONLY_AT_LAUNCH = ('CLAUDE_CODE_RESTRICTED',)  # no file can set these, and a project's none at all


class _Handler(NamedTuple):
    event: str
    group: int  # the position of its group under that event
    position: int
    fields: dict[str, str]


def _of_claude(row: Row, start: Start, layers: list[Layer]) -> Iterator[Switch]:
    needed = 'user' if start.is_user_level else 'project'
    for sources in start.values('--setting-sources')[:1]:
        if needed not in map(str.strip, sources.split(',')):
            yield Switch(COMMAND_LINE, '--setting-sources')
    state = os.path.join(start.env.get('CLAUDE_CONFIG_DIR') or '~', '.claude.json')
    state = start.absolute(state)
    for layer in (*layers, Layer('user', personal.shown(state), starts.load(state, row, start))):
        for name, value in configs.mapping(layer.content, 'env').items():
            is_off = str(value).lower() in row.variables.get(name, ())
            if is_off and layer.scope != 'project' and name not in _ONLY_AT_LAUNCH:
                yield Switch(layer.name, f'env.{name}')
    for main_root in start.roots()[1:]:
        path = os.path.join(main_root, '.claude', 'settings.local.json')
        if look_up(starts.load(path, row, start), 'disableAllHooks') is True:
            yield Switch(personal.shown(path), 'disableAllHooks')


def _of_gemini(row: Row, start: Start, layers: list[Layer]) -> Iterator[Switch]:
    path = _our_config(row, start, start.root)
    ours = _our_handlers(starts.load(path, row, start), start)
    names = [handler.fields['name'] for handler in ours if 'name' in handler.fields]
    is_trusted = start.env.get('GEMINI_CLI_TRUST_WORKSPACE') == 'true'
    for layer in layers:
        for key in ('hooksConfig.disabled', 'hooks.disabled'):
            listed = look_up(layer.content, key)
            entries = listed if isinstance(listed, list) else []
            if any(entry in names or _is_ours(entry, start) for entry in entries):
                yield Switch(layer.name, key)
        if _nearest_rule(layer, start.root) == 'DO_NOT_TRUST' and not is_trusted:
            yield Switch(layer.name, 'DO_NOT_TRUST')


def _nearest_rule(layer: Layer, root: str) -> object:
    rules = configs.mapping(layer.content)
    covering = [folder for folder in rules if Path(root).is_relative_to(folder)]
    return rules[max(covering, key=len)] if covering else None


def _of_codex(row: Row, start: Start, layers: list[Layer]) -> Iterator[Switch]:
    features = start.values('--disable')
    if 'features' in start.words:
        features += start.values('disable')
    for feature in features:
        if f'features.{feature}' in row.settings:
            yield Switch(COMMAND_LINE, f'features.{feature}')
    for profile in start.values('--profile', '-p')[:1]:
        path = os.path.join(start.user_folder(row.client), f'{profile}.config.toml')
        content = starts.load(path, row, start)
        for key, off in row.settings.items():
            if look_up(content, key) is off:
                yield Switch(personal.shown(path), key)
    for layer in layers:
        for root in start.roots():
            is_distrusted = look_up(layer.content, f'projects.{root}.trust_level') == 'untrusted'
            if is_distrusted and not start.is_user_level:
                yield Switch(layer.name, 'trust_level')
        for key in _codex_state_keys(row, start):
            if look_up(layer.content, f'hooks.state.{key}.enabled') is False:
                yield Switch(layer.name, f'hooks.state."{key}".enabled')


def _codex_state_keys(row: Row, start: Start) -> Iterator[str]:
    """`/hooks` turns one hook off by its file, event and position."""
    *_, main_root = start.roots()
    path = _our_config(row, start, main_root)
    for handler in _our_handlers(starts.load(path, row, start), start):
        spelt = ''.join(f'_{char.lower()}' if char.isupper() else char for char in handler.event)
        yield f'{path}:{spelt.removeprefix("_")}:{handler.group}:{handler.position}'


def _of_copilot(row: Row, start: Start, layers: list[Layer]) -> Iterator[Switch]:
    if start.values('--config-dir'):  # another home folder
        yield Switch(COMMAND_LINE, '--config-dir')
    for key in row.settings:
        if 'config' in start.words and not {'true', 'on'}.isdisjoint(start.values(key)):
            yield Switch(COMMAND_LINE, key)


def _of_opencode(row: Row, start: Start, layers: list[Layer]) -> Iterator[Switch]:
    """In version 2, an entry with a minus disables the plugins that it names."""
    ours = 'fdd-hooks-user' if start.is_user_level else 'fdd-hooks'
    for layer in layers:
        for key in ('plugins', 'plugin'):
            listed = look_up(layer.content, key)
            entries = listed if isinstance(listed, list) else []
            about_us = [entry for entry in entries if entry in ('*', '-*', ours, f'-{ours}')]
            if about_us and about_us[-1].startswith('-'):
                yield Switch(layer.name, f'{key}: {about_us[-1]}')


def _our_config(row: Row, start: Start, root: str) -> str:
    if start.is_user_level:
        return clients.user_config(row.client)
    return os.path.join(root, clients.get(row.client).CONFIG)


def _our_handlers(content: object, start: Start) -> Iterator[_Handler]:
    hooks = configs.mapping(content, 'hooks')
    for event in hooks:
        for group_position, group in enumerate(configs.mappings(hooks, event)):
            for position, handler in enumerate(configs.mappings(group, 'hooks')):
                if _is_ours(handler.get('command'), start):
                    yield _Handler(event, group_position, position, handler)


def _is_ours(command: object, start: Start) -> bool:
    if start.is_user_level:
        return is_user_hook_command(str(command))
    return is_hook_command(str(command))


BY_CLIENT: dict[str, Callable[[Row, Start, list[Layer]], Iterator[Switch]]] = {
    'claude': _of_claude,
    'gemini': _of_gemini,
    'codex': _of_codex,
    'copilot': _of_copilot,
    'opencode': _of_opencode,
}


def risky_settings(client: str, settings: dict[str, Any]) -> Iterator[tuple[str, object]]:
    """We could not read the lines of another shell. A plugin's name after `-` switches it off."""
    if client != 'opencode':
        return
    if 'shell' in settings:
        yield 'shell', settings['shell']
    for key in ('plugin', 'plugins'):
        listed = settings.get(key)
        for entry in listed if isinstance(listed, list) else ():
            if str(entry).startswith('-'):
                yield key, entry
