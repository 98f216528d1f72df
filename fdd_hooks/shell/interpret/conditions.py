"""How the tests come out by which a loop or a script picks the files that it changes."""

from __future__ import annotations

from fdd_hooks.shell.disk import FILE
from fdd_hooks.shell.interpret.expansion import Expander, pattern_of
from fdd_hooks.shell.model import ASSUMED, FAILS, HOLDS, OPEN, UNKNOWN, opposite
from fdd_hooks.shell.programs import names
from fdd_hooks.shell.wildcards import Wildcard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.shell.interpret.calls import ProgramCall
    from fdd_hooks.shell.interpret.walker import Walker
    from fdd_hooks.shell.syntax.tree import Compound

_EARLY_SUCCESSES = (['return'], ['return', '0'], ['exit', '0'])
_ASK_ABOUT_CONTENT = names('grep egrep fgrep rg git-grep cmp diff')
# These guard against a glob that matched nothing. They choose no files.
_FILE_TESTS = names('-e -f -d -r -w -s -L -h')


def follow_command(call: ProgramCall) -> str:
    """Its outcome as a condition. A jump is noted too."""
    if call.name in ('continue', 'break') or [call.name, *call.args] in _EARLY_SUCCESSES:
        call.walker.certainty.jump(call.name)
    elif call.name in ('test', '['):
        words = call.args if call.name == 'test' else call.args[:-1]
        return _of_presence(call.walker, call.cwd, words) or _weighed(call.walker, words)
    return OPEN if call.name in _ASK_ABOUT_CONTENT else ASSUMED


def of_double_brackets(expander: Expander, node: Compound) -> str:
    pieces = [expander.pieces(word) for word in node.words]
    words = [''.join(text for text, _ in word) for word in pieces]
    if outcome := _of_presence(expander.walker, expander.scope.cwd, words):
        return outcome
    if not expander.walker.weighs_tests:
        return ASSUMED
    match words:
        case [subject, '=' | '==' | '!=' as operator, _]:
            outcome = _matches(expander, subject, pattern_of(pieces[-1]))
            return opposite(outcome) if operator == '!=' else outcome
    return _of_test(words)


def of_arms(expander: Expander, node: Compound) -> list[str]:
    """Whether each arm of a `case` is the one that runs."""
    subject = expander.text(node.words[0])
    outcomes: list[str] = []
    for patterns in node.arms:
        tried = {_matches(expander, subject, pattern_of(expander.pieces(p))) for p in patterns}
        if HOLDS in outcomes or tried == {FAILS}:
            outcomes.append(FAILS)
        elif HOLDS in tried and OPEN not in outcomes:
            outcomes.append(HOLDS)
        else:
            outcomes.append(OPEN)
    return outcomes


def of_chain(first: str, operator: str, second: str) -> str:
    """Of `first && second`, or of `first || second`."""
    decisive = FAILS if operator == '&&' else HOLDS
    for outcome in (decisive, OPEN):
        if outcome in (first, second):
            return outcome
    return second if first == ASSUMED else first


def _of_presence(walker: Walker, cwd: str | None, words: list[str]) -> str | None:
    """As in `[ -f .env ] || cp .env.example .env`. A file that is absent may yet be made unseen."""
    match words:
        case ['!', *rest]:
            outcome = _of_presence(walker, cwd, rest)
            return outcome and opposite(outcome)
        case ['-e' | '-f', path] if walker.sees_disk and UNKNOWN not in path:
            if walker.disk.kind(walker.disk.resolve(path, cwd)) == FILE:
                return HOLDS
    return None


def _weighed(walker: Walker, words: list[str]) -> str:
    return _of_test(words) if walker.weighs_tests else ASSUMED


def _of_test(words: list[str]) -> str:
    if words[:1] == ['!']:
        return opposite(_of_test(words[1:]))
    if words and _FILE_TESTS.issuperset(words[::2]):
        return ASSUMED
    if any(UNKNOWN in word for word in words):
        return OPEN
    match words:
        case [left, '=' | '==', right]:
            return _outcome(left == right)
        case [left, '!=', right]:
            return _outcome(left != right)
        case ['-n', text] | [text]:
            return _outcome(text != '')
        case ['-z', text]:
            return _outcome(text == '')
    return OPEN


def _matches(expander: Expander, subject: str, pattern: str) -> str:
    if UNKNOWN in subject or UNKNOWN in pattern:
        return OPEN
    return _outcome(Wildcard(pattern, expander.walker.budget).matches(subject))


def _outcome(holds: bool) -> str:
    return HOLDS if holds else FAILS
