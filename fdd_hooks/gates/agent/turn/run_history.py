"""Going."""

from fdd_hooks.gates.agent.order.history import RunHistory

__all__ = ["RunHistory"]
