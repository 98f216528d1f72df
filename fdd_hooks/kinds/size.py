"""size: object to a file that grows past a limit, or further past it than it is in the base."""

from __future__ import annotations

from fdd_hooks import fields
from fdd_hooks.kinds import shared
from fdd_hooks.kinds.shared import scanning
from fdd_hooks.model import Finding
from fdd_hooks.repo import git
from fdd_hooks.repo.change import FileContent
from fdd_hooks.support import text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator

    from fdd_hooks.facts import Facts
    from fdd_hooks.kinds.shared.example_case import ExampleCase
    from fdd_hooks.model import Trigger
    from fdd_hooks.repo.change import Change

    Measure = Callable[[FileContent, str], int]  # of a version, and its path


class Size(scanning.ScopedKind):
    title = 'file sizes'
    summary = 'No file passes this limit, and one that is past it in the base does not grow.'
    required = (('max_lines', 'max_bytes'),)
    needs = ('changes', 'files')
    flag = '--max-lines'
    main_field = 'max_lines'
    other_main_field = 'max_bytes'
    example_form = (
        'a size, as in `501 lines`, `create PATH 2 MB` or `update PATH from 600 to 601 lines`'
    )

    max_lines = fields.LineCount('the most lines that a text file may have')
    max_bytes = fields.ByteCount('the most bytes that a file may have, as in 4096 or 500 KB')

    def describe(self) -> str:
        limits = [limit.in_words(limit.most) for limit in _limits(self)]
        files = shared.listed(self.scope) or 'any file'
        return f'{shared.verb(self)} growth past {" or ".join(limits)} in {files}'

    def judge(self, facts: Facts) -> Iterator[Finding]:
        for path in scanning.paths_in_scope(self, scanning.changed_only(facts)):
            change = facts.change_of(path)
            if change is None:  # however large it is, it has not grown
                continue
            content = change.whole_after() or facts.files[path]
            faults = [_fault(self, facts, change, content, limit) for limit in _limits(self)]
            if any(faults) and not _is_spared(self, facts, path, content):
                detail = '; '.join(filter(None, faults))
                if facts.is_predicted:
                    detail = f'would be {detail}'
                yield Finding(self.trigger, path, detail, next_step=_next_step(self, facts, path))
            if content is not facts.files[path]:
                content.release()

    def doubts(self) -> Iterator[tuple[str, str]]:
        for field in (Size.max_lines, Size.max_bytes):
            if self.read(field) == 0 and not self.scope:
                meaning = 'a limit of 0 lets no file at all grow'
                yield field.name, f'{meaning}. Give it a `scope`, or remove `{field.name}`.'

    def can_judge(self, case: ExampleCase) -> bool:
        return any(edit.diff or edit.sizes or edit.op == 'delete' for edit in case.edits)

    def case_of_text(self, example: str) -> ExampleCase | None:
        from fdd_hooks.kinds.shared import samples, sized_examples
        from fdd_hooks.kinds.shared.example_case import Edit, ExampleCase

        other_words, sizes = sized_examples.split(example.strip())
        path = samples.sample_path(self)
        if other_words or sizes is None or path is None:
            return None
        return ExampleCase([Edit('update', path, sizes=sizes)])

    def is_about(self, path: str, content: FileContent) -> bool:
        return scanning.is_scanned(path) and super().is_about(path, content)


class _Limit:
    def __init__(self, most: int, measure: Measure, in_words: Callable[[int], str]) -> None:
        self.most = most
        self.measure = measure
        self.in_words = in_words

    def largest(self, versions: Iterable[FileContent], path: str) -> int:
        return max((self.measure(version, path) for version in versions), default=0)


def _limits(rule: Size) -> list[_Limit]:
    limits = []
    if rule.max_lines is not None:
        limits.append(_Limit(rule.max_lines, _lines, _lines_in_words))
    if rule.max_bytes is not None:
        limits.append(_Limit(rule.max_bytes, _bytes, _bytes_in_words))
    return limits


def _fault(
    rule: Size, facts: Facts, change: Change, content: FileContent, limit: _Limit
) -> str | None:
    """A step that does not grow the file passes, so that one can be cut down in several."""
    path = change.path
    size = limit.measure(content, path)
    if size <= limit.most:
        return None
    # Where a turn kept no copy of the old file, the new one stands in for it.
    earlier = [old for old in _inherited(rule, facts, change) if old is not change.after]
    if facts.is_predicted:  # a predicted edit is in UTF-8, whatever the file is in
        earlier += [FileContent.of(old.text) for old in earlier if _is_text(old, path)]
    if size <= limit.largest(earlier, path):
        return None
    in_base = limit.largest(_in_base(rule, facts, path), path)
    if size <= in_base:
        return None
    words = f'{limit.in_words(size)}, over the limit of {limit.in_words(limit.most)}'
    if in_base > limit.most:
        words += f' and the {limit.in_words(in_base)} that it has in the base'
    return words


def _inherited(rule: Size, facts: Facts, change: Change) -> list[FileContent]:
    if change.op != 'create':
        return list(change.before)
    if not change.other_end():
        return []
    return _versions_of(rule, facts.derived(_sources, rule.trigger).get(change.path))


def _in_base(rule: Size, facts: Facts, path: str) -> list[FileContent]:
    change = facts.derived(_changes_since_base).get(path)
    if change and change.op != 'create':
        return list(change.before)
    return _versions_of(rule, facts.derived(_sources_in_base, rule.trigger).get(path))


def _versions_of(rule: Size, source: Change | None) -> list[FileContent]:
    """A file that comes from where the trigger does not look has none."""
    if source is None or rule.trigger.excludes(source.path):
        return []
    judged = [old for old in source.before if rule.is_about(source.path, old)]
    return [old for old in judged if not scanning.is_spared(rule, old)]


def _sources(facts: Facts, trigger: Trigger) -> dict[str, Change]:
    """Where a file was copied too, only the base can tell which one is the heir."""
    from fdd_hooks.kinds.shared import heirs

    creates = _oversized(Size(trigger), facts.changes)
    found = heirs.sources(creates, facts.changes)
    copied = {change.other_end() for change in creates if change.path not in found}
    return {path: source for path, source in found.items() if source not in copied}


def _sources_in_base(facts: Facts, trigger: Trigger) -> dict[str, Change]:
    """A file that an earlier step moved keeps the allowance, so a later copy has none."""
    changes = facts.derived(_changes_since_base).values()
    if not any(change.op == 'delete' for change in changes):
        return {}
    from fdd_hooks.kinds.shared import heirs

    creates = _oversized(Size(trigger), changes)
    new = {change.path for change in facts.changes if change.op == 'create'}
    creates.sort(key=lambda change: change.path in new)
    claimants = {change.path for change in creates}
    old_names = {path: old for path, old in facts.history.old_names().items() if path in claimants}
    return heirs.sources(creates, changes, old_names)


def _oversized(rule: Size, changes: Iterable[Change]) -> list[Change]:
    """The new files that need an allowance."""
    found = []
    for change in changes:
        path, content = change.path, change.whole_after()
        if change.op != 'create' or not content or rule.trigger.excludes(path):
            continue
        is_over = (limit.measure(content, path) > limit.most for limit in _limits(rule))
        if rule.is_about(path, content) and any(is_over):
            found.append(change)
    return found


def _changes_since_base(facts: Facts) -> dict[str, Change]:
    return {change.path: change for change in facts.history.changes_since_base()}


def _is_spared(rule: Size, facts: Facts, path: str, content: FileContent) -> bool:
    history = facts.history
    if rule.except_generated and _is_text(content, path) and scanning.is_spared(rule, content):
        return True
    if facts.is_predicted and history.ignored([path]):
        return True  # no commit will hold it
    if history.root and git.filters(history.root, [path]).get(path) == 'lfs':
        return True  # the disk has its content, but git gets only a pointer
    return history.is_as_in_base(path)


def _is_text(content: FileContent, path: str) -> bool:
    extent = content.extent()
    return extent is not None and FileContent(lambda: extent.head).is_text(path)


def _is_pointer(content: FileContent) -> bool:
    extent = content.extent()
    return extent is not None and FileContent(lambda: extent.head).is_lfs_pointer()


def _lines(content: FileContent, path: str) -> int:
    extent = content.extent()
    if extent is None or _is_pointer(content) or not _is_text(content, path):
        return 0
    if text.encoding_of(extent.head) != 'utf-8':  # a line feed's byte may be half a letter
        return len(content.lines)
    return extent.lines


def _bytes(content: FileContent, path: str) -> int:
    """A line end is one byte, so that a checkout with CRLF measures as its blob does."""
    extent = content.extent()
    if extent is None or _is_pointer(content):
        return 0
    if extent.crlfs and _is_text(content, path):
        return extent.size - extent.crlfs
    return extent.size


def _lines_in_words(count: int) -> str:
    return text.counted(count, 'line')


def _bytes_in_words(count: int) -> str:
    """Never rounded, or a file could seem to be at its limit."""
    for unit, size in (('GB', 1 << 30), ('MB', 1 << 20), ('KB', 1 << 10)):
        if count and count % size == 0:
            return f'{count // size} {unit}'
    return text.counted(count, 'byte')


def _next_step(rule: Size, facts: Facts, path: str) -> str:
    remedy = 'Make it smaller, or move a part to another file'
    who = 'a person can run' if facts.gate == 'agent' else 'record an exception'
    return shared.or_ack(remedy, f'. If it must grow, {who}', rule.trigger, path)


KIND = Size
