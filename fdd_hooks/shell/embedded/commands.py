"""The commands in a repository's scripts, each with the lines of the file that hold it."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from typing import NamedTuple

from fdd_hooks.repo import checkout
from fdd_hooks.repo.change import FileContent
from fdd_hooks.shell import embedded, script_folders
from fdd_hooks.shell.embedded.snippet import Snippet
from fdd_hooks.shell.model import CommandText
from fdd_hooks.shell.reader import read_script


class LineSpan(NamedTuple):
    first: int
    last: int


@dataclass
class ScriptFile:
    """One file's shell text, read once for all triggers."""

    command_texts: dict[CommandText, LineSpan] = field(default_factory=dict)
    typed_lines: list[tuple[str, int]] = field(default_factory=list)
    gave_up: str | None = None

    def add(self, snippet: Snippet, wrappers: tuple[str, ...], start: str | None) -> None:
        start = script_folders.after_change(start, snippet.folder)
        reading = read_script(
            snippet.text, wrappers, is_powershell=snippet.is_powershell, start=start
        )
        self.gave_up = self.gave_up or reading.gave_up
        for command_text in reading.command_texts:
            first = snippet.file_line(command_text.command.line)
            last = snippet.file_line(command_text.command.end_line)
            self.command_texts[command_text] = LineSpan(first, max(first, last))
        for line, number in zip(snippet.text.split('\n'), snippet.lines, strict=False):
            if typed := _without_comment(line):
                self.typed_lines.append((typed, number))

    def command_texts_on(self, line: int) -> list[CommandText]:
        spans = self.command_texts.items()
        return [command_text for command_text, span in spans if span.first <= line <= span.last]


def kind_of(path: str, version: FileContent, root: str | None = None) -> str | None:
    """`root` is that of the file's checkout, if it is not the current folder's."""
    return version.derived(_kind, path, root)


def _kind(version: FileContent, path: str, root: str | None) -> str | None:
    found = embedded.script_kind(path, lambda: version.text)
    if found is None and _is_included_by_gitlab(path, version, root):
        return 'gitlab'
    return found


def _is_included_by_gitlab(path: str, version: FileContent, root: str | None) -> bool:
    if not path.endswith(('.yml', '.yaml')) or 'script' not in version.text:
        return False
    from fdd_hooks.shell.embedded import gitlab_includes  # it loads YAML, which few edits need

    if root is None and (current := checkout.find(os.getcwd())):
        root = current.root
    return root is not None and path in gitlab_includes.included(root)


def read(
    kind: str, version: FileContent, wrappers: tuple[str, ...] = (), start: str | None = None
) -> ScriptFile:
    """`start` is as `read_script` takes it."""
    return version.derived(_script, kind, wrappers, start)


def _script(
    version: FileContent, kind: str, wrappers: tuple[str, ...], start: str | None
) -> ScriptFile:
    return of_text(kind, version.text, wrappers, start)


def of_text(
    kind: str, text: str, wrappers: tuple[str, ...], start: str | None = None
) -> ScriptFile:
    script = ScriptFile()
    for snippet in _snippets(kind, text):
        script.add(snippet, wrappers, start)
    return script


def _snippets(kind: str, text: str) -> list[Snippet]:
    """A lone CR ends a line of the script, but not one of git's, by which findings are numbered."""
    if '\r' not in text:
        return embedded.snippets(kind, text)
    git_lines = []
    for number, line in enumerate(text.split('\n'), 1):
        git_lines += [number] * (line.count('\r') + 1)
    whole = Snippet(text.replace('\r', '\n'), git_lines)
    found = embedded.snippets(kind, whole.text)
    return [each._replace(lines=list(map(whole.file_line, each.lines))) for each in found]


def _without_comment(line: str) -> str:
    if '#' not in line:
        return line.strip()
    quote = ''
    for index, char in enumerate(line):
        if char == '#' and not quote and not line[index - 1 : index].strip():
            return line[:index].strip()
        if char in '\'"' and quote in ('', char):
            quote = '' if quote else char
    return line.strip()
