"""Judge what one push sends, with the code of the CI gate."""

from __future__ import annotations

from fdd_hooks import kinds
from fdd_hooks.gates.agent import judge
from fdd_hooks.gates.agent.context import HookContext
from fdd_hooks.gates.agent.predict import git_calls
from fdd_hooks.gates.agent.pushes import HOW_TO_SPLIT, plan, sources
from fdd_hooks.gates.git import review
from fdd_hooks.gates.git.review import ReviewScope
from fdd_hooks.model import Finding
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.repo import diff, git
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.repo.outgoing import Outgoing, PlannedCommits
from fdd_hooks.repo.span import Span
from fdd_hooks.shell.model import Command
from fdd_hooks.shell.options import Options
from fdd_hooks.support import text
from fdd_hooks.support.errors import FddError

_WHY = (
    'fdd: no git hook has checked the commits of this push, so they were judged as CI would. '
    'Correct them, then push again.'
)
_SPLIT = (
    'fdd: no git hook checks commits here, so they are judged before a push. What this one sends '
    f'depends on `{{}}`, which has yet to run. {HOW_TO_SPLIT}'
)
_FAULT = 'fdd could not judge the commits of this push: {}'


def check(hook: HookContext, book: Rulebook, command: Command) -> None:
    call = git_calls.parse(command)
    if call is None or call.verb != 'push':
        return
    if command.cwd and hook.resolver.nearest(command.cwd) is not book.checkout:
        return  # the push of a repository that has no pits
    try:
        found = _findings(hook, book, command, Options(call.args, git_calls.PUSH_OPTIONS))
    except plan.CannotTell as cause:
        hook.decision.object('deny', text.inert(_SPLIT.format(cause)))
        return
    except FddError as error:
        hook.decision.object('ask', text.inert(_FAULT.format(error)))
        return
    for finding in found:
        finding.root = book.checkout.root
    judge.report(hook, found)
    if any(finding.action == 'block' for finding in found):
        hook.decision.reasons.append(_WHY)


def _findings(hook: HookContext, book: Rulebook, push: Command, options: Options) -> list[Finding]:
    checkout = book.checkout
    reading = hook.call.reading
    assert reading
    judging = _kinds_for_commits(book)
    if not judging:
        return []
    head = git.commit_id(checkout.root, 'HEAD')
    sent = sources.of_push(checkout, reading, push, options)
    if head and not sent:
        return []
    planned = plan.planned_commits(checkout, reading, push)
    if planned and not head:
        return _verdict(book, _all_files(checkout, planned))
    if planned and planned.has_unknown_message and 'commit-message' in judging:
        raise plan.CannotTell('git commit')
    remote = options.value('repo') or next(iter(options.operands), None)
    current = (head, push.branch)
    found = []
    for source in dict.fromkeys(sent):
        on_top = planned if source == current else None
        span = Outgoing(checkout, source, remote, on_top)
        if span.is_empty():
            continue
        if not span.is_first_push():
            found += _verdict(book, ReviewScope('ci', span, None))
        elif git.line(checkout.root, 'merge-base', source.tip, 'HEAD'):  # not so for `gh-pages`
            return _verdict(book, _all_files(checkout, planned))
    return found


def _all_files(checkout: Checkout, planned: PlannedCommits | None) -> ReviewScope:
    names = review.all_files(checkout)
    if planned is None:
        return ReviewScope('ci', Span(checkout, diff.TRACKED, None), names, is_whole=True)
    span = Span(checkout, diff.EVERYTHING, None)
    return ReviewScope('ci', span, sorted({*names, *planned.from_disk}), is_whole=True)


def _kinds_for_commits(book: Rulebook) -> set[str]:
    triggers = [trigger for pit in book.live_pits for trigger in pit.triggers]
    in_ci = [trigger for trigger in triggers if kinds.applies_at('ci', trigger)]
    return {trigger.kind for trigger in in_ci if not kinds.of(trigger).is_note}


def _verdict(book: Rulebook, scope: ReviewScope) -> list[Finding]:
    scope.kinds = [name for name in kinds.NAMES if not kinds.may_need(name, 'requests')]
    triggers = review.triggers_in_force(book, scope, review.removed_by(book, scope.span))
    found = review.verdict(triggers, scope).findings
    return [finding for finding in found if finding.action != 'note' and not finding.run]
