"""What an inline Python program's expressions can come to, besides texts, lists and dicts."""

from __future__ import annotations

from fdd_hooks.shell.model import UNKNOWN, Write

WRITE_FLAG = object()  # `os.O_WRONLY`, alone or among other flags
_MAX_TEXT = 4096


class PathText(str):
    """A `pathlib.Path`, as against a plain string, whose `replace` moves no file."""

    def __new__(cls, text: str) -> PathText:
        return super().__new__(cls, text.removeprefix('./').rstrip('/') or text)


class Archive:
    """An open `TarFile` or `ZipFile`."""

    def __init__(self, module: str, path: str) -> None:
        self.module = module
        self.path = path


class OpenFile:
    def __init__(self, path: str, write: Write | None) -> None:
        self.path = path
        self.write = write  # what opening it came to, until other text is written

    def write_unknown(self) -> None:
        if self.write:
            self.write.replaces = None
        self.write = None


class FileText:
    """What a file holds, after these texts in it were replaced."""

    def __init__(self, path: str, replaced: list[str]) -> None:
        self.path = path
        self.replaced = replaced

    def replacing(self, literal: str | None) -> FileText | None:
        if not literal or UNKNOWN in literal:
            return None
        return FileText(self.path, [*self.replaced, literal][:_MAX_TEXT])


class EditedLines:
    """The lines of the files that `fileinput` edits in place. What is printed replaces them."""

    def __init__(self, files: list[OpenFile]) -> None:
        self.files = files
        self.printed: list[object] = []  # for each line

    def replaced(self) -> list[str] | None:
        """The texts that are replaced, if nothing else is changed."""
        if len(self.printed) != 1:
            return None
        (line,) = self.printed
        return line.replaced if isinstance(line, FileText) else None


def text_of(value: object) -> str:
    return str(value) if isinstance(value, str) and len(value) <= _MAX_TEXT else UNKNOWN


def as_list(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def filled(template: str, marker: str, values: list[object]) -> str:
    head, *rest = text_of(template).split(marker)
    texts = map(text_of, values)
    return head + ''.join(next(texts, UNKNOWN) + piece for piece in rest)
