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
    from typing import Any

    from fdd_hooks.repo.checkout import Checkout

    HeldNote = tuple[int, str, str, str]  # rank, reader, topic, text
    Snapshot = dict[str, Any]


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
        self.store.clear_starting_with(topics.FOR_ONE_TURN)
        self.store.clear('paths')
        self.store.keep_latest('steps', _KEPT_STEPS)
        self.store.keep_latest('rounds', _KEPT_STEPS)

    def turn_id(self) -> str:
        return str(self.store.read('state', 'turn'))

    def end(self) -> None:
        from fdd_hooks.gates.agent.turn import baselines, progress

        if baselines.has_any(self):
            progress.note_session_end(self)

    def is_turn_open(self) -> bool:
        return self.store.has('progress', 'open')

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

    def mark_broken_pit(self, path: str, message: str) -> bool:
        return self.store.mark('broken', f'{path} {message}')

    def mark_exit_codes_unknown(self) -> bool:
        return self.store.mark('state', 'guessed')

    def mark_raised(self, pit_id: str, path: str | None) -> bool:
        """A warning or a question before a call, which the end of the turn need not repeat."""
        return self.store.mark('turn-raised', f'{pit_id} {path}')

    def has_snapshot(self, root: str) -> bool:
        return self.store.has('snapshot', root)

    def snapshot(self, root: str) -> Snapshot | None:
        from fdd_hooks.gates.agent.turn import baselines

        return next((vars(each) for each in baselines.starts(self) if each.root == root), None)

    def is_agents_version(self, path: str) -> bool:
        return bool(self.store.read('blamed', path) == files.digest(files.read(path) or b''))

    def save_paths_of_call(self, key: str, paths: list[str]) -> None:
        self.store.write('paths', key, paths)

    def paths_of_call(self, key: str) -> list[str]:
        return self.store.read('paths', key) or []
