"""Sum up what each pit has done, from the logs and the team's exceptions."""

from __future__ import annotations

import posixpath
import shlex
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from fdd_hooks import kinds
from fdd_hooks.evidence import log_origin, shared_logs, unmatched
from fdd_hooks.evidence.log import Log, LoggedFinding
from fdd_hooks.evidence.stats import arrivals, excuses
from fdd_hooks.evidence.stats.excuses import Excuse
from fdd_hooks.model import GATES, Pit
from fdd_hooks.pits import personal
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.repo import git
from fdd_hooks.reports import enforcement
from fdd_hooks.reports.log import writer

NEVER_FIRED = 'never fired'
DEAD_GLOB = 'dead glob'
EXCUSED = 'excused more often than obeyed'
UNJUDGED = 'could not be judged'


@dataclass
class Tally:
    id: str
    pit: Pit | None  # None if it has been deleted, or is on another branch
    findings: list[LoggedFinding] = field(default_factory=list)
    failures: list[LoggedFinding] = field(default_factory=list)  # where it could not be judged
    acks: list[Excuse] = field(default_factory=list)
    ignores: list[Excuse] = field(default_factory=list)
    advice: list[tuple[str, str]] = field(default_factory=list)  # one of the above, and its grounds

    @property
    def is_live(self) -> bool:
        return self.pit is not None and self.pit.is_live()

    @property
    def can_fire(self) -> bool:
        """A note is never logged, so the log says nothing about it."""
        triggers = self.pit.triggers if self.pit else []
        return any(not kinds.of(trigger).is_note for trigger in triggers)

    @property
    def gates(self) -> set[str]:
        """Those at which it can fire."""
        triggers = self.pit.triggers if self.pit else []
        objecting = [trigger for trigger in triggers if not kinds.of(trigger).is_note]
        return {gate for trigger in objecting for gate in enforcement.by_gate(trigger)}

    @property
    def fired(self) -> dict[str, int]:
        return {gate: sum(e.count for e in self.findings if e.gate == gate) for gate in GATES}

    @property
    def stopped(self) -> int:
        return sum(entry.count for entry in self.findings if entry.action != 'warn')

    @property
    def went_on(self) -> int:
        return sum(entry.count for entry in self.findings if entry.outcome == writer.WENT_ON)

    @property
    def changed_course(self) -> int:
        return sum(entry.count for entry in self.findings if entry.outcome == writer.CHANGED_COURSE)

    @property
    def share_changed(self) -> float | None:
        """Of the questions that have an outcome."""
        answered = self.went_on + self.changed_course
        return self.changed_course / answered if answered else None

    @property
    def excuses(self) -> list[Excuse]:
        return self.acks + self.ignores

    @property
    def is_active(self) -> bool:
        return bool(self.findings or self.failures or self.excuses)


class Stats:
    def __init__(self, book: Rulebook, since: datetime | None, log_files: list[str]) -> None:
        self.book = book
        self.since = since
        self.log = Log(book)
        self._by_id = {pit.id.casefold(): Tally(pit.id, pit) for pit in book.pits}
        self.shared = shared_logs.SharedLogs(book.checkout, log_files, self._is_known)
        others = [each.entries for each in self.shared.logs]
        self.entries = shared_logs.merged([self.log.entries, *others])
        self.gaps = self.log.gaps + self.shared.gaps
        self._add_findings()
        self._add_excuses()
        self._name_personal_pits()
        self.tallies = [each for each in self._by_id.values() if each.is_live or each.is_active]
        self.tallies.sort(key=lambda each: (-sum(each.fired.values()), each.id))
        self._add_advice()

    def _tally(self, pit_id: str) -> Tally:
        return self._by_id.setdefault(pit_id.casefold(), Tally(pit_id, None))

    def _is_known(self, pit_id: str) -> bool:
        if pit_id.casefold() in self._by_id:
            return True
        if any(entry.pit == pit_id for entry in self.log.entries):
            return True
        name = f'{posixpath.basename(pit_id)}.md'.casefold()
        return any(posixpath.basename(path).casefold() == name for path in self._arrivals)

    @cached_property
    def _head(self) -> str | None:
        return git.commit_id(self.book.checkout.root, 'HEAD')

    @cached_property
    def _arrivals(self) -> dict[str, datetime]:
        return arrivals.of_pits(self.book.checkout.root, self._head)

    def _is_recent(self, when: datetime | None) -> bool:
        return self.since is None or when is None or when >= self.since

    def _add_findings(self) -> None:
        for entry in self.entries:
            if not self._is_recent(entry.when) or entry.pit == writer.SELF_GUARD:
                continue
            if entry.unjudged:
                self._tally(entry.pit).failures.append(entry)
            else:
                self._tally(entry.pit).findings.append(entry)

    def _add_excuses(self) -> None:
        for ack in excuses.acks(self.book.checkout.root, self._head):
            if self._is_recent(ack.when):
                tally = self._tally(ack.pit_id)
                if tally.pit is None or tally.pit.takes_acks():
                    tally.acks.append(ack)
        for ignore in excuses.inline_ignores(self.book, self._head):
            if self._is_recent(ignore.when):
                self._tally(ignore.pit_id).ignores.append(ignore)

    def _name_personal_pits(self) -> None:
        """Only those that fired here, since they are meant for other repositories too."""
        own = personal.load()
        for pit in own.live_pits if own else ():
            tally = self._by_id.get(pit.id.casefold())
            if tally and tally.is_active and not tally.is_live:
                tally.pit = pit

    def _add_advice(self) -> None:
        live = {each.pit.path: each for each in self.tallies if each.pit and each.is_live}
        own_pits = unmatched.own_pits(self.book)
        for problem in unmatched.idle_globs(self.book.checkout.root, own_pits):
            if problem.path in live:
                live[problem.path].advice.append((DEAD_GLOB, str(problem)))
        for tally in live.values():
            if tally.failures:
                last = tally.failures[-1].when.astimezone()
                fix = f'`fdd doctor` and `fdd backtest {shlex.quote(tally.id)}` may show why'
                tally.advice.append((UNJUDGED, f'last on {last:%Y-%m-%d}. {fix}.'))
        if not self.gaps:  # or no count of findings means anything
            for tally in live.values():
                tally.advice += self._advice_from_counts(tally)

    def _advice_from_counts(self, tally: Tally) -> list[tuple[str, str]]:
        if not tally.is_active and self._is_logged_elsewhere(tally):
            return [(NEVER_FIRED, 'as far as these logs show')]
        if not tally.is_active and _shows_gates(self.log.entries, tally):
            return [(NEVER_FIRED, "as far as this clone's log shows")]
        fired = sum(tally.fired.values())
        excused = self._excuses_seen_by_logs(tally)
        if not fired or len(excused) <= fired:
            return []
        names = {'you' if each.author in (None, self._user) else each.author for each in excused}
        authors = ', '.join(sorted(map(str, names)))
        grounds = f'{len(excused)} by {authors}, against {fired} fired {self.where}'
        return [(EXCUSED, f'{grounds}. Narrow it, make it a warning, or archive it.')]

    @property
    def where(self) -> str:
        return 'in these logs' if self.shared.paths else 'here'

    def _is_logged_elsewhere(self, tally: Tally) -> bool:
        """Whether another log shows one of its gates at work since the pit came."""
        times = [when for gate, when in self._last_shared.items() if gate in tally.gates]
        if not times or not tally.pit or not self._is_recent(max(times)):
            return False
        arrived = self._arrivals.get(tally.pit.path)
        return arrived is not None and arrived <= max(times)

    @cached_property
    def _last_shared(self) -> dict[str, datetime]:
        """The time of the latest entry in the other logs, by gate."""
        entries = sorted((e for log in self.shared.logs for e in log.entries), key=lambda e: e.time)
        return {entry.gate: entry.when for entry in entries}

    def _excuses_seen_by_logs(self, tally: Tally) -> list[Excuse]:
        """The findings behind an exception are only in its author's log of that time."""
        periods: list[tuple[str | None, datetime, datetime | None]] = []
        has_own_log = _shows_gates(self.log.entries, tally)
        if has_own_log:
            periods.append((self._user, self.log.entries[0].when, None))
        for log in self.shared.logs:
            if log.origin.author and _shows_gates(log.entries, tally):
                times = [entry.when for entry in log.entries]
                latest_commit = excuses.date(str(max(log.origin.latest_commit, 0)))
                periods.append((log.origin.author, min(times), max(*times, latest_commit)))

        def is_seen(excuse: Excuse) -> bool:
            when = excuse.when
            if when is None:  # uncommitted, so made here
                return has_own_log
            return any(
                author == excuse.author and start <= when <= (end or when)
                for author, start, end in periods
            )

        return list(filter(is_seen, tally.excuses))

    @cached_property
    def _user(self) -> str | None:
        return log_origin.author(self.book.checkout)


def _shows_gates(entries: list[LoggedFinding], tally: Tally) -> bool:
    """Whether a clone's log shows one of the pit's gates at work. A CI service keeps its own."""
    gates = tally.gates
    return gates != {'ci'} and any(entry.gate in gates for entry in entries)
