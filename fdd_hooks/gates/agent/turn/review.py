"""Judge all that a turn changed, which shows what no reading of a command could predict."""

from __future__ import annotations

from collections.abc import Callable

from fdd_hooks import engine, kinds
from fdd_hooks.gates.agent.confirm import accepted, questions
from fdd_hooks.gates.agent.order import turn_end
from fdd_hooks.gates.agent.predict.facts import acks_on_disk
from fdd_hooks.gates.agent.predict.tool_call import ToolCall
from fdd_hooks.gates.agent.session import Session
from fdd_hooks.gates.agent.snapshots import Snapshot
from fdd_hooks.gates.agent.snapshots.left_branches import LeftBranch
from fdd_hooks.gates.agent.snapshots.own_commits import Commit
from fdd_hooks.gates.agent.snapshots.since import Since
from fdd_hooks.gates.agent.turn import blame, claims, gaps, raised
from fdd_hooks.gates.agent.turn.facts import of_turn, turn_history
from fdd_hooks.gates.agent.turn.faults import Faults
from fdd_hooks.model import Finding, Trigger
from fdd_hooks.pits import acks, layout, removed_rules
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.repo import base as bases
from fdd_hooks.repo import messages
from fdd_hooks.repo.change import Change
from fdd_hooks.repo.diff import Differ
from fdd_hooks.repo.history import GitHistory

_TURN_FACTS = frozenset(('changes', 'files', 'messages', 'branch'))


def judges_turns(book: Rulebook) -> bool:
    """Whether a snapshot is worth taking."""
    judges = (kind for kind in map(kinds.get, book.kinds) if 'agent' in kind.gates)
    is_wanted = any(not kind.is_note and not _TURN_FACTS.isdisjoint(kind.needs) for kind in judges)
    return is_wanted and book.checkout.has_git


def findings(
    call: ToolCall, snapshot: Snapshot, tell: Callable[[str], None], *, is_shared: bool = False
) -> list[Finding]:
    """In one checkout, since a snapshot. Without one, nothing tells whose work a change is.

    `is_shared` if the person may have been at work since, too.
    """
    faults = Faults(snapshot.root, tell)
    found: list[Finding] = []
    with faults.in_judging('its changes'):
        checkout = call.resolver.nearest(snapshot.root)
        if checkout and checkout.root == snapshot.root:  # else a worktree that is gone
            since = Since(call.resolver.book(checkout), snapshot)
            found = _findings(call, since, faults, is_shared)
    for finding in found:
        finding.root = snapshot.root
    return found


def _findings(call: ToolCall, since: Since, faults: Faults, is_shared: bool) -> list[Finding]:
    commits = None
    with faults.in_judging('its commits'):
        commits = since.commits
    if commits is None:
        since.leave_out_commits()
    changes: list[Change] = []
    with faults.in_judging('the files that git sees'):
        changes = since.changes()
    found: list[Finding] = []
    with faults.in_judging('the working tree'):
        found = _in_working_tree(call.session, since, changes, faults)
    with faults.in_judging('what was run and read first'):
        found = turn_end.unanswered(call, since, found)
    found = faults.standing(found, lambda finding: _stands_here(call, since, finding))
    for left in since.left_branches:
        with faults.in_judging(f'the branch {left.name}'):
            found += _standing_on_left_branch(call, since, left, faults)
    with faults.in_judging('what the agent may undo'):
        own = blame.named_by_calls(call.session, since, changes) if is_shared else changes
        blame.remember_drafts(call.session, since, own)
    with faults.in_judging('whether all was seen'):
        gaps.report(since, changes, faults.tell)
    return found


def _stands_here(call: ToolCall, since: Since, finding: Finding) -> bool:
    if blame.is_anothers(call.session, since.snapshot, finding, claims.explains):
        return False
    if blame.is_by_anothers_script(call.session, since.snapshot, finding):
        return False
    return _stands(call, since, finding)


def _standing_on_left_branch(
    call: ToolCall, since: Since, left: LeftBranch, faults: Faults
) -> list[Finding]:
    def stands(finding: Finding) -> bool:
        if turn_end.may_be_answered(call, since, finding):
            return False
        if blame.is_anothers(call.session, since.snapshot, finding, claims.has_written):
            return False
        finding.root = since.root
        if finding.action in ('ask', 'confirm') and accepted.has_file(call.session, finding):
            return False  # that branch's text is not on disk to compare
        return _stands(call, since, finding)

    return faults.standing(_on_left_branch(since, left, faults), stands)


def _in_working_tree(
    session: Session, since: Since, changes: list[Change], faults: Faults
) -> list[Finding]:
    unseen: list[Change] = []
    with faults.in_judging('the files that git ignores'):
        unseen += since.ignored_changes()
    with faults.in_judging('the uncommitted work that is gone'):
        unseen += blame.unannounced_losses(session, since)
    if not (changes or unseen or since.commits):
        return []
    unrecorded = {change.path for change in unseen}
    history = turn_history(since.span.differ, since.span.find_base, since.commits, unrecorded)
    branch = since.book.checkout.branch()
    triggers = _triggers(since, changes, branch, history, faults)
    own_messages = []
    if 'messages' in kinds.needs(triggers):
        with faults.in_judging('the commit messages'):
            own_messages = _own_messages(since, 'HEAD', since.commits)

    def judged(some_triggers: list[Trigger], some_changes: list[Change]) -> list[Finding]:
        with faults.in_judging('some of the changes'):
            facts = of_turn(history, some_changes, branch, own_messages)
            return engine.judge(some_triggers, facts, lambda: acks_on_disk(facts))
        return []

    branch_rules, others = _split_off_branch_rules(triggers)
    protecting = [trigger for trigger in triggers if kinds.of(trigger).protects_files]
    on_this_branch = changes
    if branch != since.snapshot.branch:  # the turn's commits may be on the other one
        with faults.in_judging('which branch each change is on'):
            on_this_branch = [change for change in changes if since.span.change_of(change.path)]
    return [
        *judged(others, changes),
        *judged(protecting, unseen),
        *judged(branch_rules, on_this_branch),
    ]


def _on_left_branch(since: Since, left: LeftBranch, faults: Faults) -> list[Finding]:
    def find_base() -> bases.Base:
        return bases.find(since.book.checkout, heads=(left.tip,))

    def acks_there() -> list[acks.Ack]:
        return acks.in_force(left.differ.files_in(layout.ACKS), history)

    history = turn_history(left.differ, find_base, left.commits)
    changes = left.changes(since.snapshot)
    triggers = _triggers(since, changes, left.name, history, faults)
    branch_rules, others = _split_off_branch_rules(triggers)
    found = engine.judge(branch_rules, of_turn(history, changes, left.name), acks_there)
    if left.is_in_head:  # then its changes are judged with the working tree
        return found
    own_messages = []
    if 'messages' in kinds.needs(others):
        with faults.in_judging(f'the commit messages on {left.name}'):
            own_messages = _own_messages(since, left.tip, left.commits)
    facts = of_turn(history, changes, left.name, own_messages)
    for finding in engine.judge(others, facts, acks_there):
        if not finding.run:  # what ran there cannot be told from here
            finding.detail += f', on the branch {left.name}'
            found.append(finding)
    return found


def _split_off_branch_rules(triggers: list[Trigger]) -> tuple[list[Trigger], list[Trigger]]:
    branch_rules = [trigger for trigger in triggers if 'branch' in kinds.of(trigger).needs]
    return branch_rules, [trigger for trigger in triggers if trigger not in branch_rules]


def _triggers(
    since: Since,
    changes: list[Change],
    branch: str | None,
    history: GitHistory,
    faults: Faults,
) -> list[Trigger]:
    triggers = since.book.triggers(branch)
    if not since.book.is_personal:  # no change to a repository removes one
        with faults.in_judging('the rules that it removed'):
            triggers += _removed_triggers(since, changes, branch, history)
    judges = []
    for trigger in triggers:
        with faults.in_judging(f'the pit {trigger.pit.id}'):
            kinds.needs([trigger])  # a fault here would later drop every pit
            if kinds.of(trigger).judges_turns():
                judges.append(trigger)
    return judges


def _removed_triggers(
    since: Since, changes: list[Change], branch: str | None, history: GitHistory
) -> list[Trigger]:
    """By the turn, or by an earlier commit of its branch."""
    book, objects, start = since.book, since.span.differ.objects, since.snapshot.head
    changed = {change.path for change in changes}
    removed = removed_rules.since(book, objects, [start], changed)
    base = history.base
    if start and base.fork and base.fork != start:
        committed = Differ(since.root, start, objects).since(base.fork)
        removed.add_earlier(removed_rules.since(book, objects, [base.fork, base.tip], committed))
    return [old for old in removed.judges(branch) if not removed_rules.gives_way(old, changed)]


def _own_messages(since: Since, tip: str, commits: list[Commit]) -> list[tuple[str, str]]:
    own = {commit.id for commit in commits}
    if not own:
        return []
    revisions = [tip]
    if start := since.snapshot.head:
        revisions.append(f'^{start}')
    in_history = messages.of_commits(since.root, (*revisions, '--'))
    return [(commit, message) for commit, message in in_history if commit in own]


def _stands(call: ToolCall, since: Since, finding: Finding) -> bool:
    finding.root = since.root
    if finding.action == 'ask' and accepted.covers(call.session, finding):
        return False
    if finding.run:
        finding.next_step = f'Run `{finding.run}`, and make it pass.'
    if finding.action == 'confirm':
        return not questions.is_answered(call.session, finding, call.event)
    if finding.action == 'block' or kinds.of(finding.trigger).has_requirements:
        return True
    if not raised.was_raised(call.session, finding):
        return True
    # The person may have said no to the call that it was raised for.
    path, start = since.book.checkout.path(finding.path or ''), since.snapshot.taken
    return finding.action == 'ask' and not claims.has_written(call.session, path, start)
