"""The changes to files that would weaken the rules."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterator

from fdd_hooks import clients
from fdd_hooks.gates.agent.predict.effects import PredictedEffects
from fdd_hooks.gates.agent.self_guard import hook_configs
from fdd_hooks.pits import layout
from fdd_hooks.repo import git
from fdd_hooks.repo.change import Change, FileContent
from fdd_hooks.support import jsonc, paths
from fdd_hooks.support.errors import FileError

_MARKER = 'fdd:ignore'
_SED_WRITES_MARKER = re.compile(
    r'(s([/|#,@]).*?(?<!\\)\2|(?<![a-z])[aic][\\ ]).*fdd: ?ignore', re.I
)
_STARTS_A_SCRIPT = re.compile(
    r'-.*|(.*/)?(env|(ba|z)?sh|python[\d.]*|node|bun|deno|tsx|npx|uv|run|ruby|perl|pwsh)'
)
_OWN_FILES = (layout.CONFIG, layout.PACKS_LOCK, '.fdd/launch.sh', '.fdd/installer', '.git/config')
# These lead to the copy that the launcher starts.
_POINTERS = ('.git/fdd/product', '.git/fdd/pinned', '.git/fdd/pin/', '.git/fdd/copies/')
_WORKTREES_POINTER = re.compile(r'\.git/worktrees/[^/]+/fdd/pin/')
_STATE = ('.git/fdd/sessions/', '.git/fdd/linter-edits')  # which lets calls through
_OWN_PREFIXES = (f'{layout.ACKS}/', '.git/hooks/', '.husky/_/', *_POINTERS)


def objections(effects: PredictedEffects) -> Iterator[str]:
    for change in effects.changes():
        path = change.path
        loaded_as = effects.book.linked.get(path, path)
        if path.startswith(_STATE):  # its files' names would tell the person nothing
            yield 'this changes our state in .git/fdd, which bears on what is enforced'
        elif (
            loaded_as in _OWN_FILES
            or _changes_guarded_settings(change, effects.line)
            or path.startswith(_OWN_PREFIXES)
            or (change.after and _WORKTREES_POINTER.match(path))
        ):
            yield f'this changes {path}, which bears on what is enforced'
        elif what := _to_client_config(change, effects):
            yield f'this {what} in {path}, which bears on what is enforced'
        elif layout.is_pack_file(loaded_as) and layout.is_pit(loaded_as):
            yield f'this changes {path}, which belongs to a pack'
        elif layout.is_pit(loaded_as) and _is_committed_and_valid(effects, change, loaded_as):
            yield f'this changes the committed pit {path}'
        elif any(pit.startswith(f'{path}/') for pit in effects.book.linked.values()):
            yield f'this changes {path}, which leads to the pits'
        elif _is_committed_hook_script(effects, change):
            yield f'this changes {path}, which a script hook runs'
        elif hook_configs.is_weakened(change, effects.line, effects.book.checkout):
            yield f'this changes {path}, where our hooks are listed'
        elif not path.startswith('.fdd/') and _adds_marker(change, effects):
            yield f'this adds an `fdd: ignore` to {path}, which exempts a line from a pit'


def _to_client_config(change: Change, effects: PredictedEffects) -> str | None:
    path = change.path
    client = next((name for name in clients.NAMES if path in clients.GUARDED_FILES[name]), None)
    if client is None or _removes_spare_hooks(change, effects):
        return None
    from fdd_hooks.gates.agent.self_guard import client_configs

    new = effects.whole_contents[path]() if change.after else b''
    old = change.before[0].data if change.before else b''
    return client_configs.weakening(client, path, old or b'', new, is_user_level=False)


def _removes_spare_hooks(change: Change, effects: PredictedEffects) -> bool:
    """A session that started in a subfolder has only these, so none would bring them back."""
    from fdd_hooks.clients import local_files
    from fdd_hooks.losses import copied_hooks

    if change.path != local_files.PATH or change.after:
        return False
    root = effects.book.checkout.root
    variable = clients.get(clients.DEFAULT).ROOT_VARIABLE
    start = os.environ.get(variable or '') or root
    has_started_at_root = paths.holds(paths.real(start, root), root)
    return has_started_at_root and copied_hooks.are_all_of(root, change.path)


def _changes_guarded_settings(change: Change, line: str | None) -> bool:
    keys = clients.GUARDED_SETTINGS.get(change.path)
    if keys is None:
        return False
    if change.after is not None and change.after.data is None:  # the line shows what it will write
        return any(key in (line or '') for key in keys)
    before = change.before[0] if change.before else None
    return _settings(before, keys) != _settings(change.after, keys)


def _settings(version: FileContent | None, keys: tuple[str, ...]) -> list[object]:
    source = version.text if version else ''
    if not any(key in source for key in keys):
        return []
    try:
        settings = jsonc.parse(source, '', comments=True)
    except FileError:
        return [source]
    return [(key.value, value.value) for key, value in settings.members if key.value in keys]


def _is_committed_and_valid(effects: PredictedEffects, change: Change, loaded_as: str) -> bool:
    """A broken pit never blocks its own repair."""
    is_broken = any(problem.path == loaded_as for problem in effects.book.errors)
    if not change.before or (is_broken and change.after):
        return False
    return git.is_committed(effects.book.checkout.root, change.path)


def _is_committed_hook_script(effects: PredictedEffects, change: Change) -> bool:
    """Only the program: the files that it is given may be anyone's daily work."""
    for script in effects.book.script_hooks:
        words = [*script['words'], *script['args']]
        program = next((word for word in words if not _STARTS_A_SCRIPT.fullmatch(word)), '')
        if change.before and posixpath.normpath(program) == change.path:
            return git.is_committed(effects.book.checkout.root, change.path)
    return False


def _adds_marker(change: Change, effects: PredictedEffects) -> bool:
    if change.after is None or 'fdd:' not in effects.field('given text'):
        return False
    if change.after.data is None:  # as for `sed -i`: the line shows what it means to write
        return _line_writes_marker(effects)
    old = [marker for version in change.earlier_versions() for marker in _markers(version)]
    new = _markers(change.after)
    return len(new) > len(old) or not set(new) <= set(old)


def _line_writes_marker(effects: PredictedEffects) -> bool:
    """Searching for markers, or deleting them, adds none."""
    naming = [c.words for c in effects.commands if _markers(FileContent.of(' '.join(c.words)))]
    if not naming:  # then it is in a heredoc, if anywhere
        return bool(_markers(FileContent.of(effects.line)))
    for words in naming:
        if words[0] in ('sed', 'perl'):
            if any(map(_SED_WRITES_MARKER.search, words)):
                return True
        elif words[0] not in ('grep', 'rg', 'git'):
            return True
    return False


def _markers(version: FileContent) -> list[str]:
    """What follows each marker, which is the pits that it names."""
    squeezed = (line.replace(' ', '') for line in version.folded.split('\n') if 'fdd:' in line)
    return [line.partition(_MARKER)[2] for line in squeezed if _MARKER in line]
