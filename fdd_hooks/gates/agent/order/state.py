"""What a session remembers of its runs and reads."""

from __future__ import annotations

from fdd_hooks.gates.agent.snapshots import Snapshot
from fdd_hooks.gates.agent.topics import Marks, Record, Values
from fdd_hooks.support import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.gates.agent.session import Session

UNFINISHED = 'it had not finished'
FAILED = 'it failed, or had not finished'
_PENDING = 'pending'
_KEPT_RECORDS = 200
_KEPT_SNAPSHOTS = 32
_KEPT_CALLS = 50


class Attempt(Record):
    """A call that may meet a precondition."""

    root: str
    what: str  # the call, in words
    fault: str  # why it does not count; empty if it does
    snapshot: str = ''  # the name of an outline of the files that it met
    turn: str
    time: int  # when it was made, or when it ceased to count


class ReadRecord(Attempt):
    path: str
    version: str  # of the file


class RunRecord(Attempt):
    """The latest run that one `unless_ran`, `unless_called` or command of a `must_run` asks for."""

    key: str
    voiding: list[str]  # the globs of the files whose change voids it
    options: list[str]  # a digest of each
    rewrote: list[str]  # the files that changed while it ran
    output: list[str]  # those that it wrote itself, if its snapshot is from before that

    @property
    def is_live(self) -> bool:
        """It counts, or may yet."""
        return self.fault in ('', UNFINISHED)


class PlannedRun(Record):
    """A run whose call is under way."""

    run: RunRecord  # as it will stand if the call succeeds, but with the files at the call's start
    late_fault: str  # why it will have ceased to count by the end of its own line
    written: list[str]  # the files that its line is known to write before it
    follows_changes: bool  # its line may change other files before it, or that is its job
    precedes_changes: bool  # its line may change files after it
    precedes_git_move: bool
    moves_untracked_files: bool
    covers_own_call: bool  # whatever the call changes is changed with the precondition met


class _Plan(Record):
    runs: list[PlannedRun]


_PLANS = Values('planned-runs', _Plan)  # by call
_SNAPSHOTS = Values('run-snapshots', Snapshot)
_READS = Values('reads', ReadRecord)  # of all the session's checkouts
# By pit and path: the version that a protected file was given with the precondition met.
_ALLOWED = Values('allowed-changes', str, for_one_turn=True)
_VOIDABLE = Marks('voidable-runs')
_CHECKOUTS = Values('checkouts-with-calls', str)  # the roots where a tool call counts, or would

# While either holds anything, an edit may void a run, or be one that was allowed before its call.
TOPICS_THAT_MIND_EDITS = (_VOIDABLE.name, _ALLOWED.name)


def _runs_in(root: str) -> Values[RunRecord]:
    return Values(f'latest-runs-{files.digest(root)}', RunRecord)


def _started_key(run: RunRecord) -> str:
    return f'started {run.key}'


class OrderState:
    def __init__(self, session: Session) -> None:
        self._session = session

    # Runs.

    def save_run(self, run: RunRecord) -> None:
        runs = _runs_in(run.root)
        runs.write(self._session, run.key, run)
        runs.keep_latest(self._session, _KEPT_RECORDS)
        if run.voiding and run.is_live:
            _VOIDABLE.mark(self._session, f'{run.root} {run.key}')
        else:
            _VOIDABLE.remove(self._session, f'{run.root} {run.key}')

    def run(self, root: str, key: str) -> RunRecord | None:
        return _runs_in(root).read(self._session, key)

    def live_runs(self, root: str) -> list[RunRecord]:
        return [run for run in _runs_in(root).all(self._session) if run.is_live]

    def save_plan(self, call: str, runs: list[PlannedRun]) -> None:
        _PLANS.write(self._session, call, _Plan(runs=runs))
        _PLANS.keep_latest(self._session, _KEPT_CALLS)

    def take_plan(self, call: str) -> list[PlannedRun] | None:
        plan = _PLANS.read(self._session, call)
        _PLANS.remove(self._session, call)
        return plan.runs if plan else None

    def save_snapshot(self, snapshot: Snapshot) -> str:
        """Give its name. The runs on the same files share one."""
        name = files.digest(repr(snapshot))
        _SNAPSHOTS.write(self._session, name, snapshot)
        _SNAPSHOTS.keep_latest(self._session, _KEPT_SNAPSHOTS)
        return name

    def snapshot(self, name: str) -> Snapshot | None:
        return _SNAPSHOTS.read(self._session, name)

    # Tool calls.

    def start_call(self, run: RunRecord) -> None:
        """Beside the latest run of its key, which it does not yet replace."""
        self.save_run(run.replace(key=_started_key(run)))

    def take_started_call(self, run: RunRecord) -> RunRecord | None:
        started = self.run(run.root, _started_key(run))
        _runs_in(run.root).remove(self._session, _started_key(run))
        _VOIDABLE.remove(self._session, f'{run.root} {_started_key(run)}')
        return started

    def note_checkout(self, root: str) -> None:
        _CHECKOUTS.write(self._session, root, root)

    def noted_checkouts(self) -> list[str]:
        return _CHECKOUTS.all(self._session)

    # Reads.

    def save_read(self, read: ReadRecord) -> None:
        _READS.write(self._session, f'{read.root}/{read.path}', read)
        _READS.keep_latest(self._session, _KEPT_RECORDS)

    def read(self, root: str, path: str) -> ReadRecord | None:
        return _READS.read(self._session, f'{root}/{path}')

    def reads(self) -> list[ReadRecord]:
        return _READS.all(self._session)

    # Protected files that this turn changed with their precondition met. The paths are absolute.

    def allow_coming_change(self, pit_id: str, path: str) -> None:
        _ALLOWED.write(self._session, f'{pit_id} {path}', _PENDING)

    def settle_change(self, pit_id: str, path: str) -> None:
        if _ALLOWED.read(self._session, f'{pit_id} {path}') == _PENDING:
            self.allow_version(pit_id, path)

    def allow_version(self, pit_id: str, path: str) -> None:
        """The file as it is now."""
        _ALLOWED.write(self._session, f'{pit_id} {path}', version(path))

    def is_version_allowed(self, pit_id: str, path: str) -> bool:
        return _ALLOWED.read(self._session, f'{pit_id} {path}') in (_PENDING, version(path))

    def was_any_version_allowed(self, pit_id: str, path: str) -> bool:
        return _ALLOWED.has(self._session, f'{pit_id} {path}')


def version(path: str) -> str:
    data = files.read(path)
    return 'absent' if data is None else files.digest(data)
