"""A client's local settings, while they hold only the hooks that we copy there."""

from __future__ import annotations

from fdd_hooks.support import configs, files, text
from fdd_hooks.support.errors import FileError

_LOCAL, _COMMITTED = '/settings.local.json', '/settings.json'  # side by side


def are_all_of(root: str, path: str) -> bool:
    """Then removing the file loses nothing: a later hook writes it again."""
    if not path.endswith(_LOCAL):
        return False
    try:
        local = _read(root, path)
        committed = _read(root, path.removesuffix(_LOCAL) + _COMMITTED)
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
