"""The start and the end of a turn: take the snapshots, and have what differs from them judged."""

from __future__ import annotations

from fdd_hooks.clients import event as events
from fdd_hooks.gates.agent.confirm import questions
from fdd_hooks.gates.agent.context import HookContext
from fdd_hooks.gates.agent.session import Session
from fdd_hooks.gates.agent.snapshots import capture
from fdd_hooks.gates.agent.turn import (
    background,
    baselines,
    blame,
    calls,
    claims,
    gaps,
    progress,
    reply,
    review,
    unchecked,
)
from fdd_hooks.gates.agent.turn.faults import Faults
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.repo import git
from fdd_hooks.support import text

_KEPT_IDLE_SESSIONS = 3  # with their snapshots
_CANNOT_SAVE = (
    'fdd: the end-of-turn check is off, since the state of the turn cannot be saved in {}. '
    'Check the permissions and the free space there. Each tool call is still judged.'
)
_NO_GIT = 'fdd: the end-of-turn check is off, and a call that a pit covers may be stopped. {}'
_NO_SNAPSHOT = (
    'fdd: the end-of-turn check was off for this turn, since there is no record of its start in '
    '{}. Run `fdd check` to judge the changes.'
)


def begin(hook: HookContext) -> None:
    for session in (hook.session, *hook.session.others()):
        if not progress.last_boundary(session):  # else this release has replaced them
            baselines.drop_unreadable_starts(session)
    if _is_new_turn(hook):
        with Faults(hook.resolver.cwd, hook.decision.messages.append).in_judging('the last turn'):
            unchecked.take_over(hook)
        _start_turn(hook.session)
    books = hook.resolver.books_in_use()
    if any(map(review.judges_turns, books)) and not hook.session.is_writable():
        hook.decision.messages.append(_CANNOT_SAVE.format(_state_folder(hook)))
        return
    for book in books:
        with Faults(book.checkout.root, hook.decision.messages.append).in_judging('its start'):
            watch(hook, book)
    if hook.event.name == events.TURN_START:
        gaps.report_unwatched(hook)


def _start_turn(session: Session) -> None:
    session.start_turn()
    progress.start(session)
    baselines.forget_starts(session)
    claims.forget_old(session)
    calls.forget_old_ends(session)
    idle = [other for other in session.others() if not progress.is_open(other)]
    for other in idle[_KEPT_IDLE_SESSIONS:]:  # its next prompt takes new ones
        baselines.forget_starts(other)
        unchecked.forget_carried(other)


def _state_folder(hook: HookContext) -> str:
    state_owner = hook.resolver.state_owner()
    assert state_owner
    return state_owner.shared_state('sessions')


def _is_new_turn(hook: HookContext) -> bool:
    if hook.event.name != events.TURN_START:  # compaction starts a "session" in mid-turn
        return False
    if progress.take_expected_prompt(hook.session):
        return False
    may_join = hook.event.is_notice or hook.event.joins_turn
    return not (may_join and progress.is_open(hook.session))


def watch(hook: HookContext, book: Rulebook) -> None:
    """Have the end of the turn judge what changes in this checkout from now on."""
    session, root = hook.session, book.checkout.root
    if progress.is_watched(session, root):
        return
    if not review.judges_turns(book):
        baselines.leave_unwatched(session, root)
        return
    try:
        snapshot = capture.with_copies(book)
    except git.GitError as error:
        hook.decision.messages.append(_NO_GIT.format(text.printable(str(error))))
        return
    gaps.note_unwatched(session, snapshot)
    if not baselines.save_start(session, snapshot):
        hook.decision.messages.append(_CANNOT_SAVE.format(_state_folder(hook)))


def _has_lost_its_start(hook: HookContext) -> bool:
    home, session = hook.resolver.home, hook.session
    if home is None or not review.judges_turns(hook.resolver.book(home)):
        return False
    return baselines.has_lost_start(session, home.root)


def end(hook: HookContext) -> None:
    session, decision = hook.session, hook.decision
    # What could not be replaced at the prompt is an earlier turn's snapshot.
    is_left_over = progress.is_any_watched(session) and not progress.is_open(session)
    is_stale = is_left_over and not session.is_writable()
    progress.close(session)
    if is_stale or _has_lost_its_start(hook):
        decision.messages.append(_NO_SNAPSHOT.format(_state_folder(hook)))
    if is_stale:
        return
    if calls.has_any(session):  # a command may have changed what was left out
        gaps.report_unwatched(hook)
    _watch_after_turn(hook)
    findings = []
    for snapshot in baselines.starts(session):
        found = review.findings(hook.call, snapshot, decision.messages.append)
        with Faults(snapshot.root, decision.messages.append).in_judging('what may be undone'):
            for finding in found:
                blame.allow_undoing(session, snapshot, finding)
        findings += found
    carried = unchecked.carried(hook, findings)
    decision.messages[:] = dict.fromkeys(decision.messages)
    progress.pass_boundary(session)
    progress.note_check(session)
    standing = questions.still_to_raise(hook, [*findings, *carried])
    reply.report(hook, standing, is_sure=all(carried.values()))


def _watch_after_turn(hook: HookContext) -> None:
    """For as long as a command runs on. It comes first, so that no change falls in between."""
    session = hook.session
    baselines.forget_ends(session)
    with Faults(hook.resolver.cwd, hook.decision.messages.append).in_judging('what comes after it'):
        if not background.close_turn(session, hook.event):
            return
        for snapshot in baselines.starts(session):
            checkout = hook.resolver.nearest(snapshot.root)
            if checkout and checkout.root == snapshot.root:
                now = capture.with_copies(hook.resolver.book(checkout))
                baselines.save_end(session, now)
