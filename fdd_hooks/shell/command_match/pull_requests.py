"""What a command of `gh` or `glab` says about the pull request that it opens or edits."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from fdd_hooks.repo.pull_requests import PullRequest, split_labels
from fdd_hooks.shell.command_match import invocation, names
from fdd_hooks.shell.model import UNKNOWN, Command
from fdd_hooks.shell.options import Options

# With one of these, what the line leaves out comes from elsewhere.
_GH_FILLERS = ('fill', 'fill-first', 'fill-verbose', 'template', 'editor', 'web', 'recover')
_GLAB_FILLERS = ('fill', 'related-issue', 'web', 'recover', 'template')
# From the help of glab 1.91.0.
_GLAB = (
    'title|t= description|d= label|l= unlabel|u= assignee|a= reviewer= milestone|m= repo|R= '
    'head|H= source-branch|s= target-branch|b= related-issue|i= fill|f web|w help|h'
)


class Typed(NamedTuple):
    request: PullRequest
    base: str | None  # the branches, where the command names them
    head: str | None
    repository: str | None  # where the command names one, as `OWNER/NAME` or as a URL


def of_commands(commands: Iterable[Command]) -> Iterator[Typed]:
    for command in commands:
        reader = _READERS.get(names.program_of(command.words[0])[0])
        if typed := reader and reader(command):
            yield typed


def _of_gh(command: Command) -> Typed | None:
    found = invocation.read(command.words)
    if found.path not in (['pr', 'create'], ['pr', 'edit']):
        return None
    if found.has('help') or found.has('dry-run'):
        return None
    parts = {'title': found.values('title')[-1:], 'body': found.values('body')[-1:]}
    if found.has('body-file'):
        parts['body'] = [UNKNOWN if command.body is None else command.body]
    labels = split_labels(found.values('label') + found.values('add-label'))
    is_open = found.path[1] == 'edit' or any(UNKNOWN in word for word in found.operands)
    request = _request(
        parts,
        labels,
        may_fill=is_open or any(map(found.has, _GH_FILLERS)),
        may_label=is_open or found.has('web') or found.has('recover'),
    )
    repository = _in_url(found.operands, '/pull/') or _last(found.values('repo'))
    base, head = _last(found.values('base')), _last(found.values('head'))
    return Typed(request, base, head, repository or _variable(command, 'GH_REPO'))


def _of_glab(command: Command) -> Typed | None:
    options = Options(command.words[1:], _GLAB)
    path, operands = options.operands[:2], options.operands[2:]
    if path not in (['mr', 'create'], ['mr', 'new'], ['mr', 'update']) or options.has('help'):
        return None

    def values(name: str) -> list[str]:
        return [value.removeprefix('=') for value in options.values(name)]  # as in `-t=fix`

    parts = {'title': values('title')[-1:], 'body': values('description')[-1:]}
    if parts['body'] == ['-']:  # which opens an editor
        parts['body'] = [UNKNOWN]
    is_open = path[1] == 'update' or any(UNKNOWN in word for word in operands)
    request = _request(
        parts,
        split_labels(values('label')),
        may_fill=is_open or options.has(*_GLAB_FILLERS),
        may_label=is_open or options.has('web', 'recover', 'copy-issue-labels'),
    )
    request.marks_drafts = True
    repository = _in_url(operands, '/-/merge_requests/') or _last(values('repo'))
    base, head = _last(values('target-branch')), _last(values('source-branch'))
    return Typed(request, base, head, repository or _variable(command, 'GITLAB_REPO'))


def _in_url(operands: list[str], marker: str) -> str | None:
    """The repository of a request that is given by its address."""
    for word in operands:
        if '://' in word and marker in word:
            return word.partition(marker)[0]
    return None


def _variable(command: Command, name: str) -> str | None:
    return command.env.get(name, os.environ.get(name)) or None


def _request(
    parts: dict[str, list[str]], labels: list[str], *, may_fill: bool, may_label: bool
) -> PullRequest:
    """With no title and nothing to fill it from, the program asks a person for everything."""
    is_asked = not parts['title'] and not may_fill
    if not (parts['body'] or may_fill or is_asked):
        parts['body'] = ['']
    known = {part: values for part, values in parts.items() if values}
    known['labels'] = [*labels, UNKNOWN] if may_label or is_asked else labels
    return PullRequest(known)


def _last(values: list[str]) -> str | None:
    return values[-1] if values else None


_READERS = {'gh': _of_gh, 'glab': _of_glab}
