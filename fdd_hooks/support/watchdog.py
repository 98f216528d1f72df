"""Interrupt a pattern that backtracks for ever, and work that outlasts its deadline."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal
    from collections.abc import Callable
    from typing import TypeVar

    T = TypeVar('T')
else:
    import _signal as signal  # `signal` itself imports `enum`

MATCH_SECONDS = 2
_TICK = 0.25
_REPEAT = 1  # Python drops an exception that interrupts a finalizer, so a deadline strikes again
_CHARACTERS_PER_TICK = 500_000
_ticks_left: int | None = None


class Stuck(Exception):
    """One pattern spent far more processor time on one text than its size explains."""


class Overdue(BaseException):
    """The deadline passed. Like KeyboardInterrupt, it is not for `except Exception` to catch."""


class Overworked(BaseException):
    """The processor time is used up. It is not for `except Exception` to catch either."""


def bounded(size: int, work: Callable[[], T]) -> T:
    """Match against a text of this size. Takes effect inside `watching_matches`."""
    global _ticks_left
    _ticks_left = int(MATCH_SECONDS / _TICK) + size // _CHARACTERS_PER_TICK
    try:
        return work()
    finally:
        _ticks_left = None


def watching_matches(work: Callable[[], T]) -> T:
    # Processor time, so that a busy machine is not taken for a bad pattern.
    return _timed('VIRTUAL', 'SIGVTALRM', _TICK, _TICK, _on_tick, work)


def within(seconds: float, work: Callable[[], T]) -> T:
    """By the wall clock, so only for a deadline that someone else sets."""
    return _timed('REAL', 'SIGALRM', seconds, _REPEAT, _on_deadline, work)


def within_processor_time(seconds: float, work: Callable[[], T]) -> T:
    return _timed('PROF', 'SIGPROF', seconds, _REPEAT, _on_overwork, work)


def _on_tick(*_: object) -> None:
    global _ticks_left
    if _ticks_left is not None:
        _ticks_left -= 1
        if _ticks_left < 0:
            _ticks_left = None
            raise Stuck


def _on_deadline(*_: object) -> None:
    raise Overdue


def _on_overwork(*_: object) -> None:
    raise Overworked


def _timed(
    clock: str,
    alarm: str,
    first: float,
    interval: float,
    handler: Callable[..., None],
    work: Callable[[], T],
) -> T:
    if sys.platform == 'win32':  # it has no interval timers
        return work()
    timer, number = getattr(signal, f'ITIMER_{clock}'), getattr(signal, alarm)
    try:
        earlier_handler = signal.signal(number, handler)
    except ValueError:  # only the main thread gets signals
        return work()
    earlier_timer = signal.getitimer(timer)
    try:
        signal.setitimer(timer, first, interval)  # an outer deadline may strike right after it
        return work()
    finally:
        signal.setitimer(timer, *earlier_timer)
        signal.signal(number, earlier_handler)
