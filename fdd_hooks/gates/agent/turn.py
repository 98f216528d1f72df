"""The check at the end of a turn, which sees what no reading of a command could foresee."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

from fdd_hooks import engine
from fdd_hooks.facts import base as bases
from fdd_hooks.facts import git, messages
from fdd_hooks.facts.history import GitHistory
from fdd_hooks.gates.agent import event as events
from fdd_hooks.gates.agent import snapshot
from fdd_hooks.model import Facts, Finding, Trigger
from fdd_hooks.pits import former
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.reports import wording

if TYPE_CHECKING:
    from fdd_hooks.gates.agent.lifecycle import Moment

MOST_SEND_BACKS = 3  # in a row
_KINDS = ('protect', 'change', 'content', 'command', 'branch', 'commit-message')
_INTRODUCTION = (
    'fdd: before you finish, see to what this turn changed. If only a person can settle it, '
    'tell the user and stop.'
)


def begin(moment: Moment) -> None:
    session = moment.session
    # Gemini CLI starts a "turn" after each send-back, and compaction starts a "session" mid-turn.
    is_new_turn = moment.event.name == events.TURN_START and not session.remove('state', 'resumes')
    if is_new_turn:
        session.write('state', 'turn', time.time_ns())
        session.remove('state', 'send-backs')
        session.forget('raised')
    for book in moment.places.books_in_use():
        root = book.checkout.root
        if (is_new_turn or not session.has('snapshot', root)) and set(book.kinds) & set(_KINDS):
            session.write('snapshot', root, snapshot.take(book))


def end(moment: Moment) -> None:
    session, decision = moment.session, moment.decision
    session.remove('state', 'resumes')
    findings = [f for book in moment.places.books_in_use() for f in _findings(moment, book)]
    owed = [f for f in findings if f.action != 'warn' or f.trigger.kind == 'change']
    warnings = [f for f in findings if f.action == 'warn' and f.trigger.kind != 'change']
    if warnings and session.mark('said', _key(moment, warnings)):
        decision.warn(wording.paragraphs(warnings))
    if not owed:
        return
    said, key = wording.paragraphs(owed), _key(moment, owed)
    if session.mark('said', key) and may_send_back(moment):
        decision.object('deny', f'{_INTRODUCTION}\n\n{said}')
    elif any(f.action != 'warn' for f in owed) and session.mark('shown', key):
        decision.messages.append(f'fdd: the turn ended with this still open.\n{said}')


def may_send_back(moment: Moment) -> bool:
    """Count one more send-back. With no way to count, the client's own flag stops a loop."""
    session, event = moment.session, moment.event
    if moment.decision.verdict == 'deny':
        return True
    count = session.read('state', 'send-backs') or 0
    is_counted = session.write('state', 'send-backs', count + 1)
    if count >= MOST_SEND_BACKS or (event.after_send_back and not is_counted):
        return False
    if moment.client.PROMPTS_AFTER_SEND_BACK:
        session.mark('state', 'resumes')
    return True


def _key(moment: Moment, findings: list[Finding]) -> str:
    """A duty is said once in a session. Any other fault is new when a later turn repeats it."""
    turn = moment.session.read('state', 'turn')
    parts = {
        f'{f.pit.id} {f.trigger.index} '
        + (f.way if f.trigger.kind == 'change' else f'{turn} {f.path} {f.detail}')
        for f in findings
    }
    return '\n'.join(sorted(parts))


def _findings(moment: Moment, book: Rulebook) -> list[Finding]:
    session, checkout = moment.session, book.checkout
    state = session.read('snapshot', checkout.root)
    if state is None:  # nothing tells the person's work from the agent's
        return []
    since = snapshot.Since(book, state)
    changes, ignored = since.changes(), since.ignored_changes()
    if not (changes or ignored or since.commits):
        return []
    branch = checkout.branch()
    triggers = [t for t in book.triggers(branch, _KINDS) if _is_due(t, branch == state['branch'])]
    facts = Facts('agent', checkout.root, _History(since, {change.path for change in ignored}))
    facts.branch = branch
    facts.add_changes(changes)
    if since.commits and 'commit-message' in book.kinds:
        own = {commit.id for commit in since.commits}
        span = ('HEAD', *(f'^{start}' for start in [state['head']] if start), '--')
        facts.messages = [m for m in messages.of_commits(checkout.root, span) if m[0] in own]
    found = engine.judge(triggers + _former(facts, triggers), facts)
    if ignored:
        facts.add_changes(ignored)
        found += engine.judge([t for t in triggers if t.kind == 'protect'], facts)
    standing = [finding for finding in found if _stands(moment, book, finding)]
    for finding in standing:
        if finding.trigger.kind == 'protect' and finding.path not in state['files']:
            session.mark('blamed', f'{checkout.root} {finding.path}')
    return standing


def _is_due(trigger: Trigger, is_same_branch: bool) -> bool:
    if trigger.kind == 'command':  # in a script, the command is the commit gate's business
        return 'commit' in trigger.gates
    return is_same_branch or trigger.kind != 'branch'


def _former(facts: Facts, current: list[Trigger]) -> list[Trigger]:
    earlier = former.triggers(facts.changes, current, facts.branch)
    return [t for t in earlier if facts.history.base_contains(t.pit.path)]


def _stands(moment: Moment, book: Rulebook, finding: Finding) -> bool:
    if finding.run:
        from fdd_hooks.gates.agent import runs

        finding.way = f'Run `{finding.run}`, and make it pass.'
        return not runs.Recall(moment.call, book.checkout).has_met(finding.run)
    was_raised = moment.session.has('raised', f'{finding.pit.id} {finding.path}')
    return finding.action == 'block' or finding.trigger.kind == 'change' or not was_raised


class _History(GitHistory):
    def __init__(self, since: snapshot.Since, ignored: set[str]) -> None:
        super().__init__(since.root, self._base_before_the_turn, since.span.differ)
        self.has_uncommitted = lambda path: True
        self._since = since
        self._ignored = ignored

    def is_as_in_base(self, path: str) -> bool:
        return path not in self._ignored and super().is_as_in_base(path)

    def _base_before_the_turn(self) -> bases.Base:
        """A commit made on the base branch itself would otherwise excuse itself."""
        base = self._since.span.find_base()
        for commit in self._since.commits if base.tip else ():
            if git.ask(self.root, 'merge-base', '--is-ancestor', commit.id, base.tip or '') == b'':
                start = self._since.commits[0].starts[0]
                return bases.Base(base.name, start, start, named=False)
        return base
