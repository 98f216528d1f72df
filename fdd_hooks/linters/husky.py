"""A husky hook is alive while git would start it, and it runs a command."""

from __future__ import annotations

import glob
import os
import posixpath
import re
import shlex

from fdd_hooks.linters import configs
from fdd_hooks.repo import git
from fdd_hooks.support import shell_code
from fdd_hooks.support.configs import mapping, parse
from fdd_hooks.support.errors import FileError

FORM = "the hook's path, like `.husky/pre-push`"

# The line that `fdd init` adds. It is not the team's check.
_OUR_LINE = re.compile(r'^\[ "\$\{FDD_HOOKED-\}".*', re.MULTILINE)
_HOOK_NAME = re.compile(r'(?:pre|post|prepare)-[a-z-]+|[a-z]+-msg')
_DEPENDENCY_KEYS = ('devDependencies', 'dependencies', 'optionalDependencies')


def accepts(path: str, name: str) -> bool:
    return bool(path) and not name


def missing_setup(root: str, path: str) -> str | None:
    places = [path, *configs.upwards(f'{path}/', '.husky')]
    if any(os.path.exists(os.path.join(root, place)) for place in places):
        return None
    return f'husky is not set up: there is no .husky folder for {path}. Run `npx husky init`.'


def why_dead(root: str, path: str, name: str) -> str | None:
    if os.path.isdir(os.path.join(root, path)):
        return _why_folder_is_dead(root, path)
    if not configs.exists(root, path):
        hint = ''
        if configs.exists(root, f'.husky/{path}'):
            hint = f' (did you mean `.husky/{path}`?)'
        return f'{path} does not exist{hint}. Restore the hook, or update the pit.'
    code = _OUR_LINE.sub('', configs.read(root, path))
    if line := shell_code.early_exit(code):
        return f'{path}:{line}: the hook exits before it runs anything. Remove this line.'
    if not shell_code.runs_something(code):
        return f'{path} runs no command. Put the check back in it, or update the pit.'
    if _is_started_by_git(root, path, code) and not _is_executable(root, path):
        word = shlex.quote(path)
        return (
            f'{path} is not executable, so git skips it. '
            f'Run `chmod +x {word}` and `git add --chmod=+x {word}`.'
        )
    return None


def _is_started_by_git(root: str, path: str, code: str) -> bool:
    """As it is up to husky 8. husky 9 hands each script to sh, as a hook may do with a helper."""
    if not _HOOK_NAME.fullmatch(posixpath.basename(path)):
        return False
    below = sorted(glob.glob('*/package.json', root_dir=root))
    for place in (*configs.upwards(path, 'package.json'), *below):
        if version := _husky_version(root, place):
            return version < (9,)
    if configs.exists(root, configs.beside(path, '_/h')):
        return False
    return 'husky.sh' in code or configs.exists(root, configs.beside(path, '_/husky.sh'))


def _husky_version(root: str, package: str) -> tuple[int, ...]:
    """The major one; empty where the package does not fix it."""
    try:
        manifest = parse(configs.read_if_any(root, package), package)
    except FileError:
        return ()
    for key in _DEPENDENCY_KEYS:
        if found := re.fullmatch(r'[~^=v]?(\d+)[\w.-]*', str(mapping(manifest, key).get('husky'))):
            return configs.version(found[1])
    return ()


def _is_executable(root: str, path: str) -> bool:
    """Where the disk has no such bit, teammates get the one in the index."""
    is_checkout = os.path.exists(os.path.join(root, '.git'))
    if is_checkout and git.line(root, 'config', '--type=bool', 'core.fileMode') == 'false':
        return not git.run(root, 'ls-files', '-s', '--', git.literal(path)).startswith(b'100644')
    return os.access(os.path.join(root, path), os.X_OK)


def _why_folder_is_dead(root: str, path: str) -> str | None:
    _, _, names = next(os.walk(os.path.join(root, path)), ('', (), ()))
    if any('.' not in name and not why_dead(root, f'{path}/{name}', '') for name in names):
        return None
    return f'{path} holds no hook that runs a command. Restore the hook, or update the pit.'
