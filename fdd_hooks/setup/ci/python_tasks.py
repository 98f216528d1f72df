"""The commands of tox's environments and of nox's sessions."""

from __future__ import annotations

import ast
import configparser
import contextlib
import re
from collections.abc import Iterator
from typing import Any

from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.setup.ci import tasks
from fdd_hooks.setup.ci.step import Step, read
from fdd_hooks.shell.model import UNKNOWN
from fdd_hooks.support import configs
from fdd_hooks.support.errors import FileError

_POSITIONAL = re.compile(r'\{posargs(?::([^{}]*))?\}')
_FACTORS = re.compile(r'\s*([\w,-]+): +(.*)')
_VARIABLE = re.compile(r'(\w+) *= *(.*)')


def of_tox(checkout: Checkout, args: list[str], step: Step) -> Iterator[Step]:
    if '--notest' in args:
        return
    names = _names(','.join(tasks.take(args, '-e')) or step.env.get('TOXENV', ''))
    if tasks.take(args, '-m', '-f') or '${' in step.env.get('TOXENV', ''):
        names = [UNKNOWN]
    for name in ('tox.ini', 'setup.cfg'):
        yield from _of_tox_ini(read(checkout, step.path(name)), names, step)
    for name, keys in (('tox.toml', ()), ('pyproject.toml', ('tool', 'tox'))):
        with contextlib.suppress(FileError):
            table = configs.mapping(configs.parse(read(checkout, step.path(name)), name), *keys)
            yield from _of_tox_ini(str(table.get('legacy_tox_ini', '')), names, step)
            yield from _of_tox_table(table, names, step)


def _names(listing: str) -> list[str]:
    return re.findall(r'[^,\s]+', listing)


def _of_tox_ini(source: str, names: list[str], step: Step) -> Iterator[Step]:
    config = configparser.ConfigParser(interpolation=None, strict=False)
    with contextlib.suppress(configparser.Error):
        config.read_string(source)
    for section in ('tox', 'tox:tox'):
        for key in ('envlist', 'env_list'):
            names = names or _names(config.get(section, key, fallback=''))
    sections = [section for section in config if section.startswith('testenv:')]
    environments = {}
    for name in [*(section.removeprefix('testenv:') for section in sections), *names]:
        variables = _lines(config, name, 'setenv') + _lines(config, name, 'set_env')
        inner = step.setting(dict(_VARIABLE.findall('\n'.join(variables))))
        lines = [_POSITIONAL.sub(r'\1', line) for line in _lines(config, name, 'commands')]
        code = '\n'.join(line for line in lines if not line.startswith('-'))
        environments[name] = [inner.running(re.sub(r'\{env_?python\}', 'python', code))]
    environments.pop(UNKNOWN, None)
    yield from tasks.chosen(environments, names, 'tox')


def _lines(config: configparser.ConfigParser, name: str, key: str) -> list[str]:
    """Those of a setting that hold for this environment."""
    shared = config.get('testenv', key, fallback='')
    lines = []
    for line in config.get(f'testenv:{name}', key, fallback=shared).splitlines():
        conditional = _FACTORS.fullmatch(line)
        if not conditional:
            lines.append(line)
        elif not {name, *name.split('-')}.isdisjoint(conditional[1].split(',')):
            lines.append(conditional[2])
    return lines


def _of_tox_table(table: dict[str, Any], names: list[str], step: Step) -> Iterator[Step]:
    environments = {}
    for name, own in configs.mapping(table, 'env').items():
        settings = configs.mapping(table, 'env_run_base') | configs.mapping(own)
        variables = {key: str(value) for key, value in configs.mapping(settings, 'set_env').items()}
        lines = [tasks.command_line(_words(each)) for each in _items(settings.get('commands'))]
        environments[name] = [step.setting(variables).running('\n'.join(lines))]
    return tasks.chosen(environments, names or _words(table.get('env_list')), 'tox')


def _items(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _words(command: object) -> list[str]:
    """A table in place of a word stands for the positional arguments, or their default."""
    words = []
    for item in _items(command):
        if isinstance(item, str):
            words += _POSITIONAL.sub(r'\1', item).split()
        else:
            words += _words(configs.mapping(item).get('default'))
    return words


def of_nox(checkout: Checkout, args: list[str], step: Step) -> Iterator[Step]:
    [path, *_] = tasks.take(args, '-f', '--noxfile') or ['noxfile.py']
    try:
        module = ast.parse(read(checkout, step.path(path)))
    except (SyntaxError, ValueError):
        return
    sessions = {}
    by_default = []
    for function in module.body:
        if isinstance(function, ast.FunctionDef) and function.decorator_list:
            options = _keywords(function.decorator_list)
            name = _word(options['name']) if 'name' in options else function.name
            sessions[name] = list(_runs(function, step))
            if 'default' not in options or ast.unparse(options['default']) != 'False':
                by_default.append(name)
    for node in module.body:
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == 'nox.options.sessions':
            by_default = list(map(_word, getattr(node.value, 'elts', [node.value])))
    if {'-t', '--tags', '-k', '--keywords'}.intersection(args) or 'NOXSESSION' in step.env:
        names = [UNKNOWN]
    else:
        names = tasks.take(args, '-s', '-e', '--session', '--sessions')
        names = names + tasks.operands(args) if names else by_default
    yield from tasks.chosen(sessions, names, 'nox')


def _runs(function: ast.FunctionDef, step: Step) -> Iterator[Step]:
    for call in ast.walk(function):
        if isinstance(call, ast.Call) and ast.unparse(call.func).endswith('.run'):
            words = [
                _word(each) for each in call.args if not ast.unparse(each).endswith('.posargs')
            ]
            variables = {}
            if isinstance(env := _keywords([call]).get('env'), ast.Dict):
                variables = dict(zip(map(_word, env.keys), map(_word, env.values), strict=True))
            yield step.setting(variables).running(tasks.command_line(words))


def _keywords(nodes: list[ast.expr]) -> dict[str | None, ast.expr]:
    calls = [node for node in nodes if isinstance(node, ast.Call)]
    return {keyword.arg: keyword.value for call in calls for keyword in call.keywords}


def _word(node: ast.expr | None) -> str:
    return str(node.value) if isinstance(node, ast.Constant) else UNKNOWN
