"""Find what switches our hooks off in a client: now, or as a command would start it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from fdd_hooks import clients
from fdd_hooks.clients.config import Switch, switch_table
from fdd_hooks.clients.switches import particulars
from fdd_hooks.clients.switches import start as starts
from fdd_hooks.clients.switches.start import Layer, Start

ENVIRONMENT = 'the environment'


def find(client: str, root: str, *, is_user_level: bool = False) -> list[Switch]:
    """What is in effect for a client that is started there, in this process's environment."""
    return at_start(client, Start(root, is_user_level))


def at_start(client: str, start: Start) -> list[Switch]:
    found = []
    for row in switch_table.rows_of(client):
        for switch in _of_row(row, start):
            if not (start.is_user_level and switch.setting in row.project_only):
                found.append(switch)
    return list(dict.fromkeys(found))


def advice(switch: Switch) -> str:
    if switch.path == ENVIRONMENT:
        return 'Unset that variable where you start the agent.'
    managed_folders = tuple(row.system_folder() for row in switch_table.ROWS if row.system_folders)
    if switch.path.startswith(managed_folders):
        return "Ask this machine's administrator to remove that setting."
    return 'Remove that setting.'


def _of_row(row: switch_table.Row, start: Start) -> Iterator[Switch]:
    layers = [*starts.of_options(row, start), *starts.of_files(row, start)]
    managed = [layer for layer in layers if layer.scope == 'managed']
    others = [layer for layer in layers if layer.scope != 'managed']
    yield from _of_settings(row.settings, managed + others)
    yield from _of_settings(row.managed_settings, managed)
    for name, values in row.variables.items():
        if start.env.get(name, '').strip().lower() in values:
            yield Switch(ENVIRONMENT, name)
    for option in row.options:
        if option in start.words or 'true' in start.values(option):
            yield Switch(starts.COMMAND_LINE, option)
    for variable in (clients.user_variable(row.client), 'HOME'):
        if start.moves(variable) and (start.is_user_level or row.keeps_trust_at_home):
            yield Switch(ENVIRONMENT, variable)
    if row.client in particulars.BY_CLIENT:
        yield from particulars.BY_CLIENT[row.client](row, start, layers)


def _of_settings(off_values: Mapping[str, bool], layers: list[Layer]) -> Iterator[Switch]:
    for key, off in off_values.items():
        for layer in layers:
            value = starts.look_up(layer.content, key)
            if value is off or (isinstance(value, list) and 'hooks' in value):
                yield Switch(layer.name, key)
            if value is not None:
                break
