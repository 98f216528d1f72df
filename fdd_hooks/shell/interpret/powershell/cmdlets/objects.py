"""The cmdlets that make, filter and pass on values."""

from __future__ import annotations

import os

from fdd_hooks.shell.interpret.powershell import dotnet, operators, values
from fdd_hooks.shell.interpret.powershell.values import ScriptBlock, text_of, texts
from fdd_hooks.shell.model import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.shell.interpret.powershell.cmdlet import Cmdlet
    from fdd_hooks.shell.interpret.powershell.values import Value


def unknown(_: Cmdlet) -> Value:
    return [UNKNOWN]


def echo(cmdlet: Cmdlet) -> Value:
    return cmdlet.input() + [item for value in cmdlet.bound.extra for item in value]


def as_text(cmdlet: Cmdlet) -> Value:
    return [values.stream_of(cmdlet.input()).text()]


def measure(cmdlet: Cmdlet) -> Value:
    is_counted = isinstance(cmdlet.piped, list) and not cmdlet.bound.words
    return [{'count': operators.member(cmdlet.input(), 'count')} if is_counted else UNKNOWN]


def new(cmdlet: Cmdlet) -> Value:
    owner = cmdlet.text('typename').lower().removeprefix('system.')
    arguments = [[item] for item in cmdlet.get('argumentlist')]
    return cmdlet.get('property') or dotnet.static(cmdlet.shell, owner, 'new', arguments)


def location(cmdlet: Cmdlet) -> Value:
    return cmdlet.shell.variable('pwd')


def program(cmdlet: Cmdlet) -> Value:
    """Of a program's path, only the name matters."""
    name = cmdlet.text('name')
    return [values.File(f'{UNKNOWN}/{name}')]


def join_path(cmdlet: Cmdlet) -> Value:
    rest = [cmdlet.get('childpath'), cmdlet.get('additionalchildpath'), *cmdlet.bound.extra]
    parts = [text for value in rest for text in texts(value)]
    return [values.joined_path(path, *parts) for path in texts(cmdlet.named() or cmdlet.input())]


def split_path(cmdlet: Cmdlet) -> Value:
    if cmdlet.bound.unknown:
        return [UNKNOWN]
    part = os.path.basename if cmdlet.has('leaf') else os.path.dirname
    return [part(path) if UNKNOWN not in path else UNKNOWN for path in cmdlet.paths()]


def set_variable(cmdlet: Cmdlet) -> None:
    cmdlet.shell.assign(cmdlet.text('name'), cmdlet.get('value') or cmdlet.input())


def set_alias(cmdlet: Cmdlet) -> None:
    cmdlet.shell.aliases[cmdlet.text('name').lower()] = cmdlet.text('value')


def sort(cmdlet: Cmdlet) -> Value:
    items = sorted(cmdlet.input(), key=lambda item: text_of([item]).lower())
    if cmdlet.text('property').lower() not in ('', 'name', 'fullname'):
        return [UNKNOWN, *items]  # the unknown item keeps `select` from trusting the order
    return items[::-1] if cmdlet.has('descending') else items


def select(cmdlet: Cmdlet) -> Value:
    items = cmdlet.input()
    if values.is_known(items):
        items = items[cmdlet.number('skip') :][: cmdlet.number('first')]
        items = items[-(cmdlet.number('last') or 0) : -(cmdlet.number('skiplast') or 0) or None]
        if (index := cmdlet.number('index')) is not None:
            items = items[index : index + 1]
    name = cmdlet.text('expandproperty').lower()
    return operators.member(items, name) if name else items


def where(cmdlet: Cmdlet) -> Value:
    """What may pass the test is kept."""
    shell, test, items = cmdlet.shell, cmdlet.get('property'), cmdlet.input()
    operator = '-in' if cmdlet.has('in') else '-' + ''.join(cmdlet.bound.unknown).lower()
    shell.is_shown = False
    kept = []
    for item in items:
        if test and isinstance(test[0], ScriptBlock):
            result = shell.for_each(test[0], [item])
        else:
            result = operators.member([item], text_of(test).lower())
            if operator == '-not':
                result = values.negated(result)
            elif operator != '-':
                result = operators.binary(operator, result, cmdlet.get('value'), shell.budget)
        if values.truth(result) is not False:
            kept.append(item)
    return kept


def for_each(cmdlet: Cmdlet) -> Value:
    shell, items = cmdlet.shell, cmdlet.input()
    cmdlet.record()
    given = [cmdlet.get('begin'), cmdlet.get('process'), *cmdlet.bound.extra, cmdlet.get('end')]
    scripts = [item for value in given for item in value if isinstance(item, ScriptBlock)]
    if not scripts:
        name = cmdlet.text('process').lower()
        if name == 'delete' or cmdlet.bound.extra:
            return dotnet.method(shell, items, name, cmdlet.bound.extra)
        return operators.member(items, name)
    has_begin = bool(cmdlet.get('begin') or cmdlet.bound.extra)
    output = []
    for place, script in enumerate(scripts):
        output += shell.for_each(script, items) if place == has_begin else shell.run(script)
    return output
