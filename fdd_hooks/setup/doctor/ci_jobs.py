"""Doctor: the CI gate is live only where a job runs it."""

from __future__ import annotations

from collections.abc import Iterator

from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.setup import precommit_config
from fdd_hooks.setup.ci import adding, search
from fdd_hooks.setup.doctor.verdict import Diagnosis


def examine(book: Rulebook, runner: str, probed: Diagnosis) -> Iterator[Diagnosis]:
    """`probed` says that the command of such a job works in this clone."""
    found = search.find(book.checkout)
    if found.gates:
        yield probed._replace(finding=f'{found.gates[0].file} runs us, and {probed.finding}')
        for fix in adding.missed_edits(book, found.gates):
            yield Diagnosis('hint', 'ci', 'an edit of a pull request starts no job', fix)
        return
    flag = precommit_config.config_flag(book.checkout)
    finding = f'found no workflow that runs {runner}{flag} with our ids, so CI checks no pit'
    if found.unsure:
        finding = 'cannot tell whether a job runs us'
    elif found.flawed:
        finding = f'found no workflow that runs {runner}{flag} as a gate, so CI holds back no merge'
    advice = [
        *found.reasons(),
        'To add a job, run `fdd init --ci github` or `fdd init --ci gitlab`.',
        f'On another service, have one run `{runner} run --all-files{flag}`.',
    ]
    yield Diagnosis('warn', 'ci', finding, '\n'.join(advice))
