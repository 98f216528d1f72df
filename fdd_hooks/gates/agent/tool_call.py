"""Foresee what one tool call will do in each checkout, and judge that."""

from __future__ import annotations

import os

from fdd_hooks.gates.agent.acts import Acts
from fdd_hooks.gates.agent.event import BEFORE_TOOL, Event
from fdd_hooks.gates.agent.places import Places
from fdd_hooks.gates.agent.session import Session

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.facts.checkout import Checkout
    from fdd_hooks.facts.shell.model import Reading, Sweep
    from fdd_hooks.gates.agent.event import Edit
    from fdd_hooks.model import Finding


class ToolCall:
    def __init__(self, event: Event, places: Places, session: Session) -> None:
        self.event = event
        self.places = places
        self.session = session
        self.reading: Reading | None = None
        self.branches: dict[str, str | None] = {}  # by root, as the line has switched them so far
        self.new_worktrees: tuple[str, ...] = ()  # the folders, each with a final slash
        self._acts: dict[tuple[str, str | None], Acts] | None = None

    @classmethod
    def of_line(cls, line: str, cwd: str) -> ToolCall:
        """A shell line that belongs to no session."""
        event = Event(BEFORE_TOOL, {'cwd': cwd})
        event.tool, event.command = 'shell', line
        return cls(event, Places(cwd), Session(None, ''))

    @property
    def gave_up(self) -> str | None:
        has_rules = any(acts.book.kinds for acts in self.acts())
        return self.reading.gave_up if self.reading and has_rules else None

    def acts(self) -> list[Acts]:
        if self._acts is None:
            self._acts = {}
            self._foresee()
        return list(self._acts.values())

    def reading_of_line(self) -> Reading | None:
        self.acts()
        return self.reading

    def acts_in(self, checkout: Checkout, *, on_its_branch: bool = True) -> Acts:
        assert self._acts is not None
        if checkout.root not in self.branches:
            self.branches[checkout.root] = checkout.branch()
        key = (checkout.root, self.branches[checkout.root] if on_its_branch else None)
        if key not in self._acts:
            self._acts[key] = Acts(self.places.book(checkout), key[1], self.event.command)
        return self._acts[key]

    def findings(self) -> list[Finding]:
        found = []
        for acts in self.acts():
            if triggers := acts.book.suspects(acts.channel, acts.branch):
                from fdd_hooks import engine

                facts = acts.facts()
                if acts.book.recalls_runs and self.reading:
                    from fdd_hooks.gates.agent import runs

                    facts.has_run = runs.Recall(self, acts.book.checkout).has_run
                found += engine.judge(triggers, facts)
        return found

    def attempts_on_the_guard(self) -> list[str]:
        reasons = []
        for acts in self.acts():
            has_pits = acts.book.kinds or acts.book.has_errors
            if acts.book.guard_self and has_pits and acts.may_touch_the_guard():
                from fdd_hooks.gates.agent import self_guard

                reasons += self_guard.reasons(acts)
        return list(dict.fromkeys(reasons))

    def notes_on_found(self) -> list[Finding]:
        """After a search, which only then shows the files that it touched."""
        self._acts = {}
        for name in dict.fromkeys(self.event.found):
            is_file = name and len(name) < 4096 and os.path.isfile(self.places.absolute(name))
            for checkout, path in self.places.spellings(name) if is_file else ():
                self.acts_in(checkout).searched.append(path)
        notes = [finding for finding in self.findings() if finding.action == 'note']
        self._acts = None
        return notes

    def add_read(self, name: str) -> None:
        for checkout, path in self.places.spellings(name):
            self.acts_in(checkout).reads.append(path)

    def add_sweep(self, sweep: Sweep) -> None:
        folder = os.path.realpath(sweep.folder)
        self._add_searched(folder)
        home = self.places.home
        for checkout in dict.fromkeys(filter(None, (self.places.owner(folder), home))):
            if self.places.book(checkout).hides_files:
                from fdd_hooks.gates.agent import sweeps

                acts = self.acts_in(checkout)
                acts.reads += sweeps.hidden_files_shown(sweep, acts.book, acts.branch)

    def _foresee(self) -> None:
        event = self.event
        if event.command is not None:
            from fdd_hooks.gates.agent import shell_line

            shell_line.foresee(self, event.command)
        for edit in event.edits:
            self._add_edit(edit)
        for name in event.paths:
            path = self.places.absolute(name)
            if not os.path.isdir(path) and (event.tool == 'read' or event.search is not None):
                self.add_read(name)
            elif event.search is not None or event.tool == 'read':
                from fdd_hooks.gates.agent import sweeps

                self.add_sweep(sweeps.of_search_tool(path, event))
            else:
                self._add_searched(os.path.realpath(path))

    def _add_searched(self, folder: str) -> None:
        if place := self.places.locate(folder):
            self.acts_in(place[0]).searched.append(f'{place[1]}/')

    def _add_edit(self, edit: Edit) -> None:
        real = os.path.realpath(self.places.absolute(edit.path))
        source = (
            os.path.realpath(self.places.absolute(edit.moved_from)) if edit.moved_from else real
        )

        def foresee() -> bytes:
            from fdd_hooks.gates.agent import edits

            return edits.outcome(edit, source)

        for checkout, path in self.places.spellings(edit.path):
            acts = self.acts_in(checkout)
            acts.add_write(path, real, None if edit.deletes else foresee)
            acts.mentions_us |= any('fdd:' in new.lower() for new in edit.new_texts())
