"""Look for our call where a hook runner that we do not know may find it."""

from __future__ import annotations

import glob
import os
import re
import shutil
from collections.abc import Iterator

from fdd_hooks.repo import git
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.setup import git_hooks, precommit_config, runner_calls
from fdd_hooks.setup.git_hooks import MESSAGE, Hook
from fdd_hooks.setup.managers import calls
from fdd_hooks.support import files, shell_code, text

# Prose, CI, our own files, and the configs of the managers whose hooks we would have known.
_NO_RUNNERS_FILE = re.compile(
    r'\.(?:md|mdx|rst|adoc)$|^\.(?:fdd|github|gitlab|circleci|husky|lefthook)\b'
    r'|lefthook|simple-git-hooks|pre-commit-(?:config|hooks)|prek\.toml'
)
_LARGEST_SCRIPT = 100_000


def find(checkout: Checkout, hook: Hook) -> calls.HookCall | None:
    """A call that someone wrote for us, in a file that this hook's program may read."""
    if not shell_code.runs_something(hook.text):
        return None
    stage = rf'\.fdd/launch\.sh["\', ]+{hook.name}(?![\w-])'
    direct = r'\bfdd(?:-hooks)?["\', ]+hook["\', ]+fdd-all\b'
    ours = re.compile(rf'(?m)^(?!\s*(?:#|//)).*(?:{stage}|(?P<direct>{direct}))')
    for path, source in _candidates(checkout, hook, r'launch\.sh|fdd-all'):
        found = ours.search(source)
        # A direct call names no stage, and is seldom meant for the message.
        if found and not (found['direct'] and hook.name != git_hooks.COMMIT):
            return calls.HookCall('unsure', bool(found['direct']), path)
    return None


def find_runner(checkout: Checkout, hook: Hook) -> calls.HookCall | None:
    """A call of pre-commit or prek, in a file named after a program in the hook, as `justfile`."""
    if hook.name == MESSAGE or not shell_code.runs_something(hook.text):
        return None
    words = set(re.findall(r'[a-z]{3,}', shell_code.without_comments(hook.text).lower()))
    for path, source in _candidates(checkout, hook, '(pre[-_]commit|prek) +run'):
        name = re.sub(r'(?:file|rc)\b', '', path.lower())
        is_named = not words.isdisjoint(re.findall(r'[a-z]{3,}', name)[:1])
        if is_named and re.search(runner_calls.RUN, shell_code.without_comments(source)):
            return calls.HookCall('unsure', False, path)
    return None


def _candidates(checkout: Checkout, hook: Hook, sought: str) -> Iterator[tuple[str, str]]:
    """Each file's name and text."""
    in_tree = git.fields(git.ask(checkout.root, 'grep', '--untracked', '-IlzE', sought))
    in_use = precommit_config.names(checkout)
    paths = [path for path in in_tree if not _NO_RUNNERS_FILE.search(path) and path not in in_use]
    for path in (*paths, *_beside(hook), *_programs(hook)):
        source = text.decode(files.read(checkout.path(path)) or b'')
        # We wrote those two, for a manager that this hook does not belong to.
        if git_hooks.OUR_LINE_START not in source and '"simple-git-hooks": {' not in source:
            yield git_hooks.shown(checkout, checkout.path(path)), source
    settings = git.run(checkout.root, 'config', '--list')
    yield "git's config", text.decode(settings)


def _beside(hook: Hook) -> list[str]:
    """As in `pre-commit.d/`."""
    return sorted(glob.glob(f'{glob.escape(hook.script)}*/*'))


def _programs(hook: Hook) -> Iterator[str]:
    """The scripts outside the repository that the hook names."""
    for word in set(re.findall(r'[\w./~${}-]+', shell_code.without_comments(hook.text))):
        path = os.path.expanduser(os.path.expandvars(word))
        if not os.path.isabs(path):
            path = shutil.which(path) or ''
        if os.path.isabs(path) and os.path.isfile(path) and os.path.getsize(path) < _LARGEST_SCRIPT:
            yield path
