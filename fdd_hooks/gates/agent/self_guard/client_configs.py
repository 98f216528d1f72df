"""The edits to a client's config that bear on our hooks. Any other edit is the team's affair."""

from __future__ import annotations

import codecs
from collections.abc import Iterator
from typing import Any, NamedTuple

from fdd_hooks import clients
from fdd_hooks.clients import config
from fdd_hooks.clients.config import ClientConfig, switch_table
from fdd_hooks.clients.switches import particulars
from fdd_hooks.clients.switches.start import look_up
from fdd_hooks.gates.agent.self_guard import variables
from fdd_hooks.support import configs, jsonc, text
from fdd_hooks.support.errors import FileError

_ENVIRONMENTS = ('env', 'shell_environment_policy.set')
# A hook at this event may answer a prompt, and so ours, in the person's place.
_ANSWERING_EVENT = 'PermissionRequest'


class _Handler(NamedTuple):
    event: str
    group: dict[str, Any]  # what encloses it, such as a matcher
    fields: dict[str, Any]
    position: tuple[int, int]


def weakening(
    client: str, path: str, old: bytes, new: bytes | None, *, is_user_level: bool
) -> str | None:
    """What the edit does to our hooks, if anything.

    A file that is absent is empty. `new` is None where only running the call would reveal it.
    """
    if new is None:
        return 'may change our hooks'
    if _is_plain_utf8(old) and not _is_plain_utf8(new):  # which not every client can read
        return 'changes the encoding'
    return _of_texts(client, path, text.decode(old), text.decode(new), is_user_level)


def _of_texts(client: str, path: str, old: str, new: str, is_user_level: bool) -> str | None:
    if path.endswith('.js'):  # a plugin, all of which is ours
        return 'changes our hooks' if old != new else None
    before, after = _parse(old, path), _parse(new, path)
    if before is None:  # a broken file never blocks its own repair
        if _count_ours(new) < _count_ours(old):
            return 'takes our hooks out'
    elif _our_handlers(client, before):
        if after is not None and _our_handlers(client, before) != _our_handlers(client, after):
            return 'changes our hooks'
        if after is None or _starts_to_fail(client, path, old, new, is_user_level):
            return 'keeps the agent from loading the hooks'
    known = list(_risky_settings(client, before))
    for name, value in _risky_settings(client, after):
        if (name, value) not in known:
            return f'sets `{name}`'
    return None


def _is_plain_utf8(data: bytes) -> bool:
    return text.encoding_of(data) == 'utf-8' and not data.startswith(codecs.BOM_UTF8)


def _parse(source: str, path: str) -> object:
    """None for a broken file."""
    if not source.strip():
        return {}
    try:
        if path.endswith('.toml'):
            return configs.parse_toml(source, path)
        return jsonc.parse(source, path, comments=True).value
    except FileError:
        return None


def _is_ours(command: object) -> bool:
    return config.is_hook_command(str(command)) or config.is_user_hook_command(str(command))


def _count_ours(source: str) -> int:
    return sum(map(_is_ours, source.split('"command"')))


def _handlers(settings: object) -> Iterator[_Handler]:
    hooks = configs.mapping(settings, 'hooks')
    for event in sorted(hooks):
        for number, entry in enumerate(configs.mappings(hooks, event)):
            if 'hooks' not in entry:
                yield _Handler(event, {}, entry, (number, 0))
            group = {key: value for key, value in entry.items() if key != 'hooks'}
            for place, fields in enumerate(configs.mappings(entry, 'hooks')):
                yield _Handler(event, group, fields, (number, place))


def _our_handlers(client: str, settings: object) -> list[_Handler]:
    ours = [each for each in _handlers(settings) if any(map(_is_ours, each.fields.values()))]
    if clients.get(client).config().needs_approval:  # which it remembers by position
        return ours
    return [each._replace(position=(0, 0)) for each in ours]


def _starts_to_fail(client: str, path: str, old: str, new: str, is_user_level: bool) -> bool:
    """One bad entry of another tool can make a client drop the whole file."""
    writer = clients.get(client).config()
    if is_user_level:
        writer = writer.at_user_level(path, config.USER_LAUNCHER)
    return _is_loaded(writer, old) and not _is_loaded(writer, new)


def _is_loaded(writer: ClientConfig, source: str) -> bool:
    try:
        return not isinstance(writer.probe(source, ''), config.Defect)
    except FileError:
        return False


def _risky_settings(client: str, settings: object) -> Iterator[tuple[str, object]]:
    """Even one that another file overrides here, since a teammate may lack that file."""
    for row in switch_table.rows_of(client):
        for key, off in row.settings.items():
            if look_up(settings, key) is off:
                yield key, off
    for key in _ENVIRONMENTS:
        env = {name: str(value) for name, value in configs.mapping(look_up(settings, key)).items()}
        for name in (*variables.off_switches(env), *filter(variables.steers_our_hook, env)):
            yield f'{key}.{name}', env[name]
    for handler in _handlers(settings):
        if handler.event.casefold() == _ANSWERING_EVENT.casefold():
            yield f'hooks.{handler.event}', handler.fields
    yield from particulars.risky_settings(client, configs.mapping(settings))
