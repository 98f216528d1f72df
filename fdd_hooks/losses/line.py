"""Act a line out on the model, in each way that it may go."""

from __future__ import annotations

import os

from fdd_hooks.losses import comparison, folders, programs, verbs
from fdd_hooks.losses.git_command import Attempt, Refused
from fdd_hooks.losses.on_disk import OnDisk
from fdd_hooks.losses.state import World
from fdd_hooks.losses.stored import CannotTell, Stored
from fdd_hooks.model import Loss
from fdd_hooks.repo import checkout
from fdd_hooks.repo.git import GitError
from fdd_hooks.shell.programs import name_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

    from fdd_hooks.losses.state import Worktree
    from fdd_hooks.shell.model import Command, Reading

_MOST_WORLDS = 64
_MOST_WRITES = 50  # of one command
_MOST_STEPS = 400  # commands that are acted out, counted in each world
_REMOVE_REMOTE_BRANCHES = {'push', 'fetch', 'pull', 'remote'}


def on_disk() -> Callable[[str], Stored | None]:
    """Finds the real checkouts, and reads each only once."""
    known: dict[str, Stored] = {}

    def find(path: str) -> Stored | None:
        found = checkout.find(os.path.normpath(path))
        return known.setdefault(found.root, OnDisk(found)) if found else None

    return find


def unseen(_path: str) -> Stored:
    """For a gate that cannot show the repository's state."""
    return Stored('/')


def losses(reading: Reading, start: World, judged: Sequence[Command]) -> dict[Command, Loss]:
    """Of the judged commands, those that lose work in any way that the line may go."""
    found: dict[Command, Loss] = {}
    positions = {command: position for position, command in enumerate(reading.commands)}
    # An alias, or a program such as `xargs`, answers for the commands that it starts.
    parts = {each: reading.commands[positions[each] : each.end] or [each] for each in judged}
    _act_out(reading, start, [part for each in parts.values() for part in each], found)
    answers = {}
    for command, its_parts in parts.items():
        if lost := [found[part] for part in its_parts if part in found]:
            answers[command] = lost[0]
    return answers


def after_success(reading: Reading, start: World) -> World:
    """The world in which every command of the line that can succeed has done so."""
    return _act_out(reading, start, (), {})[-1]


def _act_out(
    reading: Reading, start: World, judged: Sequence[Command], found: dict[Command, Loss]
) -> list[World]:
    """As far as it bears on a judged command, or to the end if there is none."""
    worlds = [start.fork()]
    waiting = set(judged)
    steps = 0
    for position, command in enumerate(reading.commands):
        step = _Step(reading, position, is_judged=command in waiting)
        waiting.discard(command)
        step.is_last = step.is_judged and not waiting
        if step.matters():
            steps += len(worlds)
        if len(worlds) > _MOST_WORLDS or steps > _MOST_STEPS:
            worlds = [_unknown_world(worlds)]
        worlds = [after for world in worlds for after in step.run(world)]
        if step.loss:
            found[command] = step.loss
        for earlier, loss in step.earlier_losses.items():
            found.setdefault(earlier, loss)
        if judged and not waiting and not _may_lose_later(worlds, reading.commands[position + 1 :]):
            break
    return worlds


def _may_lose_later(worlds: list[World], rest: list[Command]) -> bool:
    """A push or a fetch is not judged itself, but may remove the ref that a command relied on."""
    if not any(each.entrusted for world in worlds for each in world.repositories.values()):
        return False
    return any(_REMOVE_REMOTE_BRANCHES.intersection(command.words) for command in rest)


def _unknown_world(worlds: list[World]) -> World:
    """It stands for them all. Only what is safe in any state passes in it."""
    stored = Stored('/', 'the line is too long to follow')
    unknown = World(lambda _path: stored)
    made_in_each = (set(world.new_repositories) for world in worlds)
    unknown.new_repositories = tuple(set.intersection(*made_in_each))
    return unknown


class _Step:
    """One command of the line."""

    def __init__(self, reading: Reading, position: int, *, is_judged: bool) -> None:
        self.reading = reading
        self.position = position
        self.command = command = reading.commands[position]
        self.is_judged = is_judged
        self.is_last = False
        self.loss: Loss | None = None
        self.earlier_losses: dict[Command, Loss] = {}  # that it completes
        self.name = name_of(command.words[0]).lower()
        self.writes = [write for write in reading.writes if write.position == position]
        starts_others = command.end > position + 1
        self.git = verbs.GitLine(reading, command) if self.name == 'git' else None
        if self.git:
            self.reads_only = self.git.reads_only(starts_others)
        else:
            self.reads_only = programs.reads_only(self.name, command, starts_others)

    def matters(self) -> bool:
        has_writes = self.writes or self.position in self.reading.blind_writes
        return bool(has_writes) or not self.reads_only

    def run(self, world: World) -> Iterator[World]:
        """The worlds that it may leave. A condition is settled only once it matters."""
        command = self.command
        conditions = [*command.requires, *command.branches]
        if command in self.reading.background:
            conditions.append(object())  # it may not have run yet
        if any(world.outcomes.get(each) is False for each in conditions):
            self._skip(world)
        elif self.matters() or self.name in folders.CHANGERS:
            for condition in [each for each in conditions if each not in world.outcomes]:
                if not self.is_last:
                    skipped = world.fork()
                    skipped.outcomes[condition] = False
                    self._skip(skipped)
                    yield skipped
                world.outcomes[condition] = True
            yield from self._attempt(world)
        elif (outcome := self._outcome(world)) is not None:
            world.outcomes[command] = outcome
        yield world

    def _skip(self, world: World) -> None:
        world.outcomes[self.command] = False
        if self.name in folders.CHANGERS:
            folders.follow(world, self.command, has_run=False)

    def _outcome(self, world: World) -> bool | None:
        """Of a command that changes no file. None if it may go either way."""
        if self.name in folders.CHANGERS:
            return folders.follow(world, self.command, has_run=True)
        if self.name == 'mkdir':
            return folders.make(world, self.command)
        if self.name in programs.NEVER_FAIL or self.command.words[:2] == ['git', 'status']:
            return True
        return False if self.name == 'false' else None

    def _attempt(self, world: World) -> Iterator[World]:
        """Changes the world, and yields the others in which the command failed."""
        before = world.fork()
        attempt = Attempt(world, is_last=self.is_last)
        attempt.may_repeat = self.command in self.reading.repeated
        outcome, doubt = None, ''
        try:
            outcome = self._act(attempt)
        except Refused:
            outcome = False
        except (CannotTell, GitError) as error:
            doubt = str(error).splitlines()[0]
        is_settled = self.loss and not self.loss.is_uncertain
        if self.is_judged and not is_settled:
            loss = (
                _unknown(doubt) if doubt and not attempt.is_safe else self._compare(before, attempt)
            )
            self.loss = loss or self.loss
        if attempt.worktree and not doubt:
            self._follow_commits(before, attempt, attempt.worktree)
        if why := doubt or attempt.guess or attempt.leaves_doubt:
            self._spread_doubt(attempt, why)
        elif outcome is not None:
            world.outcomes[self.command] = outcome
        for failure in attempt.failures:
            failure.outcomes[self.command] = False
            yield failure

    def _follow_commits(self, before: World, attempt: Attempt, worktree: Worktree) -> None:
        old = before.open(worktree.root, worktree.stored).repository
        new = worktree.repository
        try:
            for command, commits in old.entrusted.items():
                if words := comparison.lost_with_remote_branches(old, new, commits):
                    self.earlier_losses[command] = Loss(f'would lose {words}')
            may_lose = self.is_judged and not (attempt.is_safe or attempt.keeps_commits)
            if may_lose and (left := comparison.left_behind(old, new)):
                new.entrusted = {**new.entrusted, self.command: left}
        except (CannotTell, GitError):  # an everyday push or fetch must not ask on a mere doubt
            return

    def _act(self, attempt: Attempt) -> bool | None:
        is_astray = self.command.cwd and not folders.cwd_of(attempt.world, self.command)
        if is_astray and (self.writes or self.name in programs.REMOVERS) and not self.git:
            raise CannotTell('a `cd` before it may not have worked')
        if self.reads_only:
            attempt.is_safe = not self.writes
        elif self.git:
            return self.git.act(attempt)
        elif self.name in programs.REMOVERS:
            return programs.remove(attempt, self.name, self.command)
        else:
            programs.check_known(self.name, self.command)
        if self.position in self.reading.blind_writes:
            raise CannotTell('only running the line would show which file it writes')
        if len(self.writes) > _MOST_WRITES:
            raise CannotTell(f'`{self.name}` changes many files')
        for write in self.writes:
            programs.write(attempt, write)
        return self._outcome(attempt.world)

    def _compare(self, before: World, attempt: Attempt) -> Loss | None:
        try:
            parts = [] if attempt.is_safe else list(comparison.lost(before, attempt))
            parts = parts or list(comparison.dropped(attempt.worktree))
        except (CannotTell, GitError) as error:
            return _unknown(str(error).splitlines()[0])
        if not parts:
            return None
        if attempt.guess or attempt.is_unsure:
            return Loss(f'may lose {"; ".join(parts)}', is_uncertain=True)
        return Loss(f'would lose {"; ".join(parts)}')

    def _spread_doubt(self, attempt: Attempt, why: str) -> None:
        if self.git and not self.reads_only:
            self.git.spread_doubt(attempt, why)
        else:
            attempt.world.doubt_files(why)


def _unknown(why: str) -> Loss:
    return Loss(f'may lose work: {why}', is_uncertain=True)
