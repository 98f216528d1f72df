"""Walk PowerShell's statements and expressions. Each kind of node has a method of its name."""

from __future__ import annotations

from fdd_hooks.shell.interpret.calls import RunResult
from fdd_hooks.shell.interpret.powershell import operators, pipelines, values
from fdd_hooks.shell.interpret.powershell.parser import StatementParser
from fdd_hooks.shell.interpret.powershell.scanner import Node
from fdd_hooks.shell.interpret.powershell.session import PowerShell
from fdd_hooks.shell.interpret.powershell.values import ScriptBlock, Status, text_of, truth
from fdd_hooks.shell.interpret.scope import combined
from fdd_hooks.shell.limits import MAX_DIGITS, TOO_DEEP, LimitError
from fdd_hooks.shell.model import UNKNOWN
from fdd_hooks.shell.streams import Stream

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from fdd_hooks.shell.interpret.powershell.values import Value
    from fdd_hooks.shell.interpret.scope import Origins, Scope
    from fdd_hooks.shell.interpret.walker import Walker
    from fdd_hooks.shell.model import Command

_UNITS = {'': 1, 'kb': 2**10, 'mb': 2**20, 'gb': 2**30}
_MAX_ROUNDS = 10  # of a `for` or `while`, before its variables count as unknown
_KEEP_VALUE = ('string', 'string[]', 'object[]', 'array', 'hashtable', 'ordered', 'pscustomobject')
_ENUMS = ('io.filemode', 'io.fileaccess', 'io.searchoption')


def walk_text(walker: Walker, text: str, scope: Scope) -> RunResult:
    shell = Interpreter(walker, scope)
    shell.run_top(shell.parse(text, ()), [])
    return RunResult(Stream(), shell.proven)


class Interpreter(PowerShell):
    def parse(self, text: str, origins: Origins) -> ScriptBlock:
        self.budget.spend_text(len(text))
        text = text.removeprefix('\ufeff').replace('\r\n', '\n').replace('\r', '\n')
        statements = []
        try:
            for statement in StatementParser(text, self.budget).statements():
                statements.append(statement)
        except LimitError as error:  # what comes before it is still judged
            statements.append(Node('limit', str(error)))
        except RecursionError:
            statements.append(Node('limit', TOO_DEEP))
        return ScriptBlock(Node('block', '{', *statements), origins)

    def _limit(self, node: Node) -> Value:
        raise LimitError(node.text)

    def value(self, node: Node) -> Value:
        found: Value = getattr(self, f'_{node.kind}')(node)
        self.budget.spend_text(len(found))
        return found

    def _block(self, node: Node) -> Value:
        scope, output = self.scope, []
        is_shown = self.is_shown
        self.is_shown = is_shown and node.text == '{'
        for statement in node.parts:
            if self.leaving and self.walker.sees_disk:
                break
            scope.cwd = scope.cwd_after_failure or scope.cwd
            scope.cwd_after_failure = None
            output += self.value(statement)
        self.is_shown = is_shown
        return output

    def _pipeline(self, node: Node) -> Value:
        return pipelines.run(self, node.parts)

    def _background(self, node: Node) -> Value:
        first = len(self.walker.reading.commands)
        self.value(node.parts[0])
        self.walker.leave_running(first)
        self.proven = self.last_program = ()
        return [UNKNOWN]

    def _chain(self, node: Node) -> Value:
        links = []
        while node.kind == 'chain':  # not by recursion, since it may be long
            before, following = node.parts
            links.append((node.text, following))
            node = before
        commands = self.walker.reading.commands
        first = len(commands)
        output = self.value(node)
        requires = self.scope.requires
        for operator, following in reversed(links):
            proven = self.proven
            if operator == '&&':
                self.scope.rely_on(proven)
                output = output + self.value(following)
                self.proven = combined(proven, self.proven)
            else:
                self.scope.requires = requires
                middle = len(commands)
                output = output + self._branches([(following, ()), (Node('block'), proven)])
                self.walker.note_fallback(first, middle)
                requires = self.scope.requires
            self.last_program = self.proven
        self.scope.requires = requires
        return output

    def _branches(self, branches: Iterable[tuple[Node, tuple[Command, ...]]]) -> Value:
        """Walk alternatives, each with the commands that have succeeded if it is taken."""
        scope = self.scope
        variables, cwd, requires = self.variables, scope.cwd, scope.requires
        outputs, ends, folders, proofs = [], [], [], []
        for body, given in branches:
            self.variables = variables.copy()
            scope.rely_on(given)
            outputs.append(self.value(body))
            if self.leaving not in ('exit', 'throw', 'return'):
                ends.append(self.variables)
            if not self.leaving:
                folders.append(scope.cwd)
                proofs.append(given)
            scope.cwd, scope.requires, self.leaving = cwd, requires, ''
        self.variables = variables
        for name in {name for end in ends for name in end if end[name] is not variables.get(name)}:
            variables[name] = values.either(end.get(name, [UNKNOWN]) for end in ends)
        scope.cwd = next((folder for folder in folders if folder != cwd), cwd)
        self.proven = proofs[0] if len(proofs) == 1 else ()
        self.last_program = ()
        scope.rely_on(self.proven)
        return values.either(outputs)

    def _if(self, node: Node) -> Value:
        condition, body, otherwise = node.parts
        tested = self.value(condition)
        if self.follows_conditions and truth(tested) is not None:
            return self.value(body if truth(tested) else otherwise)
        match tested:
            case [Status(proven=proven, on_success=True)]:
                return self._branches([(body, proven), (otherwise, ())])
            case [Status(proven=proven)]:
                return self._branches([(body, ()), (otherwise, proven)])
        return self._branches([(body, ()), (otherwise, ())])

    def _switch(self, node: Node) -> Value:
        subject = self.value(node.parts[0])
        labels, bodies = node.parts[1::2], node.parts[2::2]
        operator = {'': '-eq', '-wildcard': '-like', '-regex': '-match'}.get(node.text, '')
        outer = self.variables.get('_', [])
        self.variables['_'] = subject
        fits = [
            label.text.lower() != 'default'
            and truth(operators.binary(operator, subject, self.value(label), self.budget))
            for label in labels
        ]
        if not self.follows_conditions or len(subject) != 1:
            fits = [None] * len(fits)
        taken = [
            (Node('loop', 'once', body), ())
            for label, body, fit in zip(labels, bodies, fits, strict=True)
            if fit is not False or (label.text.lower() == 'default' and True not in fits)
        ]
        output = self._branches([*taken, (Node('block'), ())])
        self.variables['_'] = outer
        return output

    def _while(self, node: Node) -> Value:
        """Follow it round by round, for as long as its condition is known."""
        start, condition, step, body = node.parts
        output, requires = self.value(start), self.scope.requires
        for _ in range(_MAX_ROUNDS if self.follows_conditions else 0):
            goes_on = truth(self.used(condition))
            if goes_on is False:
                break
            if goes_on is None:
                return output + self._loop(Node('loop', '', body, step))
            output = output + self.value(body)
            self.stop_leaving('continue')
            self.scope.requires, self.proven = requires, ()
            if self.leaving:
                break
            self.value(step)
        else:
            return output + self._loop(Node('loop', '', condition, body, step))
        self.stop_leaving('break')
        return output

    def _loop(self, node: Node) -> Value:
        """Walk it once. A condition in it may be met on another round."""
        follows, self.follows_conditions = self.follows_conditions, False
        before, requires = self.variables.copy(), self.scope.requires
        output = [item for part in node.parts for item in self.value(part)]
        if node.text != 'once':
            for name, value in self.variables.items():
                if value is not before.get(name):
                    self.variables[name] = values.either([value, [UNKNOWN]])
        self.follows_conditions, self.scope.requires, self.proven = follows, requires, ()
        self.stop_leaving('break', 'continue')
        return output

    def _foreach(self, node: Node) -> Value:
        items, body = node.parts
        output = []
        for item in self.each(self.used(items)):
            self.assign(node.text, [item])
            output += self.value(body)
            self.stop_leaving('continue')
        self.stop_leaving('break')
        return output

    def _try(self, node: Node) -> Value:
        body, last, *handlers = node.parts
        output = self.value(body)
        proven, leaving, self.leaving = self.proven, self.leaving, ''
        if handlers:
            requires, self.scope.requires = self.scope.requires, ()
            self._branches([(each, ()) for each in (Node('block'), *handlers)])
            self.scope.requires, leaving, proven = requires, '', ()
        output = output + self.value(last)
        self.leaving = self.leaving or leaving
        self.proven = () if last.parts else proven
        return output

    def _jump(self, node: Node) -> Value:
        output = self.used(node.parts[0]) if node.parts else []
        self.leaving, self.proven = node.text, ()
        match node.text, output:
            case 'exit', [Status(proven=proven, on_success=False)]:
                self.proven = proven
            case 'exit', [int(code)] if code:
                pass
            case 'exit' | 'return', _:
                self.walker.may_exit_zero = True
        return output if node.text == 'return' else []

    def _function(self, node: Node) -> Value:
        self.functions[node.text] = self.script(node.parts[0])
        return []

    def _script(self, node: Node) -> Value:
        return [self.script(node.parts[0])]

    def _param(self, _: Node) -> Value:
        return []  # the call has bound them

    def _stage(self, node: Node) -> Value:
        if node.text != 'process':
            return self.value(node.parts[0])
        return self.for_each(self.script(node.parts[0]), self.variable('input') or [UNKNOWN])

    def _assign(self, node: Node) -> Value:
        target, source = node.parts
        mark = self.mark()
        value = self.used(source)
        if target.kind == 'variable' and target.text.lower() == 'null':
            self.forget_reads(mark)
        is_array = self._is_array(source)
        while target.kind == 'cast':
            target = target.parts[0]
        if node.text == '+=' and target.text.lower() in self.arrays:
            value = self.value(target) + value
        elif node.text != '=':
            value = operators.binary(node.text[:-1], self.value(target), value, self.budget)
            self.budget.spend_text(len(text_of(value)))
        elif is_array:
            self.arrays.add(target.text.lower())
        self._store(target, value)
        return []

    def _is_array(self, node: Node) -> bool:
        while node.kind in ('pipeline', 'value'):
            node = node.parts[0]
        return node.kind == 'array' or (node.kind, node.text) in (('block', '@('), ('unary', ','))

    def _store(self, target: Node, value: Value) -> None:
        if target.kind == 'variable':
            self.assign(target.text, value)
        elif target.kind == 'array':
            for place, part in enumerate(target.parts):
                self._store(part, value[place : place + 1] or [UNKNOWN])
        elif target.kind in ('member', 'index'):
            holder, *index = target.parts
            if (holder.text, target.text) == ('environment', 'currentdirectory'):
                self.process_folder = self.files.resolve(self.path(text_of(value)))
            key = values.key(text_of(self.value(index[0])) if index else target.text)
            match self.value(holder):
                case [dict() as table]:
                    table[key] = value
                case _ if index:
                    self._store(holder, [UNKNOWN])

    def _text(self, node: Node) -> Value:
        return [node.text]

    def _number(self, node: Node) -> Value:
        digits = node.text.rstrip('kmgbKMGB')
        unit = _UNITS.get(node.text[len(digits) :].lower())
        if unit and digits.isdecimal() and len(digits) <= MAX_DIGITS:
            return [int(digits) * unit]
        return [node.text]

    def _string(self, node: Node) -> Value:
        found = ['']
        for part in node.parts:
            endings = [text_of(choice) for choice in values.choices(self.value(part))]
            self.budget.spend_text(sum(map(len, endings)))
            found = [start + ending for start in found for ending in endings][: len(endings) * 2]
        return values.either([text] for text in found)

    _word = _string

    def _type(self, _: Node) -> Value:
        return [UNKNOWN]

    def _variable(self, node: Node) -> Value:
        return self.variable(node.text)

    def _array(self, node: Node) -> Value:
        return [item for part in node.parts for item in self.value(part)]

    def _table(self, node: Node) -> Value:
        pairs = zip(node.parts[::2], node.parts[1::2], strict=True)
        return [{values.key(text_of(self.value(key))): self.used(value) for key, value in pairs}]

    def _cast(self, node: Node) -> Value:
        value = self.value(node.parts[0])
        if node.text in _KEEP_VALUE or node.text.startswith('collections.'):
            return value
        if node.text in ('io.fileinfo', 'io.directoryinfo'):
            return [values.File(self.path(text_of(value)))]
        return [] if node.text == 'void' else [UNKNOWN]

    def _unary(self, node: Node) -> Value:
        operand = self.value(node.parts[0])
        match node.text, operand:
            case '!' | '-not', _:
                return values.negated(operand)
            case '-', [int(number)]:
                return [-number]
            case '-join', _:
                return [''.join(values.texts(operand))]
        return operand if node.text == ',' else [UNKNOWN]

    def _binary(self, node: Node) -> Value:
        first, second = node.parts
        left = self.value(first)
        if self.follows_conditions and (node.text, truth(left)) in (('-and', False), ('-or', True)):
            return [node.text == '-or']
        right = self.value(second)
        is_array = self._is_array(first) or first.text.lower() in self.arrays
        if node.text == '+' and is_array:
            return left + right
        found = operators.binary(node.text, left, right, self.budget)
        self.budget.spend_text(len(text_of(found)))
        return found

    def _index(self, node: Node) -> Value:
        match [self.value(part) for part in node.parts]:
            case [[dict() as table], key]:
                return operators.member([table], text_of(key).lower())
            case [items, places] if values.is_known(items) or len(places) == 1:
                inside = range(-len(items), len(items))
                return [items[p] if isinstance(p, int) and p in inside else UNKNOWN for p in places]
        return [UNKNOWN]

    def _member(self, node: Node) -> Value:
        if node.parts[0].kind == 'type' and node.parts[0].text in _ENUMS:
            return [node.text]
        mark = self.mark()
        holder = self.value(node.parts[0])
        if node.text in ('count', 'length'):
            self.forget_reads(mark)
        return operators.member(holder, node.text)

    def _method(self, node: Node) -> Value:
        from fdd_hooks.shell.interpret.powershell import dotnet

        holder, *arguments = node.parts
        if holder.kind == 'type':
            return dotnet.static(self, holder.text, node.text, [*map(self.value, arguments)])
        items, given = self.value(holder), [*map(self.value, arguments)]
        output = dotnet.method(self, items, node.text, given)
        if node.text in ('add', 'addrange') and len(given) == 1:
            items += given[0]  # in place, since a function shares the list with its caller
        elif node.text in ('add', 'insert', 'remove', 'removeat', 'clear'):
            self._store(holder, [UNKNOWN])
        return output
