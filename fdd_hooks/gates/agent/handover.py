"""Which hook judges a step by the team's pits: the project's own, or a user-level one.

Only a real call shows that a client runs the project's hook. So that hook signs the session, and a
user-level one stands back while the signature holds: for one client and start folder, until the
next prompt, and while the files that the hook needs stay as they are. Without one, the user-level
hook claims the step. If the project's hook comes after all, the one that removes the claim
stands back.
"""

from __future__ import annotations

import os
import sys
import time

from fdd_hooks.clients.event import SESSION_START, TURN_START
from fdd_hooks.gates.agent.session import Session
from fdd_hooks.gates.agent.topics import Marks, Values
from fdd_hooks.pits import layout
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.support import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from fdd_hooks.clients import Client
    from fdd_hooks.clients.event import Event

_OPENINGS = (SESSION_START, TURN_START)
_SIGNATURE = Values('project-hook', dict)  # the state of each file that the hook needs
_OPENING = Values('project-hook-opening', str)  # its fingerprint, until a user-level hook sees it
_CLAIMS = Marks('claims')
_KEPT_CLAIMS = 20
_CLAIM_NANOSECONDS = 120 * 10**9  # the longest that a client waits for one of our hooks


class StateElsewhere(Checkout):
    """A checkout with our state in the user's cache, since a stranger's may hold planted links."""

    def state(self, name: str) -> str:
        return _in_cache(self.git_dir, name)

    def shared_state(self, name: str) -> str:
        return _in_cache(self.common_dir, name)


def sign(home: Checkout, event: Event, client: Client) -> bool:
    """For the project's hook. Tell whether a user-level one has taken this step."""
    session, start = Session(home, event.session), _start(event, client)
    if event.name in _OPENINGS or not _is_signed(session, start):
        from fdd_hooks.repo import trusted_clone

        trusted_clone.trust(home)
        _SIGNATURE.write(session, start, _states(_needed_files(home, client)))
    if event.name in _OPENINGS:
        _OPENING.write(session, start, event.fingerprint())
    if not _remove_claim(home, event):
        return False
    _OPENING.remove(session, start)
    return True


def claim(home: Checkout, event: Event, client: Client) -> bool:
    """For a user-level hook. Tell whether it is the one to answer."""
    if _is_for_project(home, event, client):
        return False
    claims, step = _session_of_claims(home, event), event.fingerprint()
    _CLAIMS.keep_latest(claims, _KEPT_CLAIMS)
    _CLAIMS.mark(claims, step)
    return not (_is_for_project(home, event, client) and _CLAIMS.remove(claims, step))


def _is_for_project(home: Checkout, event: Event, client: Client) -> bool:
    from fdd_hooks.repo import trusted_clone

    own = Checkout(home.root, home.git_dir)
    if not trusted_clone.is_trusted(own):
        return False
    session, start = Session(own, event.session), _start(event, client)
    if event.name not in _OPENINGS:
        return _is_signed(session, start)
    if _OPENING.read(session, start) == event.fingerprint():
        return _OPENING.remove(session, start)  # the same prompt may come again
    _SIGNATURE.remove(session, start)
    return False


def _remove_claim(home: Checkout, event: Event) -> bool:
    claims = _session_of_claims(home, event)
    if not _CLAIMS.has_any(claims):
        return False
    step = event.fingerprint()
    age = time.time_ns() - (_CLAIMS.written_at(claims, step) or 0)
    return _CLAIMS.remove(claims, step) and age < _CLAIM_NANOSECONDS


def _start(event: Event, client: Client) -> str:
    """A session may be resumed in another folder, even while it is still open in the first."""
    folder = os.environ.get(client.ROOT_VARIABLE or '') or event.cwd
    return f'{client.NAME} {folder}'


def _is_signed(session: Session, start: str) -> bool:
    states = _SIGNATURE.read(session, start)
    return states is not None and states == _states(states)


def _needed_files(home: Checkout, client: Client) -> list[str]:
    """A checkout of another branch, say, can take them away in the middle of a turn."""
    from fdd_hooks import clients
    from fdd_hooks.clients import config, local_files

    return [
        home.path(config.LAUNCHER),
        home.path(client.CONFIG),
        home.path(clients.get(clients.DEFAULT).CONFIG),  # which other clients run too
        local_files.holder_of(home).path(local_files.PATH),
        os.path.join(home.common_dir, 'config'),  # the hook command is a git alias
        sys.executable,
        __file__,
    ]


def _states(paths: Iterable[str]) -> dict[str, str]:
    states = {}
    for path in paths:
        try:
            status = os.stat(path)
            states[path] = f'{status.st_size} {status.st_mtime_ns}'
        except OSError:
            states[path] = 'missing'
    return states


def _session_of_claims(home: Checkout, event: Event) -> Session:
    return Session(StateElsewhere(home.root, home.git_dir), event.session)


def _in_cache(git_dir: str, name: str) -> str:
    cache = layout.xdg_folder('XDG_CACHE_HOME', '.cache')
    return os.path.join(cache, 'fdd-hooks', 'clones', files.digest(git_dir), name)
