"""PowerShell's values, as far as a line spells them out. Each is a list, and `$null` is empty."""

from __future__ import annotations

from fdd_hooks.shell.model import UNKNOWN
from fdd_hooks.shell.streams import MAX_CHOICES, NUL, Stream
from fdd_hooks.support import paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from fdd_hooks.shell.interpret.powershell.scanner import Node
    from fdd_hooks.shell.interpret.scope import Origins
    from fdd_hooks.shell.model import Command

    Value = list['Item']

_MAX_LINES = 1000  # of a file or an output; a loop over more would use up the line's time


class ScriptBlock:
    """A script block, or the body of a function."""

    def __init__(self, body: Node, origins: Origins) -> None:
        self.body = body
        self.origins = origins


if TYPE_CHECKING:
    Item = str | int | ScriptBlock | dict[str, Value]  # a bool is an int


class File(str):
    """What `Get-ChildItem` and `Get-Item` yield. As text it is the full path."""

    is_folder = False
    listed_in = ''  # the folder whose listing found it


class Key(str):
    """A table's key, in lower case."""

    typed: str


class Either(str):
    """What branches have left in a variable. As text it is unknown."""

    choices: list[Value]


class Status(str):
    """`$?` or `$LASTEXITCODE`. As text it is unknown."""

    proven: tuple[Command, ...]  # these succeeded, if its truth is `on_success`
    on_success: bool


def key(text: str) -> Key:
    lower = Key(text.lower())
    lower.typed = text
    return lower


def entries(table: dict[str, Value]) -> Value:
    """What `GetEnumerator` yields."""
    names = [name.typed if isinstance(name, Key) else name for name in table]
    return [{'key': [name], 'name': [name], 'value': table[name.lower()]} for name in names]


def status(proven: tuple[Command, ...], on_success: bool) -> Value:
    item = Status(UNKNOWN)
    item.proven, item.on_success = proven, on_success
    return [item]


def either(values: Iterable[Value]) -> Value:
    distinct: list[Value] = []
    for value in values:
        distinct += [each for each in choices(value) if each not in distinct]
    if len(distinct) == 1:
        return distinct[0]
    item = Either(UNKNOWN)
    item.choices = distinct[:MAX_CHOICES]
    return [item]


def choices(value: Value) -> list[Value]:
    return value[0].choices if len(value) == 1 and isinstance(value[0], Either) else [value]


def texts(value: Value) -> list[str]:
    return [str(item) if isinstance(item, str | int) else UNKNOWN for item in value]


def text_of(value: Value) -> str:
    return ' '.join(texts(value))


def is_known(value: Value) -> bool:
    return not any(UNKNOWN in text for text in texts(value))


def truth(value: Value) -> bool | None:
    if value and all(isinstance(item, dict) for item in value):
        return True
    if not is_known(value):
        return None
    return len(value) > 1 or any(value)


def negated(value: Value) -> Value:
    match value:
        case [Status() as item]:
            return status(item.proven, not item.on_success)
    return [not truth(value)] if truth(value) is not None else [UNKNOWN]


def lines_of(output: Value | Stream) -> Value:
    """A program's output becomes one item for each line."""
    if not isinstance(output, Stream):
        return output
    text = output.text()
    if NUL in text or text.count('\n') > _MAX_LINES:
        return [UNKNOWN]
    return [*text.replace('\r\n', '\n').removesuffix('\n').split('\n')] if text else []


def stream_of(output: Value | Stream, line_end: str = '\n') -> Stream:
    if isinstance(output, Stream):
        return output
    lines = [UNKNOWN if isinstance(item, File) else text_of([item]) for item in output]
    return Stream(''.join(line + line_end for line in lines), spelled=True)


def path_of(text: str, home: str) -> str:
    """With forward slashes, which PowerShell takes on every system."""
    path = text.replace('\\', '/')
    if path == '~' or path.startswith('~/'):
        return home + path[1:]
    if not paths.speaks_windows and path[1:3] == ':/':  # a drive is no folder of the repository
        return f'/{path}'
    return path


def joined_path(*parts: str) -> str:
    first, *others = (part.replace('\\', '/') for part in parts)
    return '/'.join([first.rstrip('/'), *(part.strip('/') for part in others)])
