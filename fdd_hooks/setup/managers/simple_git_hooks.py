"""simple-git-hooks, which copies one command for each stage from its config into the git hook."""

from __future__ import annotations

import os
import re

from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.setup import git_hooks, plan
from fdd_hooks.setup.config_edit import ConfigEditor
from fdd_hooks.setup.generated import launcher
from fdd_hooks.setup.git_hooks import Hook
from fdd_hooks.setup.managers import calls, js_object, scripts
from fdd_hooks.setup.managers.results import Route, Unreached, Wiring
from fdd_hooks.support import configs
from fdd_hooks.support.errors import FddError

NAME = 'simple-git-hooks'
INSTALL = 'npx simple-git-hooks'

_PACKAGE = 'package.json'
_FILES = (
    *(f'{dot}{NAME}.{extension}' for dot in ('.', '') for extension in ('cjs', 'js', 'mjs')),
    f'.{NAME}.json',
    f'{NAME}.json',
)
_NAMES_A_FILE = re.compile(rf'{NAME} +([\w./-]+\.(?:[cm]?js|json))\b')
_PRELUDE = re.compile(r'#!/bin/sh\n(?:\s*if \[ [^\n]*SIMPLE_GIT_HOOKS.*?\nfi\n)+\n*', re.DOTALL)
# With any of these, `COMMAND && OURS` might skip our call, move it or lose the command's failure.
_NEEDS_SUBSHELL = re.compile(r'[;#\n\\]|(?<![&>])&(?!&)|\b(?:cd|pushd|exec|exit)\b|\$\{')


def config(checkout: Checkout) -> str | None:
    package = calls.package_json(checkout)
    steps = map(str, configs.mapping(package, 'scripts').values())
    named = [os.path.normpath(path) for step in steps for path in _NAMES_A_FILE.findall(step)]
    for path in (*named, *_FILES):
        if os.path.isfile(checkout.path(path)):
            return checkout.relative(os.path.abspath(checkout.path(path)))
    return _PACKAGE if NAME in package else None


def wire(checkout: Checkout, config: str, stage: str, wiring: Wiring) -> None:
    editor = ConfigEditor(checkout, config, wiring.changes) if config.endswith('.json') else None
    try:
        if editor:
            _wire_json(checkout, editor, stage, wiring)
        else:
            _wire_javascript(checkout, config, stage, wiring)
    except FddError as error:
        wiring.left_to_do.append(
            f'In {config}, have `{stage}` end with `{calls.command(stage)}`, '
            f'then run `{INSTALL}`. {error}'
        )


def owns(checkout: Checkout, hook: Hook) -> bool:
    return bool(_PRELUDE.match(hook.text))


def calls_us(checkout: Checkout, hook: Hook) -> bool:
    return calls.find(checkout, hook.text, hook.name) is not None


def connect(checkout: Checkout, hook: Hook, wiring: Wiring) -> None:
    """Edit the copy as the config was edited: its own install would run the team's JavaScript."""
    source = plan.read_text(checkout, hook.script) or ''
    prelude = _PRELUDE.match(source)
    if not prelude or not (git_hooks.is_private(checkout, hook) or checkout.relative(hook.script)):
        return
    command = source[prelude.end() :]
    if calls_us(checkout, hook):
        command = _renewed(command, hook.name)
    else:
        before, after = _surroundings(command, hook.name)
        command = before + command + after
    if prelude[0] + command == source:
        scripts.make_executable(hook, wiring)
    else:
        scripts.put_in_place(hook, plan.encode(prelude[0] + command), None, wiring)


def route(checkout: Checkout, hook: Hook) -> Route:
    prelude = _PRELUDE.match(hook.text)
    assert prelude
    shown = git_hooks.shown(checkout, hook.script)
    call = calls.find(checkout, hook.text[prelude.end() :], hook.name)
    if call is None:
        finding = f'{shown}, from {NAME}, does not check the pits'
        raise Unreached(finding, f'Run `fdd init`, or `{INSTALL}` if its config has our call.')
    return calls.route(call, hook.name, shown)


def _wire_json(checkout: Checkout, editor: ConfigEditor, stage: str, wiring: Wiring) -> None:
    keys = (NAME,) if editor.path == _PACKAGE else ()
    if keys and not isinstance(editor.value[NAME], dict):
        raise FddError(f'Its `{NAME}` is not an object.')
    hooks = configs.mapping(editor.value, *keys)
    command = str(hooks.get(stage) or '')
    if calls.find(checkout, command, stage):
        if wiring.renews and command != _renewed(command, stage):
            editor.put(keys, stage, _renewed(command, stage))
            wiring.changes |= editor.changes()
        return
    if not command and hooks.get('preserveUnused'):
        _check_free(checkout, stage)
    before, after = _surroundings(command, stage)
    editor.put(keys, stage, before + command + after)
    wiring.changes |= editor.changes()


def _wire_javascript(checkout: Checkout, path: str, stage: str, wiring: Wiring) -> None:
    source = plan.read_text(checkout, path, wiring.changes) or ''
    if f'{launcher.PATH} {stage}' in re.sub(r'(?m)^\s*//.*', '', source):
        if wiring.renews:
            _renew_javascript(source, path, stage, wiring)
        return
    document = js_object.ExportedObject(source)
    value = document.raw_value(stage)
    if value is None:
        if document.raw_value('preserveUnused'):
            _check_free(checkout, stage)
        document.add(stage, _command(stage))
    elif value[0] not in '\'"`':
        raise FddError('Its value is not a string.')
    elif not calls.find(checkout, value[1:-1], stage):
        document.surround(stage, *_surroundings(value[1:-1], stage))
    if document.source != source:
        wiring.changes[path] = plan.encode(document.source)


def _renew_javascript(source: str, path: str, stage: str, wiring: Wiring) -> None:
    found = re.search(rf'{re.escape(calls.command(stage))}([\'"`])', source)
    if found:
        quote = found[1]
        ours = js_object.escaped(_command(stage), quote) + quote
        wiring.changes[path] = plan.encode(source.replace(found[0], ours))


def _command(stage: str) -> str:
    """The git hook holds a copy of it, which runs on every branch."""
    return calls.command(stage, start=launcher.START_IF_ANY)


def _renewed(command: str, stage: str) -> str:
    """With a call that finds the launcher in a sparse checkout too."""
    if not command.endswith(calls.command(stage)):
        return command
    return command.removesuffix(calls.command(stage)) + _command(stage)


def _check_free(checkout: Checkout, stage: str) -> None:
    if scripts.is_handwritten(checkout, stage):
        raise FddError(f'That would write over your own {stage} hook, so put its commands first.')


def _surroundings(command: str, stage: str) -> tuple[str, str]:
    """What goes before and after a team's command, so that ours follows it."""
    ours = _command(stage)
    if not command.strip():
        return '', ours
    if not _NEEDS_SUBSHELL.search(command):
        return '', f' && {ours}'
    if '#' in command or '<<' in command:
        return '( ', f'\n) && {ours}'
    return '( ', f' ) && {ours}'
