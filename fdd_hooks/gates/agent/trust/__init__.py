"""Stop the calls that would let a script hook run without a person's approval."""

from __future__ import annotations

from collections.abc import Iterator

from fdd_hooks.clients.event import BEFORE_TOOL
from fdd_hooks.gates.agent.context import HookContext
from fdd_hooks.gates.agent.predict import our_calls
from fdd_hooks.gates.agent.predict.effects import PredictedEffects
from fdd_hooks.gates.agent.predict.tool_call import ToolCall
from fdd_hooks.gates.agent.screen import Watch, starting
from fdd_hooks.gates.agent.trust import record
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.support.errors import FddError

# A branch may pin an earlier release, which also goes by the times of the second.
_RECORDS = ('.git/fdd/trusted', '.git/fdd/seen-')
_SWITCHES = {'switch', 'checkout', 'pull', 'merge', 'rebase', 'reset', 'restore', 'cherry-pick'}


def watches(book: Rulebook) -> Iterator[Watch]:
    """Whatever the pits and `guard_self` say, since a branch can change both."""
    if not book.is_personal:
        yield Watch(BEFORE_TOOL, ('written', starting(_RECORDS)))
        yield Watch(BEFORE_TOOL, ('words', ('fdd',)), ('words', ('trust\n', 'init\n')))


def before_call(hook: HookContext) -> None:
    for reason in reasons(hook.call):
        hook.decision.object('ask', reason)


def reasons(call: ToolCall) -> list[str]:
    if call.resolver.is_personal:
        return []
    found: list[str] = []
    for effects in call.effects():
        try:
            found += _objections(effects)
        except FddError as error:
            call.git_failures.append(str(error))
            found.append('this may weaken the rules')
    return [f"fdd: {what}. That is a person's decision." for what in dict.fromkeys(found)]


def _objections(effects: PredictedEffects) -> Iterator[str]:
    if any(path.startswith(_RECORDS) and new for path, (_, new) in effects.writes.items()):
        yield 'this changes the record of which script hooks may run'
    for command in effects.commands:
        verb = our_calls.verb(command)
        if verb == 'trust' or (verb == 'init' and _has_hooks_to_trust(effects)):
            yield f"`fdd {verb}` lets this branch's script hooks run"


def _has_hooks_to_trust(effects: PredictedEffects) -> bool:
    if not _SWITCHES.isdisjoint((effects.line or '').split()):  # it may bring some first
        return True
    book = effects.book
    return any(record.untrusted(book.checkout, script) for script in book.script_hooks)
