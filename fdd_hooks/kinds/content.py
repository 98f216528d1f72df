"""content: object to forbidden text, and to a file that lacks required text."""

from __future__ import annotations

from fdd_hooks import fields
from fdd_hooks.kinds import shared
from fdd_hooks.kinds.kind import path_condition
from fdd_hooks.kinds.shared import scanning
from fdd_hooks.model import Finding
from fdd_hooks.repo import new_matches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from fdd_hooks.facts import Facts
    from fdd_hooks.kinds.kind import Prefilter
    from fdd_hooks.kinds.shared.example_case import ExampleCase
    from fdd_hooks.repo.change import FileContent
    from fdd_hooks.repo.new_matches import LineSpan
    from fdd_hooks.support.patterns import Pattern


class Content(shared.TextRules, shared.Operations, scanning.Explainable):
    title = 'forbidden and required text'
    summary = 'Files are free of forbidden text, or have required text.'
    required = (('pattern', 'must_match'),)
    needs = ('files',)
    flag = '--content'
    main_field = 'pattern'
    example_form = '`create PATH` with its text below, each line after a `+`'

    pattern = fields.LineRegex('no line matches this', stricter=fields.neither_way)
    multiline = fields.Flag('the pattern may span lines', stricter=fields.neither_way)

    def describe(self) -> str:
        files = shared.listed(self.scope) or 'any file'
        faults = []
        if self.pattern:
            faults.append(f'/{self.pattern.typed}/')
        if self.must_match:
            faults.append(f'the lack of /{self.must_match.typed}/')
        unless = scanning.describe_comment(self)
        return f'{shared.verb(self)} {" or ".join(faults)} in {files}{unless}'

    def judge(self, facts: Facts) -> Iterator[Finding]:
        forbidden = self.pattern
        required = self.must_match

        def find(content: FileContent) -> list[LineSpan]:
            assert forbidden
            return _spans(forbidden, content, self.multiline)

        for path, content in scanning.files_in_scope(self, scanning.worth_scanning(self, facts)):
            if not scanning.is_text(path, content):
                continue
            found: list[Finding] = []
            scanned = content.as_scanned(path)
            if forbidden and forbidden.may_match(scanned.folded):
                found += scanning.findings(self, facts, path, content, find, pattern=forbidden)
            if required and not _satisfies(self, required, scanned):
                found += _lacking(self, facts, path, scanned, required)
            if found and facts.is_predicted and facts.history.ignored([path]):
                continue  # no commit will hold what an agent writes to an ignored file
            yield from found

    def validate(self) -> Iterator[tuple[str, str]]:
        if self.operations == ['delete']:
            yield (
                'operations',
                'a deleted file has no lines to judge. Use `protect` with `removed`.',
            )
        pattern = self.pattern
        if self.unless_comment and not pattern:
            yield 'unless_comment', '`unless_comment` lets a match of `pattern` pass. Add one.'
        if pattern and not self.multiline and _needs_line_break(pattern):
            fix = 'Add `multiline: true`.'
            yield 'pattern', f'it needs a line break, but sees one line at a time. {fix}'

    def doubts(self) -> Iterator[tuple[str, str]]:
        return scanning.comment_doubts(self)

    def prefilter(self) -> list[Prefilter]:
        conditions = [path_condition(self, 'written')]
        pattern = self.pattern
        if pattern and not self.must_match:
            conditions += [('text', group) for group in pattern.literals]
            # So that an old match costs other edits nothing, unless one can take its comment.
            if not self.multiline and not self.unless_comment:
                conditions += [('edited lines', group) for group in pattern.literals]
        return [tuple(conditions)]

    def can_judge(self, case: ExampleCase) -> bool:
        return _shows_text(self, case) or case.writes_a_file()

    def case_of_text(self, example: str) -> ExampleCase | None:
        from fdd_hooks.kinds.shared.example_case import Edit, ExampleCase, of_steps
        from fdd_hooks.kinds.shared.samples import sample_path

        path = sample_path(self)
        steps = of_steps(example)
        if path is None or (steps and _shows_text(self, steps)):
            return None
        operation = 'create' if 'create' in self.operations else 'update'
        return ExampleCase([Edit(operation, path, [f'+{line}' for line in example.split('\n')])])

    def is_about(self, path: str, content: FileContent) -> bool:
        return scanning.is_scanned(path) and super().is_about(path, content)


def _shows_text(rule: Content, case: ExampleCase) -> bool:
    may_lack_text = any(edit.op == 'create' or edit.has('-') for edit in case.edits)
    return case.adds_lines() or (may_lack_text and rule.must_match is not None)


def _needs_line_break(pattern: Pattern) -> bool:
    return any(all('\n' in literal for literal in group) for group in pattern.literals)


def _spans(pattern: Pattern, content: FileContent, multiline: bool) -> list[LineSpan]:
    if not multiline:
        return new_matches.on_lines(pattern, content)
    if not content.text:
        return []
    return list(dict.fromkeys(pattern.matching_spans(content.text)))


def _satisfies(rule: Content, required: Pattern, content: FileContent) -> bool:
    if required.is_in(content.text):
        return True
    if 'fdd:' not in content.folded:
        return False
    return any(scanning.is_exempt(rule.trigger, line) for line in content.lines)


def _lacking(
    rule: Content, facts: Facts, path: str, content: FileContent, required: Pattern
) -> Iterator[Finding]:
    from fdd_hooks.kinds.shared import ignores

    detail = f'lacks /{required.typed}/'
    is_refused = bool(ignores.refused_lines(content, rule.trigger.pit))
    change = scanning.counted_change(rule, facts, path)
    earlier = scanning.earlier_texts(rule, change) if change else []
    if change and all(_satisfies(rule, required, old) for old in earlier):
        next_step = 'Add the missing text.'
        if is_refused:
            next_step += f' {ignores.refusal(rule.trigger)}'
        yield Finding(rule.trigger, path, detail, next_step=next_step)
    elif scanning.judges_old_text(rule, facts):
        yield scanning.old_finding(rule.trigger, path, detail, is_refused=is_refused)


KIND = Content
