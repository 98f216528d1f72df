"""Find what is wrong with the pits beyond what the loader sees in each file alone."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator

from fdd_hooks import engine, kinds
from fdd_hooks.authoring import coverage, examples, made_up, missing_programs, pending_bases
from fdd_hooks.evidence import unmatched
from fdd_hooks.evidence.unmatched import own_pits, triggers_of, warning_at
from fdd_hooks.model import Pit, Problem
from fdd_hooks.packs import integrity, store
from fdd_hooks.pits import acks, layout, unloaded
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.repo.span import Span
from fdd_hooks.setup import enforcing_agents, git_hooks, hook_ids, managers, precommit_config


def problems(book: Rulebook, *, is_thorough: bool = True) -> list[Problem]:
    """The warnings come only if thorough."""
    _, ack_problems = acks.read(acks.on_disk(book.checkout.root))
    found = book.problems + ack_problems + _of_packs(book)
    live = book.live_pits
    found += examples.problems(book, live)
    if not is_thorough:
        return [problem for problem in found if problem.level != 'warning']
    own = own_pits(book)
    found += unmatched.idle_globs(book.checkout.root, own)
    found += unmatched.leaving_folders(book.checkout.root, live)
    found += unmatched.missing_markers(book.checkout.root, own)
    found += missing_programs.problems(book.checkout.root, live)
    found += unloaded.problems(book.checkout, book.paths)
    found += unenforced(book, live)
    found += pending_bases.problems(book)
    found += lost_quotes(book)
    return sorted(found, key=lambda problem: (problem.path, problem.line))


def lost_quotes(book: Rulebook, changed: Collection[str] | None = None) -> list[Problem]:
    """With `changed`, only those that a change to these files may have lost."""
    quoted = {source['file'] for pit in book.live_pits for source in pit.sources} - {''}
    if not quoted and not os.path.lexists(book.checkout.path(coverage.MARKS)):
        return []
    if (
        changed is not None
        and quoted.isdisjoint(changed)
        and not any(map(coverage.is_prose, changed))
    ):
        return []
    from fdd_hooks.authoring.coverage import upkeep  # most commits do without the Markdown parser

    return upkeep.problems(book, changed)


def _of_packs(book: Rulebook) -> list[Problem]:
    """A sparse checkout may have neither the packs nor the lock on disk."""
    paths = map(book.checkout.path, (layout.PACKS, layout.PACKS_LOCK))
    if not any(map(os.path.lexists, paths)):
        return []
    return integrity.problems(book, store.Store(book.checkout.path('.fdd'), '.fdd'))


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
    for trigger in triggers_of(pits):
        if kinds.of(trigger).needs != ('tree',):
            continue
        for finding in engine.raw_findings([trigger], facts):
            level = 'incomplete' if finding.action == 'block' else 'warning'
            yield Problem(trigger.pit.path, finding.line or trigger.line, finding.detail, level)


def unenforced(book: Rulebook, pits: list[Pit]) -> Iterator[Problem]:
    checkout = book.checkout
    listed = precommit_config.listed_ids(checkout)
    if not listed:
        return
    config = precommit_config.name(checkout)
    watched = {t.kind: t for t in triggers_of(pits) if enforcing_agents.is_watched(t)}
    for kind, trigger in watched.items():
        if listed.isdisjoint((hook_ids.ALL, kinds.hook_id(kind))):
            lack = enforcing_agents.unwatched(trigger)
            yield warning_at(trigger, 'kind', f'{lack}. Add it to {config}.')
    triggers = [trigger for trigger in triggers_of(pits) if not trigger.binds_agents_only()]
    triggers.sort(key=lambda trigger: 'messages' in kinds.needs([trigger]))
    bound = {trigger.kind: trigger for trigger in triggers}  # the one that asks the most
    for kind, trigger in bound.items():
        if listed.isdisjoint((hook_ids.ALL, kinds.hook_id(kind))):
            fix = f'Add `{kinds.hook_id(kind)}` or `fdd-all` to {config}'
            yield warning_at(trigger, 'kind', f'no listed hook enforces `{kind}`. {fix}.')
        elif stage_fix := precommit_config.message_stage_fix(checkout, trigger):
            message = f"pre-commit does not check this at a commit's message. {stage_fix}"
            yield warning_at(trigger, 'kind', message)
        elif (
            'messages' in kinds.needs([trigger])
            and git_hooks.Hook(git_hooks.folder(checkout), git_hooks.COMMIT).is_live()
            and not managers.checks_messages(checkout)
        ):
            message = 'no commit-msg hook is installed, so only CI checks this. Run `fdd init`.'
            yield warning_at(trigger, 'kind', message)
