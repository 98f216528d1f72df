"""Files that history shows nearly always change together."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from posixpath import basename
from typing import NamedTuple

from fdd_hooks.authoring.suggest import headers, package_manager
from fdd_hooks.authoring.suggest.proposal import Proposal
from fdd_hooks.authoring.suggest.survey import Survey, is_aside
from fdd_hooks.kinds.change import Change
from fdd_hooks.pits import writer
from fdd_hooks.support import files, globs

_MIN_TOGETHER = 10
_MIN_SHARE = 0.95
_MAX_BY_CHANCE = 0.2  # of the other changes that the companion may be in
_MIN_RETURN = 0.5  # of the companion's changes; a busy file changes along with everything
_MAX_FILES = 20  # a change to more files says nothing about any pair of them
_MAX_COMPANIONS = 2
_MAX_PITS = 3
# Releases and dependency updates touch these together, which says nothing about other edits.
_ROUTINE = re.compile(
    r'(^|/)(change(s|log)[^/]*|history[^/]*|news[^/]*|release[^/]*|_*version_*(\.\w+)?'
    r'|package\.json|pyproject\.toml|setup\.(py|cfg)|cargo\.toml|go\.mod|gemfile|composer\.json'
    r'|pom\.xml|[^/]*\.(gemspec|csproj|gradle|gradle\.kts)|[^/]*requirements[^/]*(/.*)?)$'
    r'|^\.github/',
    re.IGNORECASE,
)
_TEST = re.compile(r'(^|[/._-])(tests?|specs?|e2e)[/._-]|[a-z]Tests?\.')


class Pair(NamedTuple):
    path: str
    companion: str
    together: int
    changes: int  # of `path`


def propose(survey: Survey) -> Iterator[Proposal]:
    by_files: dict[frozenset[str], list[Pair]] = defaultdict(list)
    for pair in sorted(_pairs(survey), key=lambda pair: (-pair.together, pair)):
        by_files[frozenset((pair.path, pair.companion))].append(pair)
    # Cut before dropping what is covered, or each run would bring up weaker pairs.
    for pairs in list(by_files.values())[:_MAX_PITS]:
        if not any(_is_covered(survey, pair) for pair in pairs):
            yield _proposal(pairs)


def _pairs(survey: Survey) -> Iterator[Pair]:
    landings = [paths for paths in survey.landings if len(paths) <= _MAX_FILES]
    changes = Counter(path for paths in landings for path in paths)
    frequent = {path for path in survey.own if changes[path] >= _MIN_TOGETHER}
    partners: dict[str, Counter[str]] = defaultdict(Counter)
    for paths in landings:
        for path in paths & frequent:
            partners[path].update((paths & frequent) - {path})
    for path, counts in partners.items():
        least = max(_MIN_TOGETHER, changes[path] * _MIN_SHARE)
        elsewhere = len(landings) - changes[path]
        steady = []
        for other, together in counts.items():
            is_frequent = together >= max(least, changes[other] * _MIN_RETURN)
            is_chance = changes[other] - together > elsewhere * _MAX_BY_CHANCE
            if is_frequent and not is_chance:
                steady.append(Pair(path, other, together, changes[path]))
        is_routine = _is_routine(path) or any(_is_routine(pair.companion) for pair in steady)
        if len(steady) <= _MAX_COMPANIONS and not is_routine and not _follows(survey, path):
            yield from steady


def _follows(survey: Survey, path: str) -> bool:
    """Tests, docs, examples and generated files follow the code, and never oblige it to change."""
    return bool(is_aside(path) or _TEST.search(path) or headers.notice(path, survey.head_of(path)))


def _is_routine(path: str) -> bool:
    return package_manager.is_lock_file(path) or bool(_ROUTINE.search(path))


def _is_covered(survey: Survey, pair: Pair) -> bool:
    for trigger in survey.triggers():
        bound = globs.captures(trigger.read(Change.when_changed), pair.path)
        companions = trigger.read(Change.must_change)
        if bound is not None and globs.match(companions, pair.companion, bound):
            return True
    return False


def _proposal(pairs: list[Pair]) -> Proposal:
    one, other = sorted((pairs[0].path, pairs[0].companion))
    names = (basename(one), basename(other))
    slug = writer.slug(basename(one))[:20].rstrip('-') or 'files'
    if names[0] == names[1]:
        names = (one, other)
    digest = files.digest(f'{one}\0{other}')[:4]
    return Proposal(
        id=f'pair-{slug}-{digest}',
        title=' and '.join(names) + ' change together',
        # This is only a habit, so the team decides whether it blocks.
        triggers=[
            {
                'kind': 'change',
                'when_changed': [pair.path],
                'must_change': [pair.companion],
                'action': 'warn',
            }
            for pair in pairs
        ],
        advice='These files nearly always change together. Check the other one too.',
        evidence=[
            f'{pair.together} of the last {pair.changes} changes to {pair.path} '
            f'also changed {pair.companion}.'
            for pair in pairs
        ],
        fires=[f'update {pair.path}' for pair in pairs],
        passes=[f'update {one}\nupdate {other}'],
    )
