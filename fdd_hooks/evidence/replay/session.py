"""Put one session's prompts and calls to the agent gate, in order."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, NamedTuple

from fdd_hooks import kinds
from fdd_hooks.clients.transcripts import has_git_bash
from fdd_hooks.clients.transcripts.records import PastCall
from fdd_hooks.evidence.replay import new_repositories, past, removals
from fdd_hooks.evidence.replay.relocation import Relocation
from fdd_hooks.evidence.replay.setting import MemorySession, PastCheckout, PastHook
from fdd_hooks.evidence.replay.shown_state import ShownState
from fdd_hooks.gates.agent import order, own_files
from fdd_hooks.gates.agent.confirm import questions
from fdd_hooks.gates.agent.predict import git_calls
from fdd_hooks.gates.agent.predict.effects import PredictedEffects
from fdd_hooks.gates.agent.predict.tool_call import ToolCall
from fdd_hooks.kinds.protect import Protect
from fdd_hooks.model import Finding
from fdd_hooks.support import paths, text
from fdd_hooks.support.errors import FddError

if TYPE_CHECKING:
    from fdd_hooks.clients import Client
    from fdd_hooks.support.fast_json import JsonObject


_UNKNOWN_TEXT = b'the transcript does not show this text'


class Verdict(NamedTuple):
    call: str  # in a few words
    findings: list[Finding]
    reasons: list[str]  # to ask the person, beside those of the pits
    is_repeat: bool  # the turn has had this denial already


class Replay:
    def __init__(self, checkout: PastCheckout, timeline: past.Timeline, client: Client) -> None:
        self.checkout = checkout
        self.client = client
        self.session = MemorySession()
        self.past = past.SessionHistory(checkout, timeline)
        self.shown = ShownState()
        self._recorded_branch = ''
        self._denied: set[str] = set()  # in this turn
        checkout.past_branch = checkout.todays_branch
        checkout.other_repositories = {}

    def play(self, recorded: PastCall, relocation: Relocation) -> Verdict | None:
        """None for a prompt. What a call really did counts for the later ones."""
        self._follow_branch(recorded.branch)
        cwd = os.path.join(relocation.start, relocation.path(recorded.before['cwd']))
        payload = recorded.before | {'cwd': cwd}
        before = self._hook(payload, relocation)
        if recorded.is_prompt:
            self._hear(before, recorded)
            return None
        after = self._hook(payload | recorded.after, relocation) if recorded.after else None
        typed = before.event.command
        for hook in filter(None, (before, after)):
            relocation.move(hook.event)
        has_run = bool(after and after.event.succeeded)
        originals = {relocation.path(path): old for path, old in recorded.originals.items()}
        self.past.time = recorded.time
        self._restore_files(before.call, originals, has_run=has_run)
        findings, reasons = self._judge(before)
        self._doubt_reads(before.call, findings, recorded.output)
        self._doubt_folder(before.call, findings)
        is_repeat = self._repeats_denial(before, findings, reasons)
        if after:
            own_files.call_goes_ahead(before)
            order.record(after.call)
            after.run('after_call')
        self._remember(before.call, recorded.output, has_run=has_run)
        if has_run:
            new_repositories.note(before.call, self.checkout, relocation.recorded_folder)
        return Verdict(typed or _in_words(before.call), findings, reasons, is_repeat)

    def _hook(self, payload: JsonObject, relocation: Relocation) -> PastHook:
        event = self.client.translate(payload)
        assert event
        hook = PastHook(event, self.client, self.checkout, self.session)
        if relocation.is_from_windows:
            paths.follow_client(relocation.recorded_folder)
            event.is_powershell |= not has_git_bash(self.client.NAME)
        return hook

    def _hear(self, hook: PastHook, recorded: PastCall) -> None:
        hook.event.is_notice |= recorded.is_notice
        self.session.start_turn()
        self.shown.start_turn()
        self._denied.clear()
        hook.run('between_calls')

    def _judge(self, hook: PastHook) -> tuple[list[Finding], list[str]]:
        """What would have been news to the person or to the model."""
        hook.run('before_call')
        for problem in hook.call.git_failures:
            raise FddError(problem)
        if hook.decision.verdict == 'ask':
            hook.run('find_answers')
        if hook.decision.verdict == 'ask' and hook.decision.questions:
            hook.run('put_questions')
        unanswered = [finding for each in hook.decision.questions for finding in each.findings]
        findings = []
        for finding in hook.reported:
            if finding.action == 'ask' and finding not in unanswered:
                continue
            if finding.action == 'confirm' and not self._is_new_question(finding, hook):
                continue
            for effects in hook.call.effects():
                if effects.originals.get(finding.path or '') is _UNKNOWN_TEXT:
                    finding.is_uncertain = True
                elif finding.is_uncertain:
                    self.shown.settle(finding, effects)
            findings.append(finding)
        return findings, [each.reason for each in hook.decision.questions if not each.findings]

    def _doubt_reads(self, call: ToolCall, findings: list[Finding], output: str) -> None:
        """A line reads only a file that is there. Of an ignored one, only its output tells."""
        if call.event.command is None or (output.strip() and 'No such file' not in output):
            return
        reads = {path for effects in call.effects() for path in effects.reads}
        for finding in findings:
            path = finding.path
            if path and path in reads and not os.path.lexists(self.checkout.path(path)):
                finding.is_uncertain = self.past.knows_nothing_of(path)

    def _doubt_folder(self, call: ToolCall, findings: list[Finding]) -> None:
        """One that is gone may have been another worktree, or a repository with no pits."""
        cwd = call.event.cwd
        if paths.holds(self.checkout.root, cwd) or os.path.isdir(cwd):
            return
        commands = call.reading.commands if call.reading else []
        copies = any(command.words[0] == 'cp' for command in commands)  # no read, in a worktree
        for finding in findings:
            finding.is_uncertain |= bool(finding.command) or copies

    def _repeats_denial(self, hook: PastHook, findings: list[Finding], reasons: list[str]) -> bool:
        """The recorded agent was not stopped, so it went on with what would have ended there."""
        denying = ('block',) if hook.event.can_ask else ('block', 'ask')
        sure = [each for each in findings if each.action in denying and not each.is_uncertain]
        acts = {f'{each.pit.id} {each.path or each.detail}' for each in sure}
        if 'ask' in denying:
            acts.update(reasons)
        is_repeat = bool(acts) and acts <= self._denied
        self._denied |= acts
        return is_repeat

    def _is_new_question(self, finding: Finding, hook: PastHook) -> bool:
        """The agent is taken to have gone on, as it did."""
        is_new = not questions.is_answered(self.session, finding, hook.event)
        questions.mark_answered(self.session, finding, hook.event)
        return is_new

    def _follow_branch(self, branch: str) -> None:
        """Some clients record only the branch that they started on, so a repeat is no news."""
        if branch and branch != self._recorded_branch:
            self._recorded_branch = branch
            self.checkout.past_branch = None if branch == 'HEAD' else branch

    def _restore_files(
        self, call: ToolCall, recorded: dict[str, str | None], *, has_run: bool
    ) -> None:
        known: dict[str, bytes | None] = {}
        for name, old in recorded.items():
            for _, path in call.resolver.spellings(name):
                known[path] = None if old is None else text.encode(old)
        for edit in call.event.edits:
            for _, path in call.resolver.spellings(edit.moved_from or edit.path):
                if path not in known and any(old for old, _ in edit.hunks):
                    known[path] = self.past.before_edit(path, edit, has_run=has_run)
                if path in known:
                    edit.original = known[path] or b''
        for effects in call.effects():
            self.past.effects = effects
            effects.history = self.past
            effects.reads = [
                path for path in effects.reads if not self._only_git_names(path, effects)
            ]
            for path in effects.reads:
                if latest := self.past.latest(path):
                    effects.originals[path] = latest
            removals.add(effects, self.past)
            for path, (_, content) in effects.writes.items():
                original = known[path] if path in known else self.past.original(path, content)
                if not original and path not in known and self._may_be_lost(effects, path):
                    original = _UNKNOWN_TEXT
                effects.originals[path] = original

    def _only_git_names(self, path: str, effects: PredictedEffects) -> bool:
        """An ignored file, of which `git diff` shows nothing."""
        name = os.path.basename(path)
        naming = [each for each in effects.commands if any(name in word for word in each.words)]
        is_git = bool(naming) and all(map(git_calls.parse, naming))
        if not is_git or os.path.lexists(self.checkout.path(path)):
            return False
        return bool(self.checkout.ignored([path]))

    def _may_be_lost(self, effects: PredictedEffects, path: str) -> bool:
        """Neither git nor the transcript shows what an ignored file held, if it was there."""
        triggers = effects.book.triggers(effects.branch)
        minding = [each for each in triggers if each.has(Protect.unless_recoverable)]
        if not any(kinds.protects(each, path) for each in minding):
            return False
        return path not in effects.appended and self.past.lacks_text_of(path)

    def _remember(self, call: ToolCall, output: str, *, has_run: bool) -> None:
        for effects in call.effects():
            self.shown.remember(effects, output, has_run=has_run)
            if has_run:
                self.past.remember(effects)
        if has_run:
            self.checkout.past_branch = call.branch_after(self.checkout)


def _in_words(call: ToolCall) -> str:
    event = call.event
    names = [*event.paths, *(edit.path for edit in event.edits)]
    places = [path for name in names[:10] for _, path in call.resolver.spellings(name)]
    return ' '.join([event.client_tool, *(places or names), *event.urls])
