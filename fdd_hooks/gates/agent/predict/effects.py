"""What one tool call will do, in each checkout and on each branch."""

from __future__ import annotations

import os

from fdd_hooks.gates.agent.screen import Screen, field_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from fdd_hooks.clients.event import Event
    from fdd_hooks.gates.agent.resolver import CheckoutResolver
    from fdd_hooks.model import Trigger
    from fdd_hooks.pits.rulebook import Rulebook
    from fdd_hooks.repo.change import Change, FileContent
    from fdd_hooks.repo.checkout import Checkout
    from fdd_hooks.repo.history import History
    from fdd_hooks.shell.model import Command, CommandText, Reading

    Content = Callable[[], bytes | None]  # None where only the call itself would reveal it


class PredictedEffects:
    def __init__(self, book: Rulebook, branch: str | None, prediction: Prediction) -> None:
        self.book = book
        self.branch = branch
        self.prediction = prediction  # of the whole call
        self.line = prediction.line
        self.commands: list[Command] = []
        self.command_texts: list[CommandText] = []
        self.command_texts_elsewhere: list[CommandText] = []  # in a repository with no pits
        self.runs_here = False  # the line as typed is this checkout's to judge
        self.event: Event | None = None  # if the tool itself is this checkout's to judge
        self.commits = False
        self.edit_texts: list[str] = []  # what an edit tool puts in
        self.reads: list[str] = []
        self.searched: list[str] = []
        # By path: where the file is on disk, and its new content, or None to delete it.
        self.writes: dict[str, tuple[str, Content | None]] = {}
        self.whole_contents: dict[str, Content] = {}  # as against what a line spells out in part
        self.appended: set[str] = set()  # the paths whose old text is kept
        self.origins: dict[str, str] = {}  # by path, the file on disk that it is copied from
        # A replay gives these in place of today's git and disk. None is for a file that was absent.
        self.history: History | None = None
        self.originals: dict[str, bytes | None] = {}
        self.is_own: Callable[[str], bool] | None = None  # as `Call` has it
        self._changes: list[Change] | None = None
        self._candidates: list[Trigger] | None = None
        self._fields: dict[str, str] = {}

    def add_write(self, path: str, real: str, content: Content | None) -> None:
        self.writes[path] = (real, content)
        self.appended.discard(path)

    def candidates(self) -> list[Trigger]:
        """The triggers that get past the screen."""
        if self._candidates is None:
            self._candidates = Screen(self.book).candidates(self.field, self.branch)
        return self._candidates

    def field(self, name: str) -> str:
        """The text that a watch looks in."""
        if name not in self._fields:
            self._fields[name] = field_of(self._field_parts(name))
        return self._fields[name]

    def _field_parts(self, name: str) -> list[str]:
        match name:
            case 'written':
                return list(self.writes)
            case 'deleted':
                return [path for path, (_, content) in self.writes.items() if content is None]
            case 'read':
                return self.reads
            case 'touched':
                return [*self.writes, *self.reads, *self.searched]
            case 'branch':
                return [self.branch] if self.branch else []
            case 'program':
                return [command.words[0] for command in self.commands]
            case 'words':
                return [word for command in self.commands for word in command.words]
            case 'command':
                texts = [each.text for each in self.command_texts + self.command_texts_elsewhere]
                if self.runs_here:
                    texts.insert(0, self.line or '')
                return [text.casefold() for text in texts]
            case 'tool':
                return [each.casefold() for each in self.event.tool_names()] if self.event else []
            case 'given text':
                return [text.casefold() for text in (self.line, *self.edit_texts) if text]
            case 'text':
                return [c.after.as_scanned(c.path).folded for c in self.changes() if c.after]
            case 'edited lines':
                return [line.casefold() for each in self.changes() for line in each.edited_lines()]
        raise KeyError(name)

    def changes(self) -> list[Change]:
        if self._changes is not None:
            return self._changes
        from fdd_hooks.repo.change import Change, FileContent, link_renames

        self._changes = []
        for path, (real, content) in self.writes.items():
            before = self.before(path, real)
            after = FileContent(content) if content else None
            if before or after:
                change = Change.between(path, before, after)
                change.only_appends = path in self.appended
                if after and path in self.whole_contents:
                    change.whole = FileContent(self.whole_contents[path])
                self._changes.append(change)
        link_renames(self._changes)
        self._link_moves(self._changes)
        return self._changes

    def _link_moves(self, changes: list[Change]) -> None:
        """A line spells out no text for a file that it moves, yet that text is known."""
        from fdd_hooks.repo.change import FileContent

        deleted = {}
        for change in changes:
            if change.op == 'delete':
                on_disk, _ = self.writes[change.path]
                deleted[on_disk] = change
        for change in changes:
            source = deleted.get(self.origins.get(change.path, ''))
            if source and change.op == 'create':
                change.after = FileContent(self.whole_contents[change.path])
                change.set_source(source)

    def before(self, path: str, real: str) -> list[FileContent]:
        from fdd_hooks.repo.change import FileContent

        if path not in self.originals:
            return [FileContent.on_disk(real)] if os.path.lexists(real) else []
        original = self.originals[path]
        return [] if original is None else [FileContent(lambda: original)]


class Prediction:
    """Collects a call's effects, by checkout and branch."""

    def __init__(self, resolver: CheckoutResolver, line: str | None) -> None:
        self.resolver = resolver
        self.line = line
        self.reading: Reading | None = None
        self.git_failures: list[str] = []  # the prediction went on without those answers
        self.branches: dict[str, str | None] = {}  # by root, as the line has switched them so far
        self._effects: dict[tuple[str, str | None], PredictedEffects] = {}

    def effects_in(self, checkout: Checkout, *, on_its_branch: bool = True) -> PredictedEffects:
        if checkout.root not in self.branches:
            self.branches[checkout.root] = checkout.branch()
        branch = self.branches[checkout.root] if on_its_branch else None
        key = (checkout.root, branch)
        if key not in self._effects:
            self._effects[key] = PredictedEffects(self.resolver.book(checkout), branch, self)
        return self._effects[key]

    def all_effects(self) -> list[PredictedEffects]:
        return list(self._effects.values())
