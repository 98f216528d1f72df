"""Our plugin, as each client records it: whether it is on, and where it lies."""

from __future__ import annotations

import fnmatch
import glob
import os
from collections.abc import Iterator

from fdd_hooks.clients import switches
from fdd_hooks.clients.config import Switch, switch_table
from fdd_hooks.clients.switches import start as starts
from fdd_hooks.clients.switches.start import Layer, Start
from fdd_hooks.pits import layout
from fdd_hooks.support import configs

NAME = 'fdd-hooks'  # of the plugin, and of the marketplace that this project is
LAUNCHER = 'plugin/hook.sh'
CLIENTS = ('claude', 'gemini', 'codex', 'copilot')

_GEMINI_FOLDER = '.gemini/extensions'
_GEMINI_SWITCHES = f'{_GEMINI_FOLDER}/extension-enablement.json'


def is_named(word: str) -> bool:
    """A firm may list it in a marketplace of its own."""
    name, _, _marketplace = word.partition('@')
    return name == NAME


def is_enabled(client: str, start: Start) -> bool:
    if client == 'gemini':
        return folder(client, start) is not None and _is_enabled_in_gemini(start)
    return _enabling_layer(client, start) is not None


def folder(client: str, start: Start) -> str | None:
    """Where the client has it, if it does."""
    found = [each for each in _candidates(client, start) if os.path.isfile(f'{each}/{LAUNCHER}')]
    return max(found, key=os.path.getmtime, default=None)


def cache() -> str:
    """Where it keeps the copy that it has installed."""
    return os.path.join(layout.xdg_folder('XDG_CACHE_HOME', '.cache'), 'fdd-hooks', 'plugin')


def switches_against(client: str, start: Start) -> list[Switch]:
    """Those of a user-level hook, less the lockdowns that leave this plugin on."""
    harmless = ['strictPluginOnlyCustomization']
    layer = _enabling_layer(client, start)
    if layer and layer.scope == 'managed':
        harmless.append('allowManagedHooksOnly')
    found = switches.find(client, start.root, is_user_level=True)
    return [switch for switch in found if switch.setting not in harmless]


def _enabling_layer(client: str, start: Start) -> Layer | None:
    """The first file that lists an id decides for it."""
    decided = set()
    for layer in _layers(client, start):
        listed = dict(configs.mapping(layer.content, 'enabledPlugins'))
        for name, table in configs.mapping(layer.content, 'plugins').items():
            listed[name] = configs.mapping(table).get('enabled', True)
        for name in filter(is_named, listed):
            if listed[name] is True and name not in decided:
                return layer
            decided.add(name)
    return None


def _is_enabled_in_gemini(start: Start) -> bool:
    """The last glob that fits the folder decides, and `!` turns it off."""
    if chosen := start.values('--extensions', '-e'):  # with these, it loads no others
        return NAME in ','.join(chosen).split(',')
    content = _load('gemini', _GEMINI_SWITCHES, start)
    rules = configs.mapping(content, NAME).get('overrides')
    here = f'{start.root.replace(os.sep, "/")}/'
    for rule in reversed(rules if isinstance(rules, list) else []):
        if fnmatch.fnmatchcase(here, str(rule).removeprefix('!')):
            return not str(rule).startswith('!')
    return True


def _candidates(client: str, start: Start) -> Iterator[str]:
    home = start.user_folder(client)
    if client == 'claude':
        installed = configs.mapping(
            _load(client, 'plugins/installed_plugins.json', start), 'plugins'
        )
        for name in filter(is_named, installed):
            yield from (str(each.get('installPath')) for each in configs.mappings(installed, name))
    elif client == 'codex':
        yield from glob.glob(f'{glob.escape(home)}/plugins/cache/*/{NAME}/*')
    elif client == 'copilot':
        yield from glob.glob(f'{glob.escape(home)}/installed-plugins/*/{NAME}')
        for layer in _layers(client, start):  # from a local folder it copies nothing
            source = configs.mapping(layer.content, 'extraKnownMarketplaces', NAME, 'source')
            yield str(source.get('path'))
    elif client == 'gemini':
        yield os.path.join(home, _GEMINI_FOLDER, NAME)
        record = _load(client, f'{_GEMINI_FOLDER}/{NAME}/.gemini-extension-install.json', start)
        if configs.mapping(record).get('type') == 'link':
            yield str(configs.mapping(record).get('source'))


def _layers(client: str, start: Start) -> list[Layer]:
    row, *_ = switch_table.rows_of(client)
    return [*starts.of_options(row, start), *starts.of_files(row, start)]


def _load(client: str, name: str, start: Start) -> object:
    row, *_ = switch_table.rows_of(client)
    return starts.load(os.path.join(start.user_folder(client), name), row, start)
