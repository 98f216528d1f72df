"""Record a new pit: check it, fit it to the tree, write it, and see that the gates will run it."""

from __future__ import annotations

import datetime
from dataclasses import dataclass, field
from typing import Any

from fdd_hooks import engine, kinds
from fdd_hooks.authoring import examples, made_up, validate
from fdd_hooks.evidence import unmatched
from fdd_hooks.gates.git import review
from fdd_hooks.kinds import shared
from fdd_hooks.kinds.shared.scanning import ScanningKind
from fdd_hooks.model import Pit, Trigger
from fdd_hooks.pits import pit_file, rulebook, within, writer
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.pits.tracked import TrackedPaths
from fdd_hooks.repo.change import Change, FileContent
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.reports import wording
from fdd_hooks.setup import enforcing_agents, init, precommit_config
from fdd_hooks.setup.generated import generator
from fdd_hooks.setup.precommit_config import extras
from fdd_hooks.support import files, text
from fdd_hooks.support.errors import FddError

EXPIRED = '`scope.expires` is in the past, so the pit is not enforced.'


@dataclass
class Recorded:
    pit: Pit
    warnings: list[str]
    refreshed: list[str]  # the team's other files that changed
    agent_kinds: list[str] | None  # the kinds in use; None unless an agent's config is fresh


@dataclass
class Connected:
    warnings: list[str] = field(default_factory=list)
    refreshed: list[str] = field(default_factory=list)
    has_agents: bool = False


def record(checkout: Checkout, given: dict[str, Any], body: str) -> Recorded:
    """Raises FddError only while nothing is written. Later failures become warnings."""
    is_listed = bool(precommit_config.listed_ids(checkout))
    book = rulebook.load(checkout) if is_listed else rulebook.load_existing(checkout)
    fields, path = draft(book, given)
    pit, warnings = checked(checkout, writer.render(fields, body), path)
    if notes := list(filter(_is_note_without_gates, pit.triggers)):
        for note in notes:  # or it would print at nearly every commit
            fields['trigger'][note.index]['gates'] = ['agent']
        pit, warnings = checked(checkout, writer.render(fields, body), path)
    warnings += _spare_old_lines(checkout, pit, fields)
    warnings += [problem.message for problem in unmatched.idle_globs(checkout.root, [pit])]
    warnings += [problem.message for problem in unmatched.missing_markers(checkout.root, [pit])]
    warnings += [problem.message for problem in validate.dead_references(checkout.root, [pit])]
    warnings += _surprises(checkout, pit)

    files.write(checkout.path_to_write(path), writer.render(fields, body))

    book = rulebook.load(checkout)
    connected = connect(book, [pit])
    agent_kinds = book.kinds if connected.has_agents else None
    return Recorded(pit, warnings + connected.warnings, connected.refreshed, agent_kinds)


def draft(book: Rulebook, given: dict[str, Any]) -> tuple[dict[str, Any], str]:
    """The new pit's fields, and its path."""
    pit_id = _free_id(book, given.get('id'))
    title = given.get('title')
    fields: dict[str, Any] = {'id': pit_id, 'title': title, 'created': datetime.date.today()}
    fields |= {key: value for key, value in given.items() if key != 'id'}
    return fields, writer.new_path(book.checkout, pit_id, title if isinstance(title, str) else '')


def _free_id(book: Rulebook, wanted: object) -> str:
    taken = {pit.id.casefold(): pit.path for pit in book.pits}
    if wanted is None:
        return next(new for new in iter(writer.new_id, '') if new.casefold() not in taken)
    if not isinstance(wanted, str) or not wanted[:1].isalnum() or not _is_one_word(wanted):
        raise FddError(f'`{wanted}` cannot be an id. Write one word, such as `use-bun`.')
    if path := taken.get(wanted.casefold()):
        raise FddError(f'the id `{wanted}` is taken by {path}. Choose another, or edit that pit.')
    return wanted


def _is_one_word(word: str) -> bool:
    return word.isprintable() and ' ' not in word


def checked(checkout: Checkout, data: bytes, path: str) -> tuple[Pit, list[str]]:
    """The pit as the loader will read it, and the loader's warnings."""
    tracks = TrackedPaths(checkout).has if checkout.has_git else None
    parsed, problems = pit_file.parse(data, path, tracks)
    errors = [problem.message for problem in problems if problem.level != 'warning']
    if errors or parsed is None:
        raise _refusal(errors)
    pit = Pit(parsed)
    if wanted := pit.in_its_folder():  # or it would hold everywhere
        cause = f'`within` names `{wanted.within}`, but git tracks no such folder.'
        raise _refusal([f'{cause} Name a folder from the root, or `git add` it.'])
    if 'within_fault' in parsed:
        raise _refusal([within.FORM])
    pit.wrappers = rulebook.load(checkout).wrappers
    errors = [result.problem().message for result in examples.outcomes(pit) if result.fault]
    for trigger in pit.triggers:
        if lack := kinds.of(trigger).setup_problem(checkout.root):
            errors.append(lack)
    if errors:
        raise _refusal(errors)
    return pit, [problem.message for problem in problems]


def _is_note_without_gates(trigger: Trigger) -> bool:
    return kinds.of(trigger).is_note and not trigger.has(Trigger.gates)


def _refusal(errors: list[str]) -> FddError:
    return FddError('\n  '.join(('the pit was not added:', *errors)))


def _spare_old_lines(checkout: Checkout, pit: Pit, fields: dict[str, Any]) -> list[str]:
    """Set `only_new` where CI would otherwise fail on the tree as it is, and say so."""
    scanners = list(filter(judges_old_lines, pit.triggers))
    if not scanners:
        return []
    tree = {path: FileContent.on_disk(checkout.path(path)) for path in review.all_files(checkout)}
    findings = engine.judge(scanners, made_up.of_case('ci', old_files=tree))
    if stuck := [f'{finding.detail}. {finding.next_step}' for finding in findings if finding.error]:
        raise _refusal(stuck)
    notes = []
    for trigger in scanners:
        places = [wording.where(f) for f in findings if f.trigger is trigger and f.is_old]
        if not places:
            continue
        outcome = 'CI will report that until it is fixed.'
        if not trigger.has(ScanningKind.only_new):
            fields['trigger'][trigger.index]['only_new'] = True
            outcome = 'It now has `only_new: true`, so only new lines are judged.'
        where = f'{text.counted(len(places), "place")} ({shared.listed(places)})'
        notes.append(f'the tree already breaks this rule in {where}. {outcome}')
    return notes


def judges_old_lines(trigger: Trigger) -> bool:
    rule = kinds.of(trigger)
    return isinstance(rule, ScanningKind) and 'ci' in trigger.gates and not rule.only_new


def _surprises(checkout: Checkout, pit: Pit) -> list[str]:
    if pit.has_expired():
        return [EXPIRED]
    branch = checkout.branch()
    if not pit.holds_on(branch):
        return []
    new_file = Change.between(pit.path, [], FileContent.of(''))
    facts = made_up.of_case('commit', [new_file], branch=branch)
    branch_rules = [trigger for trigger in pit.triggers if 'branch' in kinds.of(trigger).needs]
    for finding in engine.judge(branch_rules, facts):
        if finding.action == 'block':
            surprise = f'it holds at once, so it cannot be committed {finding.detail}.'
            return [f'{surprise} {finding.next_step}']
    return []


def connect(book: Rulebook, pits: list[Pit]) -> Connected:
    """See that the gates will run these new pits. A failure becomes a warning."""
    checkout = book.checkout
    triggers = [trigger for pit in pits for trigger in pit.triggers]
    done = Connected()
    try:
        done.refreshed += generator.refresh(checkout)
        done.has_agents = bool(generator.set_up_agents(checkout))
    except (FddError, OSError) as error:
        done.warnings.append(f"the agents' configs were not refreshed: {error}")
    try:
        if 'messages' in kinds.needs(t for t in triggers if 'commit' in t.gates):
            done.refreshed += init.enable_message_stage(checkout)
        done.refreshed += extras.add_to_hooks(book)
        done.warnings += [problem.message for problem in validate.unenforced(book, pits)]
        for finding in enforcing_agents.findings(checkout, triggers)[:1]:
            done.warnings.append(f'{finding.detail}. {finding.next_step}')
        binds_commits = not all(trigger.binds_agents_only() for trigger in triggers)
        if binds_commits and not precommit_config.listed_ids(checkout):
            config = precommit_config.name(checkout)
            done.warnings.append(
                f'{config} lists none of our hook ids, so commits are not checked. Run `fdd init`.'
            )
    except (FddError, OSError) as error:
        done.warnings.append(f'the git hooks were not brought up to date: {error}')
    return done
