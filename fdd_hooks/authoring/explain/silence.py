"""Say why a trigger has no say in the verdicts, from what its kind declares."""

from __future__ import annotations

import os

from fdd_hooks import kinds
from fdd_hooks.gates.git import review
from fdd_hooks.kinds import protect
from fdd_hooks.kinds.change import Change
from fdd_hooks.kinds.command import Command
from fdd_hooks.kinds.shared import refinements
from fdd_hooks.kinds.shared.order import Precondition
from fdd_hooks.kinds.size import Size
from fdd_hooks.model import Pit, Trigger
from fdd_hooks.repo.span import Span


def why_not_in_force(pit: Pit, branch: str | None) -> str | None:
    if pit.archived:
        return 'it is archived'
    if pit.is_off:
        return 'an override switches it off'
    if pit.has_expired():
        return 'it has expired'
    if not pit.holds_on(branch):
        return f'it holds only on {pit.branch}'
    return None


def why_silent_on_call(trigger: Trigger, today: Span) -> str:
    """For a trigger that the call fits."""
    if reason := why_not_in_force(trigger.pit, today.branch()):
        return reason
    if trigger.read(Command.only_if):
        return 'as the repository is now, it loses no work'
    if trigger.read(Precondition.unless_ran):
        return 'what it asks for runs first'
    return 'an ack covers it'


def why_silent_on_path(trigger: Trigger, path: str, today: Span) -> str:
    """For a trigger that is about the file."""
    if reason := why_not_in_force(trigger.pit, today.branch()):
        return reason
    if trigger.excludes(path):
        return 'its `exclude` leaves this path out'
    acks = review.acks_in(today) if trigger.pit.takes_acks() else []
    for ack in acks:
        if trigger.pit.has_id(ack.pit_id) and ack.covers(path):
            return f'{ack.path} lets this path through until it is merged'
    kind = kinds.of(trigger)
    looks_at_lines = 'files' in kind.needs or refinements.looks_at_lines(trigger)
    if 'branch' in kind.needs:
        return f'the branch is {today.branch() or "detached"}'
    if trigger.read(Change.when_message):
        return "it depends on the commit's message"
    if isinstance(kind, Size):
        return 'it depends on whether a change makes the file grow past the limit'
    if looks_at_lines:
        return 'it depends on the lines that a change adds or removes'
    if kind.protects_files and 'create' not in protect.denied(trigger):
        if not os.path.lexists(today.checkout.path(path)):
            return 'it allows creating a file'
        if today.history.still_being_created([path]):
            return 'the file is new since the base, so it is still being created'
    is_narrowed = trigger.has(Change.operations) or trigger.except_authors
    if trigger.read(Change.must_change) and not is_narrowed:
        return 'a file in `must_change` has changed since the base'
    return 'it is about other operations, gates or authors'
