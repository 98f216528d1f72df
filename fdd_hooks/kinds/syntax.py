"""syntax: object to code of a given shape, however it is laid out."""

from __future__ import annotations

import os
import sys

from fdd_hooks.ast_grep import languages, program
from fdd_hooks.ast_grep.rules import Rule
from fdd_hooks.ast_grep.search import Search
from fdd_hooks.kinds import shared
from fdd_hooks.kinds.kind import Field, Kind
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


class Syntax(Kind):
    title = 'forbidden code'
    summary = 'No code has this shape, however it is laid out.'
    fields = {
        'language': Field('text', 'the language of the code, such as python or typescript'),
        'code': Field('text', 'no code matches this ast-grep pattern'),
        'rule': Field('syntax rule', 'an ast-grep rule, in place of the code'),
        'constraints': Field('syntax rules', 'an ast-grep rule for each metavariable'),
        'utils': Field('syntax rules', 'named ast-grep rules, for `matches`'),
        **scanning.FIELDS,
    }
    required = (('language',), ('code', 'rule'))
    needs = ('files',)
    flag = '--syntax'
    main_field = 'code'
    example_form = 'the code, or `create PATH` with the code below, each line after a `+`'
    path_field = 'scope'
    packages = (program.PACKAGE,)

    def describe(self, trigger: Trigger) -> str:
        what = 'code that matches its rule'
        if code := trigger.get('code'):
            what = f'`{text.shorten(" ".join(code.split()), 80)}`'
        where = f'{_language(trigger)} files'
        if scope := trigger.get('scope'):
            where += f' of {shared.listed(scope)}'
        return f'no {what} in {where}'

    def read_ahead(self, triggers: list[Trigger], facts: Facts) -> None:
        facts.derived(_Batch).read(triggers)

    def judge(self, trigger: Trigger, facts: Facts) -> Iterator[Finding]:
        batch = facts.derived(_Batch)
        for path, content in batch.matching_files(trigger):
            matches = _Matches(batch, trigger, path)
            found = list(
                scanning.findings(
                    trigger, facts, path, content, matches.spans, code=matches.code, are_blocks=True
                )
            )
            if found and facts.is_predicted and facts.history.ignored([path]):
                continue  # no commit will hold what an agent writes to an ignored file
            yield from found

    def missing_extra(self, python: str) -> Unjudged | None:
        try:
            program.locate(python)
        except Unjudged as error:
            return error
        return None

    def validate(self, trigger: Trigger) -> Iterator[tuple[str, str]]:
        if _language(trigger) not in languages.EXTENSIONS:
            fix = did_you_mean(trigger.get('language'), tuple(languages.EXTENSIONS))
            yield 'language', f'ast-grep has no language `{trigger.get("language")}`; {fix}'
        elif trigger.get('code') and trigger.get('rule'):
            yield (
                'rule',
                'it has both `code` and `rule`. Move the code into the rule, as `pattern`.',
            )
        elif name := _rule(trigger).idle_constraint():
            fix = 'Use a `has` rule, or a single `$` metavariable'
            yield 'constraints', f'ast-grep ignores a constraint on `$$${name}`. {fix}.'
        elif fault := self._fault_on_examples(trigger):
            yield 'code' if trigger.get('code') else 'rule', fault

    def _fault_on_examples(self, trigger: Trigger) -> str | None:
        """A bad pattern matches nothing, so each trigger must match an example of its own."""
        from fdd_hooks.kinds.shared import example_case

        examples = [example for name, example, _ in trigger.pit.examples if name == 'fires']
        if not examples:
            return (
                'a syntax trigger needs a `fires` example, since a bad pattern matches nothing. '
                'Add the code to stop under `examples: {fires: [...]}`, or with `--fires`.'
            )
        rule = _rule(trigger)
        queries = []
        for example in examples:
            case = example_case.of_steps(example)
            if case and self.can_judge(trigger, case):
                queries += [(rule, e.path, FileContent.of(e.text('+'))) for e in case.edits]
            else:
                queries.append((rule, _sample_path(trigger) or '', FileContent.of(f'{example}\n')))
        try:
            # Run even where no example has the rule's words, to hear what is wrong with it.
            program.scan(rule.grammar(queries[0][1]), [rule], [''])
            search = Search(queries)
            if any(search.matches(rule, content) for _, _, content in queries):
                return None
        except program.BadRule as error:
            return str(error)
        except Unjudged:  # it may be this machine's fault, so not for the cache. The gates say it.
            return None
        return _NO_MATCH

    def prefilter(self, trigger: Trigger) -> list[Prefilter]:
        conditions = [self.path_condition(trigger, 'written')]
        if not self.missing_extra(sys.executable):  # or else every covered edit must hear of it
            conditions += [('text', group) for group in _rule(trigger).literals]
        found = [(('written', (*_endings(trigger), _NOTEBOOK)), *conditions)]
        if _language(trigger) in languages.INTERPRETERS:
            found.append((*conditions, ('text', ('\n#!',))))
        return found

    def can_judge(self, trigger: Trigger, case: ExampleCase) -> bool:
        return any(edit.diff and edit.op != 'delete' for edit in case.edits)

    def case_of_text(self, trigger: Trigger, example: str) -> ExampleCase | None:
        from fdd_hooks.kinds.shared.example_case import Edit, ExampleCase

        path = _sample_path(trigger)
        if path is None:
            return None
        return ExampleCase([Edit('create', path, [f'+{line}' for line in example.split('\n')])])

    def is_about(self, trigger: Trigger, path: str, content: FileContent) -> bool:
        is_in_scope = scanning.is_scanned(path) and super().is_about(trigger, path, content)
        return is_in_scope and _is_in_language(trigger, _endings(trigger), path, content)


class _Batch:
    """The matches of all the triggers in the files that the engine has in hand."""

    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.rules: dict[Trigger, Rule] = {}

    def read(self, triggers: list[Trigger]) -> None:
        self.rules = {trigger: _rule(trigger) for trigger in triggers}
        self.files = self.facts.files
        self.paths = {trigger: list(_paths(trigger, self.facts)) for trigger in triggers}
        queries = []
        for trigger, rule in self.rules.items():
            queries += [(rule, path, self._scanned(path)) for path in self.paths[trigger]]
        self.search = Search(queries)
        self.others: dict[tuple[str, FileContent], Search] = {}

    def matching_files(self, trigger: Trigger) -> Iterator[tuple[str, FileContent]]:
        if trigger not in self.rules or self.files is not self.facts.files:
            self.read([trigger])
        for path in self.paths[trigger]:
            if self.search.matches(self.rules[trigger], self._scanned(path)):
                yield path, self.files[path]

    def search_of(self, path: str, version: FileContent) -> Search:
        content = self._scanned(path)
        if version is content:
            return self.search
        if (path, version) not in self.others:
            # Only a rule that matches the file asks about another version of it.
            rules = [rule for rule in self.rules.values() if self.search.has_matches(rule, content)]
            self.others[path, version] = Search([(rule, path, version) for rule in rules])
        return self.others[path, version]

    def _scanned(self, path: str) -> FileContent:
        return self.files[path].as_scanned(path)


class _Matches:
    """One trigger's matches in any version of one file."""

    def __init__(self, batch: _Batch, trigger: Trigger, path: str) -> None:
        self._batch = batch
        self._rule = batch.rules[trigger]
        self._path = path

    def spans(self, version: FileContent) -> list[LineSpan]:
        """A span is there once for each match on it."""
        return sorted(span for span, codes in self._found(version).items() for _ in codes)

    def code(self, version: FileContent, span: LineSpan) -> list[str]:
        return self._found(version)[span]

    def _found(self, version: FileContent) -> Found:
        return self._batch.search_of(self._path, version).matches(self._rule, version)


def _language(trigger: Trigger) -> str:
    return languages.name_of(trigger.get('language'))


def _rule(trigger: Trigger) -> Rule:
    parts = {'rule': trigger.get('rule') or {'pattern': trigger.get('code')}}
    for name in ('constraints', 'utils'):
        if name in trigger.fields:
            parts[name] = trigger.get(name)
    return Rule(_language(trigger), parts)


def _endings(trigger: Trigger) -> tuple[str, ...]:
    """The language's extensions, and the ends of the file names that `scope` spells out."""
    endings = list(languages.EXTENSIONS[_language(trigger)])
    for glob in trigger.get('scope', ()):
        for spelling in globs.expand_braces(globs.normalise(glob)):
            if ending := spelling.rpartition('/')[2].rpartition('*')[2]:
                endings.append(ending)
    return tuple(endings)


def _paths(trigger: Trigger, facts: Facts) -> Iterator[str]:
    endings = _endings(trigger)
    for path, content in scanning.files_in_scope(trigger, facts):
        if _is_in_language(trigger, endings, path, content) and scanning.is_text(path, content):
            yield path


def _is_in_language(
    trigger: Trigger, endings: tuple[str, ...], path: str, content: FileContent
) -> bool:
    if path.endswith(_NOTEBOOK):
        from fdd_hooks.repo import notebooks

        return languages.name_of(notebooks.language(content.text)) == _language(trigger)
    if path.endswith(endings):
        return True
    return _may_be_script(path) and languages.runs_script(_language(trigger), content.first_line())


def _may_be_script(path: str) -> bool:
    """A known extension outweighs a shebang."""
    from identify.extensions import EXTENSIONS

    return os.path.splitext(path)[1].removeprefix('.').lower() not in EXTENSIONS


def _sample_path(trigger: Trigger) -> str | None:
    from fdd_hooks.kinds.shared import example_case

    endings = _endings(trigger)
    for start in example_case.sample_paths(trigger, 'scope'):
        named = [f'{start}{between}{end}' for between in ('', '/example') for end in endings]
        for path in (start, *named):
            if path.endswith(endings) and trigger.covers('scope', path):
                return path
    return None


KIND = Syntax()
