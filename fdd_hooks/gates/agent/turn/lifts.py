"""Going."""

from fdd_hooks.gates.agent.order import recording


def announce(call, _, found):
    recording.allow_coming_changes(call, found)
