"""A pre-commit hook is alive while the config lists it for a stage that git starts, with files."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from identify import identify

from fdd_hooks.linters import configs, reach
from fdd_hooks.support.yamldoc import BLANK, Node, salvage

FORM = '`.pre-commit-config.yaml#HOOK-ID`, like `.pre-commit-config.yaml#mypy`'

_NO_PATH = ('^$', '$^', '(?!)', '(?!.*)', 'a^')
_ORDINARY = tuple(reach.samples((), ('py', 'js', 'ts', 'go', 'rs', 'sh', 'md', 'json', 'yaml')))


def accepts(path: str, name: str) -> bool:
    return path.endswith(('.yaml', '.yml')) and bool(name)


def missing_setup(root: str, path: str) -> str | None:
    if configs.exists(root, path):
        return None
    return (
        f'pre-commit is not set up: {path} does not exist. '
        'Start one from `pre-commit sample-config`.'
    )


def why_dead(root: str, path: str, name: str) -> str | None:
    documents, error = salvage(configs.read(root, path), path)
    if error:
        raise error
    config = documents[0] if documents else BLANK
    hooks = []
    # Each list once, since aliases may repeat it endlessly.
    for listed in dict.fromkeys(repo.get('hooks') for repo in config.get('repos').items):
        hooks += listed.items
    named = [hook for hook in hooks if name in (hook.get('id').text, hook.get('alias').text)]
    if not named:
        hint = configs.spelling_hint(name, [hook.get('id').text for hook in hooks])
        return f'{path} lists no hook `{name}`{hint}. Add it, or update the pit.'
    reasons = [_why_idle(root, config, hook, name) for hook in named]
    if all(reasons):
        return f'{path}:{reasons[0]}'
    return None


def _why_idle(root: str, config: Node, hook: Node, name: str) -> str | None:
    stages = hook.get('stages')
    if not stages.items:
        stages = config.get('default_stages')
    if {stage.text for stage in stages.items} == {'manual'}:
        return (
            f'{stages.line}: the hook `{name}` runs only at the `manual` stage. '
            'Add `pre-commit` or `pre-push` to its `stages`.'
        )
    if hook.get('always_run').text.lower() in ('true', 'yes', 'on'):
        return None
    for scope in (hook, config):
        if scope.get('files').text in _NO_PATH:
            return _leaves_no_file(scope, 'files', name)
    return _why_all_excluded(root, config, hook, name)


def _why_all_excluded(root: str, config: Node, hook: Node, name: str) -> str | None:
    """Only if a new file would be excluded too, since the hook may be there for files to come."""
    excluding = [scope for scope in (hook, config) if _is_pattern(scope.get('exclude'))]
    if not excluding:
        return None
    cause = None
    for path in _paths(root):
        if not _selects(config, hook, path):
            continue
        cause = next((each for each in excluding if _search(each.get('exclude'), path)), None)
        if cause is None:
            return None
    if cause is None:
        return None
    return _leaves_no_file(cause, 'exclude', name)


def _paths(root: str) -> Iterator[str]:
    """Made-up ones, then the repository's, each with a new one beside it and one in the root."""
    yield from _ORDINARY
    for path in reach.files(root):
        new = f'{reach.ORDINARY}.{reach.extension_of(path)}'
        yield from (path, configs.beside(path, new), new, posixpath.basename(path))


def _selects(config: Node, hook: Node, path: str) -> bool:
    for scope in (hook, config):
        if _is_pattern(scope.get('files')) and not _search(scope.get('files'), path):
            return False
    # Its name shows no more than this about a file.
    tags = identify.tags_from_filename(path) | identify.TYPE_TAGS | identify.MODE_TAGS
    any_of = {each.text for each in hook.get('types_or').items}
    all_of = {each.text for each in hook.get('types').items}
    return all_of <= tags and (not any_of or not any_of.isdisjoint(tags))


def _is_pattern(node: Node) -> bool:
    """prek also takes a mapping of globs."""
    return node.kind == 'text' and not node.is_blank


def _search(pattern: Node, path: str) -> bool:
    try:
        return re.search(pattern.text, path) is not None
    except re.error:  # prek's patterns may not be Python's
        return False


def _leaves_no_file(scope: Node, key: str, name: str) -> str:
    return f'{scope.get(key).line}: `{key}` leaves the hook `{name}` no file to check. Remove it.'
