"""One hook call: read the payload, decide in time, and reply. No fault wedges the agent."""

from __future__ import annotations

import os
import sys
import time

from fdd_hooks import clients
from fdd_hooks.clients import event as events
from fdd_hooks.gates.agent import idle, lifecycle
from fdd_hooks.gates.agent.context import HookContext
from fdd_hooks.pits import layout, rulebook
from fdd_hooks.support import fast_json, watchdog
from fdd_hooks.support.errors import FddError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from fdd_hooks.clients import Client
    from fdd_hooks.support.fast_json import JsonObject

# Processor time for the pits, so that a busy machine does not change a verdict.
TOOL_SECONDS = 10
TURN_SECONDS = 60
# Wall time for the pits and the script hooks together. The clients allow 120 seconds.
CALL_SECONDS = 115


def serve(config_of: str | None) -> None:
    client_name = config_of and config_of.removeprefix(clients.USER_LEVEL)
    client = clients.identify(client_name, {})
    try:
        payload = fast_json.loads(fast_json.receive())
        client = clients.identify(client_name, payload)
        reply = answer(payload, client, config_of)
    except fast_json.TooLarge as error:
        reply = client.reply_too_large(error.start, f'fdd: {error}.')
    except Exception as error:
        reply = client.reply_unjudged(_notice(error))
    if reply:
        sys.stdout.write(reply + '\n')
        sys.stdout.flush()


def answer(payload: JsonObject, client: Client, config_of: str | None = None) -> str:
    """`config_of` is the client whose config started the hook, which may be another."""
    event = client.translate(payload)
    if event is None:
        return client.reply_unjudged('')
    is_user_level = (config_of or '').startswith(clients.USER_LEVEL)
    hooks = [] if is_user_level else [HookContext(event, client)]
    decision = events.Decision()
    if token := os.environ.get('FDD_PROBE'):
        for hook in hooks:
            lifecycle.load_rules(hook)
        decision.object('deny', f'fdd-probe {token}')
        return client.reply(event, decision)
    hooks = [hook for hook in hooks if not _is_answered_elsewhere(hook, config_of)]
    hooks += _personal(event, client, config_of or client.NAME)
    _decide(hooks)
    if event.call_id and not is_user_level:
        _update_passes(hooks)
    for hook in hooks:
        if hook.reported:
            _log(hook)
        _make_advice_runnable(hook)
        decision.add(hook.decision)
    return client.reply(event, decision)


def _personal(event: events.Event, client: Client, config_of: str) -> list[HookContext]:
    """The personal pits are for the first of our hooks that gets the step, at either level.

    Neither level can yield to the other, which the client may not trust, or be an older release.
    """
    if not os.path.isdir(layout.personal_folder()):
        return []
    from fdd_hooks.gates.agent.personal_resolver import PersonalResolver

    hook = HookContext(event, client, PersonalResolver)
    step = f'{os.path.realpath(layout.personal_folder())} {event.fingerprint()}'
    return [hook] if hook.session.take_shared_step(step, config_of) else []


def _is_answered_elsewhere(hook: HookContext, config_of: str | None) -> bool:
    """A client that loads two of our configs sends each step to both, and the first answers.

    Neither can simply yield to the other, whose file the client may have failed to load.
    """
    home, names = hook.resolver.home, (hook.client.NAME, clients.DEFAULT)
    if hook.client.NAME not in clients.GUESTS or config_of not in names or home is None:
        return False
    if not all(os.path.exists(home.path(clients.get(name).CONFIG)) for name in names):
        return False
    step = hook.event.fingerprint()
    return not hook.session.take_step(step, config_of, names)


def _decide(hooks: list[HookContext]) -> None:
    """The team's pits and the personal ones are judged apart, and share one verdict and reply."""
    if not hooks:
        return
    first, last = hooks[0], hooks[-1]
    seconds = TOOL_SECONDS if first.event.is_about_tool else TURN_SECONDS
    for hook in hooks:
        hook.already_told = first.reported + first.notes
        _run_step(hook, lifecycle.apply_pits, seconds, 'the pits could not be judged')
    first.decision.share_verdict(last.decision)
    _run_step(first, lifecycle.run_scripts, CALL_SECONDS, 'the script hooks did not end')
    first.decision.share_verdict(last.decision)
    for hook in hooks:
        hook.room = first.room
        _conclude(hook)


def _conclude(hook: HookContext) -> None:
    decision = hook.decision
    try:
        lifecycle.conclude(hook)
        lifecycle.claim_writes(hook)
    except Exception as error:
        if decision.verdict == 'ask' and not hook.event.can_ask:  # the client might run the tool
            decision.verdict = 'deny'
        decision.messages.append(_notice(error, decision.verdict))


def _update_passes(hooks: list[HookContext]) -> None:
    try:
        idle.update_passes(hooks)
    except Exception as error:  # what was decided stands
        hooks[0].decision.messages.append(_notice(error, hooks[0].decision.verdict))


def _make_advice_runnable(hook: HookContext) -> None:
    for texts in (hook.decision.reasons, hook.decision.messages, hook.decision.context):
        if texts:
            from fdd_hooks.reports import advice

            texts[:] = [advice.runnable(each, hook.resolver.cwd) for each in texts]


def _log(hook: HookContext) -> None:
    from fdd_hooks.reports.log import writer

    run = ''
    if hook.event.name == events.TURN_END:  # a turn that is sent back ends again
        run = f'{hook.event.session} {hook.session.turn_id()}'
    for book in hook.resolver.books.values():
        found = [finding for finding in hook.reported if finding.root == book.checkout.root]
        if book.is_personal and not (found and book.keeps_log and book.checkout.has_git):
            continue
        try:
            # The log is the repository's, and so is the say over it.
            team = rulebook.load(book.checkout) if book.is_personal else book
            if book.is_personal and os.path.exists(team.checkout.path(hook.client.CONFIG)):
                found = writer.beyond(team, found)
            writer.write(team, 'agent', found, client=hook.client.NAME, run=run)
        except Exception as error:  # or the call would go ahead unjudged
            from fdd_hooks.reports import crash

            hook.decision.messages.append(f'fdd could not log this step: {crash.report(error)}')


def _run_step(
    hook: HookContext, step: Callable[[HookContext], None], seconds: int, if_late: str
) -> None:
    wall_seconds = max(hook.started + CALL_SECONDS - time.monotonic(), 0.001)
    try:
        watchdog.within(
            wall_seconds, lambda: watchdog.within_processor_time(seconds, lambda: step(hook))
        )
    except (watchdog.Overdue, watchdog.Overworked) as late:
        limit = CALL_SECONDS if isinstance(late, watchdog.Overdue) else seconds
        message = f'fdd: {if_late} within {limit} seconds.'
        if hook.event.name == events.BEFORE_TOOL:
            hook.decision.object('ask', message)
        else:
            hook.decision.messages.append(message)
    except Exception as error:  # what was decided so far stands
        from fdd_hooks.repo import git

        if isinstance(error, git.GitError) and hook.event.name == events.BEFORE_TOOL:
            # Without git, not even the pits that cover the call are known.
            hook.decision.object('ask', _notice(error, 'ask'))
        hook.decision.messages.append(_notice(error, hook.decision.verdict))


def _notice(error: Exception, verdict: str = 'allow') -> str:
    from fdd_hooks.reports import crash
    from fdd_hooks.support import masking, text

    cause = masking.mask(str(error)) if isinstance(error, FddError) else crash.report(error)
    if verdict == 'allow':
        return f'fdd could not check this step, so it goes ahead: {text.printable(cause)}'
    return f'fdd could not check this step in full: {text.printable(cause)}'
