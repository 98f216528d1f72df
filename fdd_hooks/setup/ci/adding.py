"""Give a repository a CI job that runs us, unless it has one."""

from __future__ import annotations

from dataclasses import dataclass, field

from fdd_hooks import kinds
from fdd_hooks.kinds.change import Change
from fdd_hooks.kinds.shared import listed
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.setup import plan, precommit_config
from fdd_hooks.setup.ci import github_job, gitlab_job, search
from fdd_hooks.setup.ci import job as jobs
from fdd_hooks.setup.ci.step import Step
from fdd_hooks.setup.precommit_config import edit as precommit_edit

SERVICES = {'github': github_job, 'gitlab': gitlab_job}


@dataclass
class Addition:
    changes: plan.Plan = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    left_to_do: list[str] = field(default_factory=list)


def prepare(book: Rulebook, service: str) -> Addition:
    """Once the pre-commit config lists our ids."""
    checkout = book.checkout
    found = search.find(checkout, service)
    if found.gates:
        said = f'{found.gates[0].file} already runs us, so no job was added.'
        return Addition(notes=[said, *missed_edits(book, found.gates)])
    if SERVICES[service].is_there(checkout, found.callers):
        if found.flawed:
            faults = ' '.join(found.flawed)
            return Addition(left_to_do=[f'Repair the `fdd` job, or delete it. {faults}'])
        return Addition(notes=['There is an `fdd` job, so none was added.', *found.unsure])
    job = jobs.of(book)
    addition = Addition(notes=found.reasons())
    if found.unsure:
        addition.notes.append('If such a job does run us, you need no second one.')
    addition.changes = SERVICES[service].changes(checkout, job, addition.notes)
    addition.notes += _notes(book, job)
    return addition


def missed_edits(book: Rulebook, gates: list[Step]) -> list[str]:
    if not kinds.needing('requests', book.kinds) or not all(step.misses_edits for step in gates):
        return []
    return [
        f'For your `pull-request` pits, have {gates[0].file} start on `pull_request` with '
        '`types: [opened, synchronize, reopened, edited, labeled, unlabeled]`.'
    ]


def _notes(book: Rulebook, job: jobs.Job) -> list[str]:
    notes = []
    if job.lacks_source:
        notes.append(
            'The job fails until it can install fdd-hooks. Run `fdd init --repo URL`, or set the '
            f'CI variable {jobs.SOURCE_VARIABLE} to what pip should install, such as git+URL@TAG.'
        )
    if job.skipped:
        notes.append(
            f'The job skips {listed(job.skipped)}, which would not work on a bare machine. '
            'To run one, take it out of `SKIP` and install what it needs.'
        )
    config = precommit_edit.open_all(book.checkout)[0]
    everyone = precommit_config.all_ids(precommit_config.read(book.checkout, config.path) or {})
    if set(everyone) - {*config.ids(), *job.skipped}:
        notes.append(f'The job runs your other hooks too. Try `{job.run}` before you push.')
    if any(trigger.read(Change.must_run) for pit in book.pits for trigger in pit.triggers):
        notes.append('Have the job install whatever your `must_run` commands need.')
    return notes
