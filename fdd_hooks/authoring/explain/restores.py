"""Find the files that a line has git put back, and the version that each will be."""

from __future__ import annotations

from fdd_hooks.gates.agent.predict import git_calls
from fdd_hooks.gates.agent.predict.effects import PredictedEffects
from fdd_hooks.repo import diff
from fdd_hooks.shell.model import Command
from fdd_hooks.shell.options import Options

_RECORDING_VERBS = {'add', 'stage', 'update-index', 'commit'}


def sources(effects: PredictedEffects) -> dict[str, str]:
    """By path, `HEAD` or the index, as the end of a diff."""
    reading = effects.prediction.reading
    if reading is None:
        return {}
    last_writes = {write.path: write for write in reading.writes}
    found = {}
    for path, (on_disk, _) in effects.writes.items():
        write = last_writes.get(on_disk)
        if write and write.restores:
            *earlier, writer = reading.commands[: write.position + 1]
            if not any(map(_records, earlier)):  # or git would put back what it has just got
                found[path] = _source(writer)
    return found


def _records(command: Command) -> bool:
    call = git_calls.parse(command)
    return call is not None and call.verb in _RECORDING_VERBS


def _source(command: Command) -> str:
    call = git_calls.parse(command)
    if call is None:
        return diff.INDEX
    if call.verb == 'restore':
        is_from_head = Options(call.args, 's|source= S|staged', abbreviates=True).has('s', 'S')
    elif call.verb == 'checkout':
        options = Options(call.args, 'conflict= pathspec-from-file=')
        is_forced = options.has('f', 'force') and not options.operands
        is_from_head = is_forced or options.operands[:1] in (['HEAD'], ['@'])
    else:
        is_from_head = call.verb == 'reset'
    return 'HEAD' if is_from_head else diff.INDEX
