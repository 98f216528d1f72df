"""Run a simple command: expand its words, then its redirects and assignments."""

from __future__ import annotations

from fdd_hooks.shell.interpret.calls import ProgramCall, RunResult
from fdd_hooks.shell.interpret.expansion import Expander
from fdd_hooks.shell.model import ASSUMED, UNKNOWN
from fdd_hooks.shell.programs import is_filter
from fdd_hooks.shell.streams import Stream
from fdd_hooks.shell.syntax.tree import Parameter, Simple, is_assignment

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.shell.interpret.scope import Scope
    from fdd_hooks.shell.interpret.walker import Walker

_DECLARERS = (['export'], ['local'], ['declare'], ['typeset'], ['readonly'])


def run_simple(walker: Walker, node: Simple, scope: Scope, stdin: Stream) -> RunResult:
    """Run it, and again for each other value that a branch may have left in its variables."""
    scope.ambiguous = set()
    cwd, mark = scope.cwd, scope.mark()
    result = _run(walker, node, scope, stdin)
    if not scope.ambiguous:
        return result
    branches = [scope.undo(mark)]
    for name in sorted(scope.ambiguous):
        for value in scope.variables.get(name, ())[1:]:
            other = scope.subshell()
            other.cwd, other.variables[name] = cwd, (value,)
            _run(walker, node, other, stdin)
            branches.append(other.undo(0))
    scope.merge(branches)
    return RunResult(result.output, (), result.call, result.exits)


def _run(walker: Walker, node: Simple, scope: Scope, stdin: Stream) -> RunResult:
    walker.budget.spend_command()
    expander = Expander(walker, scope, stdin)
    declares = bool(node.words) and node.words[0] in _DECLARERS
    words: list[str] = []
    for word in node.words:
        if declares and is_assignment(word):
            from fdd_hooks.shell.interpret.assignments import declare

            words.append(declare(expander, word, words))
        else:
            words += expander.fields(word)
    if len(words) > 1 and words[0] == UNKNOWN and _is_optional_sudo(node):
        del words[0]
    prefix = {}
    if node.assignments:
        from fdd_hooks.shell.interpret.assignments import assign_all

        prefix = assign_all(expander, node.assignments, lasting=not words)
    redirection = None
    reads, searches = walker.reading.reads, walker.reading.searches
    if node.redirects:
        from fdd_hooks.shell.interpret.redirects import Redirection

        first_read, first_search = len(reads), len(searches)
        redirection = Redirection(expander, node.redirects)
        redirected = slice(first_read, len(reads))
        stdin = redirection.stdin
    if words:
        call = ProgramCall(walker, words, scope, stdin, prefix, _lines(walker, node))
        result = call.run()
        if not walker.weighs_tests:
            walker.outcome = ASSUMED
        may_choose = walker.weighs_tests or call.name in ('test', '[')
        if may_choose and result.call is call:  # a function's outcome is its body's
            from fdd_hooks.shell.interpret import conditions

            walker.outcome = conditions.follow_command(call)
            if redirection and redirection.fills_file():  # `grep -v x a > b` is no test
                walker.outcome = ASSUMED
    else:
        walker.outcome = ASSUMED
        reads_file = len(node.redirects) == 1 and node.redirects[0].operator == '<'  # `$(<file)`
        result = RunResult(stdin if reads_file else None, expander.proven)
    if redirection:
        if result.call and redirection.discards and _only_prints(result.call):
            result.call.shows_input = False
            del reads[first_read:], searches[first_search:]
        elif result.call and not result.call.shows_input:
            del reads[redirected]
        return redirection.finish(result)
    return result


def _only_prints(call: ProgramCall) -> bool:
    """Whether what the command reads can go nowhere but to its output."""
    reading = call.walker.reading
    is_alone = len(reading.commands) == call.position + 1
    writes = any(write.position >= call.position for write in reading.writes[-1:])
    return is_filter(call.words) and is_alone and not writes


def _is_optional_sudo(node: Simple) -> bool:
    """`$SUDO make install` runs `make` whether the variable is set or not."""
    head = node.words[0][0]
    return isinstance(head, Parameter) and 'sudo' in head.name.lower()


def _lines(walker: Walker, node: Simple) -> tuple[int, int]:
    """The lines that spell the command: for a function's `"$@"`, those of the call."""
    head = node.words[0][0]
    if walker.calling and isinstance(head, Parameter) and head.name in ('@', '*', '1'):
        return walker.calling[-1].lines
    return walker.outer_lines(node.line, node.end_line)
