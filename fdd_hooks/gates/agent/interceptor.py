"""One hook call: read the payload, decide in time, and reply. No fault wedges the agent."""

from __future__ import annotations

import os
import sys
import time

from fdd_hooks import clients
from fdd_hooks.clients import event as events
from fdd_hooks.gates.agent import handover, passes
from fdd_hooks.gates.agent.context import HookContext
from fdd_hooks.pits import layout
from fdd_hooks.support import fast_json, files, paths, watchdog
from fdd_hooks.support.errors import FddError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from fdd_hooks.clients import Client
    from fdd_hooks.repo.checkout import Checkout
    from fdd_hooks.support.fast_json import JsonObject

# Processor time for the pits, so that a busy machine does not change a verdict.
TOOL_SECONDS = 10
TURN_SECONDS = 60
# Wall time for the pits and the script hooks together. The clients allow 120 seconds.
CALL_SECONDS = 115

_STAMP_SECONDS = 60
# What the launchers put before the client's name, for `generate --user --team` and the plugin.
_FOR_TEAM_TOO = ('user-team-', 'user-plugin-')
_HANDLERS = {
    events.BEFORE_TOOL: 'before_call',
    events.AFTER_TOOL: 'after_call',
    events.SUB_AGENT_START: 'sub_agent_starts',
}
_FOR_A_PERSON = (
    'fdd: this needs a person, and nobody can be asked here. Do not work around it. Tell the user, '
    'who can {}'
)


def serve(config_of: str | None) -> None:
    client_name = config_of and config_of.rpartition('-')[2]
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
    if token := os.environ.get('FDD_PROBE'):
        decision = events.Decision()
        for hook in hooks:
            hook.load_rules()
        decision.object('deny', f'fdd-probe {token}')
        return client.reply(event, decision)
    if config_of and is_user_level:
        return client.reply(event, _decide_at_user_level(event, client, config_of))
    taker = _name_of_hook(hooks, config_of)
    hooks = [_signed(hook) for hook in hooks if not _is_answered_elsewhere(hook, config_of, taker)]
    hooks += _personal(event, client, taker or client.NAME)
    _decide(hooks)
    if hooks and hooks[0].decision.verdict != 'allow' and client.NAME in clients.GUESTS:
        from fdd_hooks.gates.agent import rivals

        rivals.end_round(hooks[0])
    if event.call_id:
        _update_passes(hooks)
    decision = _sum(hooks)
    _make_advice_runnable(decision, event.cwd)
    return client.reply(event, decision)


def _sum(hooks: list[HookContext]) -> events.Decision:
    decision = events.Decision()
    for hook in hooks:
        decision.add(hook.decision)
    return decision


def _signed(hook: HookContext) -> HookContext:
    """The project's hook, or what is left for it if a user-level one has taken the step."""
    home = hook.resolver.home
    if home is None:
        return hook
    is_first_in_a_while = _stamp(home.shared_state(f'seen-{hook.client.NAME}'))
    if is_first_in_a_while or hook.event.name in (events.SESSION_START, events.TURN_START):
        _refresh_local_settings(hook, home)
    if not handover.sign(home, hook.event, hook.client):
        return hook
    from fdd_hooks.gates.agent.user_level import LateProjectHook

    return LateProjectHook(hook.event, hook.client)


def _refresh_local_settings(hook: HookContext, home: Checkout) -> None:
    from fdd_hooks.clients import local_files

    try:
        local_files.refresh(home, retries=hook.event.name == events.SESSION_START)
    except Exception as error:  # the step must still be judged
        from fdd_hooks.repo import crash_log

        crash_log.record(error)


def _decide_at_user_level(event: events.Event, client: Client, config_of: str) -> events.Decision:
    """This hook meets strangers' repositories, so it neither starts nor names their programs."""
    from fdd_hooks.repo import inert_git

    inert_git.turn_on()
    if config_of.startswith(_FOR_TEAM_TOO):
        decision = _decide_for_team(event, client, config_of)
    else:
        hooks = _personal(event, client, config_of)
        _decide(hooks)
        decision = _sum(hooks)
    _make_advice_runnable(decision, event.cwd, may_name_launcher=False)
    return decision


def _decide_for_team(event: events.Event, client: Client, config_of: str) -> events.Decision:
    """By the personal pits, and by the team's unless another hook does that."""
    from fdd_hooks.gates.agent import user_level
    from fdd_hooks.pits.personal import Folder

    level, _, _ = config_of.rpartition('-')
    _stamp(Folder().state(f'seen-{level}-{client.NAME}'))
    trusted = user_level.take_step(event, client, config_of)
    hooks: list[HookContext] = [trusted] if trusted else []
    hooks += _personal(event, client, config_of)
    _decide(hooks)
    decision = _sum(hooks)
    if trusted and trusted.resolver.met_stranger and decision.verdict != 'deny':
        strangers = user_level.StrangersHook(event, client, user_level.AnyClones)
        _decide([strangers])
        decision.add(user_level.in_our_words(strangers, is_claimed=bool(trusted.resolver.home)))
    return decision


def _personal(event: events.Event, client: Client, config_of: str) -> list[HookContext]:
    """The personal pits are for the first of our hooks that gets the step, at either level.

    Neither level can yield to the other, which the client may not trust, or be an older release.
    """
    if not os.path.isdir(layout.personal_folder()):
        return []
    from fdd_hooks.gates.agent import rivals
    from fdd_hooks.gates.agent.personal_resolver import PersonalResolver

    hook = HookContext(event, client, PersonalResolver)
    step = f'{os.path.realpath(layout.personal_folder())} {event.fingerprint()}'
    return [hook] if rivals.take_shared_step(hook.session, event, step, config_of) else []


def _name_of_hook(hooks: list[HookContext], config_of: str | None) -> str | None:
    """A guest runs the default client's command twice where its local settings hold it too."""
    if not hooks or hooks[0].client.NAME not in clients.GUESTS or config_of != clients.DEFAULT:
        return config_of
    from fdd_hooks.clients import local_files
    from fdd_hooks.gates.agent import rivals

    [hook] = hooks
    if hook.resolver.home and local_files.hold_our_hooks(hook.resolver.home):
        return rivals.name_of_copy(hook, config_of)
    return config_of


def _is_answered_elsewhere(hook: HookContext, config_of: str | None, taker: str | None) -> bool:
    """A client that loads several of our configs sends each step to all, and the first answers.

    None can simply yield to another, whose file the client may have failed to load.
    """
    home, names = hook.resolver.home, (hook.client.NAME, clients.DEFAULT)
    if hook.client.NAME not in clients.GUESTS or config_of not in names or not (home and taker):
        return False
    if not os.path.exists(home.path(clients.get(clients.DEFAULT).CONFIG)):
        return False
    from fdd_hooks.gates.agent import rivals

    step = f'project {hook.event.fingerprint()}'
    return not rivals.take_shared_step(hook.session, hook.event, step, taker)


def _decide(hooks: list[HookContext]) -> None:
    """The team's pits and the personal ones are judged apart, and share one verdict and reply."""
    if not hooks:
        return
    first, last = hooks[0], hooks[-1]
    seconds = TOOL_SECONDS if first.event.is_about_tool else TURN_SECONDS
    for hook in hooks:
        hook.already_told = first.reported + first.notes
        _run_step(hook, _judge, seconds, 'the pits could not be judged')
    for hook in hooks:
        first.decision.share_verdict(last.decision)
        _run_step(hook, _after_judging, CALL_SECONDS, 'the script hooks did not end')
    first.decision.share_verdict(last.decision)
    if first.decision.verdict == 'ask':
        _turn_to_person(hooks)
    for hook in hooks:
        hook.room = first.room
        try:
            _conclude(hook)
        except Exception as error:
            _report_late_fault(hook, error)


def _turn_to_person(hooks: list[HookContext]) -> None:
    """The call goes ahead if the person has answered all that either level asks."""
    _run_late(hooks, 'find_answers')
    if any(hook.decision.questions for hook in hooks):
        _run_late(hooks, 'put_questions')
        hooks[0].decision.share_verdict(hooks[-1].decision)
        return
    for hook in hooks:
        hook.decision.verdict = 'allow'


def _run_late(hooks: list[HookContext], handler: str) -> None:
    for hook in hooks:
        for error in hook.run(handler):
            _report_fault(hook, error)


def _judge(hook: HookContext) -> None:
    hook.load_rules()
    for error in hook.run(_HANDLERS.get(hook.event.name, 'between_calls')):
        _report_fault(hook, error)


def _after_judging(hook: HookContext) -> None:
    for error in hook.run('after_judging'):
        _report_fault(hook, error)


def _conclude(hook: HookContext) -> None:
    _fit_to_client(hook.decision, hook.event)
    faults = hook.run('before_reply')
    if hook.event.name == events.BEFORE_TOOL and hook.decision.verdict != 'deny':
        faults += hook.run('call_goes_ahead')
    for error in faults:
        _report_late_fault(hook, error)


def _fit_to_client(decision: events.Decision, event: events.Event) -> None:
    if decision.verdict == 'ask' and event.can_ask:  # the reason goes to the person alone
        decision.context += decision.reasons
    elif decision.verdict == 'ask':
        step = 'make the change.'
        if event.command:
            from fdd_hooks.support import masking

            step = f'run it themselves: {masking.quote(event.command, 2000)}'
        decision.object('deny', _FOR_A_PERSON.format(step))
    if event.repeats_call:
        decision.context, decision.messages = [], []
    if not event.shows_messages:
        decision.context += events.relayed(decision.messages, decision.reasons + decision.context)
        decision.messages = []


def _report_late_fault(hook: HookContext, error: Exception) -> None:
    decision = hook.decision
    if decision.verdict == 'ask' and not hook.event.can_ask:  # the client might run the tool
        decision.verdict = 'deny'
    decision.messages.append(_notice(error, decision.verdict))


def _stamp(path: str) -> bool:
    """For `fdd doctor`, which shows when each client last called. Tell whether it was due."""
    try:
        is_fresh = 0 <= time.time() - os.path.getmtime(path) < _STAMP_SECONDS
    except OSError:
        is_fresh = False
    return not is_fresh and files.write_state(path, b'1\n')


def _update_passes(hooks: list[HookContext]) -> None:
    try:
        passes.update(hooks)
    except Exception as error:  # what was decided stands
        _report_late_fault(hooks[0], error)


def _make_advice_runnable(
    decision: events.Decision, cwd: str, *, may_name_launcher: bool = True
) -> None:
    for texts in (decision.reasons, decision.messages, decision.context):
        if texts:
            from fdd_hooks.reports import advice

            folder = paths.absolute(cwd)
            texts[:] = [advice.runnable(each, folder, may_name_launcher) for each in texts]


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
    except Exception as error:
        _report_fault(hook, error)


def _report_fault(hook: HookContext, error: Exception) -> None:
    """What was decided so far stands."""
    from fdd_hooks.repo import git

    if isinstance(error, git.GitError) and hook.event.name == events.BEFORE_TOOL:
        # Without git, not even the pits that cover the call are known.
        hook.decision.object('ask', _notice(error, 'ask'))
    notice = _notice(error, hook.decision.verdict)
    if notice not in hook.decision.messages:
        hook.decision.messages.append(notice)


def _notice(error: Exception, verdict: str = 'allow') -> str:
    from fdd_hooks.reports import crash
    from fdd_hooks.support import masking, text

    cause = masking.mask(str(error)) if isinstance(error, FddError) else crash.report(error)
    if verdict == 'allow':
        return f'fdd could not check this step, so it goes ahead: {text.printable(cause)}'
    return f'fdd could not check this step in full: {text.printable(cause)}'
