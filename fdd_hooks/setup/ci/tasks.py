"""The code behind a command: a script, a recipe of make or just, or a package's script."""

from __future__ import annotations

import itertools
import os
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field

from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.setup.ci.step import Step, read
from fdd_hooks.setup.managers import calls
from fdd_hooks.shell import embedded
from fdd_hooks.shell.model import UNKNOWN
from fdd_hooks.support import configs

SHELLS = ('sh', 'bash', 'zsh', 'dash', '.', 'source')

_RULE = re.compile(r'(?P<names>[^\s#:=][^#:=]*)::?(?![:=])(?P<needs>[^#;=]*)(?:[#;].*)?')
_JUST_RULE = re.compile(r'@?(?P<names>[\w-]+)(?: [^:]*)?:(?!=)(?P<needs>[^#]*).*')
_INCLUDE = re.compile(r'^-?include +(.+)', re.MULTILINE)
_DEFAULT_GOAL = re.compile(r'^\.DEFAULT_GOAL *[:?]?= *(\S+)', re.MULTILINE)
_ERREXIT = re.compile(r'(?:#!.*sh|\S*sh) +-[a-z]*e|\. |source ')
_IGNORES_FAILURE = re.compile(r'\s+@?-')


@dataclass
class _Recipe:
    needs: list[str] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)


def take(args: list[str], *options: str) -> list[str]:
    """Remove each of these options from `args`, and return their values."""
    values = []
    rest = []
    words = iter(args)
    for word in words:
        name, has_value, value = word.partition('=')
        if name in options:
            values.append(value if has_value else next(words, ''))
        elif word[:2] in options:
            values.append(word[2:])
        else:
            rest.append(word)
    args[:] = rest
    return values


def operands(args: list[str]) -> list[str]:
    return [word for word in args if not word.startswith('-')]


def command_line(words: list[str]) -> str:
    return ' '.join('"$UNKNOWN"' if UNKNOWN in word else shlex.quote(word) for word in words)


def chosen(tasks: dict[str, list[Step]], names: list[str], program: str) -> Iterator[Step]:
    """The steps of the named tasks. A name that only the job's run would reveal may be any."""
    for name, steps in tasks.items():
        if name in names:
            yield from steps
        elif any(UNKNOWN in each for each in names):
            doubt = f'only a run shows whether {program} is asked for `{name}`'
            yield from (step.doubted(doubt) for step in steps)


def of_script(checkout: Checkout, words: list[str], step: Step) -> Iterator[Step]:
    started = ' '.join(words)
    is_sourced = os.path.basename(words[0]) in SHELLS
    if is_sourced:
        words = list(itertools.dropwhile(lambda word: word.startswith('-'), words[1:]))
    if not words:
        return
    # What comes before the first slash is then a variable for the checkout's folder.
    path = step.path(words[0]) if UNKNOWN not in words[0] else words[0].rpartition(UNKNOWN)[2][1:]
    source = read(checkout, path)
    if source and (is_sourced or embedded.script_kind(path, lambda: source) == 'shell'):
        options = 'set -e' if _ERREXIT.match(source) or _ERREXIT.match(started) else ''
        yield step.running(f'set -- {command_line(words[1:])}\n{source}', options)


def of_npm(checkout: Checkout, args: list[str], step: Step) -> Iterator[Step]:
    """Unlike its rivals, it takes few scripts by their name alone: `npm ci` installs."""
    if {'run', 'run-script', 'test'}.intersection(args):
        yield from of_package(checkout, args, step)


def of_package(checkout: Checkout, args: list[str], step: Step) -> Iterator[Step]:
    for folder in take(args, '--prefix', '--cwd', '--dir', '-C'):
        step = step.inside(folder)
    scripts = configs.mapping(calls.package_json(checkout, step.path('package.json')), 'scripts')
    names = [word for word in operands(args) if word not in ('run', 'run-script')][:1]
    if not names:
        return
    passed_on = [word for word in args[args.index(names[0]) + 1 :] if word != '--']
    tasks = {name: [step.running(str(code), '')] for name, code in scripts.items()}
    if names[0] in scripts:
        tasks[names[0]] = [step.running(f'{scripts[names[0]]} {command_line(passed_on)}', '')]
        names += [f'pre{names[0]}', f'post{names[0]}']
    yield from chosen(tasks, names, 'the package manager')


def of_make(checkout: Checkout, args: list[str], step: Step) -> Iterator[Step]:
    for folder in take(args, '-C', '--directory'):
        step = step.inside(folder)
    names = take(args, '-f', '--file') or ['GNUmakefile', 'makefile', 'Makefile']
    source = _first(checkout, step, names)
    for included in ' '.join(_INCLUDE.findall(source)).split():
        source += '\n' + read(checkout, step.path(included))
    step = step.setting(dict(word.split('=', 1) for word in operands(args) if '=' in word))
    goals = [word for word in operands(args) if '=' not in word and not word.isdigit()]
    recipes = _recipes('makefile', _RULE, source, step)
    yield from _made(recipes, goals or _DEFAULT_GOAL.findall(source), 'make')


def of_just(checkout: Checkout, args: list[str], step: Step) -> Iterator[Step]:
    names = take(args, '-f', '--justfile') or ['justfile', 'Justfile', '.justfile']
    recipes = _recipes('justfile', _JUST_RULE, _first(checkout, step, names), step)
    yield from _made(recipes, operands(args), 'just')


def _first(checkout: Checkout, step: Step, names: list[str]) -> str:
    return next(filter(None, (read(checkout, step.path(name)) for name in names)), '')


def _recipes(kind: str, header: re.Pattern[str], source: str, step: Step) -> dict[str, _Recipe]:
    lines = source.split('\n')
    recipes: dict[str, _Recipe] = {}
    owners: list[list[str]] = []  # for each line, the names of the rule that it is in
    names: list[str] = []
    for line in lines:
        if rule := header.fullmatch(line):
            names = rule['names'].split()
            for name in names:
                recipes.setdefault(name, _Recipe()).needs += re.findall(r'[\w./-]+', rule['needs'])
        owners.append(names)
    exported = re.findall(r"""(?m)^export +(\w*SKIP) *[:?]?= *['"]?([^'"\s]*)""", source)
    for snippet in embedded.snippets(kind, source):
        index = snippet.lines[0] - 1
        inner = step.setting(dict(exported)).running(snippet.text, '')
        if _IGNORES_FAILURE.match(lines[index]):
            inner = inner.flawed('the `-` before the command drops its failure')
        for name in owners[index]:
            recipes[name].steps.append(inner)
    return recipes


def _made(recipes: dict[str, _Recipe], goals: list[str], program: str) -> Iterator[Step]:
    wanted = goals or [name for name in recipes if not name.startswith('.')][:1]
    for name in wanted:  # which grows meanwhile
        wanted += [each for each in recipes.get(name, _Recipe()).needs if each not in wanted]
    return chosen({name: recipe.steps for name, recipe in recipes.items()}, wanted, program)
