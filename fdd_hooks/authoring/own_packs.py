"""The packs that a repository publishes, read as `pack add` will read them."""

from __future__ import annotations

import os
import posixpath
import re
from dataclasses import dataclass, field, replace

from fdd_hooks.authoring import examples, known_gaps
from fdd_hooks.model import Pit, Problem
from fdd_hooks.packs import changes, contents, extras
from fdd_hooks.packs.working_tree import WorkingTree
from fdd_hooks.pits import layout, pack_lock, personal, rulebook, unread
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.repo import checkout as checkouts
from fdd_hooks.repo import git
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.support import files, text
from fdd_hooks.support.errors import FddError, UsageError, did_you_mean

# A pit, even one that is not valid YAML, as opposed to a page of a site.
_LIKE_A_PIT = re.compile(r'\s*---(?:(?!\n---).)*?\bkind["\']?\s*:', re.DOTALL)
_TRIGGER = re.compile(r'^\W*trigger', re.MULTILINE)
_MISPLACED = 'fdd/pits/'  # the repository's own pits, in a folder that lacks its dot


@dataclass
class OwnPack:
    folder: str  # from the root
    pits: list[Pit] = field(default_factory=list)  # with the paths and ids that their author knows
    problems: list[Problem] = field(default_factory=list)
    commands: list[str] = field(default_factory=list)  # that its users must accept

    @property
    def errors(self) -> list[Problem]:
        """`pack add` refuses the pack for any of these."""
        return [problem for problem in self.problems if problem.level != 'warning']

    @property
    def live_pits(self) -> list[Pit]:
        return [pit for pit in self.pits if pit.is_live()]

    @property
    def unread(self) -> list[Problem]:
        """Its users are only warned of these, and cannot fix them. So they fail `fdd validate`."""
        return [problem for pit in self.pits for problem in unread.problems(pit, 'incomplete')]

    def remarks(self, problems: list[Problem]) -> list[str]:
        """`problems` are all that the run found, in its examples too."""
        place = f'{self.folder}/' if self.folder else 'the root'
        tried = {pit.path for pit in self.pits if not extras.lack(pit)}
        lost = set(map(str, self.unread))
        faults = [p for p in problems if p.level != 'warning' and p.path in tried]
        if self.errors or any(str(fault) not in lost for fault in faults):
            return [f'`fdd pack add` would refuse the pack in {place}.']
        if faults:
            return [f'`fdd pack add` would take the pack in {place} without the ignored settings.']
        remark = f'The pits in {place} were read as a pack, as `fdd pack add` would read them.'
        if self.commands:
            return [remark, f'Its users need `--allow-run`, for: {", ".join(self.commands)}']
        return [remark]


def with_books(path: str | None, *, only_personal: bool) -> tuple[list[Rulebook], list[OwnPack]]:
    """What `test` and `validate` are about here. With nothing at all, it raises."""
    if path is not None:
        if only_personal:
            raise UsageError('`--path` names a pack of this repository. Drop it, or `--user`.')
        return [], [_named(checkouts.here(), path)]
    packs = []
    if not only_personal and checkouts.find(os.path.realpath(os.curdir)):
        packs = _found(checkouts.here())
    try:
        return personal.books_here(only_personal=only_personal), packs
    except FddError:
        if not packs:
            raise
        return [], packs


def find(books: list[Rulebook], packs: list[OwnPack], pit_id: str) -> list[Pit]:
    """Each pit with this id. With none, it raises."""
    published = [pit for pack in packs for pit in pack.pits]
    found = [book.find(pit_id) for book in books if book.has(pit_id)]
    found += [pit for pit in published if pit.has_id(pit_id)]
    if found:
        return found
    if not packs:
        return [books[0].find(pit_id)]
    fix = 'run this with no id to see what is wrong.'
    if published:
        fix = did_you_mean(pit_id, [pit.id for pit in published])
    raise FddError(f'no pit has the id `{pit_id}`; {fix}')


def outcomes(pit: Pit) -> list[examples.ExampleResult]:
    """A pack's pit is named as its author knows it."""
    if pit.is_personal:  # `test --json` gives its path as it was loaded
        return examples.outcomes(pit)
    return [replace(result, pit=pit) for result in examples.outcomes(pit)]


def problems(pack: OwnPack) -> list[Problem]:
    broken = {problem.path for problem in pack.errors}
    sound = [pit for pit in pack.live_pits if pit.path not in broken]
    lost = set(map(str, pack.unread))
    found = [problem for problem in pack.problems if str(problem) not in lost] + pack.unread
    found += examples.problems_of(each for pit in sound for each in outcomes(pit))
    found += known_gaps.warnings(known_gaps.of(sound))
    return sorted(found, key=lambda problem: (problem.path, problem.line))


def _named(checkout: Checkout, typed: str) -> OwnPack:
    folder = checkout.typed_path(typed)
    if folder is None or not os.path.lexists(checkout.path(folder)):
        raise FddError(
            f'`{typed}` is not in this repository. Give `--path` the folder of the pits.'
        )
    return _read(checkout, WorkingTree(checkout.root), folder)


def _found(checkout: Checkout) -> list[OwnPack]:
    """Beside pits of its own, a repository has a pack only where `pack add` looks by itself."""
    has_own = checkout.uses_fdd() or bool(rulebook.load(checkout).kinds)
    paths = _pit_files(checkout, ('*', 'pits/**') if has_own else ('**',))
    if not paths and not has_own:  # no pit in there is whole enough to look like one
        paths = _pages(checkout, ('pits/**',))
    if not paths:
        return []
    source = WorkingTree(checkout.root)
    folders = {posixpath.dirname(path) for path in paths}
    usual = contents.find_folder(source, source.tree())
    if usual and any(_is_below(path, usual) for path in paths):
        folders.add(usual)
    tops = [each for each in folders if not any(_is_below(each, other) for other in folders)]
    return [_read(checkout, source, folder) for folder in sorted(tops)]


def _is_below(path: str, folder: str) -> bool:
    return path != folder and (not folder or path.startswith(f'{folder}/'))


def _pages(checkout: Checkout, places: tuple[str, ...]) -> list[str]:
    options = ('-z', '--cached', '--others', '--exclude-standard')
    pathspecs = [f':(glob){place}' for place in places]
    listed = git.fields(git.run(checkout.root, 'ls-files', *options, '--', *pathspecs))
    return [path for path in listed if layout.is_markdown(path) and contents.is_loaded(path)]


def _pit_files(checkout: Checkout, places: tuple[str, ...]) -> list[str]:
    """Those that are not in force here, as they would be through a link."""
    pages = [path for path in _pages(checkout, places) if _MISPLACED not in path.lower()]
    pits = [path for path in pages if _is_pit(checkout, path)]
    if not pits:
        return []
    loaded = {os.path.realpath(checkout.path(path)) for path in rulebook.load(checkout).paths}
    return [path for path in pits if os.path.realpath(checkout.path(path)) not in loaded]


def _is_pit(checkout: Checkout, path: str) -> bool:
    page = text.decode(files.read(checkout.path(path)) or b'')
    start = _LIKE_A_PIT.match(page)
    return bool(start and _TRIGGER.search(start[0]))


def _read(checkout: Checkout, source: WorkingTree, folder: str) -> OwnPack:
    try:
        _, pit_files = contents.read(source, folder)
    except FddError as error:
        return OwnPack(folder, problems=[Problem(folder or '.', 1, str(error))])
    name = os.path.basename(checkout.root).removesuffix('.git')
    if not pack_lock.is_name(name):
        name = 'pack'
    version, found = changes.parse(name, pit_files)

    def respell(words: str) -> str:
        return words.replace(f'{layout.PACKS}/{name}/', posixpath.join(folder, ''))

    pack = OwnPack(folder, commands=sorted({command for _, command in version.commands()}))
    for problem in found:
        path, message = respell(problem.path), respell(problem.message)
        pack.problems.append(Problem(path, problem.line, message, problem.level))
    for pit in version.pits.values():
        pit.path = respell(pit.path)
        pit.id = pit.id.removeprefix(f'{name}/')
        pack.pits.append(pit)
    return pack
