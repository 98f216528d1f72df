"""Claude Code's local settings, while they hold only the hooks that we copy there."""

from __future__ import annotations

from fdd_hooks.support import configs, files, text
from fdd_hooks.support.errors import FileError

PATH = '.claude/settings.local.json'
_COMMITTED = '.claude/settings.json'


def are_all_it_holds(root: str) -> bool:
    """Then removing the file loses nothing: a later hook writes it again."""
    try:
        local, committed = _read(root, PATH), _read(root, _COMMITTED)
    except FileError:
        return False
    copies, originals = _handlers(local), _handlers(committed)
    return list(configs.mapping(local)) == ['hooks'] and all(each in originals for each in copies)


def _read(root: str, path: str) -> object:
    return configs.parse(text.decode(files.read(f'{root}/{path}') or b'{}'), path)


def _handlers(settings: object) -> list[tuple[str, object, object]]:
    """Each with its event and its matcher. Anything of another shape stands for itself."""
    hooks = configs.mapping(settings, 'hooks')
    found: list[tuple[str, object, object]] = []
    for event in hooks:
        for group in configs.mappings(hooks, event) or [{'matcher': hooks[event]}]:
            handlers = configs.mappings(group, 'hooks') or [group]
            found += [(event, group.get('matcher'), handler) for handler in handlers]
    return found
