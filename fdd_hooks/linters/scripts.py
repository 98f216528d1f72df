"""A script in package.json is alive while it is there and runs a command."""

from __future__ import annotations

from fdd_hooks.linters import configs
from fdd_hooks.support import jsonc, shell_code

FORM = '`package.json#scripts.NAME`, like `package.json#scripts.check`'


def accepts(path: str, name: str) -> bool:
    section, _, script = name.partition('.')
    return path.rpartition('/')[2] == 'package.json' and section == 'scripts' and bool(script)


def missing_setup(root: str, path: str) -> str | None:
    if configs.exists(root, path):
        return None
    return f'{path} does not exist. Create it with `npm init`, or correct the path in the ref.'


def why_dead(root: str, path: str, name: str) -> str | None:
    name = name.removeprefix('scripts.')
    scripts = jsonc.parse(configs.read(root, path), path, comments=False).get('scripts')
    fix = 'Add it, or update the pit.'
    if not scripts:
        return f'{path}: there is no script `{name}`. {fix}'
    script = scripts.get(name)
    if not script:
        hint = configs.spelling_hint(name, [key.value for key, _ in scripts.members])
        return f'{path}:{scripts.line}: there is no script `{name}`{hint}. {fix}'
    if script.kind != 'string' or _runs_nothing(script.value):
        return f'{path}:{script.line}: the script `{name}` runs nothing. Give it its command back.'
    return None


def _runs_nothing(code: str) -> bool:
    return not shell_code.without_comments(code).strip() or shell_code.early_exit(code) is not None
