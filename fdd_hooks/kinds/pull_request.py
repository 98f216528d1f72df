"""pull-request: object to a title, a body or labels that hold forbidden text, or lack some."""

from __future__ import annotations

import re
from collections.abc import Iterator

from fdd_hooks import fields
from fdd_hooks.facts import Facts
from fdd_hooks.kinds import shared
from fdd_hooks.model import Finding
from fdd_hooks.repo.pull_requests import PARTS, UNKNOWN, PullRequest
from fdd_hooks.support import markdown, text
from fdd_hooks.support.patterns import Pattern

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.kinds.kind import Prefilter
    from fdd_hooks.kinds.shared.example_case import ExampleCase

_DRAFT_MARK = re.compile(r'(?i)^(draft:|\[draft\]|\(draft\))\s*')
_LOGIN = re.compile(r'[\w-]+(\[bot\])?|\d+\+.*@users\.noreply\.github\.com')


class PullRequestKind(shared.TextRules, shared.WhenChanged):
    title = 'pull requests'
    summary = "A pull request's title, body or labels lack forbidden text, or have required text."
    required = (('part',), ('pattern', 'must_match'))
    needs = ('requests',)
    flag = '--pull-request'
    main_field = 'pattern'
    example_form = 'the text of that part, or a command of `gh pr` or `glab mr`'
    gates = ('agent', 'ci')

    part = fields.Choice('what is judged', PARTS, stricter=fields.neither_way)
    pattern = fields.LineRegex('what is forbidden', stricter=fields.neither_way)

    def describe(self) -> str:
        faults = shared.text_rules(self)
        if self.part == 'labels':
            faults = shared.text_rules(self, 'match', 'lack')
        request = f'a pull request whose {self.part} {faults}'
        return f'{shared.verb(self)} {request}{shared.when_changed(self)}'

    def judge(self, facts: Facts) -> Iterator[Finding]:
        part = self.part
        for request in facts.requests:
            if _is_by_exempt_author(self, request):
                continue
            values = _values(request, part)
            objection = _objection(self, values, request.marks_drafts and part == 'title')
            is_settled = not objection and _is_proven(self, values)
            if is_settled or not shared.holds_for(self, request.changed_paths):
                continue
            if objection:
                finding = Finding(self.trigger, None, objection, next_step=_next_step(self, facts))
                finding.author = _deciding_author(self, request, facts)
                yield finding
            elif part in request.gaps:
                raise request.gaps[part]
            elif request.unread_service:
                detail = f'not judged: {request.unread_service} does not give us the {part}'
                yield Finding(self.trigger, None, detail, action='warn')

    def doubts(self) -> Iterator[tuple[str, str]]:
        if set(self.trigger.gates).isdisjoint(self.gates):
            yield 'gates', 'a commit has no pull request, so this would never fire. Remove `gates`.'

    def prefilter(self) -> list[Prefilter]:
        verbs = ('command', ('create', 'new', 'edit', 'update'))
        return [
            (('command', ('gh',)), ('command', (' pr',)), verbs),
            (('command', ('glab',)), ('command', (' mr',)), verbs),
        ]

    def judges_turns(self) -> bool:
        return False

    def can_judge(self, case: ExampleCase) -> bool:
        return self.part in case.request or case.command is not None

    def case_of_text(self, example: str) -> ExampleCase | None:
        from fdd_hooks.kinds.shared import example_case, samples

        if example.startswith('pr-') and example_case.of_steps(example):  # about another part
            return None
        case = example_case.ExampleCase(samples.supposed_edits(self))
        if example.startswith(('gh pr ', 'glab mr ')):
            case.command = example
        else:
            case.request[self.part] = example
        return case


def _exempt(rule: PullRequestKind) -> set[str]:
    return {name.casefold() for name in rule.trigger.except_authors}


def _is_by_exempt_author(rule: PullRequestKind, request: PullRequest) -> bool:
    return not _exempt(rule).isdisjoint(map(str.casefold, request.author or ()))


def _deciding_author(
    rule: PullRequestKind, request: PullRequest, facts: Facts
) -> tuple[str, str] | None:
    """A request has only a login. For a full name or an address, its commits must decide."""
    others = {name for name in _exempt(rule) if not _LOGIN.fullmatch(name)}
    if request.author and others:
        for author in facts.history.authors(None, None):
            if not others.isdisjoint(map(str.casefold, author)):
                return None
    return request.author


def _values(request: PullRequest, part: str) -> list[str]:
    values = request.parts.get(part, [UNKNOWN])
    return [text.unix_lines(value).replace('\ufeff', '').strip() for value in values]


def _objection(rule: PullRequestKind, values: list[str], marks_drafts: bool) -> str | None:
    part = rule.part
    forbidden = rule.pattern
    for value in values:
        if forbidden and (line := _matching_line(forbidden, value)) is not None:
            noun = 'label' if part == 'labels' else part
            return f'the {noun}: "{_shown(line)}" matches /{forbidden.typed}/'
    required = rule.must_match
    if required is None or any(UNKNOWN in value for value in values):
        return None
    unmarked = [_DRAFT_MARK.sub('', value) for value in values if marks_drafts]
    if any(_satisfies(required, part, value) for value in values + unmarked):
        return None
    if part == 'labels':
        return f'no label matches /{required.typed}/'
    if part == 'title':
        return f'the title: "{_shown(values[0])}" does not match /{required.typed}/'
    if required.is_in(values[0]):
        return f'the body matches /{required.typed}/ only by a comment, or with an empty section'
    return f'the body does not match /{required.typed}/'


def _satisfies(required: Pattern, part: str, value: str) -> bool:
    """A template's hints are no answer, unless the pattern asks for a comment."""
    if part != 'body':
        return required.is_in(value)
    if '<!--' in required.typed.replace('\\', '') and required.is_in(value):
        return True
    visible = markdown.without_comments(value).strip()
    lines = visible.split('\n')
    for first, last in required.matching_spans(visible):
        # In `## Rollback\s+\S`, the `\S` is not meant for the next heading.
        title = markdown.title_after_empty_section(lines[first - 1 : last])
        if title is None or _names(required, title):
            return True
    return False


def _names(pattern: Pattern, title: str) -> bool:
    """Whether the pattern spells out the title's first word."""
    spelt = re.findall(r'\w+', re.sub(r'\\.', ' ', pattern.typed.casefold()))
    words = re.findall(r'\w+', title.casefold())
    return any(word in spelt for word in words[:1])


def _matching_line(pattern: Pattern, value: str) -> str | None:
    """Of a value that is known in part, only a match of some literal text counts."""
    if UNKNOWN in value and not pattern.literals:
        return None
    for first, _ in pattern.matching_spans(value):
        return value.split('\n')[first - 1]
    return None


def _is_proven(rule: PullRequestKind, values: list[str]) -> bool:
    """Whether nothing that is unknown could bring an objection."""
    if not any(UNKNOWN in value for value in values):
        return True
    required = rule.must_match
    if required is None or rule.pattern:
        return False
    known = [value for value in values if value != UNKNOWN]
    return any(_satisfies(required, rule.part, value) for value in known)


def _shown(line: str) -> str:
    return text.shorten(line.replace(UNKNOWN, '...'), 100)


def _next_step(rule: PullRequestKind, facts: Facts) -> str:
    if facts.gate == 'ci':
        return f'Edit the {rule.part}, then start a new run: a re-run sees the old text.'
    return f'Change the {rule.part}, and run the command again.'


KIND = PullRequestKind
