"""The ignored files that are no work, since a build or an install makes them again."""

from fdd_hooks.shell.programs import names

_FOLDERS = names(
    'node_modules bower_components vendor .venv venv .tox .nox .eggs __pycache__ .pytest_cache '
    '.mypy_cache .ruff_cache .hypothesis .cache .parcel-cache .turbo .next .nuxt .svelte-kit '
    '.gradle .dart_tool build _build dist target out obj coverage htmlcov .nyc_output'
)
_ENDINGS = (
    *('.pyc', '.pyo', '.o', '.obj', '.a', '.so', '.dylib', '.class', '.egg-info/', '.tsbuildinfo'),
    *('.DS_Store', '.coverage', '.eslintcache'),
)


def is_rebuildable(path: str) -> bool:
    *folders, _ = path.split('/')
    return path.endswith(_ENDINGS) or not _FOLDERS.isdisjoint(folders)
