"""How a kind that scans files goes through them: which files, which lines, and the exemptions."""

from __future__ import annotations

from fdd_hooks import fields
from fdd_hooks.kinds.kind import Kind
from fdd_hooks.kinds.shared import Operations
from fdd_hooks.model import Finding, Trigger
from fdd_hooks.support import shortcuts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from fdd_hooks.facts import Facts
    from fdd_hooks.kinds.shared.hits import CodeReader, HitFinder
    from fdd_hooks.repo.change import Change, FileContent
    from fdd_hooks.repo.new_matches import Finder, LineSpan
    from fdd_hooks.support.patterns import Pattern

# What `fdd generate` writes in an agent's dot-folder. A team could not fix a hit there.
_GENERATED = ('/skills/fdd-record-pit/SKILL.md', '/plugins/fdd-hooks.js')
_FOR_OLD_TEXT = (
    'This is older than the change. Fix it, or give the trigger `only_new: true` to judge only '
    'new lines, or `gates: [agent, commit]` to leave CI out.'
)


class ScopedKind(Kind):
    scope = fields.Paths('scan only these files')
    except_generated = fields.Flag(
        'leave out a file whose header says that it is generated', stricter=fields.neither_way
    )


class ScanningKind(ScopedKind):
    only_new = fields.Flag('judge only the lines added since the base', stricter=fields.neither_way)


class Explainable(ScanningKind):
    unless_comment = fields.LineRegex(
        'a match passes if a comment on its line, or just above it, has this',
        stricter=fields.when_absent,
    )


def describe_comment(rule: Explainable) -> str:
    """The words that follow the rule's own."""
    wanted = rule.unless_comment
    return f', unless a comment there has /{wanted.typed}/' if wanted else ''


def comment_doubts(rule: Explainable) -> Iterator[tuple[str, str]]:
    if rule.unless_comment and rule.unless_comment.is_in(''):
        cause = '`unless_comment` matches empty text, so any comment will do'
        yield 'unless_comment', f'{cause}. Name its words, or write `\\S` to ask for some.'


def is_scanned(path: str) -> bool:
    is_generated = path.startswith('.') and path.endswith(_GENERATED)
    return not (is_generated or path.startswith('.fdd/'))


def is_text(path: str, content: FileContent) -> bool:
    return content.derived(_holds_its_text, path)


def _holds_its_text(content: FileContent, path: str) -> bool:
    return content.is_text(path) and not content.is_lfs_pointer()


def paths_in_scope(rule: ScopedKind, facts: Facts) -> Iterator[str]:
    paths: Iterable[str] = facts.files
    if paths and rule.scope:
        paths = facts.files_near(rule.scope)
    return (path for path in paths if is_scanned(path) and rule.covers(path))


def worth_scanning(rule: ScanningKind, facts: Facts) -> Facts:
    """A rule that spares old text finds nothing in a file that the change leaves alone."""
    return facts if judges_old_text(rule, facts) else changed_only(facts)


def changed_only(facts: Facts) -> Facts:
    if not facts.is_whole or shortcuts.judges_all():
        return facts
    return facts.only_files(_is_changed)


def _is_changed(facts: Facts, path: str) -> bool:
    return facts.change_of(path) is not None


def files_in_scope(rule: ScanningKind, facts: Facts) -> Iterator[tuple[str, FileContent]]:
    for path in paths_in_scope(rule, facts):
        content = facts.files[path]
        if not is_spared(rule, content):
            yield path, content


def is_spared(rule: ScopedKind, content: FileContent) -> bool:
    if not rule.except_generated:
        return False
    from fdd_hooks.kinds.shared import generated

    return content.derived(generated.is_generated)


def _is_judged(rule: ScopedKind, path: str, content: FileContent) -> bool:
    if rule.trigger.excludes(path) or is_spared(rule, content):
        return False
    return rule.is_about(path, content)


def judges_old_text(rule: ScanningKind, facts: Facts) -> bool:
    if rule.trigger.pit.is_removed:  # it judges only what the change that removes it adds
        return False
    return facts.is_whole and not rule.only_new and not rule.trigger.has(Operations.operations)


def counted_change(rule: ScanningKind, facts: Facts, path: str) -> Change | None:
    change = facts.change_of(path)
    if change is None or not rule.trigger.has(Operations.operations):
        return change
    operation = 'update'
    # To CI, an update of a file that is new since the base is part of its creation.
    if change.op == 'create' or facts.history.still_being_created([path]):
        operation = 'create'
    return change if operation in rule.read(Operations.operations) else None


def findings(
    rule: ScanningKind,
    facts: Facts,
    path: str,
    content: FileContent,
    find: Finder,
    *,
    code: CodeReader | None = None,
    pattern: Pattern | None = None,
    are_blocks: bool = False,
) -> Iterator[Finding]:
    """One for each match that is new, or for each at all where old text is judged too.

    A hit stays old while its `code` does, or what `pattern` matches, or else its lines.
    With `are_blocks` a match may be a whole function, which an edit inside does not make new.
    """

    stored = content
    wanted = rule.read(Explainable.unless_comment)

    def find_unexempt(some: FileContent) -> list[LineSpan]:
        spans = find(some)
        if spans and wanted:
            from fdd_hooks.kinds.shared import explained

            spans = explained.unexplained(spans, some, explained.syntax_of(path, stored), wanted)
        if not spans:
            return []
        from fdd_hooks.kinds.shared import ignores

        exempt = some.derived(ignores.exempt_lines, rule.trigger.pit)
        return [(first, last) for first, last in spans if exempt.isdisjoint(range(first, last + 1))]

    content = content.as_scanned(path)
    spans = find_unexempt(content)
    if not spans:
        return
    from fdd_hooks.kinds.shared import ignores
    from fdd_hooks.support import masking

    change = counted_change(rule, facts, path)
    new = set()
    if change and not change.hides_its_lines():
        from fdd_hooks.kinds.shared import hits

        finder = hits.HitFinder(find_unexempt, code, pattern, are_blocks)
        new = _new_spans(rule, facts, change, content, spans, finder)
    refused = content.derived(ignores.refused_lines, rule.trigger.pit)
    by_place: dict[LineSpan, LineSpan] = {}  # a notebook shows each line of a cell twice
    for span in sorted(spans, key=lambda span: span not in new):
        first, last = map(content.line_in_file, span)
        by_place.setdefault((first, last), span)
    for (line, _), span in sorted(by_place.items()):
        start, end = span
        is_refused = not refused.isdisjoint(range(start, end + 1))
        shown = masking.quote(''.join(content.lines[start - 1 : start]).strip(), 120)
        if span in new:
            next_step = _next_step(rule, facts, is_refused)
            yield Finding(rule.trigger, path, shown, line=line, next_step=next_step)
        elif judges_old_text(rule, facts):
            yield old_finding(rule.trigger, path, shown, line, is_refused=is_refused)


def _new_spans(
    rule: ScanningKind,
    facts: Facts,
    change: Change,
    content: FileContent,
    spans: list[LineSpan],
    finder: HitFinder,
) -> set[LineSpan]:
    from fdd_hooks.kinds.shared import moves

    new = finder.new_hits(content, spans, earlier_texts(rule, change))
    if not new:
        return set()

    def is_source(path: str, version: FileContent) -> bool:
        return _is_judged(rule, path, version)

    moved = facts.derived(moves.Moves)
    left = moved.unclaimed(rule.trigger, change.path, content, new, finder, is_source)
    return {hit.span for hit in left}


def earlier_texts(rule: ScanningKind, change: Change) -> list[FileContent]:
    """As they are scanned."""
    path = _origin(change).path
    return [version.as_scanned(path) for version in earlier_versions(rule, change)]


def earlier_versions(rule: ScopedKind, change: Change) -> list[FileContent]:
    """A file that comes from where the trigger does not look has none."""
    source = _origin(change)
    if source is change:
        return list(change.before)
    return [old for old in source.before if _is_judged(rule, source.path, old)]


def _origin(change: Change) -> Change:
    """The other end of a rename, or else the change itself."""
    return (change.op == 'create' and change.other_end()) or change


def _next_step(rule: ScanningKind, facts: Facts, is_refused: bool) -> str:
    from fdd_hooks.kinds.shared import ignores

    wanted = rule.read(Explainable.unless_comment)
    if not wanted:
        return ignores.next_step(rule.trigger, facts.gate, is_refused=is_refused)
    where = 'on its line or just above it'
    step = f'Fix it, or say why in a comment {where} that matches /{wanted.typed}/.'
    return f'{step} {ignores.refusal(rule.trigger)}' if is_refused else step


def old_finding(
    trigger: Trigger, path: str, detail: str, line: int | None = None, *, is_refused: bool = False
) -> Finding:
    from fdd_hooks.kinds.shared import ignores

    next_step = _FOR_OLD_TEXT
    if trigger.pit.exceptions == 'none':
        next_step = 'This is older than the change. Fix it.'
    if is_refused:
        next_step += f' {ignores.refusal(trigger)}'
    finding = Finding(trigger, path, detail, line=line, next_step=next_step)
    finding.is_old = True
    return finding


def is_exempt(trigger: Trigger, line: str) -> bool:
    """Whether the line holds a marker for the trigger's pit."""
    from fdd_hooks.kinds.shared import ignores

    return ignores.has_marker(trigger.pit, line)
