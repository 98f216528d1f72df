"""The shell's reader takes each `cd` to work. Follow those that may not have."""

from __future__ import annotations

import os

from fdd_hooks.losses.git_command import real_path
from fdd_hooks.losses.state import World, is_within
from fdd_hooks.shell.model import TEMP_FOLDER, UNKNOWN, Command
from fdd_hooks.shell.options import Options
from fdd_hooks.shell.programs import name_of
from fdd_hooks.shell.programs.specs import GIT

CHANGERS = ('cd', 'pushd')


def follow(world: World, command: Command, *, has_run: bool) -> bool | None:
    """True if it succeeds, False if it fails, and None if it may."""
    target = _target(command)
    if target is None:
        return None
    is_there = _is_there(world, target)
    if has_run and is_there and cwd_of(world, command):
        world.missed_folders = tuple(each for each in world.missed_folders if each != target)
        return True
    if target != real_path(command.cwd or '', '.'):
        world.missed_folders += (target,)
    return False if cwd_of(world, command) and surely_lacks(world, target) else None


def cwd_of(world: World, command: Command) -> str | None:
    if command.cwd is None:
        return None
    cwd = real_path(command.cwd, '.')
    return None if cwd in world.missed_folders else cwd


def surely_lacks(world: World, folder: str) -> bool:
    """Inside a worktree, git may have made it."""
    is_made = world.written_elsewhere or world.doubt or _is_there(world, folder)
    return not is_made and world.worktree_at(folder) is None


def are_temporary_if_unknown(commands: list[Command]) -> bool:
    """Whether `mktemp -d` made each folder that the line goes to and does not name."""
    unknown = [place for each in commands for place in _destinations(each) if UNKNOWN in place]
    return bool(unknown) and all(place.startswith(TEMP_FOLDER) for place in unknown)


def _destinations(command: Command) -> list[str]:
    name, args = name_of(command.words[0]), command.words[1:]
    if name == 'git':
        return Options(args, GIT, stop=True).values('C')
    return args if name in CHANGERS else []


def _target(command: Command) -> str | None:
    words = [word for word in command.words[1:] if not word.startswith('-')]
    if command.cwd is None or len(words) != 1 or UNKNOWN in words[0]:
        return None
    return real_path(command.cwd, words[0])


def _is_there(world: World, folder: str) -> bool:
    if os.path.isdir(folder) and world.exists(folder):
        return True
    if world.is_new(folder) or any(is_within(made, folder) for made in world.made_folders):
        return True
    worktree = world.worktree_at(folder)
    if worktree is None:
        return False
    is_added = worktree.root != worktree.stored.root
    return is_added or not worktree.stored.is_on_disk


def make(world: World, command: Command) -> bool | None:
    """As `follow`, for `mkdir`."""
    words = [word for word in command.words[1:] if not word.startswith('-')]
    if command.cwd is None or any(UNKNOWN in word for word in words):
        return None
    made = tuple(real_path(command.cwd, word) for word in words)
    world.made_folders += made
    return True if '-p' in command.words or not any(map(world.exists, made)) else None
