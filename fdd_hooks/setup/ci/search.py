"""Follow each CI job to the calls that run us. Its code is read, and never run."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.setup import hook_ids, precommit_config
from fdd_hooks.setup.ci import (
    github_steps,
    gitlab_steps,
    invocations,
    other_steps,
    python_tasks,
    tasks,
)
from fdd_hooks.setup.ci.invocations import Sighting
from fdd_hooks.setup.ci.step import Step, read
from fdd_hooks.setup.generated import launcher
from fdd_hooks.shell.model import UNKNOWN, Command, Reading
from fdd_hooks.shell.reader import read_line
from fdd_hooks.support import shell_code

_FOLLOWED = {
    'make': tasks.of_make,
    'gmake': tasks.of_make,
    'just': tasks.of_just,
    'tox': python_tasks.of_tox,
    'nox': python_tasks.of_nox,
    'npm': tasks.of_npm,
    **dict.fromkeys(('pnpm', 'yarn', 'bun'), tasks.of_package),
}
# Programs whose tasks are not read, each with the files that hold them.
_UNREAD = {
    'task': ('[Tt]askfile.y*ml',),
    'mise': ('mise.toml', '.mise.toml', '.config/mise.toml'),
    'pixi': ('pixi.toml', 'pyproject.toml'),
    'hatch': ('hatch.toml', 'pyproject.toml'),
    'rake': ('Rakefile',),
    'composer': ('composer.json',),
    'lefthook': ('lefthook.y*ml', '.lefthook.y*ml'),
    **dict.fromkeys(('pdm', 'poe', 'rye'), ('pyproject.toml',)),
    **dict.fromkeys(('invoke', 'inv'), ('tasks.py',)),
    **dict.fromkeys(('turbo', 'nx', 'run-s', 'run-p', 'npm-run-all'), ('package.json',)),
}
_INTERPRETERS = ('python', 'python3', 'node', 'ruby', 'pwsh')
_CARRIERS = ('docker', 'podman', 'docker-compose', 'nix-shell', 'devbox', 'devcontainer')
_MENTION = re.compile(r"""\b(?:(?:pre[-_]commit|prek)["',\s]+run|fdd(?:-hooks)?["',\s]+check)\b""")
_ERREXIT = re.compile(r' ([-+])(?:[a-z]*e|o errexit)')
_DEEPEST = 8
_MOST_SHOWN = 4
_EVERYTHING = invocations.parts({hook_ids.ALL})


@dataclass
class Jobs:
    """What the CI jobs do about us."""

    gates: list[Step]  # together, these run all our ids. Empty if no jobs do
    unsure: list[str]  # sentences on those that may
    flawed: list[str]  # and on those that look like a gate, and are none
    callers: set[str]  # the files of all that call a runner or us

    def reasons(self) -> list[str]:
        return (self.unsure + self.flawed)[:_MOST_SHOWN]


def find(checkout: Checkout, service: str | None = None) -> Jobs:
    tracer = _Tracer(checkout)
    steps = [step for step in _steps(checkout) if service in (None, step.service)]
    sightings = [sighting for step in steps for sighting in tracer.follow(step)]
    sound = [each for each in sightings if not each.step.flaw and not each.step.doubt]
    missing = invocations.parts(precommit_config.listed_ids(checkout) or {hook_ids.ALL})
    missing = missing.difference(*(each.ids for each in sound))
    unsure, flawed = [], []
    for step in (sighting.step for sighting in sightings):
        if step.flaw:
            flawed.append(f'{step.file} does not count: {step.flaw}.')
        elif step.doubt:
            unsure.append(f'{step.file} may run us, but {step.doubt}.')
        elif missing:
            flawed.append(f'{step.file} leaves out {", ".join(sorted(missing))}.')
    return Jobs(
        gates=[] if missing else [each.step for each in sound],
        unsure=list(dict.fromkeys(unsure)),
        flawed=list(dict.fromkeys(flawed)),
        callers={each.step.file for each in sightings if not each.step.elsewhere},
    )


def _steps(checkout: Checkout) -> list[Step]:
    readers = (github_steps, gitlab_steps, other_steps)
    steps = [step for reader in readers for step in reader.steps(checkout)]
    scripts = list(other_steps.scripts(checkout))
    if steps:
        scripts = [step.doubted('only a job that names it would run it') for step in scripts]
    return steps + scripts


class _Tracer:
    def __init__(self, checkout: Checkout) -> None:
        self.checkout = checkout
        self.seen: set[str] = set()

    def follow(self, step: Step, depth: int = 0) -> Iterator[Sighting]:
        if step.elsewhere and not step.flaw:
            doubt = f'{step.elsewhere}, which it uses, is not in this repository'
            yield Sighting(step.doubted(doubt), _EVERYTHING)
        if not step.code or depth > _DEEPEST or repr(step) in self.seen:
            return
        self.seen.add(repr(step))
        folder = os.path.normpath(self.checkout.path(step.folder))
        reading = read_line(f'{step.options}\n{step.code}', folder)
        if reading.gave_up and _mentions_us(step.code):
            yield Sighting(step.doubted('its script is too much to read'), _EVERYTHING)
        for command in reading.commands:
            inner = _around(command, reading, step)
            if command.cwd is not None:
                inside = self.checkout.relative(command.cwd)
                if inside is None:
                    inner = inner.doubted('it works in a folder outside the checkout')
                inner = replace(inner, folder=inside or '')
            yield from self._of_command(command, inner, depth)

    def _of_command(self, command: Command, step: Step, depth: int) -> Iterator[Sighting]:
        words = command.words
        if words[1:2] and os.path.normpath(words[1]).endswith(os.path.normpath(launcher.PATH)):
            words = words[2:] or words
        program, args = os.path.basename(words[0]), words[1:]
        if program in invocations.RUNNERS:
            yield from filter(None, [invocations.of_runner(self.checkout, program, args, step)])
        elif program in invocations.OURS:
            yield from filter(None, [invocations.of_fdd(args, step)])
        elif program in _FOLLOWED:
            for inner in _FOLLOWED[program](self.checkout, args, step):
                yield from self.follow(inner, depth + 1)
        elif scripts := list(tasks.of_script(self.checkout, words, step)):
            yield from self.follow(scripts[0], depth + 1)
        elif doubt := self._doubt(command, step):
            yield Sighting(step.doubted(doubt), _EVERYTHING)

    def _doubt(self, command: Command, step: Step) -> str:
        """Where a program that is not followed has our call within its reach."""
        first = command.words[0]
        program = os.path.basename(first)
        if (program in _CARRIERS or UNKNOWN in first) and _mentions_us(' '.join(command.words)):
            return 'the call goes through a program that we do not follow'
        paths = [step.path(first)] if '/' in first else []
        if program in _INTERPRETERS:
            paths += map(step.path, tasks.operands(command.words[1:])[:1])
        for name in (program, *(words[0] for words, _ in command.wrappers)):
            for pattern in _UNREAD.get(name, ()):
                paths += glob.glob(step.path(pattern), root_dir=self.checkout.root)
        for path in paths:
            if _mentions_us(read(self.checkout, path)):
                return f'the call is in {path}, which we do not follow'
        return ''


def _mentions_us(code: str) -> bool:
    return bool(_MENTION.search(shell_code.without_comments(code)))


def _around(command: Command, reading: Reading, step: Step) -> Step:
    """The step, with what its own code does to this command's variables and exit code."""
    step = step.setting(command.env)
    fallbacks = [other.words for other in reading.commands if command in other.fallback_for]
    if fallbacks and not any(map(_fails, fallbacks)):
        if fallbacks[-1][0] in ('true', ':', 'echo', 'exit'):
            return step.flawed(f'`|| {fallbacks[-1][0]}` drops the failure')
        return step.doubted('what follows `||` may drop the failure')
    if fallbacks or command is reading.commands[-1]:
        return step
    earlier = reading.commands[: reading.commands.index(command)]
    options = ' '.join(' '.join(other.words) for other in earlier if other.words[0] == 'set')
    texts = [each.text for each in reading.command_texts if each.command is command]
    if 'pipefail' not in options and any(' | ' in text for text in texts):
        return step.flawed('without `pipefail`, the pipe drops the failure')
    stops_at_failure = _ERREXIT.findall(options)[-1:] == ['-']
    if not stops_at_failure and command not in reading.proven:
        return step.doubted('without `set -e`, later commands may drop the failure')
    return step


def _fails(words: list[str]) -> bool:
    return words == ['false'] or (words[0] in ('exit', 'return') and words[1:] != ['0'])
