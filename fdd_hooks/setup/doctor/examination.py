"""Doctor: which parts are examined here, and in which order."""

from __future__ import annotations

import itertools
import os
from collections.abc import Iterable

from fdd_hooks import kinds
from fdd_hooks.pits import layout, rulebook, unloaded
from fdd_hooks.repo import checkout as checkouts
from fdd_hooks.repo import git
from fdd_hooks.setup import git_version, sparse
from fdd_hooks.setup.doctor import (
    agent_gate,
    bases,
    copies,
    git_gates,
    personal,
    pits,
    script_hooks,
    user_hooks,
)
from fdd_hooks.setup.doctor.verdict import Diagnosis
from fdd_hooks.support.errors import FddError


def run() -> Iterable[Diagnosis]:
    try:
        verdicts = _examine_repository(checkouts.here())
    except FddError as error:
        if not os.path.isdir(layout.personal_folder()) or _has_team_rules():
            raise
        verdicts = [Diagnosis('warn', 'team', str(error))]
    here = checkouts.find(os.getcwd()) or checkouts.PlainFolder(os.getcwd())
    return itertools.chain(verdicts, personal.examine(here))


def _has_team_rules() -> bool:
    checkout = checkouts.find(os.getcwd())
    return checkout is not None and (checkout.uses_fdd() or checkout.is_sparse())


def _examine_repository(checkout: checkouts.Checkout) -> Iterable[Diagnosis]:
    git_version.require(checkout)
    notice = sparse.notice(checkout)
    if not checkout.uses_fdd() and checkout.is_sparse() and git.is_committed(checkout.root, '.fdd'):
        raise FddError(notice or 'this checkout lacks .fdd. Run `git sparse-checkout add .fdd`.')
    if not checkout.uses_fdd():
        raise FddError(unloaded.why_none(checkout))
    book = rulebook.load(checkout)
    triggers = [t for t in book.triggers(checkout.branch()) if not t.binds_agents_only()]
    has_message_pits = 'messages' in kinds.needs(triggers)
    return itertools.chain(
        [Diagnosis('warn', 'checkout', notice)] if notice else [],
        pits.examine(checkout, book),
        bases.examine(checkout),
        git_gates.examine(book, has_message_pits=has_message_pits),
        copies.examine(checkout),
        pits.examine_extras(book),  # after the probe, which installs the hooks' environment
        agent_gate.examine(checkout),
        user_hooks.examine(book),
        script_hooks.examine(book),
    )
