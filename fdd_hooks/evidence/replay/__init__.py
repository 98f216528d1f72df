"""Replay agents' transcripts through the agent gate. Nothing is run, and nothing is kept."""

from __future__ import annotations

import heapq
import os
import shlex
import tempfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from tqdm import tqdm

from fdd_hooks import clients
from fdd_hooks.clients.transcripts.records import PastCall, Records
from fdd_hooks.evidence.backtest import PROGRESS_DELAY
from fdd_hooks.evidence.limits import why_no_replay
from fdd_hooks.evidence.replay import sources
from fdd_hooks.evidence.replay.copies import Copies
from fdd_hooks.evidence.replay.outcome import STOPPED, Example, Outcome, PitReplay, Tally
from fdd_hooks.evidence.replay.past import Timeline
from fdd_hooks.evidence.replay.relocation import Relocation
from fdd_hooks.evidence.replay.session import Replay
from fdd_hooks.evidence.replay.setting import PastCheckout
from fdd_hooks.evidence.replay.sources import Transcript
from fdd_hooks.gates.agent import deciding
from fdd_hooks.model import Pit
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.support import masking, watchdog

_LONGEST_CALL = 300


class _Step(NamedTuple):
    time: float
    call: PastCall | None  # None for the transcript's start
    transcript: Transcript
    move: Relocation


def run(checkout: Checkout, pits: list[Pit], paths: list[str], *, with_guard: bool) -> Outcome:
    """With no paths, the user's sessions in this repository."""
    outcome = Outcome(list(map(_prepared, pits)), Tally() if with_guard else None)
    roots = sources.worktrees(checkout)
    found = sources.of_files(paths, outcome) if paths else sources.of_repository(roots, outcome)
    size = sum(transcript.size for transcript in found)
    # `disable=None` shows the bar only on a terminal.
    bar = tqdm(
        total=size, unit='B', unit_scale=True, delay=PROGRESS_DELAY, leave=False, disable=None
    )
    with bar, tempfile.TemporaryDirectory(prefix='fdd-') as scratch:
        in_shell = _as_plain_word(checkout.root, scratch)
        past_checkout, timeline, copies = PastCheckout(checkout), Timeline(checkout), Copies()
        for transcripts in sources.by_session(found):
            replay = Replay(past_checkout, timeline, clients.get(transcripts[0].reader.NAME))
            moves = _relocations(transcripts, roots, in_shell)
            readers = [
                _steps(transcript, move, outcome, bar.update)
                for transcript, move in zip(transcripts, moves, strict=True)
            ]
            _replay_session(replay, heapq.merge(*readers, key=_time), copies, outcome)
    return outcome


def _time(step: _Step) -> float:
    return step.time


def _relocations(
    transcripts: list[Transcript], roots: list[str], in_shell: str
) -> list[Relocation]:
    """A sub-agent starts wherever its parent happens to be, which need not be the root."""
    first = Relocation(transcripts[0].header, roots, in_shell)
    moves = []
    for transcript in transcripts:
        header = transcript.header
        if header.is_sub_agent and not header.root and first.holds(header.folder):
            moves.append(first)
        else:
            moves.append(Relocation(header, roots, in_shell))
    return moves


def _replay_session(
    replay: Replay, steps: Iterable[_Step], copies: Copies, outcome: Outcome
) -> None:
    """What a fork has inherited is its past too, but was counted with its parent."""
    copies.start_session()
    stops_before, is_fork = outcome.results[STOPPED], False
    for _, call, transcript, move in steps:
        if call is None or copies.is_repeated(call, transcript.path, move.recorded_folder):
            continue
        is_inherited = copies.is_inherited(call, move.recorded_folder)
        is_fork |= is_inherited
        example = _play(replay, call, move, transcript, outcome)
        if example and not is_inherited:
            outcome.add(example)
    if not is_fork:
        outcome.sessions[replay.client.NAME] += 1
        outcome.stopped_sessions += outcome.results[STOPPED] > stops_before


def _prepared(pit: Pit) -> PitReplay:
    limits = []
    for trigger in pit.triggers:
        reason = why_no_replay(trigger)
        if not pit.is_live():
            reason = 'the pit is archived, expired or switched off'
        if reason:
            limits.append((trigger, reason))
    return PitReplay(pit, limits)


def _as_plain_word(root: str, scratch: str) -> str:
    """A path to the root that means the same in a shell line, however it is quoted there."""
    if shlex.quote(root) == root or os.name == 'nt':
        return root
    os.symlink(root, f'{scratch}/root')
    return f'{scratch}/root'


def _steps(
    transcript: Transcript, move: Relocation, outcome: Outcome, on_read: Callable[[int], object]
) -> Iterator[_Step]:
    # So that a sub-agent's file is opened only when it is due.
    yield _Step(transcript.header.time, None, transcript, move)
    try:
        for call in transcript.reader.calls(Records(transcript.path, outcome.skipped, on_read)):
            yield _Step(call.time, call, transcript, move)
    except OSError as error:
        outcome.skip(transcript.path, str(error.strerror))


def _play(
    replay: Replay, call: PastCall, move: Relocation, transcript: Transcript, outcome: Outcome
) -> Example | None:
    """None for a prompt, and for a call that could not be judged."""
    play = partial(replay.play, call, move)
    try:  # with the hook's limits, and as there no one call ends the work
        limited = partial(watchdog.within_processor_time, deciding.TOOL_SECONDS, play)
        verdict = watchdog.within(deciding.CALL_SECONDS, limited)
    except (Exception, watchdog.Overdue, watchdog.Overworked) as error:
        if not outcome.skipped['unjudged_calls']:
            cause = masking.quote(str(error) or 'it took too long', _LONGEST_CALL)
            outcome.warnings.append(f'a call in {transcript.path} could not be judged: {cause}')
        outcome.skipped['unjudged_calls'] += 1
        return None
    if verdict is None:
        return None
    shown = masking.quote(verdict.call, _LONGEST_CALL)
    found = (verdict.findings, verdict.reasons, verdict.is_repeat)
    return Example(call.time, replay.client.NAME, transcript.path, shown, *found)
