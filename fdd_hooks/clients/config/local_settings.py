"""Our handlers in Claude Code's local settings: the one file that it loads from a subfolder too.

They are copies of the committed ones, and Claude Code runs identical handlers once. The file is the
person's, so nothing else in it changes.
"""

from __future__ import annotations

import contextlib
import dataclasses
import os

from fdd_hooks import clients
from fdd_hooks.clients import claude
from fdd_hooks.clients.config import Defect, hook_command, restoration
from fdd_hooks.clients.config.nested import NestedConfig, Registration
from fdd_hooks.clients.local_files import PATH, holder_of
from fdd_hooks.repo import git
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.support import files, text
from fdd_hooks.support.errors import FddError, FileError

_EXCLUDE_NOTE = '# fdd-hooks keeps its hooks in this file too:'
_REGENERATE = 'Run `fdd generate`.'


def update(checkout: Checkout) -> None:
    """Never fails: `doctor` says why the handlers are not there."""
    holder = holder_of(checkout)
    with contextlib.suppress(FddError):
        if wanted := _committed(holder, checkout):
            _put(holder, wanted)
        else:
            remove(checkout)


def remove(checkout: Checkout) -> bool:
    """Tell whether there were any. What the person wrote by hand stays."""
    holder = holder_of(checkout)
    if not hook_command.is_silent_without_rules(text.decode(files.read(holder.path(PATH)) or b'')):
        return False
    if _obstacle(holder):
        return False
    source = _read(holder, PATH) or ''
    rest = restoration.without_our_hooks(_config(), source, holder.path(PATH), _layout(holder))
    if rest is None:
        files.remove(holder.path(PATH))
        with contextlib.suppress(OSError):  # it holds other files
            os.rmdir(os.path.dirname(holder.path(PATH)))
    else:
        files.write(holder.path(PATH), _encode(rest))
    was_made_by_us = files.remove(_made_mark(holder))
    if rest is None or not was_made_by_us:  # else git would see what the person has added since
        _show_to_git(holder)
    return True


def defect(checkout: Checkout) -> Defect | None:
    """Why Claude Code would run no hook of ours if it were started in a subfolder."""
    holder = holder_of(checkout)
    if os.name == 'nt':
        return Defect(f'on Windows it looks for {PATH} only where it starts', '')
    if holder.git_dir != holder.common_dir:
        return Defect(f'this worktree has no main checkout, whose {PATH} it would load', '')
    owned = [holder.root, holder.path('.git'), os.path.dirname(holder.path(PATH))]
    if any(os.lstat(path).st_uid != os.geteuid() for path in filter(os.path.lexists, owned)):
        return Defect(f'it skips the {PATH} of a repository that another user owns', '')
    try:
        return _defect_of_file(holder, _committed(holder, checkout))
    except FddError as error:
        return Defect(str(error), '')


def _defect_of_file(holder: Checkout, wanted: list[Registration]) -> Defect | None:
    source = _read(holder, PATH) or ''
    if not wanted:
        finding = f'{holder.path(claude.CONFIG)} has hooks of an earlier format, or written by hand'
        return Defect(finding, 'Run `fdd generate` in that checkout.')
    if _config().registrations(source) == wanted:
        probe = _config().probe(source, holder.root)
        return probe if isinstance(probe, Defect) else None
    if obstacle := _obstacle(holder):
        return Defect(f'{PATH} {obstacle}, so we leave it alone', '')
    if _is_excluded(holder) and not _is_ignored(holder):
        advice = f'Remove the `!` rule that covers it. {_REGENERATE}'
        return Defect(f'a .gitignore keeps {PATH} in sight of git, so we leave it alone', advice)
    return Defect(f'{PATH} lacks the committed hooks', _REGENERATE)


def _committed(holder: Checkout, checkout: Checkout) -> list[Registration]:
    """The main checkout's come first, so that worktrees which differ do not take turns."""
    for each in (holder, checkout):
        if found := _config(claude.CONFIG).registrations(_read(each, claude.CONFIG) or ''):
            commands = [str(registration.handler['command']) for registration in found]
            # Any other command might fail in a subfolder, or on another branch.
            return found if all(map(hook_command.is_silent_without_rules, commands)) else []
    return []


def _put(holder: Checkout, wanted: list[Registration]) -> None:
    original = _read(holder, PATH)
    updated = _config().with_registrations(original or '', wanted)
    if (updated == original and _is_excluded(holder)) or _obstacle(holder):
        return
    _hide_from_git(holder)
    if updated == original or not _is_ignored(holder):
        return
    restoration.remember(_config(), original, _layout(holder))
    if original is None:
        files.write_state(_made_mark(holder), b'')
    if _read(holder, PATH) == original:  # else Claude Code has just saved it; a later hook retries
        files.write(holder.path(PATH), _encode(updated))


def _obstacle(holder: Checkout) -> str | None:
    real = holder.resolve(PATH)
    if real is None or real == holder.resolve(claude.CONFIG):
        return 'is a link to a file that serves elsewhere'
    if os.path.realpath(holder.path(claude.CONFIG)) == os.path.realpath(_user_config()):
        return 'is among your user-level settings'
    if git.run(holder.root, 'ls-files', '--', git.literal(PATH), git.literal(real)):
        return 'is tracked by git'
    if os.path.exists(holder.path(PATH)) and not os.access(holder.path(PATH), os.W_OK):
        return 'is read-only'
    return None


def _hide_from_git(holder: Checkout) -> None:
    """Even if a .gitignore does that already, since another branch may lack the rule."""
    if _is_excluded(holder):
        return
    present = files.read(_exclude_file(holder)) or b''
    if present and not present.endswith(b'\n'):
        present += b'\n'
    files.write(_exclude_file(holder), present + _exclusion(holder))


def _show_to_git(holder: Checkout) -> None:
    if _is_excluded(holder):
        present = files.read(_exclude_file(holder)) or b''
        files.write(_exclude_file(holder), present.replace(_exclusion(holder), b''))


def _is_excluded(holder: Checkout) -> bool:
    return _exclusion(holder) in (files.read(_exclude_file(holder)) or b'')


def _is_ignored(holder: Checkout) -> bool:
    return bool(git.ignored(holder.root, [holder.resolve(PATH) or PATH]))


def _exclusion(holder: Checkout) -> bytes:
    return os.fsencode(f'{_EXCLUDE_NOTE}\n/{holder.resolve(PATH) or PATH}\n')


def _exclude_file(holder: Checkout) -> str:
    return os.path.join(holder.common_dir, 'info', 'exclude')


def _layout(holder: Checkout) -> str:
    return holder.state('layout-local-settings')


def _made_mark(holder: Checkout) -> str:
    return holder.state('made-local-settings')


def _user_config() -> str:
    return clients.user_config(claude.NAME)


def _config(path: str = PATH) -> NestedConfig:
    config = claude.config()
    assert isinstance(config, NestedConfig)
    return dataclasses.replace(config, path=path)


def _read(checkout: Checkout, path: str) -> str | None:
    """None only where there is no such file, so that an unreadable one is never written over."""
    data = files.read(checkout.path(path))
    if data is None:
        if os.path.exists(checkout.path(path)):
            raise FileError(path, 1, 'cannot read it; make it a file that you may read')
        return None
    if text.encoding_of(data) != 'utf-8':
        raise FileError(path, 1, 'it is not saved as UTF-8; save it as that')
    return data.decode('utf-8', 'surrogateescape')


def _encode(source: str) -> bytes:
    return source.encode('utf-8', 'surrogateescape')
