"""Add and check personal pits. No tree is theirs, so none is looked at."""

from __future__ import annotations

from typing import Any

from fdd_hooks import kinds
from fdd_hooks.authoring import add, soundness
from fdd_hooks.evidence import unmatched
from fdd_hooks.model import Pit, Problem
from fdd_hooks.pits import layout, personal, rulebook, writer
from fdd_hooks.setup.generated import user_level
from fdd_hooks.support import files
from fdd_hooks.support.errors import FddError

_IDLE = 'this trigger never binds an agent, so in a personal pit it does nothing.'
_NO_SCRIPTS = "script hooks run only from a repository's config. Move `hooks` there."


def record(given: dict[str, Any], body: str) -> add.Recorded:
    folder = personal.Folder()
    try:
        fields, path = add.draft(rulebook.load(folder), given)
        pit, warnings = add.checked(folder, writer.render(fields, body), path)
    except FddError as error:
        raise FddError(personal.respell(str(error))) from error
    if _idle([pit]):
        raise FddError(f'the pit was not added: {_IDLE}')
    if pit.has_expired():
        warnings.append(add.EXPIRED)
    if pit.within:
        warnings.append(f'in a repository that tracks no `{pit.within}`, it holds everywhere.')
    files.write(folder.path(path), writer.render(fields, body))
    return add.Recorded(personal.as_personal(pit), warnings + reach(), [], None)


def reach() -> list[str]:
    """A warning, unless some user-level hook enforces the pits."""
    try:
        return [] if user_level.set_up_agents() else [user_level.NOT_SET_UP]
    except FddError as error:
        return [str(error)]


def problems() -> list[Problem]:
    book = rulebook.load(personal.Folder())
    found = soundness.failures(book)
    found += [problem for problem in book.problems if problem.level == 'warning']
    found += _idle(unmatched.own_pits(book))
    if book.script_hooks:
        found.append(Problem(layout.CONFIG, 1, _NO_SCRIPTS, 'warning'))
    return personal.respelt(sorted(found, key=lambda problem: (problem.path, problem.line)))


def _idle(pits: list[Pit]) -> list[Problem]:
    return [
        Problem(pit.path, trigger.line, _IDLE, 'warning')
        for pit in pits
        for trigger in pit.triggers
        if not kinds.applies_at('agent', trigger)
    ]
