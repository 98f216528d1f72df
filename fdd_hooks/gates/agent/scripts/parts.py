"""Moved to `trust.parts`."""

from fdd_hooks.gates.agent.trust.parts import of

__all__ = ['of']
