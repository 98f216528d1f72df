"""Propose pits from what a repository and its history show, and try each on that history."""

from __future__ import annotations

from dataclasses import dataclass

from fdd_hooks.authoring.suggest import companions, generated, migrations, package_manager, secrets
from fdd_hooks.authoring.suggest.proposal import Proposal
from fdd_hooks.authoring.suggest.survey import Survey
from fdd_hooks.evidence import backtest
from fdd_hooks.evidence.backtest import report
from fdd_hooks.evidence.backtest.outcome import PitBacktest
from fdd_hooks.evidence.backtest.window import Window
from fdd_hooks.pits import writer
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.support import files

SOURCES = (package_manager, generated, migrations, secrets, companions)
MAX_NOISE = 0.02


@dataclass
class Suggestion:
    proposal: Proposal
    record: PitBacktest

    @property
    def is_noisy(self) -> bool:
        return self._is_over_limit and len(self.record.stopped) > 1

    @property
    def backtest(self) -> str:
        line = f'Backtest: {report.summary(self.record)}.'
        if self._is_over_limit and not self.is_noisy:
            line += f' In a history this short, one commit is already over {MAX_NOISE:.0%}.'
        if self.record.commits and self.record.limits:
            line += ' The part that is for agents only has no backtest.'
        return line

    @property
    def _is_over_limit(self) -> bool:
        return self.record.share(self.record.stopped) > MAX_NOISE

    def write(self, checkout: Checkout) -> str:
        # The id says it all, so its two halves make the file's name.
        path = writer.new_path(checkout, *self.proposal.id.split('-', 1))
        files.write(checkout.path_to_write(path), self.proposal.render(self.backtest))
        return path


def find(book: Rulebook, window: Window) -> list[Suggestion]:
    """A proposal whose id is taken is dropped: the team has made that pit its own."""
    survey = Survey(book)
    proposals = []
    for source in SOURCES:
        for proposal in source.propose(survey):
            if not any(pit.has_id(proposal.id) for pit in survey.pits):
                proposals.append(proposal)
    records = backtest.run(window, [proposal.as_pit() for proposal in proposals])
    return [Suggestion(*pair) for pair in zip(proposals, records, strict=True)]
