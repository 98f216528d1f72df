"""Doctor: the pits load, and a listed hook id enforces each of their kinds."""

from __future__ import annotations

import sys
from collections.abc import Iterator

from fdd_hooks import kinds
from fdd_hooks.pits import layout, overriding, unloaded
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.setup import enforcing_agents, hook_ids, pointer, precommit_config
from fdd_hooks.setup.doctor.verdict import Diagnosis
from fdd_hooks.setup.precommit_config import extras
from fdd_hooks.support import text
from fdd_hooks.support.errors import FddError

_MOST_SHOWN = 5


def examine(checkout: Checkout, book: Rulebook) -> Iterator[Diagnosis]:
    errors = [problem for problem in book.problems if problem.level != 'warning']
    if errors:
        shown = ''.join(f'{f.path}:{f.line}: {f.message}\n' for f in errors[:_MOST_SHOWN])
        advice = f'{shown}Fix them until `fdd validate` passes.'
        yield Diagnosis('FAIL', 'pits', f'{text.counted(len(errors), "error")} in .fdd', advice)
    elif book.pits:
        in_force = len(book.in_force(checkout.branch()))
        yield Diagnosis('ok', 'pits', f'{text.counted(in_force, "pit")} in force')
        yield from _dated_overrides(book)
    else:
        yield Diagnosis('hint', 'pits', 'none yet', 'Record one with `fdd suggest` or `fdd add`.')

    for problem in unloaded.problems(checkout, book.paths):
        yield Diagnosis('warn', 'pits', f'{problem.path} is not loaded', problem.message)

    listed = precommit_config.listed_ids(checkout)
    if listed and hook_ids.ALL not in listed:
        advice = f'Add it to {precommit_config.name(checkout)}, or run `fdd init --split`.'
        for kind, pit_id in kinds_beyond_agents(checkout, book).items():
            if kinds.hook_id(kind) not in listed:
                yield Diagnosis(
                    'FAIL',
                    'hook ids',
                    f'{kinds.hook_id(kind)} is not listed, so {pit_id} is not checked at commit',
                    advice,
                )
        watched = filter(enforcing_agents.is_watched, book.triggers(checkout.branch()))
        for kind, trigger in {trigger.kind: trigger for trigger in watched}.items():
            if kinds.hook_id(kind) not in listed:
                yield Diagnosis('warn', 'hook ids', enforcing_agents.unwatched(trigger), advice)
    for trigger in book.triggers(checkout.branch()):
        if fix := precommit_config.message_stage_fix(checkout, trigger):
            finding = f"pre-commit does not check {trigger.pit.id} at a commit's message"
            yield Diagnosis('warn', 'hook ids', finding, fix)


def examine_extras(book: Rulebook) -> Iterator[Diagnosis]:
    """A kind's package must be in the hooks' environment, and in the copy that the agents start."""
    packages = ', '.join(kinds.packages(book.kinds))
    try:
        paths = list(extras.missing(book))
    except FddError:  # the config is broken, which the git gates report
        paths = []
    for path in paths:
        finding = f'our hooks in {path} lack {packages} in their `additional_dependencies`'
        yield Diagnosis('FAIL', 'extras', finding, 'Run `fdd init`.')
    python = pointer.pinned_python(book.checkout) or sys.executable
    for name in book.kinds:
        if error := kinds.get(name).missing_extra(python):
            yield Diagnosis(
                'FAIL', 'extras', f'a `{name}` pit is in force, but {error.cause}', error.fix
            )


def _dated_overrides(book: Rulebook) -> Iterator[Diagnosis]:
    for override in book.overrides.values():
        if overriding.has_lapsed(override, book.today):
            advice = f'Remove it from {layout.CONFIG}.'
            yield Diagnosis('hint', 'pits', overriding.lapse(override), advice)
        elif overriding.is_trial(override):
            yield Diagnosis(
                'ok', 'pits', f'`{override["id"]}` only warns until {override["until"]}'
            )


def kinds_beyond_agents(checkout: Checkout, book: Rulebook) -> dict[str, str]:
    """The kinds that need a hook id, each with one pit that has it."""
    return {
        trigger.kind: pit.id
        for pit in book.in_force(checkout.branch())
        for trigger in pit.triggers
        if not trigger.binds_agents_only()
    }
