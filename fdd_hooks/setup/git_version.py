"""The oldest git that we work with."""

from __future__ import annotations

import re

from fdd_hooks.repo import git
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.support.errors import FddError

# Our own queries work from 2.30. `pre-commit run --all-files` needs `ls-files --deduplicate`.
MINIMUM = (2, 31)


def require(checkout: Checkout) -> None:
    found = re.search(
        r'(?P<major>\d+)\.(?P<minor>\d+)\S*', git.line(checkout.root, 'version') or ''
    )
    if found and (int(found['major']), int(found['minor'])) < MINIMUM:
        needed = '.'.join(map(str, MINIMUM))
        raise FddError(f'git {found[0]} is too old for the hooks. Install {needed} or later.')
