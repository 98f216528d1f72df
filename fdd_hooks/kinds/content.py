"""content: object to forbidden text, and to a file that lacks required text."""

from __future__ import annotations

from fdd_hooks.kinds import shared
from fdd_hooks.kinds.kind import Field, Kind
from fdd_hooks.kinds.shared import scanning
from fdd_hooks.model import OPERATIONS, Finding, Trigger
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


class Content(Kind):
    title = 'forbidden and required text'
    summary = 'Files are free of forbidden text, or have required text.'
    fields = {
        'pattern': Field('line pattern', 'no line matches this'),
        'must_match': Field('line pattern', 'what is required, rather than forbidden'),
        'multiline': Field('flag', 'the pattern may span lines'),
        'operations': shared.OPERATIONS_FIELD,
        **scanning.FIELDS,
    }
    required = (('pattern', 'must_match'),)
    needs = ('files',)
    flag = '--content'
    main_field = 'pattern'
    example_form = '`create PATH` with its text below, each line after a `+`'
    path_field = 'scope'

    def describe(self, trigger: Trigger) -> str:
        return (
            f'{shared.text_rules(trigger)} in {shared.listed(trigger.get("scope", ["any file"]))}'
        )

    def judge(self, trigger: Trigger, facts: Facts) -> Iterator[Finding]:
        forbidden = trigger.pattern('pattern')
        required = trigger.pattern('must_match')

        def find(content: FileContent) -> list[LineSpan]:
            assert forbidden
            return _spans(forbidden, content, trigger.get('multiline', False))

        for path, content in scanning.files_in_scope(trigger, facts):
            if not scanning.is_text(path, content):
                continue
            found: list[Finding] = []
            scanned = content.as_scanned(path)
            if forbidden and forbidden.may_match(scanned.folded):
                found += scanning.findings(trigger, facts, path, content, find, pattern=forbidden)
            if required and not _satisfies(trigger, required, scanned):
                found += _lacking(trigger, facts, path, required)
            if found and facts.is_predicted and facts.history.ignored([path]):
                continue  # no commit will hold what an agent writes to an ignored file
            yield from found

    def validate(self, trigger: Trigger) -> Iterator[tuple[str, str]]:
        if trigger.get('operations') == ['delete']:
            yield (
                'operations',
                'a deleted file has no lines to judge. Use `protect` with `removed`.',
            )
        pattern = trigger.pattern('pattern')
        if pattern and not trigger.get('multiline') and _needs_line_break(pattern):
            fix = 'Add `multiline: true`.'
            yield 'pattern', f'it needs a line break, but sees one line at a time. {fix}'

    def prefilter(self, trigger: Trigger) -> list[Prefilter]:
        conditions = [self.path_condition(trigger, 'written')]
        pattern = trigger.pattern('pattern')
        if pattern and not trigger.get('must_match'):
            conditions += [('text', group) for group in pattern.literals]
            if not trigger.get('multiline'):  # so that an old match costs other edits nothing
                conditions += [('edited lines', group) for group in pattern.literals]
        return [tuple(conditions)]

    def can_judge(self, trigger: Trigger, case: ExampleCase) -> bool:
        return _shows_text(trigger, case) or case.writes_a_file()

    def case_of_text(self, trigger: Trigger, example: str) -> ExampleCase | None:
        from fdd_hooks.kinds.shared.example_case import Edit, ExampleCase, of_steps, sample_path

        path = sample_path(trigger, 'scope')
        steps = of_steps(example)
        if path is None or (steps and _shows_text(trigger, steps)):
            return None
        operation = 'create' if 'create' in trigger.get('operations', OPERATIONS) else 'update'
        return ExampleCase([Edit(operation, path, [f'+{line}' for line in example.split('\n')])])

    def is_about(self, trigger: Trigger, path: str, content: FileContent) -> bool:
        return scanning.is_scanned(path) and super().is_about(trigger, path, content)


def _shows_text(trigger: Trigger, case: ExampleCase) -> bool:
    may_lack_text = any(edit.op == 'create' or edit.has('-') for edit in case.edits)
    return case.adds_lines() or (may_lack_text and 'must_match' in trigger.fields)


def _needs_line_break(pattern: Pattern) -> bool:
    return any(all('\n' in literal for literal in group) for group in pattern.literals)


def _spans(pattern: Pattern, content: FileContent, multiline: bool) -> list[LineSpan]:
    if not multiline:
        return new_matches.on_lines(pattern, content)
    if not content.text:
        return []
    return list(dict.fromkeys(pattern.matching_spans(content.text)))


def _satisfies(trigger: Trigger, required: Pattern, content: FileContent) -> bool:
    if required.is_in(content.text):
        return True
    if 'fdd:' not in content.folded:
        return False
    return any(scanning.is_exempt(trigger, line) for line in content.lines)


def _lacking(trigger: Trigger, facts: Facts, path: str, required: Pattern) -> Iterator[Finding]:
    detail = f'lacks /{required.typed}/'
    change = scanning.counted_change(trigger, facts, path)
    earlier = scanning.earlier_texts(trigger, change) if change else []
    if change and all(_satisfies(trigger, required, old) for old in earlier):
        yield Finding(trigger, path, detail, next_step='Add the missing text.')
    elif scanning.judges_old_text(trigger, facts):
        yield scanning.old_finding(trigger, path, detail)


KIND = Content()
