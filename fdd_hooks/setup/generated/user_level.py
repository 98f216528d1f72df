"""The clients' user-level configs, and the launcher that they start. Plans hold absolute paths."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Sequence

from fdd_hooks import clients
from fdd_hooks.clients import config as configs
from fdd_hooks.clients.config import restoration
from fdd_hooks.pits import layout, personal
from fdd_hooks.repo.checkout import PlainFolder
from fdd_hooks.setup import plan, pointer
from fdd_hooks.setup.generated import user_scripts
from fdd_hooks.setup.generated.generator import StaleFiles
from fdd_hooks.support import files, text

NOT_SET_UP = (
    'personal pits hold only in repositories that are set up for your agent. '
    'For all others, run `fdd generate --user`.'
)
_POINTER = '.product'
_MARKS_OF_FORMAT_1 = ('user-level launcher, format 1.', 'IFS=; cd; ')  # the launcher's, a command's
_TEAM_MARK = b"With this file, that client's user-level hook enforces repositories' pits too.\n"


def config(name: str) -> configs.ClientConfig:
    # From the home folder, so that dotfiles serve a machine where that has another path.
    launcher = personal.shown(_own(configs.USER_LAUNCHER)).removeprefix('~/').replace(os.sep, '/')
    if not os.path.isabs(launcher):
        launcher = f'./{launcher}'
    return clients.get(name).config().at_user_level(clients.user_config(name), launcher)


def read(name: str) -> str:
    return plan.read_text(PlainFolder(os.sep), clients.user_config(name)) or ''


def is_set_up(name: str) -> bool:
    """Raises for a file that mentions us and cannot be loaded, as its hooks are then off."""
    source = text.decode(files.read(clients.user_config(name)) or b'')
    return configs.is_user_hook_command(source) and config(name).has_our_hooks(read(name))


def serves_teams(name: str) -> bool:
    return os.path.isfile(_team_mark(name))


def set_up_agents() -> list[str]:
    return list(filter(is_set_up, clients.NAMES))


def choose_agents(named: Sequence[str] | None) -> list[str]:
    """Those named, else those already set up, else those in use, else the default client."""
    folders = {name: os.path.dirname(clients.user_files(name)[0]) for name in clients.NAMES}
    in_use = [name for name, folder in folders.items() if os.path.isdir(folder)]
    return list(dict.fromkeys(named or set_up_agents() or in_use or [clients.DEFAULT]))


def changes(agents: Sequence[str], *, team: bool = False) -> plan.Plan:
    """The launcher comes first, so that a failed write leaves no hook without it.

    With `team` the hook's command is the same, so no client asks to approve it again.
    """
    stale: plan.Plan = {
        path: data for path, data in _own_files().items() if files.read(path) != data
    }
    for name in agents:
        if team and not serves_teams(name):
            stale[_team_mark(name)] = _TEAM_MARK
        present = read(name)
        wanted = config(name).with_our_hooks(present)
        if wanted != present:
            stale[clients.user_config(name)] = plan.encode(wanted)
    return stale


def remember(agents: Sequence[str]) -> None:
    for name in agents:
        original = plan.read_text(PlainFolder(os.sep), clients.user_config(name))
        restoration.remember(config(name), original, _record(name))


def forget(agents: Sequence[str]) -> None:
    for name in agents:
        files.remove(_record(name))
    with contextlib.suppress(OSError):  # while it is there, even empty, each call looks into it
        os.rmdir(layout.personal_folder())


def stale_files(changed: plan.Plan) -> StaleFiles:
    """A pointer to another copy is not stale while that copy is there."""
    entry = os.fsdecode(files.read(_own(_POINTER)) or b'').splitlines()[:2]
    works = bool(entry) and all(map(os.path.exists, entry))
    stale = StaleFiles(outdated=[], broken=[])
    for path in changed:
        if _is_of_earlier_format(path):
            stale.outdated.append(personal.shown(path))
        elif not (works and path == _own(_POINTER)):
            stale.broken.append(personal.shown(path))
    return stale


def _is_of_earlier_format(path: str) -> bool:
    """Such a file still enforces the personal pits."""
    source = text.decode(files.read(path) or b'')
    return any(mark in source for mark in _MARKS_OF_FORMAT_1)


def team_removal(agents: Sequence[str]) -> plan.Plan:
    return {_team_mark(name): None for name in agents if serves_teams(name)}


def removal(agents: Sequence[str]) -> plan.Plan:
    gone = team_removal(agents)
    for name in filter(is_set_up, agents):
        path = clients.user_config(name)
        rest = restoration.without_our_hooks(config(name), read(name), path, _record(name))
        gone[path] = None if rest is None else plan.encode(rest)
    if not any(is_set_up(name) for name in clients.NAMES if name not in agents):
        gone |= dict.fromkeys(filter(os.path.lexists, _own_files()))
    return gone


def apply(changed: plan.Plan) -> None:
    """A link is written through, since people keep these files with their dotfiles."""
    for path, data in changed.items():
        if data is None:
            os.unlink(path)
        else:
            files.write(path, data)


def _own_files() -> dict[str, bytes]:
    launcher = user_scripts.assemble(configs.USER_LAUNCHER).encode()
    return {_own(_POINTER): pointer.this_copy(), _own(configs.USER_LAUNCHER): launcher}


def _team_mark(name: str) -> str:
    return _own(f'.team-{name}')


def _record(name: str) -> str:
    return _own(f'.layout-{name}')


def _own(name: str) -> str:
    return os.path.join(layout.personal_folder(), name)
