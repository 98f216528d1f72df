"""What is remembered of one session, as small files that hooks running at once can share.

All of it may be deleted or unwritable: no verdict on a tool call rests on it, except that
an order rule then asks for another run or read. It holds copies of uncommitted files, so only its
owner can read it. Each `mark_` method tells whether this is the first time.
"""

from __future__ import annotations

import time

from fdd_hooks.gates.agent import topics
from fdd_hooks.gates.agent.store import Store
from fdd_hooks.support import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    from fdd_hooks.repo.checkout import Checkout

    HeldNote = tuple[int, str, str, str]  # rank, reader, topic, text
    # The signature, the digest, and a copy or the hashes of its lines.
    FileState = tuple[tuple[int, ...], str | None, bytes | list[int] | None]

    class Snapshot(TypedDict):
        root: str
        taken: int  # in nanoseconds
        head: str | None
        branch: str | None
        is_midway: bool  # through a merge, a rebase or the like
        reflog: int  # its size in bytes
        stashes: list[str]
        files: dict[str, FileState | None]  # those that differ from HEAD; None if deleted
        ignored: dict[str, FileState | None]  # those that are protected, and that git ignores
        ignored_by: str | None  # a digest of the rules, if `ignored` has all that they cover
        left_out: str | None  # else the first that it lacks
        in_submodules: dict[str, str]  # for an outline: a digest of each edited file there


_KEPT_IDLE_SNAPSHOTS = 3
_KEPT_CLAIMS = 1000
_KEPT_STEPS = 100


class Session:
    def __init__(self, home: Checkout | None, session_id: str, store: Store | None = None) -> None:
        folder = None
        if home:
            folder = home.shared_state(f'sessions/{files.digest(session_id)}')
        self.store = store or Store(folder)
        self._others: list[Session] | None = None

    def prune_others(self) -> None:
        self.store.prune_siblings()

    def drop_unscreened_copies(self) -> None:
        """Earlier releases copied secret files too, and recorded neither of these two facts."""
        for session in (self, *self.others()):
            if session.last_boundary():
                continue
            if any('left_out' not in snapshot for snapshot in session.snapshots()):
                session.store.clear('snapshot')

    def others(self) -> list[Session]:
        """The repository's other sessions, the latest first."""
        if self._others is None:
            self._others = [Session(None, '', store) for store in self.store.siblings()]
        return self._others

    def is_writable(self) -> bool:
        return self.store.write('state', 'writable', True)

    # The turn.

    def start_turn(self) -> None:
        self.store.write('state', 'turn', time.time_ns())
        self.store.mark('state', 'open')
        self.pass_boundary()
        self.store.clear_starting_with(topics.FOR_ONE_TURN)
        for key in ('send-backs', 'checked', 'ended'):
            self.store.remove('state', key)
        for topic in (
            'raised',
            'snapshot',
            'after-turn',
            'unwatched',
            'left-out',
            'paths',
            'open-claims',
            'lifted',
        ):
            self.store.clear(topic)
        self.store.keep_latest('writes', _KEPT_CLAIMS)
        self.store.keep_latest('ended', _KEPT_CLAIMS)
        self.store.keep_latest('steps', _KEPT_STEPS)
        self.store.keep_latest('rounds', _KEPT_STEPS)
        idle = [other for other in self.others() if not other.is_turn_open()]
        for other in idle[_KEPT_IDLE_SNAPSHOTS:]:  # its next prompt takes new ones
            other.store.clear('snapshot')
            other.store.clear('carried')

    def close_turn(self) -> None:
        self.store.remove('state', 'resumes')
        self.store.remove('state', 'open')

    def pass_boundary(self) -> None:
        """A turn has started, or has been checked."""
        self.store.write('state', 'boundary', time.time_ns())

    def last_boundary(self) -> int:
        return self.store.read('state', 'boundary') or 0

    def end(self) -> None:
        """The client exits, or clears the conversation."""
        is_watching = self.store.names('snapshot') or self.store.names('after-turn')
        if is_watching and not self.ended_at():
            self.store.write('state', 'ended', time.time_ns())

    def ended_at(self) -> int | None:
        return self.store.read('state', 'ended') or None

    def reopen_turn(self, *, expects_prompt: bool) -> None:
        self.store.mark('state', 'open')
        if expects_prompt:
            self.store.mark('state', 'resumes')

    def take_expected_prompt(self) -> bool:
        return self.store.remove('state', 'resumes')

    def is_turn_open(self) -> bool:
        return self.store.has('state', 'open')

    def turn_id(self) -> str:
        return str(self.store.read('state', 'turn'))

    def count_send_back(self) -> int | None:
        """How many this turn has had, with this one. None if the count cannot be saved."""
        count: int = (self.store.read('state', 'send-backs') or 0) + 1
        return count if self.store.write('state', 'send-backs', count) else None

    def take_step(self, step: str, taker: str, rivals: tuple[str, ...]) -> bool:
        """Whether this hook answers a step that is sent to each of two. One of them always does."""
        is_repeated = not self.store.mark('steps', f'{step} {taker}')  # a denial ends the round
        if self.store.mark('steps', step) or is_repeated:
            return True
        for key in (step, *(f'{step} {rival}' for rival in rivals)):
            self.store.remove('steps', key)
        return False

    def take_shared_step(self, step: str, taker: str) -> bool:
        """As `take_step`, for any number of hooks, of which some may never be called.

        A step may recur with the same payload, so it is for the hook that has seen it most often.
        """
        earlier = self.store.sign('rounds', step, taker)
        return all(earlier.count(taker) >= earlier.count(rival) for rival in set(earlier))

    # The running sub-agent, for a client that does not mark a sub-agent's calls.

    def enter_sub_agent(self) -> None:
        self.store.write('state', 'sub-agent', str(time.time_ns()))

    def leave_sub_agent(self) -> None:
        self.store.remove('state', 'sub-agent')

    def sub_agent(self) -> str:
        return self.store.read('state', 'sub-agent') or ''

    # Notes for the model.

    def mark_delivered(self, key: str) -> bool:
        return self.store.mark('told', key)

    def was_delivered(self, key: str) -> bool:
        return self.store.has('told', key)

    def forget_delivered_notes(self) -> None:
        self.store.clear('told')

    def hold_note(self, key: str, note: HeldNote) -> None:
        self.store.write('held', key, note)

    def release_note(self, key: str) -> bool:
        return self.store.remove('held', key)

    def has_held_notes(self) -> bool:
        return bool(self.store.names('held'))

    def held_notes(self) -> list[HeldNote]:
        return self.store.values('held')

    # What is reported only once.

    def mark_reported(self, key: str) -> bool:
        return self.store.mark('said', key)

    def mark_duties_reported(self, key: str) -> bool:
        return self.store.mark('duties', key)

    def forget_duties(self) -> None:
        self.store.clear('duties')

    def mark_broken_pit(self, path: str, message: str) -> bool:
        return self.store.mark('broken', f'{path} {message}')

    def mark_exit_codes_unknown(self) -> bool:
        return self.store.mark('state', 'guessed')

    def mark_raised(self, pit_id: str, path: str | None) -> bool:
        """A warning or a question before a call, which the end of the turn need not repeat."""
        return self.store.mark('raised', f'{pit_id} {path}')

    def was_raised(self, pit_id: str, path: str | None) -> bool:
        return self.store.has('raised', f'{pit_id} {path}')

    # Files and commands.

    def save_snapshot(self, snapshot: Snapshot) -> bool:
        return self.store.write('snapshot', snapshot['root'], snapshot)

    def mark_unwatched(self, root: str) -> bool:
        """No pit there judges a turn, so no snapshot is missed."""
        return self.store.mark('unwatched', root)

    def is_unwatched(self, root: str) -> bool:
        return self.store.has('unwatched', root)

    def has_snapshot(self, root: str) -> bool:
        return self.store.has('snapshot', root)

    def snapshot(self, root: str) -> Snapshot | None:
        return self.store.read('snapshot', root) or None

    def snapshots(self) -> list[Snapshot]:
        return self.store.values('snapshot')

    def save_agents_version(self, path: str) -> None:
        """The file, as it is now, holds no uncommitted work of the person's."""
        self.store.write('blamed', path, files.digest(files.read(path) or b''))

    def is_agents_version(self, path: str) -> bool:
        return self.agents_version(path) == files.digest(files.read(path) or b'')

    def agents_version(self, path: str) -> str:
        """Its digest, if there is one."""
        return self.store.read('blamed', path) or ''

    def save_paths_of_call(self, key: str, paths: list[str]) -> None:
        self.store.write('paths', key, paths)

    def paths_of_call(self, key: str) -> list[str]:
        return self.store.read('paths', key) or []
