"""Read another tool's config as plain data, in the format that its name gives."""

from __future__ import annotations

from typing import Any

from fdd_hooks.support import jsonc
from fdd_hooks.support.errors import FileError


def parse(source: str, path: str) -> Any:
    """YAML's scalars are left as text. Commits load this module, so only one parser is imported."""
    if path.endswith(('.json', '.jsonc')):
        return jsonc.parse(source, path, comments=path.endswith('.jsonc')).value
    if path.endswith('.toml'):
        return parse_toml(source, path)
    from fdd_hooks.support import yamldoc

    return yamldoc.parse_foreign(source, path).data


def mapping(value: object, *keys: str) -> dict[str, Any]:
    """The mapping at a path of keys; an empty one where there is anything else."""
    for key in keys:
        value = mapping(value).get(key)
    return value if isinstance(value, dict) else {}


def mappings(parent: dict[str, Any], key: str) -> list[dict[str, Any]]:
    """The mappings in the list under a key."""
    items = parent.get(key)
    if not isinstance(items, list):
        return []
    return [item for item in items if isinstance(item, dict)]


def parse_toml(source: str, path: str) -> dict[str, Any]:
    import tomlkit  # unlike `tomllib` it reads TOML 1.1, as ruff and prek do

    try:
        return tomlkit.parse(source.removeprefix('\ufeff')).unwrap()
    except (tomlkit.exceptions.TOMLKitError, ValueError) as error:
        line = getattr(error, 'line', 1)
        raise FileError(path, line, f'this is not valid TOML ({error}). Fix it.') from None
