"""Share out what a shell line runs, writes and reads among the checkouts that it acts on."""

from __future__ import annotations

import os

from fdd_hooks.clients import PROJECT_VARIABLES
from fdd_hooks.shell.model import Surroundings
from fdd_hooks.shell.reader import read_line
from fdd_hooks.support import paths
from fdd_hooks.support.errors import FddError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.gates.agent.predict.effects import PredictedEffects, Prediction
    from fdd_hooks.gates.agent.predict.heads import Head
    from fdd_hooks.gates.agent.predict.line_folders import LineFolders
    from fdd_hooks.gates.agent.session import Session
    from fdd_hooks.repo.checkout import Checkout
    from fdd_hooks.shell.model import Command, Reading

_SWITCHING_VERBS = {'switch', 'checkout', 'branch', 'rebase'}
_MAX_SCRIPT = 20_000  # bytes; a longer one may use up the time that a line has


def predict(prediction: Prediction, session: Session, line: str, is_powershell: bool) -> Reading:
    """Add the commands and the writes, in the line's order, as a command may switch the branch."""
    resolver = prediction.resolver
    predictor = _Predictor(prediction, line)
    wrappers = tuple(name for book in resolver.books_in_use() for name in book.wrappers)
    reading = read_line(line, resolver.cwd, predictor, wrappers, is_powershell=is_powershell)
    prediction.reading = reading
    if start := resolver.owner(resolver.cwd) or resolver.home:
        prediction.effects_in(start).runs_here = not reading.commands
    predictor.new_worktrees = _new_worktrees(reading.commands)
    effects_of: dict[Command, PredictedEffects] = {}
    writes = None
    if reading.writes:
        from fdd_hooks.gates.agent.predict.line_writes import LineWrites

        writes = LineWrites(
            prediction, session, reading.writes, predictor.folders, predictor.new_worktrees
        )
    for position, command in enumerate(reading.commands):
        if writes:
            writes.add_before(position)
        if effects := predictor.add_command(command):
            effects_of[command] = effects
    if writes:
        writes.add_the_rest()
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
                folders.append(paths.real(added, command.cwd))
    return tuple(folders)


def _lies_in(folders: tuple[str, ...], path: str) -> bool:
    return any(paths.holds(folder, path) for folder in folders)


def _is_installed(path: str) -> bool:
    if 'node_modules' in path or 'site-packages' in path:
        return True
    environment = os.path.dirname(os.path.dirname(path))
    return os.path.exists(os.path.join(environment, 'pyvenv.cfg'))


class _Predictor(Surroundings):
    def __init__(self, prediction: Prediction, line: str) -> None:
        self.prediction = prediction
        self.resolver = prediction.resolver
        self.line = line
        self.is_zsh = os.environ.get('SHELL', '').endswith('zsh')
        self.is_past = self.resolver.is_replay
        self.new_worktrees: tuple[str, ...] = ()
        self._heads: dict[str, Head] = {}
        self._folders: LineFolders | None = None

    def folders(self) -> LineFolders:
        from fdd_hooks.gates.agent.predict.line_folders import LineFolders

        self._folders = self._folders or LineFolders(self.prediction, self.line)
        return self._folders

    def variables(self) -> dict[str, str]:
        """The project's folder, as the client names it to its hooks."""
        if self.is_past:
            return {}
        named = [name for name in PROJECT_VARIABLES if name in self.line and os.environ.get(name)]
        return {name: paths.with_slashes(os.environ[name]) for name in named}

    def matters(self, folder: str) -> bool:
        return self.folders().matters(folder)

    def shown_below(self, folder: str, program: str) -> list[str] | None:
        return self.folders().shown_below(folder, program)

    def changed_below(self, folder: str, copy: str | None = None) -> list[str] | None:
        return self.folders().changed_below(folder, copy)

    def is_scratch(self, path: str) -> bool:
        """A small script that nobody has reviewed: untracked, or in a temp folder."""
        path = os.path.realpath(path)
        if not os.path.isfile(path) or os.path.getsize(path) > _MAX_SCRIPT or _is_installed(path):
            return False
        checkout = self.resolver.nearest(os.path.dirname(path))
        if checkout is None:
            return any(paths.holds(folder, path) for folder in paths.temp_folders())
        if checkout.surely_tracks(path):
            return False
        from fdd_hooks.repo import git

        pathspec = git.literal(checkout.relative(path) or '')
        try:
            return not git.run(checkout.root, 'ls-files', '--', pathspec)
        except git.GitError:  # it is not known to be tracked
            return True

    def is_same_place(self, first: str, second: str, earlier: list[Command]) -> bool:
        place = self.resolver.locate(first)
        if place is None:
            return False
        checkout, path = place
        if other := self.resolver.locate(second):
            other_checkout, other_path = other
            if other_path == path and paths.is_same(other_checkout.common_dir, checkout.common_dir):
                return True
        added = [folder for folder in _new_worktrees(earlier) if not os.path.lexists(folder)]
        return any(paths.below(folder, second) == path for folder in added)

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
        is_in_checkout = checkout is nearest and not _lies_in(self.new_worktrees, folder)
        if is_in_checkout and command.cwd and 'commit' in command.words:
            from fdd_hooks.gates.agent.predict import git_calls

            if git_call := git_calls.parse(command):
                effects.commits |= git_call.commits()
        if nearest and command.cwd and 'push' in command.words:
            self._place_push(command, nearest)
        if is_in_checkout and not self.is_past and not {'commit', 'push'}.isdisjoint(command.words):
            command.touches = lambda name: self._touches(checkout, command, name)
        if is_in_checkout and command.cwd and not _SWITCHING_VERBS.isdisjoint(command.words):
            self.prediction.branches[checkout.root] = self._follow(checkout, command, self._heads)
        return effects

    def _touches(self, checkout: Checkout, command: Command, folder: str) -> bool:
        from fdd_hooks.gates.agent.predict import git_changes

        assert self.prediction.reading
        return git_changes.touches(checkout, self.prediction.reading, command, folder)

    def _place_push(self, command: Command, checkout: Checkout) -> None:
        if _lies_in(self.new_worktrees, command.cwd or ''):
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
        if checkout is None or _lies_in(_new_worktrees(earlier), folder):
            return None
        branch = checkout.branch()
        heads: dict[str, Head] = {}
        for command in earlier:
            may_switch = not _SWITCHING_VERBS.isdisjoint(command.words)
            if may_switch and command.cwd and self.resolver.nearest(command.cwd) is checkout:
                branch = self._follow(checkout, command, heads)
        return branch
