"""What past commits and past calls cannot show of a trigger, from what its kind declares."""

from __future__ import annotations

from fdd_hooks import kinds
from fdd_hooks.kinds import protect
from fdd_hooks.kinds.shared import Requirements
from fdd_hooks.model import Trigger


def why_no_backtest(trigger: Trigger) -> str | None:
    kind = kinds.of(trigger)
    if kind.is_note:
        return 'it gives a note, and never stops a commit'
    if 'requests' in kind.needs:
        return 'git does not record pull requests'
    if 'tree' in kind.needs:
        return "it judges today's set-up, not a change"
    if 'branch' in kind.needs:
        return 'git does not record the name of the branch that a commit was made on'
    if trigger.binds_agents_only():
        return 'it is for agents only, and git does not record their tool calls'
    if kind.protects_files and protect.denied(trigger) == ['read']:
        return 'git does not record who read a file'
    return None


def backtest_gap(trigger: Trigger) -> str | None:
    """The part of a trigger that past commits cannot show, where the rest is judged."""
    kind = kinds.of(trigger)
    if kind.denies_reading():
        return 'reads, which git does not record; changes were judged'
    if trigger.read(Requirements.must_run):
        return '`must_run` is never run on past commits'
    if 'call' in kind.needs and 'files' in kind.needs and not trigger.is_allowance():
        return 'typed commands, which git does not record; committed scripts were judged'
    return None


def why_no_replay(trigger: Trigger) -> str | None:
    """Why no tool call is stopped by a trigger."""
    kind = kinds.of(trigger)
    if not kinds.applies_at('agent', trigger):
        return 'it does not bind agents'
    if kind.is_note:
        return 'it gives a note, and never stops a call'
    if 'tree' in kind.needs:
        return "it judges today's set-up, not a call"
    if kind.has_requirements or 'messages' in kind.needs:
        return 'it judges finished work, not a call. Leave out `--sessions`'
    return None
