"""Share out what a shell line writes among the checkouts, with the text that it spells out."""

from __future__ import annotations

import os

from fdd_hooks.gates.agent.screen import Screen
from fdd_hooks.support import files, folding, paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from fdd_hooks.gates.agent.authorship import Authorship
    from fdd_hooks.gates.agent.predict.effects import Prediction
    from fdd_hooks.gates.agent.predict.line_folders import LineFolders
    from fdd_hooks.gates.agent.session import Session
    from fdd_hooks.repo.checkout import Checkout
    from fdd_hooks.shell.model import Write


class LineWrites:
    def __init__(
        self,
        prediction: Prediction,
        session: Session,
        writes: list[Write],
        folders: Callable[[], LineFolders],
        new_worktrees: tuple[str, ...],
    ) -> None:
        self.prediction = prediction
        self.resolver = prediction.resolver
        self.session = session
        self.line = prediction.line or ''
        self.new_worktrees = new_worktrees
        self._folders = folders
        self._waiting = list(reversed(writes))
        self._known_authorship: Authorship | None = None
        self._ask_about_removals(writes)

    def add_before(self, position: int) -> None:
        """Those that come before the line's command with this number."""
        while self._waiting and self._waiting[-1].position <= position:
            self._add(self._waiting.pop())

    def add_the_rest(self) -> None:
        while self._waiting:
            self._add(self._waiting.pop())

    def _ask_about_removals(self, writes: list[Write]) -> None:
        """One question to git for all the files that go with their folder."""
        removed: dict[Checkout, list[str]] = {}
        for write in writes:
            goes_with_folder = write.op == 'delete' and not self._is_named(write)
            if goes_with_folder and (place := self.resolver.locate(write.path)):
                checkout, path = place
                removed.setdefault(checkout, []).append(path)
        for checkout, names in removed.items():
            self._folders().guarded_in(checkout).prepare_for_removal(names)

    def _is_named(self, write: Write) -> bool:
        return folding.key(os.path.basename(write.path)) in folding.key(self.line)

    def _add(self, write: Write) -> None:
        if place := self.resolver.locate(write.path):
            for checkout, path in (place, *self.resolver.protecting_superproject(write.path)):
                self._add_in(checkout, path, write)

    def _add_in(self, checkout: Checkout, path: str, write: Write) -> None:
        screen = Screen(self.resolver.book(checkout))
        path = screen.as_watched(path)
        if not write.is_sure and not screen.is_vital(path):
            return  # the end of the turn sees whether it happened
        if write.replaces is not None and self._is_only_swept(path, write):
            return
        if write.op == 'delete':
            is_named = self._is_named(write)
            if self._folders().guarded_in(checkout).is_disposable(path, is_named=is_named):
                return
        if write.restores and self._authorship().is_agents(checkout.root, path):
            return
        on_its_branch = not any(paths.holds(each, write.path) for each in self.new_worktrees)
        effects = self.prediction.effects_in(checkout, on_its_branch=on_its_branch)
        if write.origin:
            effects.origins[path] = write.origin
        elif write.text is not None and not write.appends:
            effects.origins.pop(path, None)
        _, earlier_content = effects.writes.get(path, ('', None))
        if write.op == 'delete':
            effects.add_write(path, write.path, None)
        elif write.appends and isinstance(earlier_content, _Text):
            earlier_content.parts.append(write.text)
        else:
            keeps_old = write.appends and path not in effects.writes
            text = _Text(write, keeps_old=keeps_old)
            effects.add_write(path, write.path, text)
            if keeps_old:
                effects.appended.add(path)
            root = checkout.root
            effects.whole_contents[path] = lambda: (
                None if self._authorship().is_persons(root, path) else text.whole()
            )

    def _is_only_swept(self, path: str, write: Write) -> bool:
        """Whether a search and replace passes over a file that the line does not aim at."""
        if any(name in self.line for name in path.split('/')) or os.path.islink(write.path):
            return False
        content = files.read(write.path)
        if content is None:
            return False
        return not any(os.fsencode(literal) in content for literal in write.replaces or ())

    def _authorship(self) -> Authorship:
        from fdd_hooks.gates.agent.authorship import Authorship

        self._known_authorship = self._known_authorship or Authorship(self.session)
        return self._known_authorship


class _Text:
    """What one write and the appends after it leave in a file, as far as the line spells it out."""

    def __init__(self, first: Write, *, keeps_old: bool) -> None:
        self.old_file = first.path if keeps_old else ''
        self.parts = [first.text]
        self.load = None if first.appends else first.load
        self.follows_unknown = first.appends and not keeps_old

    def whole(self) -> bytes | None:
        """The file's bytes, if all of them are known."""
        if self.load and None not in self.parts[1:]:
            from fdd_hooks.support import text

            loaded = self.load()
            appended = ''.join(filter(None, self.parts[1:]))
            return None if loaded is None else loaded + text.encode(appended)
        return None if None in self.parts or self.follows_unknown else self()

    def __call__(self) -> bytes | None:
        from fdd_hooks.support import text

        known = [part for part in self.parts if part is not None]
        if not known:
            return None
        old = text.decode_as_git(files.read(self.old_file) or b'')
        return text.encode(old + ''.join(known))
