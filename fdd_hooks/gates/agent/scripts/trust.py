"""Moved to `trust.record`."""

from fdd_hooks.gates.agent.trust.record import describe, grant, untrusted

__all__ = ['describe', 'grant', 'untrusted']
