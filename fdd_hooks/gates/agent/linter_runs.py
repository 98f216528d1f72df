"""Note which clean files a formatter or a linter rewrites, since undoing that loses no work."""

from __future__ import annotations

import re
from collections.abc import Iterator

from fdd_hooks.clients.event import AFTER_TOOL, BEFORE_TOOL
from fdd_hooks.gates.agent.context import HookContext, stored
from fdd_hooks.gates.agent.screen import ANYTHING, Watch, exactly, starting
from fdd_hooks.gates.agent.topics import Record, Values
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.shell.model import Command
from fdd_hooks.shell.programs import name_of, names

_LINTERS = names(
    'gofmt goimports gofumpt golangci-lint prettier eslint biome oxlint oxfmt stylelint dprint '
    'black isort ruff rustfmt rubocop standardrb clang-format shfmt ktlint swiftformat'
)
_RUNNERS = names('make just task mise npm pnpm yarn bun deno cargo go mix dotnet terraform')
_LINT_TASKS = ('fmt', 'format', 'lint')
_HARMLESS_TASKS = ('test', 'vet', 'typecheck')
_LOOKING_VERBS = ('diff', 'log', 'show', 'status')
_TASK = re.compile(r'[a-z]+(?=$|[:-])')  # as in `lint:fix`


class _Run(Record):
    had_work: set[str]


_RUNS = Values('linter-run', _Run, for_one_turn=True)  # by line


def watches(book: Rulebook) -> Iterator[Watch]:
    if not _minds_losses(book):
        return
    yield Watch(BEFORE_TOOL, ('words', exactly(_LINTERS)))
    yield Watch(BEFORE_TOOL, ('program', exactly(_RUNNERS)), ('words', starting(_LINT_TASKS)))
    yield Watch(BEFORE_TOOL, stored(_RUNS.name), ('written anywhere', ANYTHING))
    yield Watch(AFTER_TOOL, stored(_RUNS.name))


def call_goes_ahead(hook: HookContext) -> None:
    if checkout := _linted_checkout(hook):
        from fdd_hooks.losses import linter_edits

        had_work = linter_edits.files_with_work(checkout)
        _RUNS.write(hook.session, hook.event.command or '', _Run(had_work=had_work))
    elif hook.call.written_anywhere():  # beside a run, whose work it would be taken for
        _RUNS.clear(hook.session)


def after_call(hook: HookContext) -> None:
    run = _RUNS.read(hook.session, hook.event.command or '')
    if run is None or not _RUNS.remove(hook.session, hook.event.command or ''):
        return
    if checkout := _linted_checkout(hook):
        from fdd_hooks.losses import linter_edits

        linter_edits.note(checkout, run.had_work)


def _minds_losses(book: Rulebook) -> bool:
    def look() -> bool:
        from fdd_hooks.kinds import command

        return any(each.has(command.KIND.only_if) for _, each in book.numbered_triggers())

    return book.derived('minds losses', look)


def _linted_checkout(hook: HookContext) -> Checkout | None:
    """Where the line runs, if it lints and does nothing else to the files."""
    reading = hook.call.reading
    if reading is None or reading.background or hook.event.in_background:
        return None
    linters = list(filter(_lints, reading.commands))
    if not linters or not all(_lints(each) or _is_harmless(each) for each in reading.commands):
        return None
    checkout = hook.resolver.owner(linters[0].cwd or hook.resolver.cwd)
    if checkout and checkout.has_git and _minds_losses(hook.resolver.book(checkout)):
        return checkout
    return None


def _lints(command: Command) -> bool:
    return name_of(command.words[0]) in _LINTERS or _task(command) in _LINT_TASKS


def _is_harmless(command: Command) -> bool:
    from fdd_hooks.gates.agent.predict import git_calls
    from fdd_hooks.losses import programs

    name = name_of(command.words[0])
    if call := git_calls.parse(command):
        return call.verb in _LOOKING_VERBS
    return _task(command) in _HARMLESS_TASKS or programs.reads_only(name, command, False)


def _task(command: Command) -> str | None:
    program, *words = command.words
    tasks = [word for word in words if word != 'run' and not word.startswith('-')]
    found = _TASK.match(tasks[0]) if tasks and name_of(program) in _RUNNERS else None
    return found and found[0]
