"""Walk conditions, loops and functions."""

from __future__ import annotations

from fdd_hooks.shell.interpret.calls import RunResult
from fdd_hooks.shell.interpret.expansion import Expander
from fdd_hooks.shell.model import ASSUMED, HOLDS, UNKNOWN, Command, both, opposite
from fdd_hooks.shell.streams import MAX_CHOICES, Stream, joined
from fdd_hooks.shell.syntax.tree import Compound, Series, ShellNode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.shell.interpret.calls import ProgramCall
    from fdd_hooks.shell.interpret.scope import Changes, Scope
    from fdd_hooks.shell.interpret.walker import Walker

_MAX_RECURSION = 2
_MAX_SHIFTS = 100
_LOOPS = ('for', 'for ((', 'while', 'until')
_EXPORTERS = ('export', 'declare', 'typeset')
_EXPORT_FLAGS = ('-f', '-fx', '-xf')
_ONLY_NAME = ('echo', 'printf', 'type', 'which', 'command', 'unset')


class _Branches:
    """Walks alternatives from one starting state, then merges what they leave."""

    def __init__(self, walker: Walker, scope: Scope, stdin: Stream) -> None:
        self.walker, self.scope, self.stdin = walker, scope, stdin
        self.changes: list[Changes] = []
        self.outputs: list[Stream] = []
        self.folders: list[str | None] = []

    def walk(self, node: ShellNode, outcome: str, given: tuple[Command, ...] = ()) -> RunResult:
        scope = self.scope
        cwd, requires, options, mark = scope.cwd, scope.requires, scope.options, scope.mark()
        scope.rely_on(given)
        first = len(self.walker.reading.commands)
        with self.walker.certainty.under(outcome):
            result = self.walker.walk(node, scope, self.stdin)
        self.walker.note_branch(first)
        changes = scope.undo(mark)
        self.outputs.append(result.output)
        if not result.exits:
            self.changes.append(changes)
            if scope.cwd != cwd:
                self.folders.append(scope.cwd)
        # A `set -e` in one branch must not vouch for the commands after all of them.
        scope.options -= {'errexit', 'pipefail'} - options
        scope.cwd, scope.requires = cwd, requires
        return result

    def finish(self, exhaustive: bool) -> RunResult:
        if not exhaustive:
            self.changes.append({})  # no branch is taken
        self.scope.merge(self.changes)
        if self.folders:
            self.scope.cwd = self.folders[0]
        output = _either(self.outputs, self.walker)
        output.choices = tuple(self.outputs[:MAX_CHOICES])
        return RunResult(output)


def _either(outputs: list[Stream], walker: Walker) -> Stream:
    """All that the branches may print, which is not what the line spells out for any one run."""
    return Stream(joined(outputs, walker.budget).text)


def run_compound(walker: Walker, node: Compound, scope: Scope, stdin: Stream) -> RunResult:
    walker.budget.spend_command()
    jumps = set(walker.certainty.jumps)
    result = _RUNNERS[node.kind](walker, node, scope, stdin)
    if node.kind in _LOOPS:
        walker.certainty.land('break', jumps)
    if node.kind not in ('[[', '>'):
        walker.outcome = ASSUMED
    return result


def _if(walker: Walker, node: Compound, scope: Scope, stdin: Stream) -> RunResult:
    branches = _Branches(walker, scope, stdin)
    clauses = list(zip(node.nodes[::2], node.nodes[1::2], strict=False))
    has_else = len(node.nodes) % 2 == 1
    has_elif = len(clauses) > 1
    remains = HOLDS  # whether no earlier clause was taken
    for condition, body in clauses:
        negated = None if has_elif else _negated(condition)
        proven = walker.walk_condition(negated or condition, scope, stdin).proven
        outcome = walker.outcome
        if negated:
            outcome = opposite(outcome)
        taken = both(remains, outcome)
        remains = both(remains, opposite(outcome))
        if not negated:
            branches.walk(body, taken, proven)
        elif branches.walk(body, taken).exits:  # `if ! check; then exit 1; fi`
            scope.rely_on(proven)
    if has_else:
        result = branches.walk(node.nodes[-1], remains)
        if result.exits and not has_elif and not negated:  # `if check; then …; else exit 1; fi`
            scope.rely_on(proven)
    return branches.finish(exhaustive=has_else)


def _negated(condition: ShellNode) -> ShellNode | None:
    """The command of a condition that is just `! command`."""
    match condition:
        case Series(nodes=[Series(kind='!', nodes=[command])]):
            return command
    return None


def _case(walker: Walker, node: Compound, scope: Scope, stdin: Stream) -> RunResult:
    if walker.weighs_tests:
        from fdd_hooks.shell.interpret import conditions

        outcomes = conditions.of_arms(Expander(walker, scope, stdin), node)
    else:
        _test(walker, node, scope, stdin)
        outcomes = [ASSUMED for _ in node.nodes]
    branches = _Branches(walker, scope, stdin)
    for arm, outcome in zip(node.nodes, outcomes, strict=True):
        branches.walk(arm, outcome)
    return branches.finish(exhaustive=node.words[-1] == ['*'])


def _test(walker: Walker, node: Compound, scope: Scope, stdin: Stream) -> RunResult:
    expander = Expander(walker, scope, stdin)
    if walker.weighs_tests or node.kind == '[[':
        from fdd_hooks.shell.interpret import conditions

        walker.outcome = conditions.of_double_brackets(expander, node)
        return RunResult()
    for word in node.words:
        expander.text(word)
    return RunResult()


def _walk_round(walker: Walker, body: ShellNode, scope: Scope, stdin: Stream) -> Stream:
    """One round of a loop."""
    jumps = set(walker.certainty.jumps)
    result = walker.weighing_tests(lambda: walker.walk(body, scope, stdin))
    walker.certainty.land('continue', jumps)
    return result.output


def _for(walker: Walker, node: Compound, scope: Scope, stdin: Stream) -> RunResult:
    expander = Expander(walker, scope, stdin)
    if node.kind == 'for':
        items = [field for word in node.words for field in expander.fields(word)]
    else:
        from fdd_hooks.shell.interpret.arithmetic import counted

        items = counted(expander.text(node.words[0]), scope)
    requires = scope.requires
    outputs = []
    for item in items or [UNKNOWN]:
        walker.budget.spend_command()
        scope.assign(node.name, [item])
        first = len(walker.reading.commands)
        outputs.append(_walk_round(walker, node.nodes[0], scope, stdin))
        if UNKNOWN in item:
            walker.reading.repeated.update(walker.reading.commands[first:])
    scope.requires = requires
    return RunResult(_either(outputs, walker))


def _while(walker: Walker, node: Compound, scope: Scope, stdin: Stream) -> RunResult:
    """Walk the body once, and again for as long as `read` or `shift` supplies new values."""
    condition, body = node.nodes
    requires = scope.requires
    outputs: list[Stream] = []
    shifted = True
    first = len(walker.reading.commands)
    while True:
        records, arguments = walker.records_read, scope.get('@') or []
        proven = walker.walk_condition(condition, scope, stdin).proven
        if not shifted and walker.records_read == records:
            break
        if node.kind == 'while':
            scope.rely_on(proven)
        outputs.append(_walk_round(walker, body, scope, stdin))
        scope.requires = requires
        shifted = 0 < len(scope.get('@') or []) < len(arguments) < _MAX_SHIFTS
        if not shifted and walker.records_read == records:
            break
    if len(outputs) == 1:  # nothing in the line has counted the rounds
        walker.reading.repeated.update(walker.reading.commands[first:])
    return RunResult(_either(outputs, walker))


def _redirected(walker: Walker, node: Compound, scope: Scope, stdin: Stream) -> RunResult:
    from fdd_hooks.shell.interpret.redirects import Redirection

    redirection = Redirection(Expander(walker, scope, stdin), node.redirects)
    return redirection.finish(walker.walk(node.nodes[0], scope, redirection.stdin))


def _define(walker: Walker, node: Compound, scope: Scope, _: Stream) -> RunResult:
    scope.functions = {**scope.functions, node.name: (node.nodes[0], walker.origins)}
    walker.uncalled[node] = scope, walker.origins
    return RunResult()


def call_function(call: ProgramCall) -> RunResult:
    walker, scope = call.walker, call.scope
    body, origins = scope.functions[call.words[0]]
    active = [each.words for each in walker.calling if each.words[0] == call.words[0]]
    # In a script only the commands matter, and the same call would just repeat them.
    signature = body, (*call.words, str(call.lines))
    repeated = not walker.sees_disk and signature in walker.called
    if repeated or call.words in active or len(active) > _MAX_RECURSION:
        return RunResult(Stream())
    walker.called |= {body, signature}
    outer_locals, outer_origins, could_exit_zero = (
        scope.locals,
        walker.origins,
        walker.may_exit_zero,
    )
    shadowed, newly_exported = scope.apply_prefix(call.prefix)
    scope.locals, walker.origins = shadowed, origins
    scope.make_local('@')
    scope.assign('@', call.args)
    walker.calling.append(call)
    jumps = set(walker.certainty.jumps)
    with walker.budget:
        result = walker.walk(body, scope, call.stdin)
    walker.certainty.land('return', jumps)
    walker.calling.pop()
    scope.restore(shadowed, newly_exported)
    scope.locals, walker.origins = outer_locals, outer_origins
    proven = () if walker.may_exit_zero and not could_exit_zero else result.proven
    exits = result.exits and result.call is not None and result.call.name == 'exit'
    return RunResult(result.output, proven, result.call, exits)


def walk_uncalled(walker: Walker) -> None:
    """Walk the functions that may be called from elsewhere.

    In a script that is any of them; in a line, one that is exported and named to a program.
    """
    exported: set[str] = set()
    named: set[str] = set()
    for command in walker.reading.commands:
        program, *args = command.words
        if program in _EXPORTERS and any(arg in _EXPORT_FLAGS for arg in args):
            exported.update(args)
        elif program not in _ONLY_NAME:
            named.update(word for arg in args for word in arg.split())
    reachable = exported & named
    while walker.uncalled:
        node, (scope, walker.origins) = walker.uncalled.popitem()
        body = node.nodes[0]
        if body not in walker.called and (node.name in reachable or not walker.sees_disk):
            walker.called.add(body)
            scope = scope.subshell()
            scope.assign('@')
            scope.requires = ()
            walker.walk(body, scope, Stream())


_RUNNERS = {
    '>': _redirected,
    '[[': _test,
    'case': _case,
    'for': _for,
    'for ((': _for,
    'function': _define,
    'if': _if,
    'until': _while,
    'while': _while,
}
