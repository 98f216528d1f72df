"""Files that git ignores because they hold secrets. Only their names are ever looked at."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from fdd_hooks.authoring.suggest.proposal import Proposal
from fdd_hooks.authoring.suggest.survey import Survey, is_aside, is_own, split
from fdd_hooks.repo import git

_SECRET = re.compile(
    r'\.env(\.[\w.-]+)?|[\w.-]+\.env|\.dev\.vars|\.netrc|\.pypirc|id_(rsa|ecdsa|ed25519)'
    r'|.+\.(key|p12|pfx|jks)|.*(key|private).*\.pem|.+\.tfstate'
    r'|\.?(secrets?|credentials|service[_-]?account[\w-]*)\.(json|ya?ml|toml|ini|tfvars)'
)
_SAMPLE = re.compile(r'[._-](example|sample|template|dist)(?=\.|$)')
_ENCRYPTED_BY = {'credentials.yml.enc': 'master.key'}


def propose(survey: Survey) -> Iterator[Proposal]:
    found = {**_expected(survey), **_present(survey)}
    readable = {path for path in found if not survey.denies('read', path)}
    changeable = {path for path in found if not _is_kept(survey, path)}
    if readable:
        yield _hidden_and_kept(survey, sorted(readable | changeable), found)
    elif changeable:
        yield _kept(sorted(changeable), found)


def _is_kept(survey: Survey, path: str) -> bool:
    return survey.denies('update', path) and survey.denies('delete', path)


def _kept(paths: list[str], found: dict[str, str]) -> Proposal:
    """For files that a pit already hides, as the pack `secrets` does."""
    return Proposal(
        id='local-secrets',
        title='Secrets are changed only with consent',
        severity='critical',
        triggers=[
            {
                'kind': 'protect',
                'paths': paths,
                'permissions': {'update': 'deny', 'delete': 'deny'},
                'gates': ['agent'],
                'action': 'ask',
            }
        ],
        advice='This file holds secrets, and git has no copy. Ask a person to edit it.',
        evidence=[f'Git ignores {path}, {found[path]}.' for path in paths],
        fires=[f'update {paths[0]}'],
        passes=[f'create {paths[0]}'],
    )


def _hidden_and_kept(survey: Survey, paths: list[str], found: dict[str, str]) -> Proposal:
    samples = [path for path in survey.own if _SAMPLE.sub('', path) == paths[0]]
    return Proposal(
        id='local-secrets',
        title='Secrets are not read or committed',
        severity='critical',
        triggers=[
            {
                'kind': 'protect',
                'paths': paths,
                'permissions': {'read': 'deny', 'update': 'deny', 'delete': 'deny'},
                'gates': ['agent'],
            },
            # Creating one is left to agents, for `cp .env.example .env`.
            {
                'kind': 'protect',
                'paths': paths,
                'permissions': {'create': 'deny'},
                'gates': ['commit', 'ci'],
                'message': 'This file holds secrets. Unstage it with `git rm --cached`.',
            },
        ],
        advice='This file holds secrets, and git has no copy. Ask a person to look or to edit it.',
        evidence=[f'Git ignores {path}, {found[path]}.' for path in paths],
        fires=[f'read {paths[0]}', f'update {paths[0]}'],
        passes=[f'read {next(iter(samples), "README.md")}'],
    )


def _present(survey: Survey) -> dict[str, str]:
    """With `--directory`, an ignored folder such as node_modules is not entered."""
    options = ('-z', '--others', '--ignored', '--exclude-standard', '--directory')
    return {
        path: 'which exists here and is named like a secret'
        for path in git.fields(git.run(survey.root, 'ls-files', *options))
        if _is_secret(path) and os.path.isfile(survey.checkout.path(path))
    }


def _expected(survey: Survey) -> dict[str, str]:
    """A line in .gitignore alone is no evidence: the stock lists all name `.env`."""
    hints = {}
    for path in survey.own:
        folder, name = split(path)
        secret = folder + (_ENCRYPTED_BY.get(name) or _SAMPLE.sub('', name))
        if secret != path and _is_secret(secret):
            hints[secret] = f'and tracks {path} beside it'
    ignored = git.ignored(survey.root, list(hints))
    return {path: hints[path] for path in ignored if not os.path.isdir(survey.checkout.path(path))}


def _is_secret(path: str) -> bool:
    _, name = split(path)
    has_secret_name = _SECRET.fullmatch(name) and not _SAMPLE.search(name)
    return bool(has_secret_name) and is_own(path) and not is_aside(path)
