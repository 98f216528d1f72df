"""Going."""

from fdd_hooks.gates.agent.order.recording import allow_coming_changes as announce

__all__ = ['announce']
