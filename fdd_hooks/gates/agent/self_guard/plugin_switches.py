"""The calls that would disable our plugin, uninstall it, or change its files."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import replace

from fdd_hooks import clients
from fdd_hooks.clients import plugin
from fdd_hooks.clients.switches.start import Start
from fdd_hooks.gates.agent.predict.tool_call import ToolCall
from fdd_hooks.gates.agent.self_guard import client_switches
from fdd_hooks.pits import personal
from fdd_hooks.shell.model import UNKNOWN, Command
from fdd_hooks.support import paths

_NOUNS = {'plugin', 'plugins', 'extension', 'extensions'}
_VERBS = {'disable', 'uninstall', 'remove', 'rm'}


def objections(call: ToolCall) -> Iterator[str]:
    if not client_switches.is_on(call):
        return
    assert call.resolver.home
    start = Start(call.resolver.home.root, is_user_level=True)
    for command in call.reading.commands if call.reading else ():
        if _turns_it_off(command, start) or _takes_it_away(command, start):
            yield 'this turns the fdd-hooks plugin off'
    if written := client_switches.new_contents(call, lambda path: True):
        yield from _of_writes(start, replace(start, written=written))


def _turns_it_off(command: Command, start: Start) -> bool:
    program, *words = command.words
    client = clients.started_by(program)
    if client not in plugin.CLIENTS or not {'--help', '-h'}.isdisjoint(words):
        return False
    assert client
    if not _NOUNS.isdisjoint(words) and not _VERBS.isdisjoint(words):
        if any(map(plugin.is_named, words)):
            return True
        may_mean_it = any(word in ('--all', '-a') or UNKNOWN in word for word in words)
        return may_mean_it and plugin.is_enabled(client, start)
    given = replace(start, words=words, cwd=command.cwd or '')
    return plugin.is_enabled(client, start) and not plugin.is_enabled(client, given)


def _takes_it_away(command: Command, start: Start) -> bool:
    """The shell reader lists no files of a folder that is outside the repository."""
    program, *operands = command.words
    if program == 'mv':
        operands = operands[:-1]
    elif program != 'rm':
        return False
    here = command.cwd or start.root
    removed = [os.path.realpath(paths.absolute(each, here)) for each in operands if each]
    folders = filter(None, (_folder(client, start) for client in plugin.CLIENTS))
    return any(paths.holds(path, folder) for folder in folders for path in removed)


def _folder(client: str, start: Start) -> str | None:
    """None too where the repository is the plugin's own checkout, which the agent works on."""
    folder = plugin.folder(client, start)
    if folder is None or not plugin.is_enabled(client, start):
        return None
    folder = os.path.realpath(folder)
    return None if paths.holds(start.root, folder) else folder


def _of_writes(now: Start, then: Start) -> Iterator[str]:
    for client in plugin.CLIENTS:
        if not plugin.is_enabled(client, now):
            continue
        if not plugin.is_enabled(client, then):
            yield f'this turns the fdd-hooks plugin off in {clients.get(client).TITLE}'
        folder = _folder(client, now)
        if folder is None:
            continue
        for path, content in then.written.items():
            redirects_it = content != b'' and paths.holds(os.path.realpath(plugin.cache()), path)
            if redirects_it or paths.holds(folder, path):
                yield f'this changes {personal.shown(path)}, which the fdd-hooks plugin runs'
