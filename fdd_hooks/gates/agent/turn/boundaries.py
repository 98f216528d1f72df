"""The start and the end of a turn: take the snapshots, and send the agent back without a loop."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fdd_hooks import kinds
from fdd_hooks.clients import event as events
from fdd_hooks.gates.agent import authorship
from fdd_hooks.gates.agent.session import Session
from fdd_hooks.gates.agent.turn import blame, calls, gaps, review, snapshot, unchecked
from fdd_hooks.gates.agent.turn.faults import Faults
from fdd_hooks.model import Finding
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.repo import git
from fdd_hooks.reports import wording
from fdd_hooks.support import text

if TYPE_CHECKING:
    from fdd_hooks.gates.agent.context import HookContext

MOST_SEND_BACKS = 3  # in a row
_INTRODUCTION = (
    'fdd: before you finish, see to what this turn changed. If only a person can settle it, '
    'tell the user and stop.'
)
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
    hook.session.drop_unscreened_copies()
    if _is_new_turn(hook):
        with Faults(hook.resolver.cwd, hook.decision.messages.append).in_judging('the last turn'):
            unchecked.take_over(hook)
        hook.session.start_turn()
    books = hook.resolver.books_in_use()
    if any(map(review.judges_turns, books)) and not hook.session.is_writable():
        hook.decision.messages.append(_CANNOT_SAVE.format(_state_folder(hook)))
        return
    for book in books:
        with Faults(book.checkout.root, hook.decision.messages.append).in_judging('its start'):
            watch(hook, book)
    if hook.event.name == events.TURN_START:
        gaps.report_unwatched(hook)


def _state_folder(hook: HookContext) -> str:
    state_owner = hook.resolver.state_owner()
    assert state_owner
    return state_owner.shared_state('sessions')


def _is_new_turn(hook: HookContext) -> bool:
    if hook.event.name != events.TURN_START:  # compaction starts a "session" in mid-turn
        return False
    if hook.session.take_expected_prompt():  # some clients prompt after each send-back
        return False
    return not (hook.event.is_notice and hook.session.is_turn_open())


def watch(hook: HookContext, book: Rulebook) -> None:
    """Have the end of the turn judge what changes in this checkout from now on."""
    session, root = hook.session, book.checkout.root
    if session.has_snapshot(root):
        return
    if not review.judges_turns(book):
        session.mark_unwatched(root)
        return
    try:
        state = snapshot.take(book)
    except git.GitError as error:
        hook.decision.messages.append(_NO_GIT.format(text.printable(str(error))))
        return
    if state['left_out']:
        session.store.write('left-out', root, (root, state['left_out']))
    authorship.note_turn_start(session, root, state['files'])
    if not session.save_snapshot(state):
        hook.decision.messages.append(_CANNOT_SAVE.format(_state_folder(hook)))


def _has_lost_its_start(hook: HookContext) -> bool:
    home, session = hook.resolver.home, hook.session
    if home is None or not review.judges_turns(hook.resolver.book(home)):
        return False
    return session.snapshot(home.root) is None and not session.is_unwatched(home.root)


def end(hook: HookContext) -> None:
    session, decision = hook.session, hook.decision
    # What could not be replaced at the prompt is an earlier turn's snapshot.
    is_stale = session.snapshots() and not session.is_turn_open() and not session.is_writable()
    session.close_turn()
    if is_stale or _has_lost_its_start(hook):
        decision.messages.append(_NO_SNAPSHOT.format(_state_folder(hook)))
    if is_stale:
        return
    if calls.has_any(session):  # a command may have changed what was left out
        gaps.report_unwatched(hook)
    _watch_after_turn(hook)
    findings = []
    for state in session.snapshots():
        found = review.findings(hook.call, state, decision.messages.append)
        with Faults(state['root'], decision.messages.append).in_judging('what may be undone'):
            for finding in found:
                blame.allow_undoing(session, state, finding)
        findings += found
    carried = unchecked.carried(hook, findings)
    decision.messages[:] = dict.fromkeys(decision.messages)
    session.pass_boundary()
    session.store.mark('state', 'checked')
    _report(hook, [*findings, *carried], is_sure=all(carried.values()))


def _watch_after_turn(hook: HookContext) -> None:
    """For as long as a command runs on. It comes first, so that no change falls in between."""
    session = hook.session
    session.store.clear('after-turn')
    with Faults(hook.resolver.cwd, hook.decision.messages.append).in_judging('what comes after it'):
        if not calls.close_turn(session, hook.event):
            return
        for state in session.snapshots():
            checkout = hook.resolver.nearest(state['root'])
            if checkout and checkout.root == state['root']:
                now = snapshot.take(hook.resolver.book(checkout))
                session.store.write('after-turn', checkout.root, now)


def _report(hook: HookContext, findings: list[Finding], *, is_sure: bool) -> None:
    """`is_sure` unless some may be about the person's own work."""
    session, decision = hook.session, hook.decision
    owed = list(filter(_is_owed, findings))
    warnings = [finding for finding in findings if not _is_owed(finding)]
    if warnings and session.mark_reported(_key(session, warnings)):
        decision.warn(_worded(hook, warnings))
        hook.reported += warnings
    mark = session.mark_reported
    if any(map(_is_for_the_agent, owed)):
        mark = session.mark_duties_reported
    elif hook.event.after_send_back:
        session.forget_duties()  # they were met, so the same ones are news if they come up again
    if not owed:
        return
    report = _worded(hook, owed)
    key = _key(session, owed)
    is_news = mark(key)
    if is_news:
        hook.reported += owed
    if is_news and may_send_back(hook):
        caution = '' if is_sure else f' {unchecked.MAY_BE_THE_USERS}'
        decision.object('deny', f'{_INTRODUCTION}{caution}\n\n{report}')
    elif any(f.action != 'warn' for f in owed) and mark(f'shown {key}'):
        decision.messages.append(f'fdd: the turn ended with this still open.\n{report}')


def _worded(hook: HookContext, findings: list[Finding]) -> str:
    with Faults(hook.resolver.cwd, hook.decision.messages.append).in_judging('its advice'):
        return wording.paragraphs(findings)
    return text.printable('; '.join(f'{f.pit.id}: {wording.place(f)}' for f in findings))


def may_send_back(hook: HookContext) -> bool:
    """Count one more send-back. With no way to count, the client's own flag stops a loop."""
    if hook.decision.verdict == 'deny':
        return True
    count = hook.session.count_send_back()
    if count is None and hook.event.after_send_back:
        return False
    if count is not None and count > MOST_SEND_BACKS:
        return False
    hook.session.reopen_turn(expects_prompt=hook.client.PROMPTS_AFTER_SEND_BACK)
    return True


def _is_owed(finding: Finding) -> bool:
    if finding.is_notice:
        return False
    return finding.action != 'warn' or kinds.of(finding.trigger).sets_duties


def _is_for_the_agent(finding: Finding) -> bool:
    """A duty that it can meet, unlike a reminder or one that waits for a person's ack."""
    return bool(finding.run or finding.trigger.get('must_change'))


def _key(session: Session, findings: list[Finding]) -> str:
    """A duty stays the same from turn to turn. Any other fault is new if a turn repeats it."""
    turn = session.turn_id()

    def identity(finding: Finding) -> str:
        if not kinds.of(finding.trigger).sets_duties:
            return f'{turn} {finding.path} {finding.detail}'
        return f'{finding.path} {finding.next_step}' if _is_for_the_agent(finding) else ''

    return '\n'.join(sorted({f'{f.pit.id} {f.trigger.index} {identity(f)}' for f in findings}))
