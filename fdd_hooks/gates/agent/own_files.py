"""Know a file that the agent has made in this turn, and that nobody has changed since.

The agent spelled out its text, or copied it from a file that no pit protects. So reading it shows
no secret, and losing it loses nothing. In a later turn the person may rely on it.
"""

from __future__ import annotations

from collections.abc import Iterator

from fdd_hooks import kinds
from fdd_hooks.clients.event import AFTER_TOOL, BEFORE_TOOL
from fdd_hooks.gates.agent.context import HookContext, stored
from fdd_hooks.gates.agent.predict.effects import PredictedEffects
from fdd_hooks.gates.agent.predict.tool_call import ToolCall
from fdd_hooks.gates.agent.screen import Watch
from fdd_hooks.gates.agent.topics import Record, Values
from fdd_hooks.kinds.kind import path_condition
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.repo.change import Change
from fdd_hooks.support import files


class _Plan(Record):
    digests: dict[str, str]  # by the file's place on disk


_PLANNED = Values('planned-files', _Plan, for_one_turn=True)  # by call
_MADE = Values('own-file', str, for_one_turn=True)  # a digest, by place


def watches(book: Rulebook) -> Iterator[Watch]:
    for _, trigger in book.numbered_triggers():
        rule = kinds.of(trigger)
        if rule.spares_own_files():
            yield Watch(BEFORE_TOOL, path_condition(rule, 'written'))
    yield Watch(AFTER_TOOL, stored(_PLANNED.name))


def call_goes_ahead(hook: HookContext) -> None:
    if any(edit.moved_from for edit in hook.event.edits):
        return
    digests = {}
    for effects in hook.call.effects():
        for change in _spared_changes(effects):
            keeps_old = change.before and not _replaces(hook.call)
            if keeps_old and not is_own(hook.call, effects, change.path):
                continue
            if (content := _known_content(effects, change)) is not None:
                digests[effects.book.checkout.path(change.path)] = files.digest(content)
    if digests:
        _PLANNED.write(hook.session, _key(hook), _Plan(digests=digests))


def after_call(hook: HookContext) -> None:
    if plan := _PLANNED.read(hook.session, _key(hook)):
        _PLANNED.remove(hook.session, _key(hook))
        for place, digest in plan.digests.items():
            _MADE.write(hook.session, place, digest)


def _key(hook: HookContext) -> str:
    return repr((hook.event.command, [edit.path for edit in hook.event.edits]))


def is_own(call: ToolCall, effects: PredictedEffects, path: str) -> bool:
    place = effects.book.checkout.path(path)
    digest = _MADE.read(call.session, place)
    if digest is None or (path in effects.reads and _may_write(call)):
        return False
    versions = [each.data for each in effects.before(path, place)]
    return any(data is not None and files.digest(data) == digest for data in versions)


def _replaces(call: ToolCall) -> bool:
    """Whether it leaves nothing of the old text in the files that it writes."""
    if call.reading:
        return not any(write.appends for write in call.reading.writes)
    return all(edit.content is not None for edit in call.event.edits)


def _may_write(call: ToolCall) -> bool:
    """As `./fetch-secrets && cat .env` does, before it reads."""
    from fdd_hooks.losses import programs
    from fdd_hooks.shell.programs import name_of

    if call.reading is None:
        return False
    if call.reading.writes or call.reading.blind_writes:
        return True
    commands = call.reading.commands
    return not all(programs.reads_only(name_of(each.words[0]), each, False) for each in commands)


def _spared_changes(effects: PredictedEffects) -> list[Change]:
    if not effects.writes:
        return []
    rules = [kinds.of(trigger) for trigger in effects.book.triggers(effects.branch)]
    sparing = [rule for rule in rules if rule.spares_own_files()]
    covered = {path for path in effects.writes if any(rule.covers(path) for rule in sparing)}
    return [change for change in effects.changes() if change.after and change.path in covered]


def _known_content(effects: PredictedEffects, change: Change) -> bytes | None:
    """None if any of it may be a secret, or the only copy of something."""
    content = effects.whole_contents[change.path]()
    if origin := effects.origins.get(change.path):
        return content if _is_open_and_stays(effects, origin) else None
    return content if change.after and content == change.after.data else None


def _is_open_and_stays(effects: PredictedEffects, origin: str) -> bool:
    checkout, source = effects.prediction.resolver.locate(origin) or (None, '')
    if checkout is not effects.book.checkout or source in effects.writes:
        return False
    return not any(kinds.protects(each, source) for each in effects.book.triggers(effects.branch))
