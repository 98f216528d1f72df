"""What one tool call will do, in each checkout and on each branch."""

from __future__ import annotations

import os

from fdd_hooks import clients
from fdd_hooks.pits.cache import judges_all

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

# Where the files are that keep the rules in force, beside the clients' own.
GUARD_PREFIXES = (
    '.fdd/',
    '.pre-commit-config.',
    '.git/hooks/',
    '.git/config',
    '.git/fdd/',
    '.husky/',
    '.githooks/',
    'prek.toml',
    'package.json',
    *('lefthook', '.lefthook', '.config/lefthook'),
    *('simple-git-hooks.', '.simple-git-hooks.'),
)
HOOK_SCRIPTS = (
    *('/pre-commit', '/pre-merge-commit', '/commit-msg'),  # in any core.hooksPath
    *('/.pre-commit-config.yaml', '/.pre-commit-config.yml', '/prek.toml'),  # in any folder
)
_GIT_VERBS = {'commit', 'push', 'merge', 'rebase', 'pull', 'am', 'config', 'sparse-checkout'}
_SWITCHING_VERBS = {'switch', 'checkout', 'pull', 'merge', 'rebase', 'reset', 'stash'}
_OUR_WORDS = ('fdd', 'uninstall')


class PredictedEffects:
    def __init__(self, book: Rulebook, branch: str | None, line: str | None) -> None:
        self.book = book
        self.branch = branch
        self.line = line
        self.commands: list[Command] = []
        self.command_texts: list[CommandText] = []
        self.command_texts_elsewhere: list[
            CommandText
        ] = []  # in another repository, which has no pits
        self.runs_here = False  # the line as typed is this checkout's to judge
        self.event: Event | None = None  # if the tool itself is this checkout's to judge
        self.commits = False
        self.may_add_marker = False  # the call's text holds `fdd:`, as `fdd: ignore` does
        self.reads: list[str] = []
        self.searched: list[str] = []
        # By path: where the file is on disk, and its new content, or None to delete it.
        self.writes: dict[str, tuple[str, Content | None]] = {}
        self.whole_contents: dict[str, Content] = {}  # as against what a line spells out in part
        self.origins: dict[str, str] = {}  # by path, the file on disk that it is copied from
        # A replay gives these in place of today's git and disk. None is for a file that was absent.
        self.history: History | None = None
        self.originals: dict[str, bytes | None] = {}
        self._changes: list[Change] | None = None
        self._candidates: list[Trigger] | None = None
        self._fields: dict[str, str] = {}

    def add_write(self, path: str, real: str, content: Content | None) -> None:
        self.writes[path] = (real, content)

    def needs_judging(self) -> bool:
        return bool(self.candidates()) or self.may_weaken_rules() or self.may_grant_trust()

    def candidates(self) -> list[Trigger]:
        """The triggers that get past their prefilters."""
        if self._candidates is None:
            try:
                self._candidates = self.book.candidates(self.field, self.branch)
            except Exception:  # it was only a shortcut, and the engine names what it cannot judge
                self._candidates = self.book.triggers(self.branch)
        return self._candidates

    def field(self, name: str) -> str:
        """The text that a prefilter looks in."""
        if name not in self._fields:
            self._fields[name] = ''.join(f'\n{part}' for part in self._field_parts(name))
        return self._fields[name]

    def _field_parts(self, name: str) -> list[str]:
        if name == 'command':
            parts = [
                command_text.text
                for command_text in self.command_texts + self.command_texts_elsewhere
            ]
            if self.runs_here:
                parts.insert(0, self.line or '')
            return [part.casefold() for part in parts]
        if name == 'text':
            return [c.after.as_scanned(c.path).folded for c in self.changes() if c.after]
        if name == 'edited lines':
            return [line.casefold() for each in self.changes() for line in each.edited_lines()]
        if name == 'tool':
            return [each.casefold() for each in self.event.tool_names()] if self.event else []
        if name == 'branch':
            return [self.branch] if self.branch else []
        if name == 'touched':
            return [*self.writes, *self.reads, *self.searched]
        return list(self.writes)

    def may_weaken_rules(self) -> bool:
        """The self-guard's prefilter."""
        has_pits = self.book.kinds or self.book.has_errors
        if not has_pits or not self.book.guard_self or self.book.is_personal:
            return False
        if judges_all():
            return True
        for path in self.writes:
            if self.may_add_marker or path.startswith(GUARD_PREFIXES) or clients.is_guarded(path):
                return True
            if path in self.book.linked or path == '.fdd' or path.endswith(HOOK_SCRIPTS):
                return True
            if any(path in f'{each["command"]} {each["args"]}' for each in self.book.script_hooks):
                return True
        for command in self.commands:
            if 'git' in command.words[0] and not _GIT_VERBS.isdisjoint(command.words):
                return True
            if any(word in ' '.join(command.words) for word in _OUR_WORDS):
                return True
            if clients.started_by(command.words[0]):
                return True
        return False

    def may_change_rules(self) -> bool:
        if any(not _SWITCHING_VERBS.isdisjoint(command.words) for command in self.commands):
            return True
        return any(path.startswith('.fdd') or path in self.book.linked for path in self.writes)

    def may_grant_trust(self) -> bool:
        """Whatever the pits and `guard_self` say, since a branch can change both."""
        if self.book.is_personal:
            return False
        if judges_all() or any(path.startswith('.git/fdd/') for path in self.writes):
            return True
        granting = (c.words for c in self.commands if 'trust' in c.words or 'init' in c.words)
        return any('fdd' in word for words in granting for word in words)

    def changes(self) -> list[Change]:
        if self._changes is not None:
            return self._changes
        from fdd_hooks.repo.change import Change, FileContent, link_renames

        self._changes = []
        for path, (real, content) in self.writes.items():
            if before := self._before(path, real):
                if content:
                    self._changes.append(Change('update', path, before, FileContent(content)))
                else:
                    self._changes.append(Change('delete', path, before, None))
            elif content:
                self._changes.append(Change('create', path, [], FileContent(content)))
        link_renames(self._changes)
        if self.origins:
            from fdd_hooks.gates.agent.predict import moved_files

            moved_files.link(self._changes, self)
        return self._changes

    def _before(self, path: str, real: str) -> list[FileContent]:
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
            self._effects[key] = PredictedEffects(self.resolver.book(checkout), branch, self.line)
        return self._effects[key]

    def all_effects(self) -> list[PredictedEffects]:
        return list(self._effects.values())
