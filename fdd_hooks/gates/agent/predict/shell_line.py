"""Share out what a shell line runs, writes and reads among the checkouts that it acts on."""

from __future__ import annotations

import os

from fdd_hooks.gates.agent.screen import Screen
from fdd_hooks.shell.model import Surroundings
from fdd_hooks.shell.reader import read_line
from fdd_hooks.support import files
from fdd_hooks.support.errors import FddError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.gates.agent.authorship import Authorship
    from fdd_hooks.gates.agent.predict.covered import Covered
    from fdd_hooks.gates.agent.predict.effects import PredictedEffects, Prediction
    from fdd_hooks.gates.agent.predict.guarded import Guarded
    from fdd_hooks.gates.agent.predict.heads import Head
    from fdd_hooks.gates.agent.session import Session
    from fdd_hooks.repo.checkout import Checkout
    from fdd_hooks.shell.model import Command, Reading, Write

_SWITCHING_VERBS = {'switch', 'checkout', 'branch', 'rebase'}
_MAX_SCRIPT = 20_000  # bytes; a longer one may use up the time that a line has


def predict(prediction: Prediction, session: Session, line: str, is_powershell: bool) -> Reading:
    """Add the commands and the writes, in the line's order, as a command may switch the branch."""
    resolver = prediction.resolver
    predictor = _Predictor(prediction, session, line)
    wrappers = tuple(name for book in resolver.books_in_use() for name in book.wrappers)
    reading = read_line(line, resolver.cwd, predictor, wrappers, is_powershell=is_powershell)
    prediction.reading = reading
    if start := resolver.owner(resolver.cwd) or resolver.home:
        prediction.effects_in(start).runs_here = not reading.commands
    predictor.new_worktrees = _new_worktrees(reading.commands)
    effects_of: dict[Command, PredictedEffects] = {}
    predictor.ask_about_removals(reading.writes)
    writes = list(reversed(reading.writes))
    for position, command in enumerate(reading.commands):
        while writes and writes[-1].position <= position:
            predictor.add_write(writes.pop())
        if effects := predictor.add_command(command):
            effects_of[command] = effects
    for write in reversed(writes):
        predictor.add_write(write)
    for command_text in reading.command_texts:
        if command_text.command in effects_of:
            effects_of[command_text.command].command_texts.append(command_text)
        elif resolver.home:
            prediction.effects_in(resolver.home).command_texts_elsewhere.append(command_text)
    return reading


def _new_worktrees(commands: list[Command]) -> tuple[str, ...]:
    """They are not on disk yet, so they would seem to be on the branch of the checkout around."""
    folders = []
    for command in commands:
        if command.cwd and 'worktree' in command.words:
            from fdd_hooks.gates.agent.predict import git_calls

            git_call = git_calls.parse(command)
            if added := git_call and git_call.added_worktree():
                folders.append(os.path.realpath(os.path.join(command.cwd, added)) + '/')
    return tuple(folders)


def _is_installed(path: str) -> bool:
    if 'node_modules' in path or 'site-packages' in path:
        return True
    environment = os.path.dirname(os.path.dirname(path))
    return os.path.exists(os.path.join(environment, 'pyvenv.cfg'))


class _Predictor(Surroundings):
    def __init__(self, prediction: Prediction, session: Session, line: str) -> None:
        self.prediction = prediction
        self.resolver = prediction.resolver
        self.session = session
        self.line = line
        self.ignores_case = self.resolver.ignores_case()
        self.is_zsh = os.environ.get('SHELL', '').endswith('zsh')
        self.new_worktrees: tuple[str, ...] = ()  # the folders, each with a final slash
        self._guarded: dict[str, Guarded] = {}  # by root
        self._covered: dict[str, Covered] = {}
        self._submodules: dict[str, list[Checkout]] = {}
        self._heads: dict[str, Head] = {}
        self._known_authorship: Authorship | None = None

    def matters(self, folder: str) -> bool:
        """Saves the reader a walk through folders that no rule covers."""
        home = self.resolver.home
        if home and os.path.join(home.root, '').startswith(os.path.join(folder, '')):
            return True
        if self._holds_guarded_elsewhere(folder):
            return True
        checkout = self.resolver.owner(folder)
        if checkout is None:
            return False
        if Screen(self.resolver.book(checkout)).is_off or self._holds_submodule(checkout, folder):
            return True
        relative = checkout.relative(os.path.realpath(folder))
        return relative is not None and self._guarded_in(checkout).matters(relative)

    def shown_below(self, folder: str, program: str) -> list[str] | None:
        if place := self._plain_place(folder):
            checkout, start = place
            return _named_from(start, self._covered_in(checkout).shown(start, program))
        return None

    def changed_below(self, folder: str, copy: str | None = None) -> list[str] | None:
        place = self._plain_place(folder)
        if place is None:
            return None
        checkout, start = place
        copy_start = None
        if copy is not None and self.matters(copy):
            copy_checkout, copy_start = self._plain_place(copy) or (None, None)
            if copy_checkout is not checkout:
                return None
        return _named_from(start, self._covered_in(checkout).changed(start, copy_start, self.line))

    def _plain_place(self, folder: str) -> tuple[Checkout, str] | None:
        """Where a folder lies, if only one checkout's pits bear on what is in it."""
        checkout = self.resolver.owner(folder)
        if checkout is None or checkout is not self.resolver.nearest(folder):
            return None
        relative = checkout.relative(os.path.realpath(folder))
        if relative is None or checkout.is_submodule() or self._holds_guarded_elsewhere(folder):
            return None
        return checkout, f'{relative}/' if relative else ''

    def _holds_submodule(self, checkout: Checkout, folder: str) -> bool:
        """One with pits of its own, of which this checkout's list knows nothing."""
        if checkout.root not in self._submodules:
            self._submodules[checkout.root] = self.resolver.submodules_with_pits(checkout)
        return any(
            each.root.startswith(os.path.join(os.path.realpath(folder), ''))
            for each in self._submodules[checkout.root]
        )

    def _holds_guarded_elsewhere(self, folder: str) -> bool:
        """Or lies in such a folder."""
        inside = os.path.join(os.path.realpath(folder), '')
        guarded = tuple(f'{path}{os.sep}' for path in self.resolver.guarded_elsewhere())
        return inside.startswith(guarded) or any(path.startswith(inside) for path in guarded)

    def is_scratch(self, path: str) -> bool:
        """A small script that nobody has reviewed: untracked, or in a temp folder."""
        path = os.path.realpath(path)
        if not os.path.isfile(path) or os.path.getsize(path) > _MAX_SCRIPT or _is_installed(path):
            return False
        checkout = self.resolver.nearest(os.path.dirname(path))
        if checkout is None:
            folders = ('/tmp', os.environ.get('TMPDIR'), os.environ.get('TEMP'))
            return any(path.startswith(os.path.realpath(f) + os.sep) for f in folders if f)
        if checkout.surely_tracks(path):
            return False
        from fdd_hooks.repo import git

        pathspec = git.literal(checkout.relative(path) or '')
        try:
            return not git.run(checkout.root, 'ls-files', '--', pathspec)
        except git.GitError:  # it is not known to be tracked
            return True

    def add_command(self, command: Command) -> PredictedEffects | None:
        """Outside every repository, the rules of the session's own checkout hold."""
        folder = command.cwd or self.resolver.cwd
        nearest = self.resolver.nearest(folder)
        checkout = self.resolver.owner(folder) if nearest else self.resolver.home
        if checkout is None:
            return None
        effects = self.prediction.effects_in(checkout)
        effects.runs_here = True
        effects.commands.append(command)
        is_in_checkout = checkout is nearest and not f'{folder}/'.startswith(self.new_worktrees)
        if is_in_checkout and command.cwd and 'commit' in command.words:
            from fdd_hooks.gates.agent.predict import git_calls

            if git_call := git_calls.parse(command):
                effects.commits |= git_call.commits()
        if nearest and command.cwd and 'push' in command.words:
            self._place_push(command, nearest)
        if is_in_checkout and command.cwd and not _SWITCHING_VERBS.isdisjoint(command.words):
            self.prediction.branches[checkout.root] = self._follow(checkout, command, self._heads)
        return effects

    def _place_push(self, command: Command, checkout: Checkout) -> None:
        if f'{command.cwd}/'.startswith(self.new_worktrees):
            return
        head = self._heads.get(checkout.root)
        command.branch = head.branch if head else checkout.branch()
        command.start_point = head.start_points.get(head.branch) if head else None

    def _follow(self, checkout: Checkout, command: Command, heads: dict[str, Head]) -> str | None:
        """The branch after a command that may switch it."""
        from fdd_hooks.gates.agent.predict.heads import Head

        if checkout.root not in heads:
            heads[checkout.root] = Head(checkout)
        head = heads[checkout.root]
        try:
            head.follow(command)
        except FddError as error:  # take the last word for a branch's name
            self.prediction.git_failures.append(str(error))
            head.switch_to(command.words[-1])
        return head.branch

    def branch_in(self, folder: str, earlier: list[Command]) -> str | None:
        checkout = self.resolver.nearest(folder)
        if checkout is None or f'{folder}/'.startswith(_new_worktrees(earlier)):
            return None
        branch = checkout.branch()
        heads: dict[str, Head] = {}
        for command in earlier:
            may_switch = not _SWITCHING_VERBS.isdisjoint(command.words)
            if may_switch and command.cwd and self.resolver.nearest(command.cwd) is checkout:
                branch = self._follow(checkout, command, heads)
        return branch

    def ask_about_removals(self, writes: list[Write]) -> None:
        """One question to git for all the files that go with their folder."""
        removed: dict[Checkout, list[str]] = {}
        for write in writes:
            goes_with_folder = write.op == 'delete' and not self._is_named(write)
            if goes_with_folder and (place := self.resolver.locate(write.path)):
                checkout, path = place
                removed.setdefault(checkout, []).append(path)
        for checkout, paths in removed.items():
            self._guarded_in(checkout).prepare_for_removal(paths)

    def _is_named(self, write: Write) -> bool:
        return os.path.basename(write.path) in self.line

    def add_write(self, write: Write) -> None:
        if place := self.resolver.locate(write.path):
            for checkout, path in (place, *self.resolver.protecting_superproject(write.path)):
                self._add_write_in(checkout, path, write)

    def _add_write_in(self, checkout: Checkout, path: str, write: Write) -> None:
        if not write.is_sure and not Screen(self.resolver.book(checkout)).is_vital(path):
            return  # the end of the turn sees whether it happened
        if write.replaces is not None and self._is_only_swept(path, write):
            return
        if write.op == 'delete':
            is_named = self._is_named(write)
            if self._guarded_in(checkout).is_disposable(path, is_named=is_named):
                return
        if write.restores and self._authorship().is_agents(checkout.root, path):
            return
        on_its_branch = not write.path.startswith(self.new_worktrees)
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

    def _guarded_in(self, checkout: Checkout) -> Guarded:
        from fdd_hooks.gates.agent.predict.guarded import Guarded

        if checkout.root not in self._guarded:
            book = self.resolver.book(checkout)
            self._guarded[checkout.root] = Guarded(book, self.prediction.git_failures)
        return self._guarded[checkout.root]

    def _covered_in(self, checkout: Checkout) -> Covered:
        from fdd_hooks.gates.agent.predict.covered import Covered

        if checkout.root not in self._covered:
            book = self.resolver.book(checkout)
            self._covered[checkout.root] = Covered(book, self._guarded_in(checkout))
        return self._covered[checkout.root]


def _named_from(start: str, paths: list[str] | None) -> list[str] | None:
    return None if paths is None else sorted({path.removeprefix(start) for path in paths})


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
