"""Going."""

from fdd_hooks.gates.agent.order.recording import record
from fdd_hooks.gates.agent.order.recording import start_runs as announce

__all__ = ['announce', 'record']
