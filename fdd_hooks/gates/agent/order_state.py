"""What a session remembers for order rules and `must_run`."""

from __future__ import annotations

from fdd_hooks.support import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    from fdd_hooks.gates.agent.session import Snapshot
    from fdd_hooks.gates.agent.store import Store

    class Record(TypedDict):
        root: str
        what: str  # the call, in words
        fault: str  # why it does not count; empty if it does
        snapshot: str  # the name of an outline of the files that it met
        turn: str
        time: int  # when it was made, or when it ceased to count

    class Read(Record):
        path: str
        version: str  # of the file

    class Run(Record):
        """The latest run that one rule, or one command of a duty, asks for."""

        key: str
        voiding: list[str]  # the globs of the files whose change voids it
        options: list[str]  # a digest of each
        rewrote: list[str]  # the files that changed while it ran
        output: list[str]  # those that it wrote itself, if its snapshot is from before that

    class Start(TypedDict):
        """A run whose call is under way."""

        run: Run  # as it will stand if the call succeeds, but with the files at the call's start
        late_fault: str  # why it will have ceased to count by the end of its own line
        written: list[str]  # the files that its line is known to write before it
        follows_changes: bool  # its line may change other files before it, or that is its job
        precedes_changes: bool  # its line may change files after it
        precedes_git_move: bool
        moves_untracked_files: bool
        lifts_own_call: bool  # whatever the call changes is changed with the rule lifted


UNFINISHED = 'it had not finished'
_PENDING = 'pending'
_KEPT_RECORDS = 200
_KEPT_SNAPSHOTS = 32
_KEPT_CALLS = 50


class OrderState:
    def __init__(self, store: Store) -> None:
        self._store = store

    def minds_edits(self, root: str) -> bool:
        """Whether an edit may void a run, or be one that a lifted rule expects."""
        return bool(self._store.names('lifted') or self.live_runs(root))

    # Runs.

    def save_run(self, run: Run) -> None:
        topic = _runs_of(run['root'])
        self._store.write(topic, run['key'], run)
        self._store.keep_latest(topic, _KEPT_RECORDS)

    def run(self, root: str, key: str) -> Run | None:
        return self._store.read(_runs_of(root), key) or None

    def live_runs(self, root: str) -> list[Run]:
        """Those that count, or may yet."""
        runs = self._store.values(_runs_of(root))
        return [run for run in runs if run['fault'] in ('', UNFINISHED)]

    def save_starts(self, call: str, starts: list[Start]) -> None:
        self._store.write('run-starts', call, starts)
        self._store.keep_latest('run-starts', _KEPT_CALLS)

    def take_starts(self, call: str) -> list[Start] | None:
        starts: list[Start] | None = self._store.read('run-starts', call)
        self._store.remove('run-starts', call)
        return starts

    def save_snapshot(self, snapshot: Snapshot) -> str:
        """Give its name. The runs on the same files share one."""
        name = files.digest(repr(snapshot))
        self._store.write('run-snapshots', name, snapshot)
        self._store.keep_latest('run-snapshots', _KEPT_SNAPSHOTS)
        return name

    def snapshot(self, name: str) -> Snapshot | None:
        return self._store.read('run-snapshots', name) or None

    # Reads, of all the session's checkouts.

    def save_read(self, read: Read) -> None:
        self._store.write('reads', f'{read["root"]}/{read["path"]}', read)
        self._store.keep_latest('reads', _KEPT_RECORDS)

    def read(self, root: str, path: str) -> Read | None:
        return self._store.read('reads', f'{root}/{path}') or None

    def reads(self) -> list[Read]:
        return self._store.values('reads')

    # Protected files that this turn changed while their rule was lifted.

    def expect_lifted(self, pit_id: str, path: str) -> None:
        """A call is about to change the file, and may."""
        self._store.write('lifted', f'{pit_id} {path}', _PENDING)

    def settle_lifted(self, pit_id: str, path: str) -> None:
        if self._store.read('lifted', f'{pit_id} {path}') == _PENDING:
            self.save_lifted(pit_id, path)

    def save_lifted(self, pit_id: str, path: str) -> None:
        """The file became what it is now while the pit's order rule was lifted."""
        self._store.write('lifted', f'{pit_id} {path}', version(path))

    def was_ever_lifted(self, pit_id: str, path: str) -> bool:
        return self._store.has('lifted', f'{pit_id} {path}')

    def was_lifted(self, pit_id: str, path: str) -> bool:
        return self._store.read('lifted', f'{pit_id} {path}') in (_PENDING, version(path))


def version(path: str) -> str:
    data = files.read(path)
    return 'absent' if data is None else files.digest(data)


def _runs_of(root: str) -> str:
    return f'latest-runs-{files.digest(root)}'
