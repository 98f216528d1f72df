"""The state of one PowerShell: its variables and functions. A `Scope` holds the rest."""

from __future__ import annotations

from fdd_hooks.shell.interpret.effects import Files
from fdd_hooks.shell.interpret.powershell import values
from fdd_hooks.shell.interpret.powershell.signatures import Bound
from fdd_hooks.shell.interpret.powershell.values import ScriptBlock
from fdd_hooks.shell.model import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from fdd_hooks.shell.interpret.powershell.scanner import Node
    from fdd_hooks.shell.interpret.powershell.signatures import Argument
    from fdd_hooks.shell.interpret.powershell.values import Value
    from fdd_hooks.shell.interpret.scope import Origins, Scope
    from fdd_hooks.shell.interpret.walker import Walker
    from fdd_hooks.shell.model import Command

    Mark = tuple[int, int, int]

_MAX_RECURSION = 2
_MAX_ROUNDS_IN_SCRIPT = 20


class PowerShell:
    def __init__(self, walker: Walker, scope: Scope) -> None:
        self.walker = walker
        self.budget = walker.budget
        self.scope = scope
        self.process_folder = scope.cwd  # .NET's paths start here, whatever `cd` has done
        self.variables: dict[str, Value] = {'true': [True], 'false': [False], 'null': []}
        self.arrays: set[str] = set()  # `+=` adds an item to these, however few they hold
        self.functions: dict[str, ScriptBlock] = {}
        self.aliases: dict[str, str] = {}
        self.proven: tuple[Command, ...] = ()  # these succeeded if the last statement did
        self.last_program: tuple[Command, ...] = ()  # and these if `$LASTEXITCODE` is 0
        self.leaving = ''  # the keyword, such as `return`, that skips the statements ahead
        self.is_shown = True  # the output goes to the screen, so nothing depends on it
        self.follows_conditions = walker.sees_disk  # in a script, every branch counts
        self.programs_run = 0  # each may have changed any file
        self._uncalled: dict[Node, ScriptBlock] = {}
        self._called: set[Node] = set()
        self._calls: set[tuple[Node | str, ...]] = set()
        self._running: list[Node] = []
        self._shared: set[str] = set()  # assigned as `$script:name` or `$global:name`

    def parse(self, text: str, origins: Origins) -> ScriptBlock:
        raise NotImplementedError

    def value(self, node: Node) -> Value:
        raise NotImplementedError

    def used(self, node: Node) -> Value:
        is_shown, self.is_shown = self.is_shown, False
        value = self.value(node)
        self.is_shown = is_shown
        return value

    @property
    def files(self) -> Files:
        return Files(self.walker, self.scope.cwd, len(self.walker.reading.commands))

    def path(self, text: str) -> str:
        return values.path_of(text, self.scope.text('HOME'))

    def knows(self, path: str) -> bool:
        """Whether the disk tells of it. Once a program has run, any file may have changed."""
        return not self.programs_run and ':' not in path[2:] and bool(self.files.resolve(path))

    def mark(self) -> Mark:
        reading = self.walker.reading
        return len(reading.reads), len(reading.searches), len(reading.writes) + self.programs_run

    def forget_reads(self, since: Mark) -> None:
        """For output that is counted or thrown away, unless a file or a program may have it."""
        reads, searches, acts = since
        if self.mark()[-1] == acts:
            del self.walker.reading.reads[reads:], self.walker.reading.searches[searches:]

    def variable(self, name: str) -> Value:
        drive, _, name = name.lower().rpartition(':')
        if drive == 'env':
            return [self.scope.text('HOME' if name == 'userprofile' else name.upper())]
        if name == '?':
            return values.status(self.proven, on_success=True)
        if name == 'lastexitcode':
            return values.status(self.last_program, on_success=False)
        if name == 'home':
            return [self.scope.text('HOME')]
        if name == 'pwd':
            return [values.File(self.scope.cwd or UNKNOWN)]
        return self.variables.get('_' if name == 'psitem' else name, [UNKNOWN])

    def assign(self, name: str, value: Value) -> None:
        drive, _, name = name.lower().rpartition(':')
        if drive == 'env':
            text = values.text_of(values.choices(value)[0])
            self.scope.assign(name.upper(), [text] if text else [])
            self.scope.exported |= {name.upper()}
        elif name != 'null':
            self.variables[name] = value
        if drive in ('script', 'global'):
            self._shared.add(name)

    def stop_leaving(self, *keywords: str) -> None:
        if self.leaving in keywords:
            self.leaving = ''

    def script(self, body: Node) -> ScriptBlock:
        script = ScriptBlock(body, self.walker.origins)
        if body not in self._called:
            self._uncalled[body] = script
        return script

    def each(self, items: Value) -> Iterator[values.Item]:
        """The rounds of a loop."""
        requires = self.scope.requires
        items = [item for choice in values.choices(items) for item in choice]
        if not self.walker.sees_disk:
            items = items[:_MAX_ROUNDS_IN_SCRIPT] or [UNKNOWN]
        for item in items:
            if self.leaving and self.walker.sees_disk:
                break
            self.budget.check_time()
            yield item
        self.scope.requires, self.proven = requires, ()

    def for_each(self, script: ScriptBlock, items: Value) -> Value:
        outer, output = self.variables.get('_', [UNKNOWN]), []
        for item in self.each(items):
            self.variables['_'] = [item]
            output += self.run(script)
        self.variables['_'] = outer
        return output

    def run(self, script: ScriptBlock) -> Value:
        """Run it among the caller's variables, as the dot operator does."""
        body, walker = script.body, self.walker
        if self._running.count(body) >= _MAX_RECURSION:
            return [UNKNOWN]
        self._called.add(body)
        self._uncalled.pop(body, None)
        self._running.append(body)
        outer, walker.origins = walker.origins, script.origins
        with self.budget:
            output = self.value(body)
        walker.origins = outer
        self._running.pop()
        self.stop_leaving('return')
        if self._running:  # a block succeeds even if its last program fails
            self.proven = ()
        return output

    def call(
        self, script: ScriptBlock, arguments: list[Argument], *, dotted: bool = False
    ) -> Value:
        declared = [p for node in script.body.parts if node.kind == 'param' for p in node.parts]
        signature = ' '.join(p.text if p.kind == 'switch' else f'{p.text}#' for p in declared)
        bound = Bound(arguments, signature)
        if not self.walker.sees_disk:  # only its commands matter, and they would just repeat
            if (script.body, *bound.words) in self._calls:
                return [UNKNOWN]
            self._calls.add((script.body, *bound.words))
        outer = self.variables
        if not dotted:
            self.variables = outer.copy()
        for each in declared:
            unset: Value = [] if self.walker.sees_disk and not bound.unknown else [UNKNOWN]
            unset = [False] if each.kind == 'switch' else unset
            default = self.used(each.parts[0]) if each.parts else unset
            self.variables[each.text] = bound.values.get(each.text, default)
        if 'whatif' in bound.values and not dotted:
            self.variables['whatifpreference'] = bound.values['whatif']
        self.variables['psboundparameters'] = [bound.values]
        rest = [item for value in bound.extra for item in value]
        self.variables['args'] = rest if declared else [*bound.words]
        output = self.run(script)
        outer |= {name: self.variables[name] for name in self._shared & self.variables.keys()}
        self.variables = outer
        return output

    def run_top(self, script: ScriptBlock, arguments: list[Argument]) -> None:
        """In a committed script, every function and script block counts, called or not."""
        self.call(script, arguments, dotted=True)
        self.proven = self.proven and (*self.scope.requires, *self.proven)
        while self._uncalled and not self.walker.sees_disk:
            _, uncalled = self._uncalled.popitem()
            self.call(uncalled, [])
