"""Put one session's calls to the agent gate, in order."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from fdd_hooks.clients.transcripts.records import PastCall
from fdd_hooks.evidence.replay import past
from fdd_hooks.evidence.replay.relocation import Relocation
from fdd_hooks.evidence.replay.setting import MemorySession, PastCheckout, PastResolver
from fdd_hooks.gates.agent import judge, order
from fdd_hooks.gates.agent.predict.tool_call import ToolCall
from fdd_hooks.model import Finding
from fdd_hooks.support import files, text
from fdd_hooks.support.errors import FddError

if TYPE_CHECKING:
    from fdd_hooks.clients import Client


class Replay:
    def __init__(self, checkout: PastCheckout, timeline: past.Timeline, client: Client) -> None:
        self.checkout = checkout
        self.client = client
        self.session = MemorySession()
        self.past = past.SessionHistory(checkout, timeline)
        self._recorded_branch = ''
        checkout.past_branch = checkout.todays_branch

    def judge(self, recorded: PastCall, relocation: Relocation) -> tuple[str, list[Finding]]:
        """The call in a few words, and the findings. What it really did counts for later calls."""
        self._follow_branch(recorded.branch)
        cwd = os.path.join(relocation.start, relocation.path(recorded.before['cwd']))
        payload = recorded.before | {'cwd': cwd}
        before = self._translate(payload)
        after = self._translate(payload | recorded.after) if recorded.after else None
        typed = before.event.command
        for call in filter(None, (before, after)):
            relocation.move(call.event)
        has_run = bool(after and after.event.succeeded)
        originals = {relocation.path(path): old for path, old in recorded.originals.items()}
        self.past.time = recorded.time
        self._restore_files(before, originals, has_run=has_run)
        findings = judge.findings(before)
        if problem := before.gave_up or next(iter(before.git_failures), None):
            raise FddError(problem)
        if after:
            order.record(after)
        if has_run:
            self._remember(before)
        return typed or _in_words(before), findings

    def _translate(self, payload: dict[str, object]) -> ToolCall:
        event = self.client.translate(payload)
        assert event
        return ToolCall(event, PastResolver(event.cwd, self.checkout), self.session)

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
                    today = files.read(self.checkout.path(path))
                    known[path] = past.before_edit(edit, today, has_run=has_run)
                if path in known:
                    edit.original = known[path] or b''
        for effects in call.effects():
            self.past.effects = effects
            effects.history = self.past
            for path, (_, content) in effects.writes.items():
                original = known[path] if path in known else self.past.original(path, content)
                effects.originals[path] = original

    def _remember(self, call: ToolCall) -> None:
        for effects in call.effects():
            self.past.remember(effects)
        self.checkout.past_branch = call.branch_after(self.checkout)


def _in_words(call: ToolCall) -> str:
    event = call.event
    names = [*event.paths, *(edit.path for edit in event.edits)]
    paths = [path for name in names[:10] for _, path in call.resolver.spellings(name)]
    return ' '.join([event.client_tool, *(paths or names), *event.urls])
