"""Find the globs and markers of a pit that match nothing in today's files."""

from __future__ import annotations

import bisect
import os
from collections.abc import Iterator
from functools import cached_property

from fdd_hooks import kinds
from fdd_hooks.kinds.shared import regions
from fdd_hooks.kinds.shared.refinements import LineKind
from fdd_hooks.model import Pit, Problem, Trigger
from fdd_hooks.pits import layout, tracked
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.repo import git
from fdd_hooks.repo.change import FileContent
from fdd_hooks.repo.objects import SUBMODULE
from fdd_hooks.support import folding, globs, text


def own_pits(book: Rulebook) -> list[Pit]:
    """The live pits that were written for this tree. A pack serves others too."""
    return [pit for pit in book.live_pits if not layout.pack_of(pit.path)]


def idle_globs(root: str, pits: list[Pit]) -> list[Problem]:
    tree = _Tree(root)
    found = []
    for trigger in triggers_of(pits):
        for field, glob in _globs_of(trigger):
            if twin := tree.only_in_other_letters(glob):
                message = (
                    f'`{glob}` matches {text.printable(twin)} only on a disk that ignores letter '
                    'case and the form of accents, so not on Linux. Spell it as git does.'
                )
                found.append(warning_at(trigger, field, message))
                continue
            if tree.has(glob):
                continue
            found.append(warning_at(trigger, field, _advice(tree, trigger.pit.within, glob)))
    return found


def _advice(tree: _Tree, folder: str, glob: str) -> str:
    """For a glob that matches no file."""
    prefix = globs.in_folder(folder, '**').removesuffix('**') if folder else ''
    start = f'{text.printable(folder)}/, by `within`'
    if not folder or not glob.startswith(prefix):
        prefix, start = '', 'the root'
    written = glob.removeprefix(prefix)
    anywhere = f'**/{globs.normalise(written)}'
    fix = f'Check the path; it starts at {start}.'
    if tree.has(prefix + anywhere):
        fix = f'Globs start at {start}: did you mean `{anywhere}`?'
    elif prefix and tree.has(written):
        fix = f'Globs start at {start}. For files elsewhere, write them all from the root.'
    return f'`{globs.readable(glob)}` matches no file. {fix}'


def leaving_folders(root: str, pits: list[Pit]) -> Iterator[Problem]:
    """Of each `within` that holds only until the change that removes its folder is merged."""
    placed = [pit for pit in pits if pit.within]
    staged = tracked.in_index(root, [f'{pit.within}/' for pit in placed]) if placed else set()
    for pit in placed:
        if f'{pit.within}/' not in staged:
            message = (
                f'this change removes `{text.printable(pit.within)}`. Once it is merged, `within` '
                'is ignored, and the pit holds in the whole repository. Name the new folder, or '
                'archive the pit.'
            )
            yield Problem(pit.path, pit.within_line, message, 'warning')


def missing_markers(root: str, pits: list[Pit]) -> Iterator[Problem]:
    """Of each `between` that finds no whole region in today's files."""
    tree = _Tree(root)
    for trigger in triggers_of(pits):
        if trigger.read(LineKind.between):
            rule = kinds.of(trigger)
            paths = filter(rule.covers, tree.tracked)
            contents = (FileContent.on_disk(f'{root}/{path}').as_scanned(path) for path in paths)
            if marker := regions.missing_marker(trigger, contents):
                message = f'no file of `{rule.path_field}` has the marker /{marker}/.'
                yield warning_at(trigger, 'between', f'{message} Check the pattern.')


def triggers_of(pits: list[Pit]) -> list[Trigger]:
    return [trigger for pit in pits for trigger in pit.triggers]


def _globs_of(trigger: Trigger) -> Iterator[tuple[str, str]]:
    """Each glob that should match a file, with its field."""
    for field, expected in kinds.of(trigger).expected_files().items():
        for glob in expected:
            yield field, glob


class _Tree:
    """The files of a checkout, with ignored ones such as `.env`."""

    def __init__(self, root: str) -> None:
        self.root = root
        self._answers: dict[str, bool] = {}

    @cached_property
    def tracked(self) -> list[str]:
        return self._list('--cached')

    @cached_property
    def _submodules(self) -> list[str]:
        rows = (row.partition('\t') for row in self._list('--stage'))
        return [path for header, _, path in rows if header.startswith(SUBMODULE)]

    @cached_property
    def _others(self) -> list[str]:
        ignored = self._list('-o', '-i', '--exclude-standard', '--directory')
        return sorted(self._list('-o', '--exclude-standard') + ignored)

    def has(self, glob: str) -> bool:
        if glob not in self._answers:
            self._answers[glob] = _is_in(self.tracked, glob) or self._is_untracked(glob)
        return self._answers[glob]

    def only_in_other_letters(self, glob: str) -> str | None:
        """A tracked file that fits where names fold, if none fits elsewhere."""
        if folding.without(lambda: _is_in(self.tracked, glob)):
            return None
        return folding.assuming(True, lambda: self._first_fitting(glob))

    def _first_fitting(self, glob: str) -> str | None:
        near = globs.Paths(self.tracked).near([glob])
        return next((path for path in near if globs.match([glob], path)), None)

    def _is_untracked(self, glob: str) -> bool:
        # What git ignores may be absent from a fresh clone, and still be worth a rule.
        sample = globs.expand_braces(globs.normalise(glob))[0].replace('**', 'x').replace('*', 'x')
        if os.path.lexists(os.path.join(self.root, sample)) or git.ignored(self.root, [sample]):
            return True
        if _is_in(self._others, glob):
            return True
        return any(globs.captures_in([glob], path) is not None for path in self._submodules)

    def _list(self, *options: str) -> list[str]:
        return sorted(git.fields(git.run(self.root, 'ls-files', '-z', *options)))


def _is_in(paths: list[str], glob: str) -> bool:
    literals = [literal.lstrip('\n') for literal in globs.literals([glob])]
    for prefix in globs.prefixes([glob]):
        first = bisect.bisect_left(paths, prefix)
        last = bisect.bisect_left(paths, f'{prefix}\U0010ffff')
        for literal in literals:
            if any(globs.match([glob], path) for path in paths[first:last] if literal in path):
                return True
    return False


def warning_at(trigger: Trigger, field: str, message: str) -> Problem:
    return Problem(trigger.pit.path, trigger.lines.get(field, trigger.line), message, 'warning')
