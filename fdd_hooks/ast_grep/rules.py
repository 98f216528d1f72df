"""One ast-grep rule: how it is spelt for each grammar, and the words that a match must hold."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from fdd_hooks.support.patterns import Literals

    Matcher = dict[str, Any]  # a rule object, as ast-grep spells it

RELATIONS = ('inside', 'has', 'precedes', 'follows')
_SIGNS_OF_JSX = ('jsx_', '</', '/>')
_COMMENT_MARKS = ('#', '//', '/*', '--')
# Alone, these grammars read a call as a conversion or a declaration.
_CALL_CONTEXTS = {'go': 'func f() { _ = %s }', 'c': 'void f() { x = %s; }'}
_NO_FUNCTIONS = ('func', 'import', 'var', 'const', 'type', 'return', 'sizeof', 'alignof')


class AstGrepRule:
    def __init__(self, language: str, parts: dict[str, Matcher]) -> None:
        self.language = language
        self.parts = parts  # `rule`, and any `constraints` and `utils`
        self.literals = _literals(parts['rule'])  # a case-folded text holds one of each group

    def may_match(self, folded: str) -> bool:
        return all(any(literal in folded for literal in group) for group in self.literals)

    def idle_constraint(self) -> str | None:
        """One on a metavariable that stands for several nodes, which ast-grep never applies."""
        tokens = _tokens(str(self.parts))
        names = self.parts.get('constraints', ())
        return next((name for name in names if f'$$${name}' in tokens), None)

    def grammar(self, path: str) -> str:
        """TypeScript has two. Only one knows JSX, and only the other knows `<Type>value`."""
        if self.language != 'typescript':
            return self.language
        if path.endswith('.tsx') or any(sign in str(self.parts) for sign in _SIGNS_OF_JSX):
            return 'tsx'
        return 'typescript'

    def document(self, rule_id: int, grammar: str) -> str:
        parts = self.parts
        if grammar == 'tsx':
            parts = _without_kind(parts, 'type_assertion')
        elif grammar in _CALL_CONTEXTS:
            parts = _with_calls_in(_CALL_CONTEXTS[grammar], parts)
        return _yaml({'id': str(rule_id), 'language': grammar, **parts})


def _literals(matcher: Matcher) -> Literals:
    groups: list[tuple[str, ...]] = []
    if isinstance(matcher.get('pattern'), str):
        groups += [(word,) for word in _words(matcher['pattern'])]
    required = [matcher[name] for name in RELATIONS if name in matcher]
    for part in (*matcher.get('all', ()), *required):
        groups += _literals(part)
    alternatives = [_literals(part) for part in matcher.get('any', ())]
    if alternatives and all(alternatives):
        groups.append(tuple(word for first, *_ in alternatives for word in first))
    return tuple(groups)


def _words(pattern: str) -> list[str]:
    """Those that are no metavariable, the longest first."""
    if any(mark in pattern for mark in _COMMENT_MARKS):  # a comment's words need not be matched
        return []
    words = [token.casefold() for token in _tokens(pattern) if '$' not in token]
    return sorted(words, key=len, reverse=True)


def _tokens(pattern: str) -> list[str]:
    """Its words and metavariables."""
    return ''.join(char if char.isalnum() or char in '_$' else ' ' for char in pattern).split()


def _without_kind(value: Any, kind: str) -> Any:
    """Make each matcher of this kind match nothing: a grammar refuses a kind that it lacks."""
    if isinstance(value, list):
        return [_without_kind(item, kind) for item in value]
    if not isinstance(value, dict):
        return value
    result = {key: _without_kind(item, kind) for key, item in value.items()}
    if result.get('kind') == kind:
        del result['kind']
        result['all'] = [*result.get('all', ()), {'any': []}]
    return result


def _with_calls_in(context: str, value: Any) -> Any:
    if isinstance(value, list):
        return [_with_calls_in(context, item) for item in value]
    if not isinstance(value, dict):
        return value
    result = {key: _with_calls_in(context, item) for key, item in value.items()}
    code = result.get('pattern')
    if isinstance(code, str) and _is_call(code := code.strip()):
        result['pattern'] = {'context': context % code, 'selector': 'call_expression'}
    return result


def _is_call(code: str) -> bool:
    """Whether only a dotted name stands outside its brackets, as in `a.b($X).c()`."""
    depth = 0
    for char in code:
        depth += (char == '(') - (char == ')')
        if depth == 0 and not char.isalnum() and char not in '_$.)':
            return False
    return code.endswith(')') and depth == 0 and code.partition('(')[0] not in ('', *_NO_FUNCTIONS)


def _yaml(value: Any) -> str:
    """On one line, in ASCII. PyYAML is too slow to import for the agent hook."""
    if isinstance(value, dict):
        return '{' + ', '.join(f'{_yaml(k)}: {_yaml(item)}' for k, item in value.items()) + '}'
    if isinstance(value, list):
        return '[' + ', '.join(map(_yaml, value)) + ']'
    if isinstance(value, str):
        return '"' + value.encode('unicode_escape').decode().replace('"', '\\"') + '"'
    return str(value).lower()
