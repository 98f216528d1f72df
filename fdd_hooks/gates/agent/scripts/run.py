"""Run one script hook: hand it the event, and fold its answer into the decision."""

from __future__ import annotations

import datetime
import json
import os
import re
import sys
from typing import TYPE_CHECKING

from fdd_hooks.clients import event as events
from fdd_hooks.gates.agent.topics import Marks
from fdd_hooks.repo import git
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.support import masking, processes, text
from fdd_hooks.support.fast_json import object_at, text_at

if TYPE_CHECKING:
    from fdd_hooks.gates.agent.context import HookContext
    from fdd_hooks.pits.records import ScriptHook
    from fdd_hooks.support.fast_json import JsonObject

EVENT_VERSION = 1
_OBJECTIONS = Marks('script-objections', for_one_turn=True)  # at the turn's end
_LONGEST_TEXT = 4000  # of a script's message or reason
_LARGEST_FIELD = 4000  # in FDD_EVENT
_LARGEST_VARIABLE = 30_000
_MOST_TRIES = 100
_GIT_SECONDS = 10
_DECISION_KEY = re.compile(r"""^\s*\{\s*["']?decision\b|"decision"\s*:""")
_KEYS = ('decision', 'reason', 'message', 'metadata', 'continue')
_VERDICTS = {'allow': 'allow', 'deny': 'deny', 'block': 'deny', 'ask': 'ask'}


def run(
    hook: HookContext, checkout: Checkout, script: ScriptHook, paths: list[str], seconds: float
) -> bool:
    """Whether the chain goes on."""
    described = _describe(hook, checkout, paths)
    try:
        env = {**_inherited_environment(checkout), 'FDD_EVENT': _for_environment(described)}
        argv = _argv(checkout, script)
        done = processes.run(argv, checkout.root, env, seconds, json.dumps(described).encode())
    except (OSError, ValueError) as error:
        cause = getattr(error, 'strerror', None) or error
        fix = f'Check `command` at .fdd/config.yaml:{script["line"]}, and that it is executable'
        return _fail(hook, script, f'cannot be started ({cause}). {fix}')
    out, err = (text.decode(stream).strip() for stream in (done.out, done.err))
    answer, rest = _split_decision(out)
    output = '\n'.join(filter(None, (rest, err)))
    if done.code is None:
        return _fail(hook, script, f'timed out after {seconds:.3g} seconds', output)
    if answer is None and _DECISION_KEY.search(out):  # it may have been a deny
        return _fail(hook, script, 'printed a decision that is not valid JSON', output)
    if answer and answer.keys().isdisjoint(_KEYS):
        return _fail(hook, script, f'printed an object with none of {", ".join(_KEYS)}', out)
    word = (answer or {}).get('decision')
    verdict = 'allow' if word is None else _VERDICTS.get(str(word).lower())
    if verdict is None:
        return _fail(hook, script, f'gave the decision `{word}`; use allow, deny or ask', output)
    if done.code and verdict != 'deny':
        return _fail(hook, script, f'failed with exit code {done.code}', output or out)
    return _apply(hook, script, verdict, answer or {}, output)


def _inherited_environment(checkout: Checkout) -> dict[str, str]:
    """Git, which started the hook, sets GIT_EXEC_PATH. It stays if it is the person's own."""
    env = git.neutral_environment()
    if given := env.pop('GIT_EXEC_PATH', None):
        default = processes.run(['git', '--exec-path'], checkout.root, env, _GIT_SECONDS, b'')
        if text.decode(default.out).strip() != given:
            env['GIT_EXEC_PATH'] = given
    return env


def _apply(
    hook: HookContext, script: ScriptHook, verdict: str, answer: JsonObject, output: str
) -> bool:
    decision = hook.decision
    message = '\n'.join(filter(None, (text_at(answer, 'message'), output)))
    if message:
        decision.messages.append(f'{script["name"]}: {_shown(message)}')
    if context := text_at(object_at(answer, 'metadata'), 'additionalContext'):
        decision.context.append(context)
    if verdict != 'allow':
        reason = text_at(answer, 'reason') or message or 'it gave no reason'
        _object(hook, script, verdict, f'{script["name"]}: {_shown(reason)}')
    return verdict != 'deny' and answer.get('continue') is not False


def _fail(hook: HookContext, script: ScriptHook, what: str, output: str = '') -> bool:
    report = _shown(f'fdd: the script hook `{script["name"]}` {what}.\n{output}'.strip())
    hook.decision.messages.append(report)
    if script['on_error'] != 'deny':
        return True
    _object(hook, script, 'deny', report)
    return False


def _object(hook: HookContext, script: ScriptHook, verdict: str, reason: str) -> None:
    """Only some events have anything to stop. At the others, both sides are told."""
    name = hook.event.name
    if name == events.BEFORE_TOOL:
        hook.decision.object(verdict, reason, script=script['name'])
    elif name == events.TURN_START:
        hook.decision.object('deny', reason)
    elif name == events.TURN_END:
        from fdd_hooks.gates.agent.turn import progress

        is_new = _OBJECTIONS.mark(hook.session, reason)
        if is_new and progress.may_send_back(hook):
            hook.decision.object('deny', reason)
        else:
            hook.decision.messages.append(reason)
    else:  # after a tool, a block would replace its result in two of the clients
        hook.decision.warn(reason)


def _shown(output: str) -> str:
    lines = masking.quote(output, _LONGEST_TEXT).expandtabs(4).split('\n')
    return '\n'.join(map(text.printable, lines))


def _split_decision(output: str) -> tuple[JsonObject | None, str]:
    """The decision and the rest. A program that the script calls may print around it."""
    starts = [match.start() for match in re.finditer(r'^\{', output, re.MULTILINE)]
    for start in reversed(starts[-_MOST_TRIES:]):
        try:
            value, end = json.JSONDecoder(strict=False).raw_decode(output, start)
        except (ValueError, RecursionError):
            continue
        rest = '\n'.join(filter(None, (output[:start].strip(), output[end:].strip())))
        if not rest or value.keys() & {'decision', 'continue', 'metadata'}:
            return value, rest
    return None, output


def _argv(checkout: Checkout, script: ScriptHook) -> list[str]:
    if os.path.isfile(checkout.path(script['command'])):
        argv = [checkout.path(script['command'])]
    else:
        argv = list(script['words'])
        if '/' in argv[0]:
            argv[0] = checkout.path(argv[0])
    if sys.platform == 'win32':  # Windows does not read `#!` lines, but Git Bash's `sh` does
        argv = ['sh', '-c', '"$0" "$@"', *argv]
    return argv + script['args']


def _describe(hook: HookContext, checkout: Checkout, paths: list[str]) -> JsonObject:
    event = hook.event
    given: JsonObject = {}
    if event.command is not None:
        given['command'] = event.command
    if event.tool and paths:
        given['paths'] = paths
    elif named := [*event.paths, *(edit.path for edit in event.edits)]:
        given['paths'] = named
    if event.name == events.TURN_START:
        given['prompt'] = event.prompt
    now = datetime.datetime.now(datetime.timezone.utc)
    return {
        'version': EVENT_VERSION,
        'event': event.name,
        'timestamp': now.isoformat(timespec='milliseconds'),
        'agent': hook.client.NAME,
        'session_id': event.session,
        'cwd': os.path.normpath(hook.resolver.cwd),
        'tool': event.tool or None,
        'input': given,
        'succeeded': event.succeeded if event.name == events.AFTER_TOOL else None,
        'env': {'branch': checkout.branch(), 'root': checkout.root},
        'metadata': event.payload,
    }


def _for_environment(described: JsonObject) -> str:
    """The system refuses to start a program with a large variable."""
    small = json.dumps(_without_large_fields(described))
    if len(small) > _LARGEST_VARIABLE:
        small = json.dumps(_without_large_fields({**described, 'metadata': {}}))
    return small


def _without_large_fields(fields: JsonObject) -> JsonObject:
    kept = {}
    for key, value in fields.items():
        if isinstance(value, dict):
            kept[key] = _without_large_fields(value)
        elif len(json.dumps(value)) <= _LARGEST_FIELD:
            kept[key] = value
    return kept
