"""What each gate would do about a path or a shell line today, and which pits decide that."""

from __future__ import annotations

import os
from dataclasses import dataclass, field

from fdd_hooks import engine, kinds
from fdd_hooks.facts import Call, Facts, ToolUse
from fdd_hooks.gates.agent import judge
from fdd_hooks.gates.agent.personal_resolver import PersonalResolver
from fdd_hooks.gates.agent.predict import git_calls
from fdd_hooks.gates.agent.predict.effects import PredictedEffects
from fdd_hooks.gates.agent.predict.facts import judge_call
from fdd_hooks.gates.agent.predict.tool_call import ToolCall
from fdd_hooks.gates.agent.resolver import CheckoutResolver
from fdd_hooks.gates.agent.self_guard import commands, personal
from fdd_hooks.model import Finding, Trigger
from fdd_hooks.pits import acks, removed_rules
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.repo import diff, git
from fdd_hooks.repo.change import Change, FileContent
from fdd_hooks.repo.history import GitHistory
from fdd_hooks.repo.span import Span
from fdd_hooks.shell.model import UNKNOWN
from fdd_hooks.shell.options import Options
from fdd_hooks.shell.reader import read_script

_STRICTEST_FIRST = ('block', 'ask', 'run', 'warn', 'note')


@dataclass
class Verdict:
    findings: list[Finding]
    guard: list[str] = field(default_factory=list)  # what only a person may decide

    @property
    def action(self) -> str:
        """One of ACTIONS; `run` where a command decides; or `allow`."""
        actions = {'run' if finding.run else finding.action for finding in self.findings}
        if self.guard:
            actions.add('ask')
        return min(actions, key=_STRICTEST_FIRST.index, default='allow')


@dataclass
class Explanation:
    # By what is done, then by gate. A gate that never sees it is left out.
    verdicts: dict[str, dict[str, Verdict]] = field(default_factory=dict)
    # The triggers that bear on it, each with why it has no say in the verdicts, if so.
    triggers: dict[Trigger, str] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)

    def add(self, other: Explanation) -> None:
        for what, row in other.verdicts.items():
            for gate, verdict in row.items():
                own = self.verdicts.setdefault(what, {}).setdefault(gate, Verdict([]))
                own.findings += verdict.findings
                own.guard += verdict.guard
        self.triggers |= other.triggers
        self.remarks += [remark for remark in other.remarks if remark not in self.remarks]

    def findings(self) -> list[Finding]:
        return [f for row in self.verdicts.values() for v in row.values() for f in v.findings]

    def guard(self) -> list[str]:
        said = (line for row in self.verdicts.values() for v in row.values() for line in v.guard)
        return list(dict.fromkeys(said))


def of_path(book: Rulebook, path: str) -> Explanation:
    """An update is taken to leave the text as it is, and a new file to be empty."""
    found, gates = Explanation(), _Gates(book)
    real = book.checkout.path(path)
    exists = os.path.lexists(real)
    operations = ('read', 'update', 'delete') if exists else ('create',)
    for op in operations:
        effects = PredictedEffects(book, gates.branch, None)
        if op == 'read':
            effects.reads.append(path)
        else:
            effects.add_write(path, real, None if op == 'delete' else lambda: _content(real))
        is_guarded = book.guard_self and book.kinds and not book.is_personal
        guard = commands.reasons(effects) if is_guarded else []
        found.verdicts[op] = gates.judge(effects, judge_call(gates.triggers, effects), guard)
    if os.path.islink(real):
        target = os.readlink(real)
        found.remarks.append(
            f'This is a link. An edit through it is also judged as one of {target}.'
        )
    if gates.unversioned([path]):
        found.remarks.append('git ignores it, so no commit holds it and only agents are bound.')
    elif exists:
        found.verdicts['keep as is'] = {'ci': gates.scan(path)}
    found.triggers = {finding.trigger: '' for finding in found.findings()}
    for trigger in _all_triggers(book):
        if trigger not in found.triggers and _names(trigger, path, real):
            found.triggers[trigger] = gates.idle(trigger) or _why_silent(trigger, path, gates)
    return found


def of_folder(book: Rulebook, folder: str) -> Explanation:
    found, gates = Explanation(), _Gates(book)
    pathspec = git.literal(folder) if folder else '.'
    listing = git.run(book.checkout.root, 'ls-files', '-z', '-co', '--exclude-standard', pathspec)
    paths = [*git.fields(listing), f'{folder}/new'.lstrip('/')]
    for trigger in _all_triggers(book):
        named = (p for p in paths if not trigger.excludes(p))
        if any(_names(trigger, path, book.checkout.path(path)) for path in named):
            found.triggers[trigger] = gates.idle(trigger)
    found.remarks.append("This is a folder. Name a file in it for each gate's verdict.")
    return found


def of_line(book: Rulebook, line: str, cwd: str) -> Explanation:
    found, gates = Explanation(), _Gates(book)
    call = ToolCall.of_line(line, cwd, PersonalResolver if book.is_personal else CheckoutResolver)
    call.resolver.books[book.checkout.root] = book
    findings, guard = judge.findings(call), judge.self_guard_reasons(call)
    guard += personal.reasons(call)
    own = PredictedEffects(book, gates.branch, line)
    for effects in (effects for effects in call.effects() if effects.book is book):
        own.writes |= effects.writes
        own.command_texts += effects.command_texts
        own.commands += effects.commands
        own.commits |= effects.commits
        own.branch = effects.branch if effects.commits or effects.writes else own.branch
    found.verdicts['run it'] = gates.judge(own, findings, guard)
    found.verdicts['in a script'] = {
        gate: gates.judge_as_script(gate, line, own) for gate in ('commit', 'ci')
    }
    found.triggers = {finding.trigger: '' for finding in found.findings()}
    facts = gates.facts('agent', [], own)
    facts.call = Call(line, own.command_texts)
    others = [trigger for trigger in _all_triggers(book) if trigger not in found.triggers]
    for finding in engine.judge(_judging_commands(others), facts):
        trigger = finding.trigger
        met = 'what it asks for runs first' if trigger.get('unless_ran') else 'an ack covers it'
        found.triggers[trigger] = gates.idle(trigger) or met
    if call.gave_up:
        found.remarks.append(f'The line was not read to its end: {call.gave_up}.')
    return found


def of_tool(book: Rulebook, use: ToolUse) -> Explanation:
    found, gates = Explanation(), _Gates(book)
    facts = gates.facts('agent', [])
    facts.call = Call()
    facts.call.tool = use
    standing = engine.judge(_judging_commands(gates.triggers), facts, gates.acks)
    found.verdicts['call it'] = {'agent': Verdict(standing)}
    found.triggers = {finding.trigger: '' for finding in standing}
    others = [trigger for trigger in _all_triggers(book) if trigger not in found.triggers]
    for finding in engine.judge(_judging_commands(others), facts):
        found.triggers[finding.trigger] = gates.idle(finding.trigger) or 'an ack covers it'
    return found


class _Gates:
    """Puts changes that have not been made to the engine, with today's branch, base and acks."""

    def __init__(self, book: Rulebook) -> None:
        self.root = book.checkout.root
        self.branch = book.checkout.branch()
        self.triggers = book.triggers(self.branch, kinds.judging_changes())
        span = Span(book.checkout, diff.EVERYTHING, None)
        self.history = _History(span)
        removed = [] if book.is_personal else removed_rules.of_span(book, span).judges(self.branch)
        self.triggers += [old for old in removed if old.kind in kinds.judging_changes()]

    def judge(
        self, effects: PredictedEffects, predicted: list[Finding], guard: list[str]
    ) -> dict[str, Verdict]:
        ignored = self.unversioned(list(effects.writes))
        changes = [change for change in effects.changes() if change.path not in ignored]
        duties = [trigger for trigger in self.triggers if kinds.of(trigger).sets_duties]
        at_turn_end = engine.judge(duties, self.facts('agent', changes, effects), self.acks)
        verdicts = {'agent': Verdict(predicted + at_turn_end, guard)}
        if not changes and not effects.commits:
            return verdicts
        for gate, start in (('commit', self.history.span.head), ('ci', self.history.base.fork)):
            seen = [c for change in changes if (c := self._as_seen_from(start, change))]
            facts = self.facts(gate, seen, effects)
            verdicts[gate] = Verdict(engine.judge(self.triggers, facts, self.acks))
        return verdicts

    def judge_as_script(self, gate: str, line: str, effects: PredictedEffects) -> Verdict:
        facts = self.facts(gate, [], effects)
        script = read_script(line, effects.book.wrappers)  # it knows no branch, folder or alias
        facts.call = Call(line, script.command_texts)
        bans = [t for t in _judging_commands(self.triggers) if not t.binds_agents_only()]
        return Verdict(engine.judge(bans, facts, self.acks))

    def scan(self, path: str) -> Verdict:
        facts = self.facts('ci', [])
        facts.is_whole = True
        facts.change_of = self.history.span.change_of
        facts.files = {path: FileContent.on_disk(os.path.join(self.root, path))}
        return Verdict(engine.judge(self.triggers, facts, self.acks))

    def acks(self) -> list[acks.Ack]:
        return acks.in_force(acks.on_disk(self.root), self.history)

    def unversioned(self, paths: list[str]) -> set[str]:
        return self.history.ignored(paths) | {path for path in paths if path.startswith('.git/')}

    def idle(self, trigger: Trigger) -> str:
        pit = trigger.pit
        if pit.archived:
            return 'it is archived'
        if pit.is_off:
            return 'an override switches it off'
        if pit.has_expired():
            return 'it has expired'
        if not pit.holds_on(self.branch):
            return f'it holds only on {pit.branch}'
        return ''

    def facts(
        self, gate: str, changes: list[Change], effects: PredictedEffects | None = None
    ) -> Facts:
        facts = Facts.supposed(gate, self.history, changes)
        facts.branch = effects.branch if effects else self.branch
        facts.commits = gate == 'commit'
        facts.messages = _messages(effects) if effects else []
        facts.tree = self.root
        return facts

    def _as_seen_from(self, start: str | None, change: Change) -> Change | None:
        """To a commit that lacks the file, an update is a create and a delete is nothing."""
        if change.op == 'create' or self.history.has(start, change.path):
            return change
        return Change('create', change.path, [], change.after) if change.after else None


class _History(GitHistory):
    def __init__(self, span: Span) -> None:
        super().__init__(span.root, span.find_base, span.differ)
        self.has_uncommitted = lambda path: True
        self.span = span

    def is_as_in_base(self, path: str) -> bool:
        """It may be now, but not after the change that is supposed."""
        return False

    def has(self, commit: str | None, path: str) -> bool:
        return self._is_in(commit, path)


def _messages(effects: PredictedEffects) -> list[tuple[str, str]]:
    """Those of the line's commits that it spells out with `-m`."""
    commits = [call for call in map(git_calls.parse, effects.commands) if call and call.commits()]
    typed = ('\n\n'.join(Options(call.args, 'm|message=').values('m')) for call in commits)
    return [('', message) for message in typed if message and UNKNOWN not in message]


def _content(real: str) -> bytes:
    return FileContent.on_disk(real).data or b''


def _all_triggers(book: Rulebook) -> list[Trigger]:
    return [trigger for pit in book.pits for trigger in pit.triggers]


def _judging_commands(triggers: list[Trigger]) -> list[Trigger]:
    return [trigger for trigger in triggers if 'call' in kinds.of(trigger).needs]


def _names(trigger: Trigger, path: str, real: str) -> bool:
    return kinds.of(trigger).is_about(trigger, path, FileContent.on_disk(real))


def _why_silent(trigger: Trigger, path: str, gates: _Gates) -> str:
    if trigger.excludes(path):
        return 'its `exclude` leaves this path out'
    for ack in gates.acks():
        if trigger.pit.has_id(ack.pit_id) and ack.covers(path):
            return f'{ack.path} lets this path through until it is merged'
    return kinds.of(trigger).why_silent(trigger, path, gates.facts('agent', []))
