"""Ask each gate about a path, a shell line or a tool call, and say which pits decide that."""

from __future__ import annotations

import os

from fdd_hooks import engine, kinds
from fdd_hooks.authoring import made_up
from fdd_hooks.authoring.explain import agent_gate, git_gates, silence
from fdd_hooks.authoring.explain.git_gates import GitGates, HistoryAfterCall, PredictedSpan
from fdd_hooks.authoring.explain.outcome import Explanation, Verdict
from fdd_hooks.facts import Call, ToolUse
from fdd_hooks.gates.agent.predict.effects import PredictedEffects
from fdd_hooks.gates.agent.predict.tool_call import ToolCall
from fdd_hooks.gates.git import review
from fdd_hooks.model import Trigger
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.repo import git
from fdd_hooks.repo.change import FileContent
from fdd_hooks.shell.reader import read_script
from fdd_hooks.support import paths


def of_path(book: Rulebook, path: str) -> Explanation:
    found = Explanation()
    gates = GitGates(book)
    absolute = book.checkout.path(path)
    exists = os.path.lexists(absolute)
    operations = ('read', 'update', 'delete') if exists else ('create',)
    for operation in operations:
        call = agent_gate.call_on_file(book, operation, path)
        verdict = agent_gate.before_call(call)
        if operation == 'delete':  # removing a link leaves its target alone
            verdict.findings = [f for f in verdict.findings if f.path == path or f.error]
        found.add_verdict(operation, 'agent', verdict)
        _ask_later_gates(found, operation, call, gates, only_path=path)
    if os.path.islink(absolute):
        target = os.readlink(absolute)
        found.remarks.append(
            f'This is a link. An edit through it is also judged as one of {target}.'
        )
    if git_gates.unversioned(gates.today.history, [path]):
        found.remarks.append('git ignores it, so no commit holds it and only agents are bound.')
    elif exists:
        found.add_verdict('keep as is', 'ci', Verdict(gates.scan(path)))
    for trigger in _silent_triggers(book, found):
        if _is_about(trigger, book, path):
            found.triggers[trigger] = silence.why_silent_on_path(trigger, path, gates.today)
    return found


def of_folder(book: Rulebook, folder: str) -> Explanation:
    found = Explanation()
    pathspec = git.literal(folder) if folder else '.'
    listing = git.run(book.checkout.root, 'ls-files', '-z', '-co', '--exclude-standard', pathspec)
    inside = [*git.fields(listing), f'{folder}/new'.lstrip('/')]
    branch = book.checkout.branch()
    for trigger in _silent_triggers(book, found):
        if any(_is_about(trigger, book, path) for path in inside if not trigger.excludes(path)):
            found.triggers[trigger] = silence.why_not_in_force(trigger.pit, branch)
    found.remarks.append("This is a folder. Name a file in it for each gate's verdict.")
    return found


def of_line(book: Rulebook, line: str, cwd: str) -> Explanation:
    found = Explanation()
    gates = GitGates(book)
    call = agent_gate.call_of_line(book, line, cwd)
    found.add_verdict('run it', 'agent', agent_gate.before_call(call))
    _ask_later_gates(found, 'run it', call, gates)
    for gate in ('commit', 'ci'):
        found.add_verdict('in a script', gate, _in_a_script(gate, line, cwd, gates))
    texts = [text for effects in _own_effects(call, book) for text in effects.command_texts]
    _add_silent_on_call(found, Call(line, texts), gates)
    _blame_folders(found, Call(line, texts), cwd, gates)
    if call.gave_up:
        found.remarks.append(f'The line was not read to its end: {call.gave_up}.')
    return found


def of_tool(book: Rulebook, use: ToolUse) -> Explanation:
    found = Explanation()
    call = agent_gate.call_of_tool(book, use)
    found.add_verdict('call it', 'agent', agent_gate.before_call(call))
    gates = GitGates(book)
    _add_silent_on_call(found, Call(tool=use), gates)
    _blame_folders(found, Call(tool=use), book.checkout.root, gates)
    return found


def _ask_later_gates(
    found: Explanation, what: str, call: ToolCall, gates: GitGates, only_path: str | None = None
) -> None:
    """The end of the turn, the commit and CI. They give no verdict on what they never see."""
    today = gates.today
    for effects in _own_effects(call, gates.book):
        history = HistoryAfterCall(effects)
        changed = {change.path for change in effects.changes()}
        if not effects.commits and changed <= git_gates.unversioned(history, list(changed)):
            continue
        staged = PredictedSpan(history, today.head, only_path)
        proposed = PredictedSpan(history, today.history.base.fork, only_path)
        at_end_of_turn = agent_gate.at_end_of_turn(gates.triggers(staged), staged)
        found.add_verdict(what, 'agent', Verdict(at_end_of_turn))
        found.add_verdict(what, 'commit', Verdict(gates.findings('commit', staged)))
        found.add_verdict(what, 'ci', Verdict(gates.findings('ci', proposed)))


def _in_a_script(gate: str, line: str, cwd: str, gates: GitGates) -> Verdict:
    """The script is made up: it knows no branch or alias, and only `within` asks where it lies."""
    today, book = gates.today, gates.book
    bans = [t for t in gates.triggers(today) if _judges_calls(t) and not t.binds_agents_only()]
    anywhere = Call(line, read_script(line, book.wrappers).command_texts)
    placed = read_script(line, book.wrappers, start=paths.with_slashes(cwd))
    here = Call(line, placed.command_texts, root=book.checkout.root, cwd=cwd)
    findings = []
    for call, has_folder in ((anywhere, False), (here, True)):
        facts = made_up.of_case(gate, call=call, history=today.history)
        triggers = [trigger for trigger in bans if bool(trigger.pit.within) == has_folder]
        findings += engine.judge(triggers, facts, lambda: review.acks_in(today))
    return Verdict(findings)


def _blame_folders(found: Explanation, call: Call, cwd: str, gates: GitGates) -> None:
    """Of the silent triggers that the call fits, those that it does not fit where it is made."""
    root = gates.book.checkout.root
    placed = Call(call.line, call.command_texts, tool=call.tool, root=root, cwd=cwd)
    facts = made_up.of_case('agent', call=placed, history=gates.today.history)
    for trigger, reason in found.triggers.items():
        if reason and trigger.pit.within and not engine.judge([trigger], facts):
            found.triggers[trigger] = f'it holds only in {trigger.pit.within}/'


def _add_silent_on_call(found: Explanation, call: Call, gates: GitGates) -> None:
    """The triggers that would fire if they were in force, with no ack and no earlier step."""
    facts = made_up.of_case('agent', call=call, history=gates.today.history)
    triggers = filter(_judges_calls, _silent_triggers(gates.book, found))
    for finding in engine.judge(triggers, facts):
        found.triggers[finding.trigger] = silence.why_silent_on_call(finding.trigger, gates.today)


def _own_effects(call: ToolCall, book: Rulebook) -> list[PredictedEffects]:
    return [effects for effects in call.effects() if effects.book is book]


def _silent_triggers(book: Rulebook, found: Explanation) -> list[Trigger]:
    triggers = [trigger for pit in book.pits for trigger in pit.triggers]
    return [trigger for trigger in triggers if trigger not in found.triggers]


def _judges_calls(trigger: Trigger) -> bool:
    return 'call' in kinds.of(trigger).needs


def _is_about(trigger: Trigger, book: Rulebook, path: str) -> bool:
    content = FileContent.on_disk(book.checkout.path(path))
    return kinds.of(trigger).is_about(path, content)
