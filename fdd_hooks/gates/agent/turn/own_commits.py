"""Going."""

from fdd_hooks.gates.agent.snapshots.own_commits import Commit

__all__ = ['Commit']
