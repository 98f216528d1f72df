"""syntax: object to code of a given shape, however it is laid out."""

from __future__ import annotations

import os
import sys

from fdd_hooks import fields
from fdd_hooks.ast_grep import languages, program
from fdd_hooks.ast_grep.rules import AstGrepRule
from fdd_hooks.ast_grep.search import Search
from fdd_hooks.kinds import shared
from fdd_hooks.kinds.kind import path_condition
from fdd_hooks.kinds.shared import scanning
from fdd_hooks.model import Finding, Trigger
from fdd_hooks.repo.change import FileContent
from fdd_hooks.support import globs, text
from fdd_hooks.support.errors import Unjudged, did_you_mean

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from fdd_hooks.ast_grep.search import Found
    from fdd_hooks.facts import Facts
    from fdd_hooks.kinds.kind import Prefilter
    from fdd_hooks.kinds.shared.example_case import ExampleCase
    from fdd_hooks.repo.new_matches import LineSpan

_NOTEBOOK = '.ipynb'
_NO_MATCH = (
    'it matches no `fires` example of this pit. Fix the example, or the rule: a fragment that '
    'parses as something else alone, as a method or an attribute does, needs '
    "`rule: {pattern: {context: 'CODE AROUND IT', selector: KIND}}`."
)


class Syntax(scanning.Explainable):
    title = 'forbidden code'
    summary = 'No code has this shape, however it is laid out.'
    required = (('language',), ('code', 'rule'))
    needs = ('files',)
    flag = '--syntax'
    main_field = 'code'
    example_form = 'the code, or `create PATH` with the code below, each line after a `+`'
    packages = (program.PACKAGE,)

    language = fields.Text(
        'the language of the code, such as python or typescript', stricter=fields.neither_way
    )
    code = fields.Text('no code matches this ast-grep pattern', stricter=fields.neither_way)
    rule = fields.SyntaxRule('an ast-grep rule, in place of the code', stricter=fields.neither_way)
    constraints = fields.SyntaxRules(
        'an ast-grep rule for each metavariable', stricter=fields.neither_way
    )
    utils = fields.SyntaxRules('named ast-grep rules, for `matches`', stricter=fields.neither_way)

    def describe(self) -> str:
        what = 'code that matches its rule'
        if code := self.code:
            what = f'`{text.shorten(" ".join(code.split()), 80)}`'
        where = f'{_language(self)} files'
        if scope := self.scope:
            where += f' of {shared.listed(scope)}'
        return f'{shared.verb(self)} {what} in {where}{scanning.describe_comment(self)}'

    @classmethod
    def read_ahead(cls, triggers: list[Trigger], facts: Facts) -> None:
        facts.derived(_Batch).read([cls(trigger) for trigger in triggers], facts)

    def judge(self, facts: Facts) -> Iterator[Finding]:
        batch = facts.derived(_Batch)
        for path, content in batch.matching_files(self, facts):
            matches = _Matches(batch, self, path)
            found = list(
                scanning.findings(
                    self, facts, path, content, matches.spans, code=matches.code, are_blocks=True
                )
            )
            if found and facts.is_predicted and facts.history.ignored([path]):
                continue  # no commit will hold what an agent writes to an ignored file
            yield from found

    @classmethod
    def missing_extra(cls, python: str) -> Unjudged | None:
        try:
            program.locate(python)
        except Unjudged as error:
            return error
        return None

    def validate(self) -> Iterator[tuple[str, str]]:
        if _language(self) not in languages.EXTENSIONS:
            fix = did_you_mean(self.language, tuple(languages.EXTENSIONS))
            yield 'language', f'ast-grep has no language `{self.language}`; {fix}'
        elif self.code and self.rule:
            yield (
                'rule',
                'it has both `code` and `rule`. Move the code into the rule, as `pattern`.',
            )
        elif name := _query(self).idle_constraint():
            fix = 'Use a `has` rule, or a single `$` metavariable'
            yield 'constraints', f'ast-grep ignores a constraint on `$$${name}`. {fix}.'
        elif fault := self._fault_on_examples():
            yield 'code' if self.code else 'rule', fault

    def doubts(self) -> Iterator[tuple[str, str]]:
        return scanning.comment_doubts(self)

    def _fault_on_examples(self) -> str | None:
        """A bad pattern matches nothing, so each trigger must match an example of its own."""
        from fdd_hooks.kinds.shared import example_case

        examples = [example for name, example, _ in self.trigger.pit.examples if name == 'fires']
        if not examples:
            return (
                'a syntax trigger needs a `fires` example, since a bad pattern matches nothing. '
                'Add the code to stop under `examples: {fires: [...]}`, or with `--fires`.'
            )
        query = _query(self)
        searched = []
        for example in examples:
            case = example_case.of_steps(example)
            if case and self.can_judge(case):
                searched += [(query, e.path, FileContent.of(e.text('+'))) for e in case.edits]
            else:
                searched.append((query, _sample_path(self) or '', FileContent.of(f'{example}\n')))
        _, first_path, _ = searched[0]
        try:
            search = Search(searched)
            if any(search.matches(query, content) for _, _, content in searched):
                return None
            # Run even where no example has the rule's words, to hear what is wrong with it.
            program.scan(query.grammar(first_path), [query], [''])
        except program.BadRule as error:
            return str(error)
        except Unjudged:  # it may be this machine's fault, so not for the cache. The gates say it.
            return None
        return _NO_MATCH

    def prefilter(self) -> list[Prefilter]:
        conditions = [path_condition(self, 'written')]
        if not self.missing_extra(sys.executable):  # or else every covered edit must hear of it
            conditions += [('text', group) for group in _query(self).literals]
        found = [(('written', (*_endings(self), _NOTEBOOK)), *conditions)]
        if _language(self) in languages.INTERPRETERS:
            found.append((*conditions, ('text', ('\n#!',))))
        return found

    def can_judge(self, case: ExampleCase) -> bool:
        return any(edit.diff and edit.op != 'delete' for edit in case.edits)

    def case_of_text(self, example: str) -> ExampleCase | None:
        from fdd_hooks.kinds.shared.example_case import Edit, ExampleCase

        path = _sample_path(self)
        if path is None:
            return None
        return ExampleCase([Edit('create', path, [f'+{line}' for line in example.split('\n')])])

    def is_about(self, path: str, content: FileContent) -> bool:
        is_in_scope = scanning.is_scanned(path) and super().is_about(path, content)
        return is_in_scope and _is_in_language(self, _endings(self), path, content)


class _Batch:
    """The matches of all the triggers in the files that the engine has in hand."""

    def __init__(self, _facts: Facts) -> None:
        self.queries: dict[Syntax, AstGrepRule] = {}

    def read(self, rules: list[Syntax], facts: Facts) -> None:
        self.queries = {rule: _query(rule) for rule in rules}
        self.files = facts.files
        self.paths = {rule: list(_paths(rule, facts)) for rule in rules}
        searched = []
        for rule, query in self.queries.items():
            searched += [(query, path, self._scanned(path)) for path in self.paths[rule]]
        self.search = Search(searched)
        self.others: dict[tuple[str, FileContent], Search] = {}

    def matching_files(self, rule: Syntax, facts: Facts) -> Iterator[tuple[str, FileContent]]:
        if rule not in self.queries or self.files is not facts.files:
            self.read([rule], facts)
        for path in self.paths[rule]:
            if self.search.matches(self.queries[rule], self._scanned(path)):
                yield path, self.files[path]

    def search_of(self, path: str, version: FileContent) -> Search:
        content = self._scanned(path)
        if version is content:
            return self.search
        if (path, version) not in self.others:
            # Only a rule that matches the file asks about another version of it.
            queries = [
                query for query in self.queries.values() if self.search.has_matches(query, content)
            ]
            self.others[path, version] = Search([(query, path, version) for query in queries])
        return self.others[path, version]

    def _scanned(self, path: str) -> FileContent:
        return self.files[path].as_scanned(path)


class _Matches:
    """One trigger's matches in any version of one file."""

    def __init__(self, batch: _Batch, rule: Syntax, path: str) -> None:
        self._batch = batch
        self._query = batch.queries[rule]
        self._path = path

    def spans(self, version: FileContent) -> list[LineSpan]:
        """A span is there once for each match on it."""
        return sorted(span for span, codes in self._found(version).items() for _ in codes)

    def code(self, version: FileContent, span: LineSpan) -> list[str]:
        return self._found(version)[span]

    def _found(self, version: FileContent) -> Found:
        return self._batch.search_of(self._path, version).matches(self._query, version)


def _language(rule: Syntax) -> str:
    return languages.name_of(rule.language)


def _query(rule: Syntax) -> AstGrepRule:
    parts = {'rule': rule.rule or {'pattern': rule.code}}
    if rule.constraints:
        parts['constraints'] = rule.constraints
    if rule.utils:
        parts['utils'] = rule.utils
    return AstGrepRule(_language(rule), parts)


def _endings(rule: Syntax) -> tuple[str, ...]:
    """The language's extensions, and the ends of the file names that `scope` spells out."""
    endings = list(languages.EXTENSIONS[_language(rule)])
    for glob in rule.scope:
        for spelling in globs.expand_braces(globs.normalise(glob)):
            if ending := spelling.rpartition('/')[2].rpartition('*')[2]:
                endings.append(ending)
    return tuple(endings)


def _paths(rule: Syntax, facts: Facts) -> Iterator[str]:
    if not rule.missing_extra(sys.executable):  # or else any covered file must make that known
        facts = scanning.worth_scanning(rule, facts)
    endings = _endings(rule)
    for path, content in scanning.files_in_scope(rule, facts):
        if _is_in_language(rule, endings, path, content) and scanning.is_text(path, content):
            yield path


def _is_in_language(
    rule: Syntax, endings: tuple[str, ...], path: str, content: FileContent
) -> bool:
    if path.endswith(_NOTEBOOK):
        from fdd_hooks.repo import notebooks

        return languages.name_of(notebooks.language(content.text)) == _language(rule)
    if path.endswith(endings):
        return True
    return _may_be_script(path) and languages.runs_script(_language(rule), content.first_line())


def _may_be_script(path: str) -> bool:
    """A known extension outweighs a shebang."""
    from identify.extensions import EXTENSIONS

    return os.path.splitext(path)[1].removeprefix('.').lower() not in EXTENSIONS


def _sample_path(rule: Syntax) -> str | None:
    from fdd_hooks.kinds.shared import samples

    endings = _endings(rule)
    for start in samples.sample_paths(rule):
        named = [f'{start}{between}{end}' for between in ('', '/example') for end in endings]
        for path in (start, *named):
            if path.endswith(endings) and rule.covers(path):
                return path
    return None


KIND = Syntax
