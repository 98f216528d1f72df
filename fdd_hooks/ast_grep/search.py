"""Search files with several rules at once, so that each text is parsed only once."""

from __future__ import annotations

from fdd_hooks.ast_grep import program
from fdd_hooks.support.errors import Unjudged

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.ast_grep.rules import AstGrepRule
    from fdd_hooks.repo.change import FileContent
    from fdd_hooks.repo.new_matches import LineSpan

    Query = tuple[AstGrepRule, FileContent]
    Found = dict[LineSpan, list[str]]  # the code of each match, by its lines


class Search:
    def __init__(self, queries: list[tuple[AstGrepRule, str, FileContent]]) -> None:
        """Each query is a rule, and the path and content of a file to try it on."""
        self._answers: dict[Query, Found | Unjudged] = {}
        try:
            program.locate()
        except Unjudged as error:  # said even of a file that lacks the rule's words
            self._answers = {(rule, content): error for rule, _, content in queries}
            return
        by_grammar: dict[str, list[Query]] = {}
        for rule, path, content in queries:
            if rule.may_match(content.folded):
                by_grammar.setdefault(rule.grammar(path), []).append((rule, content))
        for grammar, of_grammar in by_grammar.items():
            self._answer(grammar, of_grammar)

    def matches(self, rule: AstGrepRule, content: FileContent) -> Found:
        """Nothing for what was not asked. Raises Unjudged if ast-grep failed on the query."""
        answer = self._answers.get((rule, content), {})
        if isinstance(answer, Unjudged):
            raise answer
        return answer

    def has_matches(self, rule: AstGrepRule, content: FileContent) -> bool:
        answer = self._answers.get((rule, content))
        return isinstance(answer, dict) and bool(answer)

    def _answer(self, grammar: str, queries: list[Query]) -> None:
        rules = list(dict.fromkeys(rule for rule, _ in queries))
        contents = list(dict.fromkeys(content for _, content in queries))
        try:
            found = program.scan(grammar, rules, [content.code() for content in contents])
        except Unjudged as error:
            if len(rules) == 1:
                self._answers.update(dict.fromkeys(queries, error))
                return
            for rule in rules:  # find the one at fault, and let the others hold
                self._answer(
                    grammar, [(rule, content) for each, content in queries if each is rule]
                )
            return
        by_query: dict[Query, Found] = {}
        for text_index, rule_index, span, code in found:
            matches = by_query.setdefault((rules[rule_index], contents[text_index]), {})
            matches.setdefault(span, []).append(code)
        for query in queries:
            self._answers[query] = by_query.get(query, {})
