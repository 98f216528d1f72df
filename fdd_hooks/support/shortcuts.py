"""The one switch for all that only saves time."""

import os


def judges_all() -> bool:
    """Whether every shortcut is off: the caches, and all that spares a gate some work."""
    return os.environ.get('FDD_JUDGE_ALL') == '1'
