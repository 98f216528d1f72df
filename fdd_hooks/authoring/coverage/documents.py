"""Find and read a checkout's instruction files, and the files that they import."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from fdd_hooks import clients
from fdd_hooks.authoring.coverage import is_prose, quotes
from fdd_hooks.authoring.coverage.cache import Cache
from fdd_hooks.authoring.coverage.statements import Import, Parsed, Statement
from fdd_hooks.model import Problem
from fdd_hooks.pits import secrecy
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.repo import git
from fdd_hooks.support import files, text

MAX_BYTES = 1024 * 1024

_LONGEST_LINK = 255


@dataclass(eq=False)
class Document:
    path: str  # where the text is, past any link
    parsed: Parsed

    @cached_property
    def index(self) -> quotes.Index:
        return quotes.Index(self.parsed)


class Documents:
    """Reads each file once, and notes what it cannot read."""

    def __init__(self, book: Rulebook) -> None:
        self._checkout = book.checkout
        self._is_secret = secrecy.secret_test(book.checkout.root)
        self._cache = Cache(book.checkout)
        self._by_path: dict[str, Document | None] = {}
        self._imports: dict[Document, list[Document]] = {}
        self.problems: list[Problem] = []

    @cached_property
    def _listed(self) -> set[str]:
        """An ignored file is one person's, and would give another account than CI's."""
        options = ('-z', '--cached', '--others', '--exclude-standard')
        return set(git.fields(git.run(self._checkout.root, 'ls-files', *options)))

    @cached_property
    def instruction_files(self) -> list[str]:
        return sorted(filter(clients.holds_instructions, self._listed), key=_reading_order)

    @cached_property
    def everything(self) -> list[Document]:
        return self.with_imports(self.instruction_files)

    def expand(self, paths: Iterable[str]) -> Iterator[str]:
        """A folder stands for the instruction files in it."""
        for path in paths:
            if os.path.isdir(self._checkout.path(path)):
                start = posixpath.join(path, '')
                yield from (name for name in self.instruction_files if name.startswith(start))
            else:
                yield path

    def with_imports(self, paths: Iterable[str]) -> list[Document]:
        """Each once, however many links and imports lead to it."""
        found: dict[Document, None] = {}
        pending = [document for document in map(self.get, paths) if document][::-1]
        while pending:
            document = pending.pop()
            if document not in found:
                found[document] = None
                pending += reversed(self._imported_by(document))
        return list(found)

    def get(self, path: str) -> Document | None:
        if path not in self._by_path:
            self._by_path[path] = None  # ends a loop of links
            self._by_path[path] = self._load(path)
        return self._by_path[path]

    def _load(self, path: str) -> Document | None:
        real = self._checkout.resolve(path)
        if real is None:
            self._note(path, 'it leads out of the repository, so it is left out. Commit a copy.')
            return None
        if real != path:
            if not os.path.exists(self._checkout.path(real)) and path in self._listed:
                self._note(path, f'it links to {real}, which is missing. Mend or remove the link.')
            return self.get(real)
        source = self._read(path)
        if source is None:
            return None
        if target := self._link_as_text(path, source):
            return self.get(target)
        return Document(path, self._parse(path, source))

    def _parse(self, path: str, source: str) -> Parsed:
        def read() -> tuple[list[Any], list[str], list[Any]]:
            from fdd_hooks.authoring.coverage import markdown_reader  # slow to import

            parsed = markdown_reader.parse(source, path)
            return (
                list(map(vars, parsed.statements)),
                parsed.headings,
                list(map(vars, parsed.imports)),
            )

        statements, headings, imports = self._cache.get(path, source, read)
        return Parsed(
            [Statement(**each) for each in statements],
            headings,
            [Import(**each) for each in imports],
        )

    def _read(self, path: str) -> str | None:
        if self._is_secret(path):
            self._note(path, 'it may hold secrets, so it is left out.')
            return None
        absolute = self._checkout.path(path)
        if not os.path.isfile(absolute):
            return self._read_outside_sparse_checkout(path)
        if os.path.getsize(absolute) > MAX_BYTES:
            self._note(path, 'an instruction file may hold 1 MB at most. Split it.', 'error')
            return None
        data = files.read(absolute)
        if data is None:
            self._note(path, 'cannot read it. Check its permissions.', 'error')
            return None
        source = text.decode(data)
        if '\0' in source:
            self._note(path, 'this is not text. Save it as UTF-8.', 'error')
            return None
        if line := text.undecodable_line(data):
            message = 'this is not UTF-8, so it may read wrong. Save it as UTF-8.'
            self.problems.append(Problem(path, line, message, 'warning'))
        return source

    def _read_outside_sparse_checkout(self, path: str) -> str | None:
        if not self._checkout.is_sparse() or path not in self._listed:
            return None
        return text.decode(git.run(self._checkout.root, 'cat-file', 'blob', f':0:{path}'))

    def _link_as_text(self, path: str, source: str) -> str | None:
        """Where a disk has no links, git writes the target's name as the file's text."""
        if len(source) > _LONGEST_LINK:
            return None
        target = _beside(path, source.strip())
        return target if target in self._listed else None

    def _imported_by(self, document: Document) -> list[Document]:
        if document not in self._imports:
            paths = self._import_paths(document)
            self._imports[document] = list(filter(None, map(self.get, paths)))
        return self._imports[document]

    def _import_paths(self, document: Document) -> Iterator[str]:
        for each in document.parsed.imports:
            name, _, _section = each.target.replace('\\ ', ' ').partition('#')
            name = name.rstrip('.,;:!?)_').replace('\\', '/')
            path = _beside(document.path, name)
            if not is_prose(name):
                continue
            _, ending = posixpath.splitext(name)
            # A file in a client's own folder may name another from the folder that it is about.
            candidates = (path, posixpath.join(governed_folder(document.path), name))
            if found := next(filter(self._is_listed, candidates), None):
                yield found
            elif ending or each.stands_alone:
                message = f'`@{each.target}` is left out: {self._why_unlisted(name, path)}.'
                self.problems.append(Problem(document.path, each.line, message, 'warning'))

    def _is_listed(self, path: str) -> bool:
        return path in self._listed or self._checkout.resolve(path) in self._listed

    def _why_unlisted(self, name: str, path: str) -> str:
        if name.startswith('~') or self._checkout.resolve(path) is None:
            return 'it is outside the repository'
        if os.path.isdir(self._checkout.path(path)):
            return 'it is a folder. Import its files one by one'
        if os.path.exists(self._checkout.path(path)):
            return 'git ignores it, or it is in a submodule'
        return f"there is no {path}. Correct the path, which starts at this file's folder"

    def _note(self, path: str, message: str, level: str = 'warning') -> None:
        self.problems.append(Problem(path, 1, message, level))


def governed_folder(path: str) -> str:
    """The folder that a file's rules are about. A client's own folder speaks for its parent."""
    for folder in (*clients.INSTRUCTION_FOLDERS, '/.github/instructions/'):
        above, found, _ = f'/{path}'.partition(folder)
        if found:
            return above.removeprefix('/')
    folder = posixpath.dirname(path)
    if posixpath.basename(folder).startswith('.'):
        return posixpath.dirname(folder)
    return folder


def _reading_order(path: str) -> tuple[list[str], bool, str]:
    """The root first. Of twins, AGENTS.md is the one to show."""
    return governed_folder(path).split('/'), posixpath.basename(path) != 'AGENTS.md', path


def _beside(path: str, name: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), name))
