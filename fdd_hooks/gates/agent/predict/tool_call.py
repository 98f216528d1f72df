"""Predict what one tool call will do in each checkout."""

from __future__ import annotations

import os

from fdd_hooks.clients.event import BEFORE_TOOL, Edit, Event
from fdd_hooks.gates.agent.predict.effects import PredictedEffects, Prediction
from fdd_hooks.gates.agent.resolver import CheckoutResolver
from fdd_hooks.gates.agent.screen import Screen
from fdd_hooks.gates.agent.session import Session

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.repo.checkout import Checkout
    from fdd_hooks.shell.model import GitDiff, Reading, RecursiveSearch

_LONGEST_PATH = 4096


class ToolCall:
    def __init__(self, event: Event, resolver: CheckoutResolver, session: Session) -> None:
        self.event = event
        self.resolver = resolver
        self.session = session
        self._prediction = Prediction(resolver, event.command)
        self._is_predicted = False

    @classmethod
    def of_line(
        cls, line: str, cwd: str, level: type[CheckoutResolver] = CheckoutResolver
    ) -> ToolCall:
        """A shell line that belongs to no session."""
        event = Event(BEFORE_TOOL, {})
        event.arguments = {'command': line}
        event.set_command(line)
        return cls(event, level(cwd), Session(None, ''))

    def effects(self) -> list[PredictedEffects]:
        self._predict()
        return self._prediction.all_effects()

    @property
    def reading(self) -> Reading | None:
        """Of the shell line, if the call is one."""
        self._predict()
        return self._prediction.reading

    @property
    def gave_up(self) -> str | None:
        if self.reading and any(effects.book.kinds for effects in self.effects()):
            return self.reading.gave_up
        return None

    @property
    def git_failures(self) -> list[str]:
        self._predict()
        return self._prediction.git_failures

    def branch_after(self, checkout: Checkout) -> str | None:
        self._predict()
        return self._prediction.branches.get(checkout.root, checkout.branch())

    def leaves_home(self) -> bool:
        """Whether it touches a checkout other than the session's own."""
        return any(each.book.checkout is not self.resolver.home for each in self.effects())

    def written_anywhere(self) -> list[str]:
        """The paths that it writes, in a checkout or not. An edit's is as the tool spells it."""
        paths = [edit.path for edit in self.event.edits]
        if self.reading:
            paths += [write.path for write in self.reading.writes]
        return [path.replace(os.sep, '/') for path in paths]

    def effects_of_search_results(self) -> list[PredictedEffects]:
        results = Prediction(self.resolver, self.event.command)
        for name in dict.fromkeys(self.event.found):
            if 0 < len(name) < _LONGEST_PATH and os.path.isfile(self.resolver.absolute(name)):
                for checkout, path in self.resolver.spellings(name):
                    results.effects_in(checkout).searched.append(path)
        return results.all_effects()

    def _predict(self) -> None:
        if self._is_predicted:
            return
        self._is_predicted = True
        if self.event.command is not None:
            self._add_line(self.event.command)
        for edit in self.event.edits:
            self._add_edit(edit)
        for name in self.event.paths:
            self._add_path(name)
        if self.event.is_about_tool:
            self._add_tool()

    def _add_tool(self) -> None:
        """The session's own pits hold wherever the agent goes. A worktree's stand in for them."""
        books = {book.checkout.common_dir: book for book in self.resolver.books_in_use()}
        for book in books.values():
            if Screen(book).looks_at('tool'):
                self._prediction.effects_in(book.checkout).event = self.event

    def _add_line(self, line: str) -> None:
        from fdd_hooks.gates.agent.predict import shell_line

        reading = shell_line.predict(self._prediction, self.session, line, self.event.is_powershell)
        for path in reading.reads:
            self._add_read(path)
        for search in reading.searches:
            from fdd_hooks.shell.model import GitDiff

            if isinstance(search, GitDiff):
                self._add_diff(search)
            else:
                self._add_recursive_search(search)

    def _add_diff(self, diff: GitDiff) -> None:
        checkout = self.resolver.nearest(diff.folder)
        if checkout and self.resolver.book(checkout).hides_files:
            from fdd_hooks.gates.agent.predict import git_diffs

            effects = self._prediction.effects_in(checkout)
            effects.reads += git_diffs.denied_files_shown(diff, effects)

    def _add_path(self, name: str) -> None:
        path = self.resolver.absolute(name)
        shows_content = self.event.tool == 'read' or self.event.search is not None
        if not shows_content:
            self._add_searched(self.resolver.real(path))
        elif os.path.isdir(path):
            from fdd_hooks.gates.agent.predict import recursive_search

            self._add_recursive_search(recursive_search.of_search_tool(path, self.event))
        else:
            self._add_read(name)

    def _add_read(self, name: str) -> None:
        places = self.resolver.spellings(name)
        for checkout, path in places:
            self._prediction.effects_in(checkout).reads.append(path)
        if effects := self._hiding_in_place_of([checkout for checkout, _ in places]):
            from fdd_hooks.gates.agent.predict import outside_secrets

            path = self.resolver.absolute(name)
            for spelling in dict.fromkeys((self.resolver.real(path), os.path.normpath(path))):
                if denied := outside_secrets.denied(spelling, effects):
                    effects.reads.append(denied)
                    break

    def _hiding_in_place_of(self, owners: list[Checkout]) -> PredictedEffects | None:
        """The session's own checkout, if it has rules on reading and these have none."""
        home = self.resolver.home
        if home is None or not self.resolver.book(home).hides_files:
            return None
        if any(self.resolver.book(owner).hides_files for owner in owners):
            return None
        return self._prediction.effects_in(home)

    def _add_recursive_search(self, search: RecursiveSearch) -> None:
        folder = self.resolver.real(search.folder)
        self._add_searched(folder)
        owner = self.resolver.owner(folder)
        if outer := self._hiding_in_place_of([owner] if owner else []):
            from fdd_hooks.gates.agent.predict import outside_secrets

            outer.reads += outside_secrets.shown_by(search, outer)
        submodules = self.resolver.submodules_with_pits(owner) if owner else []
        for checkout in dict.fromkeys((owner, self.resolver.home, *submodules)):
            if checkout and self.resolver.book(checkout).hides_files:
                from fdd_hooks.gates.agent.predict import recursive_search

                effects = self._prediction.effects_in(checkout)
                effects.reads += recursive_search.denied_files_shown(search, effects)

    def _add_searched(self, folder: str) -> None:
        if place := self.resolver.locate(folder):
            checkout, path = place
            self._prediction.effects_in(checkout).searched.append(f'{path}/')

    def _add_edit(self, edit: Edit) -> None:
        real = source = self.resolver.real(self.resolver.absolute(edit.path))
        if edit.moved_from:
            source = self.resolver.real(self.resolver.absolute(edit.moved_from))

        content: bytes | None = None

        def new_content() -> bytes | None:
            from fdd_hooks.gates.agent.predict import edits

            nonlocal content
            if self.event.missing_texts and not any(edit.new_texts()):
                return None  # unknown, which is not the same as empty
            if content is None:
                content = edits.apply(edit, source)
            return content

        for checkout, path in self.resolver.spellings(edit.path):
            effects = self._prediction.effects_in(checkout)
            path = Screen(effects.book).as_watched(path)
            effects.add_write(path, real, None if edit.deletes else new_content)
            effects.whole_contents[path] = new_content
            effects.edit_texts += edit.new_texts()
