"""Which hook judges a step by the team's pits: the project's own, or a user-level one.

Only a real call shows that a client runs the project's hook. So that hook signs the session, and a
user-level one stands back while the signature is there. The signature lapses at each prompt, since
a session may be resumed where the project's hook is not loaded. Without one, the user-level hook
claims the step. If the project's hook comes after all, whichever removes the claim stands back.
"""

from __future__ import annotations

import os
import time

from fdd_hooks.clients.event import SESSION_START, TURN_START
from fdd_hooks.gates.agent.session import Session
from fdd_hooks.gates.agent.topics import Marks, Values
from fdd_hooks.pits import layout
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.support import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.clients.event import Event

_SIGNATURE = Values('project-hook', str)  # the fingerprint of the step at which it signed
_KEY = 'latest'
_CLAIMS = Marks('claims')
_KEPT_CLAIMS = 20
_CLAIM_NANOSECONDS = 120 * 10**9  # the longest that a client waits for one of our hooks


class StateElsewhere(Checkout):
    """A checkout with our state in the user's cache, since a stranger's may hold planted links."""

    def state(self, name: str) -> str:
        return _in_cache(self.git_dir, name)

    def shared_state(self, name: str) -> str:
        return _in_cache(self.common_dir, name)


def sign(home: Checkout, event: Event) -> bool:
    """For the project's hook. Tell whether a user-level one has taken this step."""
    session = Session(home, event.session)
    if event.name in (SESSION_START, TURN_START) or not _SIGNATURE.has(session, _KEY):
        from fdd_hooks.repo import trusted_clone

        trusted_clone.trust(home)
        _SIGNATURE.write(session, _KEY, event.fingerprint())
    claims = _session_of_claims(home, event)
    if not _CLAIMS.has_any(claims):
        return False
    step = event.fingerprint()
    age = time.time_ns() - (_CLAIMS.written_at(claims, step) or 0)
    return _CLAIMS.remove(claims, step) and age < _CLAIM_NANOSECONDS


def is_for_project(home: Checkout, event: Event) -> bool:
    """For a user-level hook, first: whether the project's hook is known to answer this step."""
    if not _is_signed(home, event):
        return False
    session = Session(home, event.session)
    is_start = event.name in (SESSION_START, TURN_START)
    if is_start and _SIGNATURE.read(session, _KEY) != event.fingerprint():
        has_lapsed = _SIGNATURE.remove(session, _KEY)
        return has_lapsed and event.name == TURN_START
    return True


def claim(home: Checkout, event: Event) -> bool:
    """For a user-level hook, next: whether it is the one to answer."""
    claims, step = _session_of_claims(home, event), event.fingerprint()
    _CLAIMS.keep_latest(claims, _KEPT_CLAIMS)
    _CLAIMS.mark(claims, step)
    return not (_is_signed(home, event) and _CLAIMS.remove(claims, step))


def _is_signed(home: Checkout, event: Event) -> bool:
    from fdd_hooks.repo import trusted_clone

    own = Checkout(home.root, home.git_dir)
    return trusted_clone.is_trusted(own) and _SIGNATURE.has(Session(own, event.session), _KEY)


def _session_of_claims(home: Checkout, event: Event) -> Session:
    return Session(StateElsewhere(home.root, home.git_dir), event.session)


def _in_cache(git_dir: str, name: str) -> str:
    cache = layout.xdg_folder('XDG_CACHE_HOME', '.cache')
    return os.path.join(cache, 'fdd-hooks', 'clones', files.digest(git_dir), name)
