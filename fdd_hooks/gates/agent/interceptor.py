"""One hook call: read the payload, choose which levels of pits answer it, and reply."""

from __future__ import annotations

import os
import sys
import time

from fdd_hooks import clients
from fdd_hooks.clients import event as events
from fdd_hooks.gates.agent import deciding, handover, passes
from fdd_hooks.gates.agent.context import HookContext
from fdd_hooks.pits import layout
from fdd_hooks.support import fast_json, files, paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.clients import Client
    from fdd_hooks.repo.checkout import Checkout
    from fdd_hooks.support.fast_json import JsonObject

_STAMP_SECONDS = 60
# What the launchers put before the client's name, for `generate --user --team` and the plugin.
_FOR_TEAM_TOO = ('user-team-', 'user-plugin-')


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
        reply = client.reply_unjudged(deciding.notice_of(error))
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
    deciding.decide(hooks)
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
        deciding.decide(hooks)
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
    deciding.decide(hooks)
    decision = _sum(hooks)
    if trusted and trusted.resolver.met_stranger and decision.verdict != 'deny':
        strangers = user_level.StrangersHook(event, client, user_level.AnyClones)
        deciding.decide([strangers])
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
    from fdd_hooks.gates.agent import rivals

    [hook] = hooks
    return rivals.name_of_copy(hook, config_of)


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
        deciding.report_late_fault(hooks[0], error)


def _make_advice_runnable(
    decision: events.Decision, cwd: str, *, may_name_launcher: bool = True
) -> None:
    for texts in (decision.reasons, decision.messages, decision.context):
        if texts:
            from fdd_hooks.reports import advice

            folder = paths.absolute(cwd)
            texts[:] = [advice.runnable(each, folder, may_name_launcher) for each in texts]
