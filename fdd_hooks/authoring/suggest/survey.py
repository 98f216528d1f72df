"""What the sources look at: the tracked files, the history, and the pits that exist."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from functools import cached_property

from fdd_hooks import clients, engine, kinds
from fdd_hooks.authoring import made_up
from fdd_hooks.evidence.backtest.window import TopicBranch, Window
from fdd_hooks.facts import Call
from fdd_hooks.kinds import protect
from fdd_hooks.model import Trigger
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.repo import git
from fdd_hooks.repo.change import FileContent
from fdd_hooks.shell.reader import read_line

_COMMITS_TO_LEARN_FROM = 2000
_HEAD_BYTES = 4096
# What lies here is somebody else's code or test data, and says nothing about the project.
_FOREIGN = {
    *('vendor', 'vendored', '_vendor', 'third_party', 'third-party', 'thirdparty', 'node_modules'),
    *('fixture', 'fixtures', '__fixtures__', 'testdata', 'test-data', 'test_data', '.yarn'),
    *('snapshots', '__snapshots__', 'template', 'templates', '.fdd'),
    *('site-packages', 'bower_components', '3rdparty', '__testfixtures__'),
    *(client.SKILLS.partition('/')[0] for client in clients.get_all()),
}
_ASIDE = {
    *('test', 'tests', '__tests__', 'spec', 'e2e', 'doc', 'docs', 'docs_src', 'playground'),
    *('example', 'examples', 'sample', 'samples', 'demo', 'demos', 'benchmark', 'benchmarks'),
}
# As in `node-integration-tests` and `example-app`. `lab_tests` may be a part of the product.
_ASIDE_BY_A_WORD = re.compile(
    r'(?:^|[/-])(?:tests?|e2e|examples?|fixtures?)[/-]|(?:integration|e2e|smoke)_tests?/'
)


class Survey:
    def __init__(self, book: Rulebook) -> None:
        self.checkout = book.checkout
        self.root = book.checkout.root
        self.pits = book.pits  # archived ones too: the team has turned those rules down
        listing = git.fields(git.run(self.root, 'ls-files', '-z'))
        self.tracked = set(listing)
        self.own = [path for path in dict.fromkeys(listing) if is_own(path)]

    def head_of(self, path: str) -> str:
        """The start of a regular file; nothing for a link, a submodule or a binary."""
        place = self.checkout.path(path)
        if os.path.islink(place) or not os.path.isfile(place):
            return ''
        try:
            with open(place, 'rb') as file:
                data = file.read(_HEAD_BYTES)
        except OSError:
            return ''
        content = FileContent(lambda: data)
        if not content.is_text(place):
            return ''
        return content.text

    @cached_property
    def landings(self) -> list[set[str]]:
        """The paths of each change that landed, newest first. A merged branch is one change."""
        window = Window(self.checkout, _COMMITS_TO_LEARN_FROM)
        paths: dict[TopicBranch | str, set[str]] = {}
        for commit in window.commits():
            if len(commit.parents) == 1:
                paths.setdefault(window.branch_of(commit) or commit.id, set()).update(commit.files)
        return list(paths.values())

    def triggers(self) -> Iterator[Trigger]:
        return (trigger for pit in self.pits for trigger in pit.triggers)

    def denies(self, operation: str, path: str) -> bool:
        covering = (trigger for trigger in self.triggers() if kinds.protects(trigger, path))
        outright = (each for each in covering if not each.read(protect.Protect.unless_recoverable))
        return any(operation in protect.denied(trigger) for trigger in outright)

    def covers_command(self, line: str, folder: str) -> bool:
        cwd = os.path.normpath(self.checkout.path(folder))
        call = Call(line, read_line(line, cwd).command_texts, root=self.root, cwd=cwd)
        facts = made_up.of_case('agent', call=call)
        return any(finding.command for finding in engine.judge(self.triggers(), facts))


def is_own(path: str) -> bool:
    """A file of the project itself, with a name that a glob can spell."""
    is_plain = path.isprintable() and path == path.strip() and set(path).isdisjoint('*?{<\\')
    return is_plain and _FOREIGN.isdisjoint(path.lower().split('/')[:-1])


def is_aside(path: str) -> bool:
    """In the tests, docs or examples, which often hold small projects of their own."""
    folder, _ = split(path.lower())
    return not _ASIDE.isdisjoint(folder.split('/')) or bool(_ASIDE_BY_A_WORD.search(folder))


def split(path: str) -> tuple[str, str]:
    """The folder with its final slash, or nothing at the root, and the name."""
    folder, slash, name = path.rpartition('/')
    return folder + slash, name
