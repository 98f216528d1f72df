"""How a kind that scans files goes through them: which files, which lines, and the exemptions."""

from __future__ import annotations

from fdd_hooks.kinds.kind import Field
from fdd_hooks.model import Finding, Trigger
from fdd_hooks.repo import new_matches
from fdd_hooks.support import text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from fdd_hooks.facts import Facts
    from fdd_hooks.repo.change import Change, FileContent
    from fdd_hooks.repo.new_matches import Finder, LineSpan

FIELDS = {
    'scope': Field('globs', 'scan only these files'),
    'only_new': Field('flag', 'judge only the lines added since the base'),
}
# What `fdd generate` writes in an agent's dot-folder. A team could not fix a hit there.
_GENERATED = ('/skills/fdd-record-pit/SKILL.md', '/plugins/fdd-hooks.js')
_MARKER = 'fdd: ignore'
_FOR_OLD_TEXT = (
    'This is older than the change. Fix it, or give the trigger `only_new: true` to judge only '
    'new lines, or `gates: [agent, commit]` to leave CI out.'
)


def is_scanned(path: str) -> bool:
    is_generated = path.startswith('.') and path.endswith(_GENERATED)
    return not (is_generated or path.startswith('.fdd/'))


def is_text(path: str, content: FileContent) -> bool:
    return content.derived(_holds_its_text, path)


def _holds_its_text(content: FileContent, path: str) -> bool:
    return content.is_text(path) and not content.is_lfs_pointer()


def files_in_scope(trigger: Trigger, facts: Facts) -> Iterator[tuple[str, FileContent]]:
    paths: Iterable[str] = facts.files
    if scope := trigger.get('scope'):
        paths = facts.files_near(scope)
    for path in paths:
        if is_scanned(path) and trigger.covers('scope', path):
            yield path, facts.files[path]


def judges_old_text(trigger: Trigger, facts: Facts) -> bool:
    if trigger.pit.is_removed:  # it judges only what the change that removes it adds
        return False
    return facts.is_whole and not trigger.get('only_new') and not trigger.get('operations')


def counted_change(trigger: Trigger, facts: Facts, path: str) -> Change | None:
    change = facts.change_of(path)
    operations = trigger.get('operations')
    if change is None or not operations:
        return change
    operation = 'update'
    # To CI, an update of a file that is new since the base is part of its creation.
    if change.op == 'create' or facts.history.still_being_created([path]):
        operation = 'create'
    return change if operation in operations else None


def findings(
    trigger: Trigger,
    facts: Facts,
    path: str,
    content: FileContent,
    find: Finder,
    *,
    are_blocks: bool = False,
    suits_any_file: bool = False,
) -> Iterator[Finding]:
    """One for each match that is new, or for each at all where old text is judged too.

    With `are_blocks` a match may be a whole function, which an edit inside does not make new.
    Unless `find` suits any file, a match can move only between files of one type.
    """

    def find_unexempt(some: FileContent) -> list[LineSpan]:
        return [span for span in find(some) if not _is_exempt_span(trigger, some, span)]

    def is_source(other: str) -> bool:
        is_alike = suits_any_file or _file_type(other) == _file_type(path)
        return is_alike and is_scanned(other) and trigger.covers('scope', other)

    def has_moved_here(span: LineSpan) -> bool:
        from fdd_hooks.kinds.shared import moves

        words = new_matches.unindented(content, span)
        moved = facts.derived(moves.Moves)
        return moved.claim(trigger, (path, span), words, find_unexempt, is_source)

    content = content.as_scanned(path)
    spans = find_unexempt(content)
    if not spans:
        return
    change = counted_change(trigger, facts, path)
    new = set()
    if change and not change.hides_its_lines():
        earlier = [version.as_scanned(path) for version in change.earlier_versions()]
        new = set(new_matches.absent_from(earlier, content, spans, find_unexempt))
        if are_blocks:
            new = _starting_anew(new, earlier, content, find_unexempt)
        new = {span for span in sorted(new) if not has_moved_here(span)}
    marker = f'`{_MARKER} {trigger.pit.id}`'
    next_step = f'Fix it, or exempt the line with a comment that holds {marker}.'
    if trigger.pit.is_personal:
        next_step = 'Do not work around this rule.'
    elif facts.gate == 'agent':
        next_step = f'Do not work around this rule. Only a person can exempt a line, with {marker}.'
    by_place: dict[LineSpan, LineSpan] = {}  # a notebook shows each line of a cell twice
    for span in sorted(spans, key=lambda span: span not in new):
        first, last = map(content.line_in_file, span)
        by_place.setdefault((first, last), span)
    for (line, _), span in sorted(by_place.items()):
        shown = text.shorten(''.join(content.lines[span[0] - 1 : span[0]]).strip(), 120)
        if span in new:
            yield Finding(trigger, path, shown, line=line, next_step=next_step)
        elif judges_old_text(trigger, facts):
            yield old_finding(trigger, path, shown, line)


def _file_type(path: str) -> str:
    """The extension, or a name such as Makefile."""
    return path.rpartition('/')[2].rpartition('.')[2]


def _starting_anew(
    spans: set[LineSpan], earlier: Sequence[FileContent], content: FileContent, find: Finder
) -> set[LineSpan]:
    """Those that do not start as an earlier match did, with the same line above."""

    def start(span: LineSpan) -> LineSpan:
        first, _ = span
        return max(first - 1, 1), first

    def find_starts(version: FileContent) -> list[LineSpan]:
        return [start(span) for span in find(version)]

    starts = find_starts(content)
    new = set(new_matches.absent_from(earlier, content, starts, find_starts))
    return {span for span in spans if start(span) in new}


def old_finding(trigger: Trigger, path: str, detail: str, line: int | None = None) -> Finding:
    finding = Finding(trigger, path, detail, line=line, next_step=_FOR_OLD_TEXT)
    finding.is_old = True
    return finding


def is_exempt(trigger: Trigger, line: str) -> bool:
    _, marker, rest = line.casefold().replace('fdd:ignore', _MARKER).partition(_MARKER)
    if not marker or trigger.pit.is_personal:
        return False
    pit_id = trigger.pit.id.casefold()
    pieces = f'{rest} '.replace('-->', ' ').split(pit_id)
    for index in range(len(pieces) - 1):
        before, after = pieces[index : index + 2]
        is_whole_word = _is_edge(before[-1:]) and _is_edge(after[:1])
        if is_whole_word and not _is_half_of_an_id(before, pit_id, after, trigger.pit.packs):
            return True
    return False


def _is_exempt_span(trigger: Trigger, content: FileContent, span: LineSpan) -> bool:
    first, last = span
    return any(is_exempt(trigger, line) for line in content.lines[first - 1 : last])


def _is_half_of_an_id(before: str, word: str, after: str, packs: list[str]) -> bool:
    """A slash after a pack's name joins `NAME/ID`. Any other separates two ids."""
    if word in packs and after.startswith('/') and after[1:2].isalnum():
        return True
    heads = (before.removesuffix(f'{name}/') for name in packs)
    return any(head != before and _is_edge(head[-1:]) for head in heads)


def _is_edge(char: str) -> bool:
    return not char.isalnum() and char not in '-_'
