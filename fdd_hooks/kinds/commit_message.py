"""commit-message: object to a message that holds forbidden text, or lacks required text."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from fdd_hooks import fields
from fdd_hooks.facts import Facts
from fdd_hooks.kinds import shared
from fdd_hooks.model import Finding
from fdd_hooks.repo import messages
from fdd_hooks.support import text
from fdd_hooks.support.patterns import Pattern

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.kinds.shared.example_case import ExampleCase

# The group that matches, if any, is the word by which a pattern can ask for such a message.
_WRITTEN_BY_GIT = re.compile(
    r'(fixup|squash|amend)! |(Revert|Reapply) "'
    r'|(Merge) (?:branch(?:es)?|remote-tracking branch(?:es)?|pull request|tags?|commits?) '
    r"|(Squashed) (?:commit of the following:|'.*' (?:content from commit|changes from) )"
    r"|(?:Add|Split) '.*/' (?:from|into) commit '"
)
_MERGE_WORDING = re.compile(r'(Merge)d? ')  # the services have their own, as has `git pull URL`
_TAKES_A_BODY = re.compile(r'(fixup|squash|amend)! |(Revert|Reapply) "')
_IN_A_REVERT = re.compile(r'(Revert|Reapply) "|^This reverts commit |^changes made to |^#')
_BY_SOMEONE = re.compile(r'(?i)[a-z-]+-by: ')
_TRAILER = re.compile(r'([A-Z][\w-]*(?: CHANGE)?)(?:: | #)')


class CommitMessage(shared.TextRules, shared.WhenChanged):
    title = 'commit messages'
    summary = 'Commit messages are free of forbidden text, or have required text.'
    required = (('pattern', 'must_match'),)
    needs = ('messages',)
    flag = '--commit-message'
    main_field = 'pattern'
    example_form = 'a commit message'

    pattern = fields.LineRegex('no line of a message matches this', stricter=fields.neither_way)
    must_match = fields.Regex(
        'what is required, rather than forbidden', stricter=fields.neither_way
    )

    def describe(self) -> str:
        message = f'a commit message that {shared.text_rules(self)}'
        return f'{shared.verb(self)} {message}{shared.when_changed(self)}'

    def judge(self, facts: Facts) -> Iterator[Finding]:
        for commit, written in facts.messages:
            is_merge = isinstance(written, messages.MergeMessage)
            message = messages.tidied(written)
            objection = _objection(self, message, is_merge)
            if objection is None or not shared.holds_for(self, partial(paths_of, facts, commit)):
                continue
            place = f'commit {commit[:10]}' if commit else 'the message'
            step = _next_step(commit, is_merge)
            finding = Finding(self.trigger, None, f'{place}: {objection}', next_step=step)
            finding.commit = commit or None
            finding.subject = message.partition('\n')[0]
            yield finding

    def case_of_text(self, example: str) -> ExampleCase:
        from fdd_hooks.kinds.shared.example_case import ExampleCase
        from fdd_hooks.kinds.shared.samples import supposed_edits

        return ExampleCase(supposed_edits(self), message=example)


def paths_of(facts: Facts, commit: str) -> list[str]:
    """Each commit answers for its own files, so that CI agrees with the commit gate."""
    if commit:
        return facts.history.paths_in(commit)
    return [change.path for change in facts.changes]


def _next_step(commit: str, is_merge: bool) -> str:
    if is_merge and commit:
        return 'Drop the merge with `git rebase`, or reword it with `git rebase -i -r`.'
    if is_merge:
        return 'Undo the merge with `git merge --abort`, or commit it with another message.'
    if commit:
        return 'Reword it: `git commit --amend`, or `git rebase -i` for an earlier commit.'
    return 'Commit again with another message.'


def _objection(rule: CommitMessage, message: str, is_merge: bool) -> str | None:
    if not message:
        return None
    forbidden = rule.pattern
    required = rule.must_match
    lines = message.split('\n')
    by_git = _WRITTEN_BY_GIT.match(message)
    if is_merge and not by_git:
        by_git = _MERGE_WORDING.match(message)
    if is_merge or by_git:
        required = None
    # Only a rule that names the word, such as `^fixup!`, is about git's own wording.
    if by_git and forbidden and not _names(forbidden, by_git[by_git.lastindex or 0]):
        return _objection_to_additions(forbidden, lines)
    if forbidden and (spans := forbidden.matching_spans(message)):
        first_line, _ = spans[0]
        return _match(forbidden, lines[first_line - 1])
    if required and not satisfies(required, message):
        return f'"{text.shorten(lines[0], 100)}" does not match /{required.typed}/'
    return None


def _objection_to_additions(forbidden: Pattern, lines: list[str]) -> str | None:
    """The body of a merge or a squash quotes other commits, so only its trailers are its own."""
    subject, *body = lines
    if _TAKES_A_BODY.match(subject):
        added = [line for line in body if line and not _IN_A_REVERT.search(line)]
    else:
        added = [line for line in body if _BY_SOMEONE.match(line)]
    if line := next(filter(forbidden.is_in, added), None):
        return _match(forbidden, line)
    return None


def _match(forbidden: Pattern, line: str) -> str:
    return f'"{text.shorten(line, 100)}" matches /{forbidden.typed}/'


def _names(pattern: Pattern, word: str) -> bool:
    """In any letter case, as in `(?i)^merge` or `^[Mm]erge`."""
    return word.casefold() in re.sub(r'\[(\w)\1\]', r'\1', pattern.typed.casefold())


def satisfies(required: Pattern, message: str) -> bool:
    """`^` and `$` hold the subject, or a trailer that the pattern names, such as Signed-off-by."""
    lines = message.split('\n')
    named = required.typed.casefold().replace('\\', '')
    candidates = [message, lines[0]]
    for line in lines[1:]:
        trailer = _TRAILER.match(line)
        if trailer and trailer[1].casefold() in named:
            candidates.append(line)
    return any(map(required.is_in, candidates))


KIND = CommitMessage
