"""What an inline Python program's tests say of known names and paths. None is "cannot tell"."""

from __future__ import annotations

from fdd_hooks.shell.interpret.inline.python_values import PathText
from fdd_hooks.shell.model import ASSUMED, FAILS, HOLDS, OPEN, UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    import ast
else:
    import _ast as ast


# These guard against a missing file. They choose no files.
_FILE_ERRORS = ('OSError', 'IOError', 'FileNotFoundError', 'IsADirectoryError', 'PermissionError')


def parts(node: ast.AST) -> list[ast.AST]:
    values: list[object] = []
    for field in node._fields:
        value = getattr(node, field, None)
        values += value if isinstance(value, list) else [value]
    return [value for value in values if isinstance(value, ast.AST)]


def holds_any(node: ast.AST, *kinds: type[ast.AST]) -> bool:
    return isinstance(node, kinds) or any(holds_any(part, *kinds) for part in parts(node))


def may_skip_item(node: ast.Try) -> bool:
    """Whether it goes on after an error that depends on what a file holds."""
    for handler in node.handlers:
        caught = handler.type.elts if isinstance(handler.type, ast.Tuple) else [handler.type]
        names = [getattr(each, 'id', '') for each in caught]
        if any(name not in _FILE_ERRORS for name in names) and not holds_any(handler, ast.Raise):
            return True
    return False


def outcome_of(value: object) -> str:
    if value is ASSUMED:
        return ASSUMED
    if not _is_known(value):
        return OPEN
    return HOLDS if value else FAILS


def value_of(outcome: str) -> object:
    return {HOLDS: True, FAILS: False, ASSUMED: ASSUMED}.get(outcome)


def compared(left: object, operator: ast.cmpop, right: object) -> bool | None:
    if not _is_known(left) or not _is_known(right):
        return None
    if isinstance(operator, ast.Eq | ast.NotEq):
        holds = _is_equal(left, right)
    elif not isinstance(operator, ast.In | ast.NotIn):
        return None
    elif isinstance(right, list):
        holds = _is_among(left, right)
    elif isinstance(left, str) and isinstance(right, str):
        holds = left in right
    else:
        return None
    if holds is None or isinstance(operator, ast.Eq | ast.In):
        return holds
    return not holds


def _is_among(item: object, items: list[object]) -> bool | None:
    answers = {_is_equal(item, each) for each in items}
    if True in answers:
        return True
    return None if None in answers else False


def _is_equal(left: object, right: object) -> bool | None:
    """A path has several spellings, so one that looks different may be the same."""
    if left == right:
        return True
    return None if PathText in (type(left), type(right)) else False


def _is_known(value: object) -> bool:
    """An empty list may stand for one that could not be worked out."""
    if isinstance(value, list):
        return bool(value) and all(isinstance(item, str) and _is_known(item) for item in value)
    if isinstance(value, str):
        return value is not ASSUMED and UNKNOWN not in value
    return isinstance(value, int)
