"""Follow an inline Python program far enough to see which literal paths it touches."""

from __future__ import annotations

import posixpath
import warnings

from fdd_hooks.shell.interpret.calls import ProgramCall
from fdd_hooks.shell.interpret.inline import python_conditions as conditions
from fdd_hooks.shell.interpret.inline import python_library as library
from fdd_hooks.shell.interpret.inline.python_values import (
    WRITE_FLAG,
    EditedLines,
    FileText,
    OpenFile,
    PathText,
    as_list,
    filled,
    text_of,
)
from fdd_hooks.shell.model import FAILS, HOLDS, OPEN, UNKNOWN, both, opposite

TYPE_CHECKING = False
if TYPE_CHECKING:
    import ast
    from collections.abc import Sequence
else:
    import _ast as ast  # `ast` itself imports `enum` and `collections`

_PLACEHOLDER = '\u2e2e'  # UNKNOWN while the program is parsed, since Python refuses a NUL
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.GeneratorExp)
_MAX_ITEMS = 4096
_JUMPS = {ast.Continue: 'continue', ast.Break: 'break', ast.Return: 'return'}
_DOUBT = 'doubt'  # counts as a jump over the rest of a statement that uses a doubtful name
_RAISE = 'raise'  # counts as a jump over the rest of a `try`
_EXITS = ('sys.exit', 'exit', 'quit')
_SHRINKING = ('remove', 'discard', 'pop', 'clear', 'difference_update')
_GROWING = ('append', 'add', 'extend', 'insert', 'update')


def follow(call: ProgramCall, program: str, argv: list[str]) -> None:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter('ignore')
            source = program.replace(UNKNOWN, _PLACEHOLDER)
            tree = compile(source, '', 'exec', ast.PyCF_ONLY_AST, dont_inherit=True)
    except (SyntaxError, ValueError, MemoryError):
        return
    certainty = call.walker.certainty
    jumps = set(certainty.jumps)
    _PythonProgram(call, source, argv).value(tree)
    certainty.jumps = jumps


class _PythonProgram:
    """Evaluates texts, paths and lists of them. Any other value is None.

    Commands and reads count in every branch. A write is sure only under conditions that hold.
    """

    def __init__(self, call: ProgramCall, source: str, argv: list[str]) -> None:
        self.call = call
        self.source = source
        self.names: dict[str, object] = {'sys.argv': argv, 'os.sep': '/', '__name__': '__main__'}
        self.names['__file__'] = call.files.resolve(argv[0]) if argv[0].strip('-c') else None
        self.names.update(dict.fromkeys(('os.O_WRONLY', 'os.O_RDWR'), WRITE_FLAG))
        self.imports: dict[str, str] = {}
        self.running: set[ast.AST] = set()
        self.certainty = call.walker.certainty
        self.doubtful: set[str] = set()  # the names whose value depends on a condition
        self.shared: set[str] = set()  # those that a function may set for its caller
        self.loops = 0  # how many it is in
        self.edited: EditedLines | None = None  # where `print` writes, inside such a loop

    def value(self, node: ast.AST) -> object:
        self.call.walker.budget.check_time()
        if isinstance(node, ast.Constant):
            if isinstance(node.value, str):
                return node.value.replace(_PLACEHOLDER, UNKNOWN)
            return node.value
        if isinstance(node, ast.Name | ast.Attribute):
            return self._named(node)
        if isinstance(node, ast.Call):
            return self._call(node)
        if isinstance(node, ast.JoinedStr):
            return text_of(''.join(text_of(self.value(part)) for part in node.values))
        if isinstance(node, ast.FormattedValue):
            return None if node.format_spec else self.value(node.value)
        if isinstance(node, ast.List | ast.Tuple | ast.Set):
            return [self.value(item) for item in node.elts]
        if isinstance(node, ast.Dict):
            keys = [text_of(self.value(key)) if key else UNKNOWN for key in node.keys]
            return dict(zip(keys, map(self.value, node.values), strict=True))
        if isinstance(node, ast.BinOp):
            return _operate(node.op, self.value(node.left), self.value(node.right))
        if isinstance(node, ast.Subscript):
            return self._item(node)
        if isinstance(node, _COMPREHENSIONS):
            return self._repeat(node.generators, [node.elt])
        if isinstance(node, ast.Compare | ast.BoolOp | ast.UnaryOp):
            return self._test(node)
        if isinstance(node, ast.stmt):
            jumps = set(self.certainty.jumps)
            self._statement(node)
            self.certainty.land(_DOUBT, jumps)
        else:
            self._statement(node)
        return None

    def _test(self, node: ast.Compare | ast.BoolOp | ast.UnaryOp) -> object:
        if isinstance(node, ast.Compare):
            left, right, *more = map(self.value, (node.left, *node.comparators))
            if isinstance(right, FileText):
                right = self._text_if_named(right)
            return None if more else conditions.compared(left, node.ops[0], right)
        if isinstance(node, ast.UnaryOp):
            outcome = opposite(conditions.outcome_of(self.value(node.operand)))
            return conditions.value_of(outcome) if isinstance(node.op, ast.Not) else None
        if isinstance(node.op, ast.And):
            return conditions.value_of(self._all_are(HOLDS, node.values))
        return conditions.value_of(opposite(self._all_are(FAILS, node.values)))

    def _text_if_named(self, text: FileText) -> str | None:
        """A loop over a glob may read thousands of files, so only those that it names are read."""
        if text.replaced or text.path not in self.source:
            return None
        return self.call.files.text(text.path).replace('\r\n', '\n')

    def _all_are(self, wanted: str, tests: list[ast.expr]) -> str:
        """Whether each test comes out so. One is reached only if those before it did."""
        so_far = HOLDS
        for test in tests:
            with self.certainty.under(so_far):
                outcome = self._outcome(test)
            so_far = both(so_far, outcome if wanted == HOLDS else opposite(outcome))
        return so_far

    def _outcome(self, test: ast.expr) -> str:
        jumps = set(self.certainty.jumps)
        self.certainty.jumps.discard(_DOUBT)
        outcome = conditions.outcome_of(self.value(test))
        is_doubtful = _DOUBT in self.certainty.jumps
        self.certainty.jumps = jumps
        return OPEN if is_doubtful else outcome

    def _branch(self, outcome: str, body: Sequence[ast.AST]) -> None:
        with self.certainty.under(outcome):
            for node in body:
                self.value(node)

    def _statement(self, node: ast.AST) -> None:
        if isinstance(node, ast.If | ast.While):
            outcome = self._outcome(node.test)
            jumps = set(self.certainty.jumps)
            self._branch(outcome, node.body)
            self._branch(opposite(outcome), node.orelse)
            if isinstance(node, ast.While):
                self.certainty.land('continue', jumps)
                self.certainty.land('break', jumps)
        elif isinstance(node, ast.IfExp):
            outcome = self._outcome(node.test)
            self._branch(outcome, [node.body])
            self._branch(opposite(outcome), [node.orelse])
        elif isinstance(node, ast.match_case):
            self._branch(OPEN, node.body)
        elif isinstance(node, ast.Try) and self.loops and conditions.may_skip_item(node):
            self._try_in_loop(node)
        elif isinstance(node, ast.ExceptHandler):  # it skips only what went wrong
            jumps = set(self.certainty.jumps)
            self._branch(OPEN, node.body)
            self.certainty.jumps = jumps
        elif isinstance(node, ast.Continue | ast.Break | ast.Return):
            self._branch(HOLDS, conditions.parts(node))
            self.certainty.jump(_JUMPS[type(node)])
        elif isinstance(node, ast.Global | ast.Nonlocal):
            self.shared.update(node.names)
        else:
            self._plain_statement(node)

    def _try_in_loop(self, node: ast.Try) -> None:
        """A step that looks at a file may raise, and so choose the files as a test would."""
        jumps = set(self.certainty.jumps)
        writes = self.call.walker.reading.writes
        for statement in node.body:
            count = len(writes)
            self.value(statement)
            if len(writes) == count and conditions.holds_any(statement, ast.Call):
                self.certainty.jumps.add(_RAISE)
        may_raise = _RAISE in self.certainty.jumps
        self._branch(HOLDS, node.orelse)
        self.certainty.land(_RAISE, jumps)
        for handler in node.handlers:
            self._branch(OPEN, handler.body if may_raise else [handler])
        self._branch(HOLDS, node.finalbody)

    def _plain_statement(self, node: ast.AST) -> None:
        if isinstance(node, ast.Assign):
            value = self.value(node.value)
            for target in node.targets:
                self._bind(target, value)
        elif isinstance(node, ast.AnnAssign | ast.NamedExpr) and node.value:
            self._bind(node.target, self.value(node.value))
        elif isinstance(node, ast.AugAssign):
            value = _operate(node.op, self.value(node.target), self.value(node.value))
            self._bind(node.target, value)
        elif isinstance(node, ast.withitem):
            self._bind(node.optional_vars, self.value(node.context_expr))
        elif isinstance(node, ast.For):
            jumps = set(self.certainty.jumps)
            self.loops += 1
            self._repeat([node], node.body)
            self.loops -= 1
            may_break = 'break' in self.certainty.jumps
            self.certainty.land('break', jumps)
            self._branch(OPEN if may_break else HOLDS, node.orelse)
        elif isinstance(node, ast.FunctionDef):
            self.names[node.name] = node
        elif isinstance(node, ast.Import | ast.ImportFrom):
            module = f'{node.module}.' if isinstance(node, ast.ImportFrom) else ''
            for alias in node.names:
                self.imports[alias.asname or alias.name] = module + alias.name
        else:
            for part in conditions.parts(node):
                self.value(part)

    def _bind(self, target: ast.AST | None, value: object) -> None:
        if isinstance(target, ast.Name):
            self.names[target.id] = value
            if self.certainty.is_sure():
                self.doubtful.discard(target.id)
            else:
                self.doubtful.add(target.id)
        elif isinstance(target, ast.Tuple | ast.List):
            values = value if isinstance(value, list) else []
            for place, each in enumerate(target.elts):
                self._bind(each, values[place] if place < len(values) else None)

    def _repeat(
        self, loops: list[ast.comprehension] | list[ast.For], body: list[ast.expr] | list[ast.stmt]
    ) -> list[object]:
        if not loops:
            return [self.value(node) for node in body]
        loop = loops[0]
        items = self.value(loop.iter)
        if isinstance(items, EditedLines) and isinstance(loop, ast.For):
            self._edit_lines(items, loop)
            return []
        if not isinstance(items, list | dict) or not items:
            items = [None]  # the body counts all the same
        results = []
        for item in list(items):
            jumps = set(self.certainty.jumps)
            self._bind(loop.target, item)
            outcome = self._all_are(HOLDS, getattr(loop, 'ifs', []))
            if outcome != FAILS:
                with self.certainty.under(outcome):
                    results += self._repeat(loops[1:], body)
            self.certainty.land('continue', jumps)
            if outcome == OPEN:
                self.certainty.jumps.add(_DOUBT)
        return results

    def _edit_lines(self, lines: EditedLines, loop: ast.For) -> None:
        """A sweep leaves a file as it is if each line is printed as it was read."""
        jumps = set(self.certainty.jumps)
        self._bind(loop.target, FileText(UNKNOWN, []))
        outer, self.edited = self.edited, lines
        self._branch(HOLDS, loop.body)
        self.edited = outer
        self.certainty.land('continue', jumps)
        has_test = conditions.holds_any(loop, ast.If, ast.IfExp, ast.Match)
        for file in lines.files:
            if file.write is None or file.path in self.source:
                continue
            if has_test:
                file.write.is_sure = False
            else:
                file.write.replaces = lines.replaced()

    def _dotted(self, node: ast.AST) -> str:
        """A name such as `os.remove`, however it was imported; empty for any other expression."""
        if isinstance(node, ast.Name):
            return '' if node.id in self.names else self.imports.get(node.id, node.id)
        if isinstance(node, ast.Attribute) and (owner := self._dotted(node.value)):
            return f'{owner}.{node.attr}'
        if isinstance(node, ast.Call) and node.args and _is_named(node.func, '__import__'):
            return str(getattr(node.args[0], 'value', ''))
        return ''

    def _named(self, node: ast.Name | ast.Attribute) -> object:
        if isinstance(node, ast.Name) and node.id in self.names:
            value = self.names[node.id]
            is_doubtful = node.id in self.doubtful or node.id in self.shared
            if is_doubtful and isinstance(value, FileText):
                return None
            if is_doubtful and isinstance(value, str | list | dict | int):
                self.certainty.jumps.add(_DOUBT)
            return value
        if dotted := self._dotted(node):
            return self.names.get(dotted)
        assert isinstance(node, ast.Attribute)
        return library.attribute(self.value(node.value), node.attr)

    def _item(self, node: ast.Subscript) -> object:
        whole, key = self.value(node.value), self.value(node.slice)
        if self._dotted(node.value) == 'os.environ':
            return self.call.env.get(text_of(key))
        if isinstance(whole, list) and isinstance(node.slice, ast.Slice):
            return whole[self._index(node.slice.lower) : self._index(node.slice.upper)]
        if isinstance(whole, list) and isinstance(key, int) and key < len(whole):
            return whole[key]
        return whole.get(text_of(key)) if isinstance(whole, dict) else None

    def _index(self, node: ast.expr | None) -> int | None:
        value = node and self.value(node)
        return value if isinstance(value, int) else None

    def _call(self, node: ast.Call) -> object:
        function, dotted = node.func, self._dotted(node.func)
        owner = self.value(function.value if isinstance(function, ast.Attribute) else function)
        args, keywords = self._arguments(node)
        for argument in (*args, *keywords.values()):
            if isinstance(argument, OpenFile):  # as in `print(…, file=out)`
                argument.write_unknown()
        if self.edited and dotted in ('print', 'sys.stdout.write') and 'file' not in keywords:
            adds_text = dotted == 'print' and keywords.get('end') != ''
            self.edited.printed += [None] if adds_text else args
        if dotted in _EXITS and (not node.args or args == [0]):  # any other exit is a failure
            self.certainty.jump('exit')
        if isinstance(function, ast.Attribute) and not dotted:
            if isinstance(function.value, ast.Name) and isinstance(owner, list):
                self._change_list(function.value.id, owner, function.attr, args)
            return library.method(self.call, owner, function.attr, args, keywords)
        if isinstance(owner, ast.FunctionDef):
            self._run(owner, args, keywords)
            return None
        return library.function(self.call, dotted, args, keywords)

    def _arguments(self, node: ast.Call) -> tuple[list[object], dict[str, object]]:
        """A doubt about one does not reach the next, nor a call that only writes it down."""
        jumps = set(self.certainty.jumps)
        values = []
        is_doubtful = False
        for argument in (*node.args, *(each.value for each in node.keywords)):
            values.append(self.value(argument))
            is_doubtful |= _DOUBT in self.certainty.jumps
            self.certainty.land(_DOUBT, jumps)
        if is_doubtful and getattr(node.func, 'attr', '') not in ('write_text', 'write_bytes'):
            self.certainty.jumps.add(_DOUBT)
        count = len(node.args)
        names = [each.arg or '' for each in node.keywords]
        return values[:count], dict(zip(names, values[count:], strict=True))

    def _change_list(self, name: str, items: list[object], method: str, args: list[object]) -> None:
        if method in _SHRINKING:
            self.doubtful.add(name)
        elif method in _GROWING and len(items) < _MAX_ITEMS:
            is_known = method == 'append' and len(args) == 1 and self.certainty.is_sure()
            items.append(args[0] if is_known else None)

    def _run(
        self, function: ast.FunctionDef, args: list[object], keywords: dict[str, object]
    ) -> None:
        if function in self.running:
            return
        self.running.add(function)
        outer, jumps = self.names, set(self.certainty.jumps)
        parameters = [parameter.arg for parameter in function.args.args]
        doubtful, self.doubtful = self.doubtful, self.doubtful.difference(parameters)
        values = map(self.value, reversed(function.args.defaults))
        defaults = zip(reversed(parameters), values, strict=False)
        self.names = {**outer, **dict.fromkeys(parameters), **dict(defaults), **keywords}
        self.names.update(zip(parameters, args, strict=False))
        for statement in function.body:
            self.value(statement)
        self.names, self.doubtful = outer, doubtful
        self.certainty.land('return', jumps)
        self.running.remove(function)


def _is_named(node: ast.expr, name: str) -> bool:
    return isinstance(node, ast.Name) and node.id == name


def _operate(operator: ast.operator, left: object, right: object) -> object:
    if isinstance(operator, ast.BitOr) and WRITE_FLAG in (left, right):
        return WRITE_FLAG
    if isinstance(operator, ast.Div) and PathText in (type(left), type(right)):
        return PathText(text_of(posixpath.join(text_of(left), text_of(right))))
    if isinstance(operator, ast.Add) and isinstance(left, list) and isinstance(right, list):
        return (left + right)[:_MAX_ITEMS]
    if isinstance(operator, ast.Add) and (isinstance(left, str) or isinstance(right, str)):
        return text_of(text_of(left) + text_of(right))
    if isinstance(operator, ast.Mod) and isinstance(left, str):
        return filled(left, '%s', as_list(right))
    return None
