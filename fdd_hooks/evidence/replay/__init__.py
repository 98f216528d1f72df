"""Replay agents' transcripts through the agent gate. Nothing is run, and nothing is kept."""

from __future__ import annotations

import heapq
import os
import shlex
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from tqdm import tqdm

from fdd_hooks import clients
from fdd_hooks.clients.transcripts.records import PastCall, Records
from fdd_hooks.evidence.backtest import PROGRESS_DELAY
from fdd_hooks.evidence.limits import why_no_replay
from fdd_hooks.evidence.replay import sources
from fdd_hooks.evidence.replay.outcome import Example, Outcome, PitReplay
from fdd_hooks.evidence.replay.past import Timeline
from fdd_hooks.evidence.replay.relocation import Relocation
from fdd_hooks.evidence.replay.session import Replay
from fdd_hooks.evidence.replay.setting import PastCheckout
from fdd_hooks.evidence.replay.sources import Transcript
from fdd_hooks.gates.agent import interceptor
from fdd_hooks.model import Finding, Pit
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.support import masking, watchdog

_LONGEST_CALL = 300


class _Step(NamedTuple):
    time: float
    number: int  # of its transcript, among the session's
    call: PastCall | None  # None for the transcript's start


def run(checkout: Checkout, pits: list[Pit], paths: list[str]) -> Outcome:
    """With no paths, the user's sessions in this repository."""
    outcome = Outcome(list(map(_prepared, pits)))
    roots = sources.worktrees(checkout)
    found = sources.of_files(paths, outcome) if paths else sources.of_repository(roots, outcome)
    size = sum(transcript.size for transcript in found)
    # `disable=None` shows the bar only on a terminal.
    bar = tqdm(
        total=size, unit='B', unit_scale=True, delay=PROGRESS_DELAY, leave=False, disable=None
    )
    with bar, tempfile.TemporaryDirectory(prefix='fdd-') as scratch:
        in_shell = _as_plain_word(checkout.root, scratch)
        past_checkout, timeline = PastCheckout(checkout), Timeline(checkout)
        for transcripts in sources.by_session(found):
            client = clients.get(transcripts[0].reader.NAME)
            outcome.sessions[client.NAME] += 1
            replay = Replay(past_checkout, timeline, client)
            moves = [Relocation(each.header, roots, in_shell) for each in transcripts]
            steps = (_steps(each, n, outcome, bar.update) for n, each in enumerate(transcripts))
            for _, number, call in heapq.merge(*steps, key=lambda step: step.time):
                if call:
                    _judge(replay, call, moves[number], transcripts[number], outcome)
    return outcome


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
    transcript: Transcript, number: int, outcome: Outcome, on_read: Callable[[int], object]
) -> Iterator[_Step]:
    # So that a sub-agent's file is opened only when it is due.
    yield _Step(transcript.header.time, number, None)
    try:
        for call in transcript.reader.calls(Records(transcript.path, outcome.skipped, on_read)):
            yield _Step(call.time, number, call)
    except OSError as error:
        outcome.skip(transcript.path, str(error.strerror))


def _judge(
    replay: Replay, call: PastCall, move: Relocation, transcript: Transcript, outcome: Outcome
) -> None:
    try:
        what, found = watchdog.within(interceptor.TOOL_SECONDS, partial(replay.judge, call, move))
    except (Exception, watchdog.Overdue) as error:  # as in the hook, no one call ends the work
        if not outcome.skipped['unjudged_calls']:
            cause = masking.quote(str(error) or 'it took too long', _LONGEST_CALL)
            outcome.warnings.append(f'a call in {transcript.path} could not be judged: {cause}')
        outcome.skipped['unjudged_calls'] += 1
        return
    outcome.calls += 1
    by_pit: dict[str, list[Finding]] = {}
    for finding in found:
        if finding.action != 'note':
            by_pit.setdefault(finding.pit.id, []).append(finding)
    example = Example(
        call.time, replay.client.NAME, transcript.path, masking.quote(what, _LONGEST_CALL)
    )
    for record in outcome.records:
        if record.pit.id in by_pit:
            record.add(replace(example, findings=by_pit[record.pit.id]))
