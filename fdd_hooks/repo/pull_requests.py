"""A pull request's title, body and labels, and the one that a CI run is for."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from fdd_hooks.repo import services
from fdd_hooks.support import files, text
from fdd_hooks.support.errors import Unjudged

PARTS = ('title', 'body', 'labels')
UNKNOWN = '\0'  # within a value, as in the shell reader's words


@dataclass
class PullRequest:
    # By part: the title, the body, or each label. A part that is left out is not known.
    parts: dict[str, list[str]] = field(default_factory=dict)
    # By part: why a verdict that depends on what is unknown cannot be given.
    gaps: dict[str, Unjudged] = field(default_factory=dict)
    changed_paths: Callable[[], Iterable[str] | None] = lambda: None  # None where git failed
    author: tuple[str, str] | None = None  # the login and its address, where the service says
    marks_drafts: bool = False  # GitLab does, at the start of the title
    unread_service: str = ''  # one whose requests we cannot read


def of_ci_run() -> PullRequest | None:
    """None where the run has none, as for a push or GitHub's merge queue."""
    if any(map(os.environ.get, ('CI_MERGE_REQUEST_IID', 'CI_MERGE_REQUEST_TITLE'))):
        return _of_gitlab()
    if request := _of_github():
        return request
    run = services.current()
    if run and run.target_branch:
        return PullRequest(unread_service=run.service)
    return None


def split_labels(joined: Iterable[str]) -> list[str]:
    return [label.strip() for each in joined for label in each.split(',') if label.strip()]


def _of_gitlab() -> PullRequest:
    request = PullRequest(marks_drafts=True)
    request.parts['labels'] = split_labels([os.environ.get('CI_MERGE_REQUEST_LABELS', '')])
    if title := os.environ.get('CI_MERGE_REQUEST_TITLE'):
        request.parts['title'] = [title]
    else:
        request.gaps['title'] = Unjudged('CI_MERGE_REQUEST_TITLE is not set', 'Pass it on.')
    body = os.environ.get('CI_MERGE_REQUEST_DESCRIPTION', '')
    if os.environ.get('CI_MERGE_REQUEST_DESCRIPTION_IS_TRUNCATED') == 'true':
        body += UNKNOWN
        request.gaps['body'] = Unjudged(
            'GitLab cut the description at 2,700 characters, and the verdict depends on the rest',
            'Shorten it. Or have the job export all of it as CI_MERGE_REQUEST_DESCRIPTION, and '
            'unset CI_MERGE_REQUEST_DESCRIPTION_IS_TRUNCATED.',
        )
    request.parts['body'] = [body]
    return request


def _of_github() -> PullRequest | None:
    name = os.environ.get('GITHUB_EVENT_NAME', '')
    path = os.environ.get('GITHUB_EVENT_PATH', '')
    is_promised = name.startswith('pull_request') or bool(os.environ.get('GITHUB_BASE_REF'))
    if not is_promised and (name or not path):
        return None
    data = files.read(path) if path else None
    if data is None:
        return _unreadable(path, 'cannot be read' if path else 'is not set')
    try:
        event = json.loads(text.decode(data))
    except (ValueError, RecursionError) as error:
        return _unreadable(path, f'is not JSON ({error})')
    if isinstance(event, dict) and 'pull_request' not in event and not is_promised:
        return None
    try:
        fields = event['pull_request']
        labels = [label['name'] for label in fields.get('labels') or ()]
        parts = {'title': [fields.get('title')], 'body': [fields.get('body') or '']}
    except (KeyError, TypeError, AttributeError):
        return _unreadable(path, 'holds no pull request')
    request = _unreadable(path, 'lacks that part of the pull request')
    for part, values in (parts | {'labels': labels}).items():
        if all(isinstance(value, str) for value in values):
            request.parts[part] = [value.replace(UNKNOWN, '') for value in values]
    request.author = _github_user(fields.get('user'))
    return request


def _github_user(user: object) -> tuple[str, str] | None:
    if not isinstance(user, dict) or not isinstance(login := user.get('login'), str):
        return None
    return login, f'{user.get("id")}+{login}@users.noreply.github.com'


def _unreadable(path: str, fault: str) -> PullRequest:
    subject = f"GitHub's event, {path}," if path else 'GITHUB_EVENT_PATH'
    fix = 'Give the job, and any container that it starts, the file that GITHUB_EVENT_PATH names.'
    return PullRequest(gaps=dict.fromkeys(PARTS, Unjudged(f'{subject} {fault}', fix)))
