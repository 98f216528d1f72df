"""Judge facts by triggers, and apply what all kinds share: gates, excludes, authors and acks."""

from __future__ import annotations

from fdd_hooks import kinds
from fdd_hooks.facts import MissingFact
from fdd_hooks.model import ACTIONS, EXCEPTIONS, SEVERITIES, Finding, Trigger
from fdd_hooks.pits import layout
from fdd_hooks.support import watchdog
from fdd_hooks.support.errors import FddError, Unjudged

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterable

    from fdd_hooks.facts import Facts
    from fdd_hooks.pits.acks import Ack
    from fdd_hooks.repo.change import Change

_FILES_AT_ONCE = 256  # bounds the memory of a scan; a reader may start a program for each batch


class Verdict:
    def __init__(self) -> None:
        self.findings: list[Finding] = []  # those that stand, the strictest first
        self.excused: dict[Ack, list[Finding]] = {}


def judge(
    triggers: Iterable[Trigger], facts: Facts, acks: Callable[[], list[Ack]] = list
) -> list[Finding]:
    return verdict(triggers, facts, acks).findings


def verdict(triggers: Iterable[Trigger], facts: Facts, acks: Callable[[], list[Ack]]) -> Verdict:
    """`acks` is called only if a trigger objects."""
    given = list(triggers)
    findings = unmasked_findings(given, facts)
    _withhold_secrets(findings, given, facts)
    in_force = []
    if objecting := [finding for finding in findings if finding.action != 'note']:
        try:
            in_force = acks()
        except Exception as error:
            findings.append(_unjudged(objecting[0].trigger, facts, error, 'its acks'))
    for finding in findings:
        if finding.action in ('ask', 'confirm') and facts.gate != 'agent':
            finding.action = 'warn'
    result = Verdict()
    for finding in sorted(_without_repeats(findings), key=_rank):
        ack = _covering(finding, in_force)
        if ack and finding.pit.takes_acks():
            result.excused.setdefault(ack, []).append(finding)
        else:
            finding.refused_ack = ack.path if ack else None
            result.findings.append(finding)
    return result


def unmasked_findings(triggers: Iterable[Trigger], facts: Facts) -> list[Finding]:
    """Those that hold at this gate, before acks. They may quote a secret file."""
    at_this_gate = [trigger for trigger in triggers if kinds.applies_at(facts.gate, trigger)]
    return _unexempt(raw_findings(at_this_gate, facts), facts)


def raw_findings(triggers: Iterable[Trigger], facts: Facts) -> list[Finding]:
    """Whatever the gate, and before any exemption. A trigger that fails gives a finding too."""
    return watchdog.watching_matches(lambda: _raw_findings(triggers, facts))


def _raw_findings(triggers: Iterable[Trigger], facts: Facts) -> list[Finding]:
    findings: list[Finding] = []
    scanners = []
    for trigger in triggers:
        if 'files' in kinds.of(trigger).needs:
            scanners.append(trigger)
        else:
            _collect(trigger, facts, findings)
    if scanners:
        _scan(scanners, facts, findings)
    return findings


def _scan(scanners: list[Trigger], facts: Facts, findings: list[Finding]) -> None:
    try:
        batches = facts.batches(_FILES_AT_ONCE)
    except MissingFact as error:
        findings += [_unjudged(trigger, facts, error) for trigger in scanners]
        return
    for batch in batches:
        given_up = []
        for name in dict.fromkeys(trigger.kind for trigger in scanners):
            given_up += _scan_together([t for t in scanners if t.kind == name], batch, findings)
        scanners = [trigger for trigger in scanners if trigger not in given_up]
        for content in batch.files.values():
            content.release()


def _scan_together(triggers: list[Trigger], facts: Facts, findings: list[Finding]) -> list[Trigger]:
    """Judge triggers of one kind. Gives those that could not be judged."""
    try:
        kinds.get(triggers[0].kind).read_ahead(triggers, facts)
    except Exception as error:
        if len(triggers) == 1:
            findings.append(_unjudged(triggers[0], facts, error))
            return triggers
        given_up = []
        for trigger in triggers:  # one of them may be the cause
            given_up += _scan_together([trigger], facts, findings)
        return given_up
    return [trigger for trigger in triggers if not _collect(trigger, facts, findings)]


def _collect(trigger: Trigger, facts: Facts, findings: list[Finding]) -> bool:
    """Add a trigger's findings. False if it could not be judged, and must not be tried again."""
    try:
        findings.extend(kinds.of(trigger).judge(facts))
    except Exception as error:
        findings.append(_unjudged(trigger, facts, error))
        return False
    return True


def _unjudged(trigger: Trigger, facts: Facts, error: Exception, part: str = '') -> Finding:
    """The finding that stands for a failure. `part` is what failed, if not the whole trigger."""
    cause, fix = _explained(trigger, facts, error)
    if part:
        cause = f'{part} could not be applied: {cause}'
    finding = Finding(trigger, trigger.pit.path, cause, line=trigger.line, next_step=fix)
    if kinds.of(trigger).is_note:
        finding.action = 'warn'
    elif finding.action == 'block' and facts.is_predicted:
        finding.action = 'ask'
    finding.error = True
    return finding


def _explained(trigger: Trigger, facts: Facts, error: Exception) -> tuple[str, str]:
    """The cause and the fix."""
    if isinstance(error, watchdog.Stuck):
        cause = f'its pattern ran for over {watchdog.MATCH_SECONDS} seconds on one text'
        return cause, 'Rewrite it without nested repeats such as `(a+)+`, or `exclude` long lines.'
    if isinstance(error, Unjudged):
        return error.cause, error.fix
    if isinstance(error, FddError):
        # Git failed. A commit or a CI run fails whole, and a call is judged again without git.
        if facts.gate != 'agent' or facts.is_predicted:
            raise error
        return str(error), 'Make git work here, then run `fdd check`.'
    from fdd_hooks.kinds import shared
    from fdd_hooks.repo import crash_log

    bug = crash_log.record(error)
    fix = shared.or_ack(bug.fix.removesuffix('.'), '. Until it is fixed, a person can run', trigger)
    return f'it could not be judged: {bug.cause}', fix


def _unexempt(findings: list[Finding], facts: Facts) -> list[Finding]:
    """An exemption that cannot be proved does not apply."""
    standing = []
    failed: set[Trigger] = set()
    for finding in findings:
        try:
            if finding.trigger not in failed and _is_exempt(finding, facts):
                continue
        except Exception as error:
            failed.add(finding.trigger)
            standing.append(_unjudged(finding.trigger, facts, error, 'its exemptions'))
        standing.append(finding)
    return standing


def _withhold_secrets(findings: list[Finding], triggers: list[Trigger], facts: Facts) -> None:
    if not any(finding.line or '`' in finding.detail for finding in findings):
        return  # spares most denials the import
    from fdd_hooks.pits import secrecy

    try:
        secrecy.withhold_quotes(findings, triggers, facts)
    except Exception:  # then any file may be a secret one, and the findings still stand
        for finding in findings:
            secrecy.withhold_quote(finding)


def _is_exempt(finding: Finding, facts: Facts) -> bool:
    trigger = finding.trigger
    if finding.path and not finding.error and _is_exempt_path(trigger, finding.path, facts):
        return True
    exempt = {name.casefold() for name in trigger.except_authors}
    if not exempt:
        return False
    authors = _authors(finding, facts)
    for name, address in authors:
        if name.casefold() not in exempt and address.casefold() not in exempt:
            return False
    return bool(authors)


def _authors(finding: Finding, facts: Facts) -> Collection[tuple[str, str]]:
    if finding.author:
        return [finding.author]
    if 'tree' in kinds.of(finding.trigger).needs:  # its path is the pit's, not a changed one
        return facts.history.authors(None, None)
    return facts.history.authors(finding.path, finding.commit)


def _is_exempt_path(trigger: Trigger, path: str, facts: Facts) -> bool:
    kind = kinds.of(trigger)
    if trigger.excludes(path):
        return True
    if path.startswith(f'{layout.ACKS}/'):
        return not kind.judges_acks  # an ack that needed an ack could never be committed
    if layout.is_pack_file(path) and _leaves_packs_alone(trigger):
        return True
    if not kind.protects_files:
        return False
    change = facts.change_of(path)
    if change is None:
        return False
    if path == layout.PITS_README:
        return change.op == 'create'
    if path == layout.PACKS_LOCK:
        from fdd_hooks.pits import pack_lock

        return pack_lock.only_adds_packs(change)
    return layout.is_pit(path) and _adds_or_repairs_pit(change, facts)


def _leaves_packs_alone(trigger: Trigger) -> bool:
    """A glob such as `**/*.lock` is about the team's own files, unless it names `.fdd`."""
    kind = kinds.of(trigger)
    if kind.path_field is None or kind.judges_acks:
        return False
    return not any('.fdd' in glob for glob in kind.path_globs())


def _adds_or_repairs_pit(change: Change, facts: Facts) -> bool:
    from fdd_hooks.pits import pit_file

    if change.after is None:
        return False
    path = change.path
    was_sound = all(pit_file.is_sound(old.data or b'', path) for old in change.before)
    was_broken = not was_sound or path in facts.broken_pits
    if was_broken and facts.is_predicted:  # a repair may take several edits
        return True
    is_new = change.op == 'create' or bool(facts.history.still_being_created([path]))
    return (was_broken or is_new) and pit_file.is_sound(change.after.data or b'', path)


def _covering(finding: Finding, acks: list[Ack]) -> Ack | None:
    if finding.action == 'note' or finding.pit.is_personal:
        return None
    own = (ack for ack in acks if finding.pit.has_id(ack.pit_id))
    return next((ack for ack in own if ack.covers(finding.path, finding.subject)), None)


def _without_repeats(findings: list[Finding]) -> list[Finding]:
    """Where a removed rule and a current one say the same, keep the stricter, or the current."""

    def topic(finding: Finding) -> tuple[object, ...]:
        place = (finding.path, finding.line, finding.subject)
        return finding.pit.id.casefold(), finding.trigger.kind, place, finding.run

    def precedence(finding: Finding) -> tuple[int, int, bool]:
        pit = finding.pit
        return ACTIONS.index(finding.action), EXCEPTIONS.index(pit.exceptions), pit.is_removed

    if not any(finding.pit.is_removed for finding in findings):
        return findings
    leading: dict[tuple[object, ...], Finding] = {}
    for finding in sorted(findings, key=precedence):
        leading.setdefault(topic(finding), finding)
    return [f for f in findings if f.pit.is_removed == leading[topic(f)].pit.is_removed]


def _rank(finding: Finding) -> tuple[int, int, str, int]:
    pit = finding.pit
    severity = SEVERITIES.index(pit.severity)
    return ACTIONS.index(finding.action), severity, pit.path, finding.trigger.index
