"""Find what is wrong with the pits beyond what the loader sees in each file alone."""

from __future__ import annotations

import bisect
import os
from collections.abc import Iterator
from functools import cached_property

from fdd_hooks import engine, kinds
from fdd_hooks.authoring import made_up, missing_programs, pending_bases
from fdd_hooks.kinds.shared import regions
from fdd_hooks.kinds.shared.refinements import LineKind
from fdd_hooks.model import Pit, Problem, Trigger
from fdd_hooks.packs import integrity, store
from fdd_hooks.pits import acks, layout, unloaded
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.repo import git
from fdd_hooks.repo.change import FileContent
from fdd_hooks.repo.objects import SUBMODULE
from fdd_hooks.repo.span import Span
from fdd_hooks.setup import hook_ids
from fdd_hooks.support import globs


def problems(book: Rulebook, *, is_thorough: bool = True) -> list[Problem]:
    """The warnings come only if thorough."""
    _, ack_problems = acks.read(acks.on_disk(book.checkout.root))
    found = book.problems + ack_problems + _of_packs(book)
    live = book.live_pits
    if any(pit.examples for pit in live):
        from fdd_hooks.authoring import examples

        found += examples.problems(book, live)
    if not is_thorough:
        return [problem for problem in found if problem.level != 'warning']
    own = own_pits(book)
    found += idle_globs(book.checkout.root, own)
    found += missing_markers(book.checkout.root, own)
    found += missing_programs.problems(book.checkout.root, live)
    found += unloaded.problems(book.checkout, book.paths)
    found += unenforced(book, live)
    found += pending_bases.problems(book)
    return sorted(found, key=lambda problem: (problem.path, problem.line))


def _of_packs(book: Rulebook) -> list[Problem]:
    """A sparse checkout may have neither the packs nor the lock on disk."""
    paths = map(book.checkout.path, (layout.PACKS, layout.PACKS_LOCK))
    if not any(map(os.path.lexists, paths)):
        return []
    return integrity.problems(book, store.Store(book.checkout.path('.fdd'), '.fdd'))


def own_pits(book: Rulebook) -> list[Pit]:
    """The live pits that were written for this tree. A pack serves others too."""
    return [pit for pit in book.live_pits if not layout.pack_of(pit.path)]


def is_due(span: Span) -> bool:
    """Whether a change may have made a warning true: it drops files, or edits the rules."""
    return any(
        change.op == 'delete'
        or '.fdd/' in change.path
        or os.path.basename(change.path).startswith(('.pre-commit-config.', 'prek.toml'))
        for change in span.changes
    )


def dead_references(root: str, pits: list[Pit]) -> Iterator[Problem]:
    """What the rules about the repository's set-up say of it now, whatever their gates."""
    facts = made_up.of_case('commit', tree=root)
    for trigger in _triggers_of(pits):
        if kinds.of(trigger).needs != ('tree',):
            continue
        for finding in engine.raw_findings([trigger], facts):
            level = 'incomplete' if finding.action == 'block' else 'warning'
            yield Problem(trigger.pit.path, finding.line or trigger.line, finding.detail, level)


def idle_globs(root: str, pits: list[Pit]) -> list[Problem]:
    tree = _Tree(root)
    found = []
    for trigger in _triggers_of(pits):
        for field, glob in _globs_of(trigger):
            if tree.has(glob):
                continue
            anywhere = f'**/{globs.normalise(glob)}'
            fix = 'Check the path; it starts at the root.'
            if tree.has(anywhere):
                fix = f'Globs start at the root: did you mean `{anywhere}`?'
            found.append(_at(trigger, field, f'`{glob}` matches no file. {fix}', 'warning'))
    return found


def missing_markers(root: str, pits: list[Pit]) -> Iterator[Problem]:
    """Of each `between` that finds no whole region in today's files."""
    tree = _Tree(root)
    for trigger in _triggers_of(pits):
        if trigger.read(LineKind.between):
            rule = kinds.of(trigger)
            paths = filter(rule.covers, tree.tracked)
            contents = (FileContent.on_disk(f'{root}/{path}').as_scanned(path) for path in paths)
            if marker := regions.missing_marker(trigger, contents):
                message = f'no file of `{rule.path_field}` has the marker /{marker}/.'
                yield _at(trigger, 'between', f'{message} Check the pattern.', 'warning')


def _triggers_of(pits: list[Pit]) -> list[Trigger]:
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

    def _is_untracked(self, glob: str) -> bool:
        if _is_in(self._others, glob):
            return True
        if any(globs.captures_in([glob], path) is not None for path in self._submodules):
            return True
        # What git ignores may be absent from a fresh clone, and still be worth a rule.
        sample = globs.expand_braces(globs.normalise(glob))[0].replace('**', 'x').replace('*', 'x')
        exists = os.path.lexists(os.path.join(self.root, sample))
        return exists or bool(git.ignored(self.root, [sample]))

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


def unenforced(book: Rulebook, pits: list[Pit]) -> Iterator[Problem]:
    from fdd_hooks.setup import enforcing_agents, git_hooks, managers, precommit_config

    checkout = book.checkout
    listed = precommit_config.listed_ids(checkout)
    if not listed:
        return
    config = precommit_config.name(checkout)
    watched = {t.kind: t for t in _triggers_of(pits) if enforcing_agents.is_watched(t)}
    for kind, trigger in watched.items():
        if listed.isdisjoint((hook_ids.ALL, kinds.hook_id(kind))):
            lack = enforcing_agents.unwatched(trigger)
            yield _at(trigger, 'kind', f'{lack}. Add it to {config}.', 'warning')
    triggers = [trigger for trigger in _triggers_of(pits) if not trigger.binds_agents_only()]
    triggers.sort(key=lambda trigger: 'messages' in kinds.needs([trigger]))
    bound = {trigger.kind: trigger for trigger in triggers}  # the one that asks the most
    for kind, trigger in bound.items():
        if listed.isdisjoint((hook_ids.ALL, kinds.hook_id(kind))):
            fix = f'Add `{kinds.hook_id(kind)}` or `fdd-all` to {config}'
            yield _at(trigger, 'kind', f'no listed hook enforces `{kind}`. {fix}.', 'warning')
        elif stage_fix := precommit_config.message_stage_fix(checkout, trigger):
            message = f"pre-commit does not check this at a commit's message. {stage_fix}"
            yield _at(trigger, 'kind', message, 'warning')
        elif (
            'messages' in kinds.needs([trigger])
            and git_hooks.Hook(git_hooks.folder(checkout), git_hooks.COMMIT).is_live()
            and not managers.checks_messages(checkout)
        ):
            message = 'no commit-msg hook is installed, so only CI checks this. Run `fdd init`.'
            yield _at(trigger, 'kind', message, 'warning')


def _at(trigger: Trigger, field: str, message: str, level: str) -> Problem:
    return Problem(trigger.pit.path, trigger.lines.get(field, trigger.line), message, level)
