"""The words for findings, which every format and the agent gate share."""

from __future__ import annotations

from fdd_hooks import kinds
from fdd_hooks.kinds import shared
from fdd_hooks.model import is_of_a_pack
from fdd_hooks.pits import layout, overriding
from fdd_hooks.support import text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from fdd_hooks.model import Finding, Override, Pit, Problem, Weakening
    from fdd_hooks.pits.acks import Ack
    from fdd_hooks.reports import AddedIgnore

RULES_FIRST = 'Merge the change to the rules by itself first, with no other file in it.'
_MOST_PLACES = 8
_MOST_STEPS = 6
_MOST_MESSAGE_LINES = 12
_MOST_OUTPUT_LINES = 40
_MOST_SOURCES = 3
_LONGEST_LINE = 600
_LONGEST_CITATION = 300
_LABELS = {
    'block': 'blocked',
    'ask': 'needs approval',
    'confirm': 'confirm',
    'warn': 'warning',
    'note': 'note',
}


def grouped(findings: Iterable[Finding]) -> list[list[Finding]]:
    """One group for each trigger, action and message, in the order given."""
    groups: dict[tuple[object, ...], list[Finding]] = {}
    for finding in findings:
        key = (finding.trigger, finding.action, finding.run, finding.is_notice, finding.message)
        groups.setdefault(key, []).append(finding)
    return list(groups.values())


def label(finding: Finding) -> str:
    is_requirement = kinds.of(finding.trigger).has_requirements
    if finding.action == 'warn' and is_requirement and not finding.next_step:
        return 'reminder'
    return _LABELS[finding.action]


def name(pit: Pit) -> str:
    words = pit.id if pit.title == pit.id else f'{pit.title} [{pit.id}]'
    return f'{words} (personal)' if pit.is_personal else words


def where(finding: Finding) -> str:
    if finding.line:
        return f'{finding.path}:{finding.line}'
    return finding.path or ''


def place(finding: Finding) -> str:
    return ': '.join(filter(None, (where(finding), finding.detail)))


def advice(group: list[Finding]) -> list[str]:
    """The message, the root cause, the pit's steps, source and owner, and what to do next."""
    first, pit = group[0], group[0].pit
    lines = [line for line in text.lines(first.message) if line.strip()]
    if len(lines) > _MOST_MESSAGE_LINES and first.action != 'note':
        lines[_MOST_MESSAGE_LINES:] = [f'(more in {pit.path})']
    if pit.root_cause:
        lines.append(f'Cause: {" ".join(pit.root_cause.split())}')
    lines += [f'- {" ".join(step.split())}' for step in pit.steps[:_MOST_STEPS]]
    lines += citation(pit, lines)
    lines += _ignored_folder(pit)
    lines += _overrides_of(first)
    refused_acks = dict.fromkeys(finding.refused_ack for finding in group)
    lines += [refused_ack(path, pit) for path in refused_acks if path]
    if pit.is_removed and not pit.takes_acks():
        lines.append(
            'This change removes or may loosen that rule, so it still applies to it, with no '
            f'exception. {RULES_FIRST}'
        )
    elif pit.is_removed:
        lines.append(
            'This change removes or may loosen that rule, so it still applies to it until a person '
            f'runs: {shared.ack_command(first.trigger)}'
        )
    next_steps = list(dict.fromkeys(finding.next_step for finding in group if finding.next_step))
    return lines + [f'Next: {next_step}' for next_step in next_steps[:_MOST_PLACES]]


def _ignored_folder(pit: Pit) -> list[str]:
    """Why a pit with a `within` holds outside that folder."""
    if placed := pit.in_its_folder():
        cause = f'git tracks no folder `{text.printable(placed.within)}`'
    elif 'within_fault' in pit.record:
        cause = 'it does not name one folder'
    else:
        return []
    words = f'This pit holds in the whole repository: its `within` is ignored, since {cause}.'
    if pit.is_removed:
        return [words]
    if layout.pack_of(pit.path):
        return [f'{words} A person can turn it off under `overrides` in {layout.CONFIG}.']
    return [f'{words} A person can name the right folder in {pit.path}.']


def _overrides_of(finding: Finding) -> list[str]:
    pit = finding.pit
    lines = []
    if lapsed := pit.lapsed_override:
        result = '' if pit.override else ', so this pit holds in full'
        lines.append(f'{overriding.lapse(lapsed)}{result}.')
    if pit.refused_override:
        lines.append(overriding.refusal(pit.refused_override, [pit]))
    if not pit.override:
        return lines
    if not is_of_a_pack(pit.override):
        lines.append(f'Overridden: {override(pit.override)}')
        if finding.action not in ('warn', 'note') or 'action' not in pit.override:
            lines += filter(None, [overriding.outranking(pit)])
    elif finding.action != 'note':
        lines.append(overridden(pit))
    return lines


def refused_ack(path: str, pit: Pit) -> str:
    return f'The ack {path} does not count for {pit.id} (`exceptions: none`). Remove it.'


def citation(pit: Pit, said: Sequence[str] = ()) -> list[str]:
    """Where the rule is written, and whom to ask. A quote that is among `said` is not repeated."""
    lines = []
    for source in pit.sources:
        file, quote = source['file'], text.shorten(source['quote'], _LONGEST_CITATION)
        is_repeat = _bare(source['quote']) in _bare(' '.join(said))
        if file:
            file = text.shorten(file, _LONGEST_CITATION)
            lines.append(f'Source: {file}' if is_repeat else f'Source: {file}: "{quote}"')
        elif not is_repeat:
            lines.append(f'Source: {quote}')
    lines = list(dict.fromkeys(lines))
    if len(lines) > _MOST_SOURCES:
        lines[_MOST_SOURCES:] = [f'({len(lines) - _MOST_SOURCES} more in {pit.path})']
    if pit.owner:
        lines.append(f'Owner: {text.shorten(pit.owner, _LONGEST_CITATION)}')
    return list(map(text.printable, lines))


def _bare(words: str) -> str:
    """Without letter case, wrapping, emphasis and punctuation, and with a space at each end."""
    kept = (word.strip('*_`"\'.,:;!()') for word in words.casefold().split())
    return f' {" ".join(filter(None, kept))} '


def _folded(all_places: Iterable[str], folds: bool) -> list[str]:
    places = list(dict.fromkeys(all_places))
    if folds and len(places) > _MOST_PLACES + 1:
        places[_MOST_PLACES:] = [f'and {len(places) - _MOST_PLACES} more']
    return places


def excused(ack: Ack, findings: list[Finding], *, folds: bool = True) -> list[str]:
    reason = f'Reason: {" ".join(ack.reason.split())} ({ack.path})'
    places = _folded((finding.path or finding.detail for finding in findings), folds)
    return [text.inert(line) for line in (*places, reason)]


def ignored(ignore: AddedIgnore) -> str:
    pit = ignore.pit
    if pit is None:
        written = f' ({ignore.reason})' if ignore.reason else ''
        cause = 'it names no pit that looks at this file'
        return f'This change adds an `fdd: ignore`{written} that exempts nothing: {cause}.'
    words = f'This change adds an `fdd: ignore` for {name(pit)}'
    if pit.exceptions:
        words += f', which does not count (`exceptions: {pit.exceptions}`)'
    if ignore.reason:
        return f'{words}. Reason: {ignore.reason}'
    return f'{words}. It gives no reason.'


def weakened(weakening: Weakening) -> str:
    words = f'This change {weakening.what}'
    cause = weakening.override
    if cause and is_of_a_pack(cause):
        return f'{words} `{cause["id"]}`: {override(cause)}'
    if weakening.pit:
        words += f' {name(weakening.pit)}'
    if cause and 'until' in cause:
        words += f' until {cause["until"]}'
    if weakening.reason:
        return f'{words}. Reason: {weakening.reason}'
    return f'{words}.'


def override(given: Override) -> str:
    parts = []
    if 'action' in given:
        parts.append(f'action {given["action"]}')
    if 'exclude' in given:
        parts.append(f'exclude {", ".join(given["exclude"])}')
    if 'gates' in given:
        parts.append(f'gates {", ".join(given["gates"])}')
    if 'until' in given:
        parts.append(f'until {given["until"]}')
    return f'{"; ".join(parts)}. Reason: {given["reason"]}'


def overridden(pit: Pit) -> str:
    """The same for all the pits under one `PACK/*`."""
    given = pit.override
    assert given
    if not is_of_a_pack(given):
        return f'{name(pit)} is overridden: {override(given)}'
    state = 'on trial' if overriding.is_trial(given) else 'overridden'
    return f'The pack `{given["id"]}` is {state}: {override(given)}'


def body(group: list[Finding], *, folds: bool = True) -> list[str]:
    places = _folded(map(place, group), folds)
    output = text.lines(group[0].output)
    if len(output) > _MOST_OUTPUT_LINES:
        half = _MOST_OUTPUT_LINES // 2
        output[half:-half] = [f'({len(output) - 2 * half} lines left out)']
    quoted = [f'| {text.shorten(line.expandtabs(4), _LONGEST_LINE)}' for line in output]
    return [text.inert(line) for line in (*places, *quoted, *advice(group))]


def heading(group: list[Finding]) -> str:
    return text.inert(f'{label(group[0])}: {name(group[0].pit)}')


def unenforced(problem: Problem) -> str:
    return text.inert(f'fdd: skipped until fixed: {problem}')


def paragraphs(findings: Iterable[Finding]) -> str:
    """For an agent, and for the person who watches it."""
    alike: dict[tuple[object, ...], list[Finding]] = {}  # two triggers of a pit may say the same
    for group in grouped(findings):
        first = group[0]
        key = (first.pit, heading(group), first.message, first.run, first.is_notice)
        alike.setdefault(key, []).extend(group)
    sections = []
    for group in alike.values():
        sections.append('\n  '.join([f'fdd {heading(group)}', *body(group)]))
    return '\n\n'.join(sections)
