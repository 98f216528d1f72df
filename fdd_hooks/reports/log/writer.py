"""Log findings. No entry holds a command's arguments or a file's content, which may be secret."""

from __future__ import annotations

import os
import time

from fdd_hooks.kinds.shared import CommandFields
from fdd_hooks.reports.log import store
from fdd_hooks.support import fast_json, files, text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.model import Finding
    from fdd_hooks.pits.rulebook import Rulebook

MOST_AT_ONCE = 2000  # or one scan of a large repository would push out all that came before
_LONGEST_TEXT = 500

# The outcomes of a `confirm` finding.
WENT_ON = 'went on'
CHANGED_COURSE = 'changed course'
# That of an `ask` which the person's `fdd allow` let through.
ALLOWED = 'allowed'
OUTCOMES = (WENT_ON, CHANGED_COURSE, ALLOWED)
SELF_GUARD = '(self-guard)'  # in the place of a pit


def write(
    book: Rulebook, gate: str, findings: list[Finding], *, client: str = '', run: str = ''
) -> None:
    """`run` names what several processes may share, such as one `git commit`.

    The reader keeps one entry of those that a run wrote for the same finding.
    """
    objections = [finding for finding in findings if finding.action != 'note']
    if not objections or not book.keeps_log:
        return
    now = _now()
    lines = []
    for finding, left_out in _within_limit(objections):
        entry = {
            'time': now,
            'entry_id': _new_id(),
            'pit': finding.pit.id,
            'gate': gate,
            'client': client,
            'action': finding.action,
            'path': text.shorten(finding.path or '', _LONGEST_TEXT),
            'command': _command(finding),
            'tool': text.shorten(finding.tool or '', _LONGEST_TEXT),
            'unjudged': 'yes' if finding.error else '',
            'more': str(left_out or ''),
            'key': finding.log_key or (run and _key(run, finding)),
        }
        lines.append(fast_json.dumps({name: value for name, value in entry.items() if value}))
    _append(book, lines)


def write_outcome(book: Rulebook, keys: list[str], outcome: str) -> None:
    """Of the entries with these keys. No line is rewritten, so each gets a line of its own."""
    if book.keeps_log:
        entries = [{'time': _now(), 'key': key, 'outcome': outcome} for key in keys]
        _append(book, list(map(fast_json.dumps, entries)))


def write_allowed_without_pit(book: Rulebook, client: str) -> None:
    if book.keeps_log:
        key = _new_id()
        entry = {
            'time': _now(),
            'entry_id': key,
            'pit': SELF_GUARD,
            'gate': 'agent',
            'client': client,
        }
        _append(book, [fast_json.dumps({**entry, 'action': 'ask', 'key': key})])
        write_outcome(book, [key], ALLOWED)


def _new_id() -> str:
    """It tells an entry from a teammate's that looks the same."""
    return os.urandom(8).hex()


def _now() -> str:
    return time.strftime('%Y-%m-%dT%H:%M:%SZ', time.gmtime())


def _append(book: Rulebook, lines: list[str]) -> None:
    try:
        store.append(book.checkout, '\n'.join([*lines, '']).encode())
    except OSError:
        return  # the verdict stands without it; `fdd log` says what is wrong


def beyond(team: Rulebook, personal: list[Finding]) -> list[Finding]:
    """Without those that the team's hook logs too, as where both have the same pack."""
    from fdd_hooks.pits import strictness

    triggers = team.triggers(team.checkout.branch())

    def is_shared(finding: Finding) -> bool:
        namesakes = (each for each in triggers if each.pit.has_id(finding.pit.id))
        return any(strictness.keeps(each, finding.trigger) for each in namesakes)

    return [finding for finding in personal if not is_shared(finding)]


def _within_limit(findings: list[Finding]) -> list[tuple[Finding, int]]:
    """Each with the number of further findings that it stands for."""
    groups: dict[tuple[str, str], list[Finding]] = {}
    for finding in findings:
        groups.setdefault((finding.pit.id, finding.action), []).append(finding)
    share = len(findings)
    if share > MOST_AT_ONCE:
        share = max(MOST_AT_ONCE // len(groups), 1)
    kept = []
    for group in groups.values():
        *first, last = group[:share]
        kept += [(finding, 0) for finding in first]
        kept.append((last, len(group[share:])))
    return kept


def _command(finding: Finding) -> str:
    if not finding.words:
        return ''
    from fdd_hooks.shell.command_match import public_name

    return public_name.of(finding.words, finding.trigger.read(CommandFields.runs))


def _key(run: str, finding: Finding) -> str:
    rule = (finding.pit.id, finding.trigger.index, finding.action)
    return files.digest(repr((run, rule, finding.path, finding.line, finding.commit)))
