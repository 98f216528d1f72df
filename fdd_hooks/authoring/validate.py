"""Find what is wrong with the pits beyond what the loader sees in each file alone."""

from __future__ import annotations

from collections.abc import Iterator

from fdd_hooks import engine, kinds
from fdd_hooks.authoring import made_up, missing_programs, pending_bases, soundness
from fdd_hooks.evidence import unmatched
from fdd_hooks.evidence.unmatched import own_pits, triggers_of, warning_at
from fdd_hooks.model import Pit, Problem
from fdd_hooks.pits import unloaded
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.setup import enforcing_agents, git_hooks, hook_ids, managers, precommit_config


def problems(book: Rulebook) -> list[Problem]:
    found = soundness.problems(book)
    live = book.live_pits
    own = own_pits(book)
    found += unmatched.idle_globs(book.checkout.root, own)
    found += unmatched.leaving_folders(book.checkout.root, live)
    found += unmatched.missing_markers(book.checkout.root, own)
    found += missing_programs.problems(book.checkout.root, live)
    found += unloaded.problems(book.checkout, book.paths)
    found += unenforced(book, live)
    found += pending_bases.problems(book)
    found += soundness.lost_quotes(book)
    return sorted(found, key=lambda problem: (problem.path, problem.line))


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
