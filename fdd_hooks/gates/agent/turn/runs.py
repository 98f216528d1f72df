"""Going."""

from fdd_hooks.gates.agent import order
from fdd_hooks.gates.agent.order import recording

record = order.record


def announce(call):
    recording.start_runs(call, order._books_with_rules(call))
