"""Tell an agent that adds to an instruction file, once, that a pit can enforce what it wrote."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from fdd_hooks import clients
from fdd_hooks.clients.event import BEFORE_TOOL
from fdd_hooks.gates.agent.context import HookContext
from fdd_hooks.gates.agent.screen import Watch, ending
from fdd_hooks.gates.agent.topics import Marks
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.repo.change import Change, FileContent
from fdd_hooks.support import text

_HINTED = Marks('hinted')
_LONGEST_WORD = 20  # in bytes; some languages write a sentence without spaces
_HINT = (
    'fdd: a rule in {} is only a request. If this one shows in a command, a path, a line of code, '
    'a tool call or a commit, the `fdd-record-pit` skill can enforce it. Offer that to the user.'
)


def watches(book: Rulebook) -> Iterator[Watch]:
    names = ending(name.lstrip('/') for name in clients.INSTRUCTION_FILES)
    folders = (folder.lstrip('/') for folder in clients.INSTRUCTION_FOLDERS)
    yield Watch(BEFORE_TOOL, ('written', (*names, *folders)))


def before_call(hook: HookContext) -> None:
    if hook.decision.verdict == 'deny':
        return
    for effects in hook.call.effects():
        if not effects.book.checkout.uses_fdd():
            continue
        for change in effects.changes():
            if clients.holds_instructions(change.path) and _adds_words(change):
                if _HINTED.mark(hook.session, 'the skill'):
                    hook.decision.context.append(_HINT.format(text.printable(change.path)))
                return


def _adds_words(change: Change) -> bool:
    """One new word only mends a typo. Whether more are a rule is for the agent to say."""
    if change.after is None:
        return False
    new = _words(change.after)
    for version in change.earlier_versions():
        new -= _words(version)
    return new.total() > 1 or any(len(text.encode(word)) > _LONGEST_WORD for word in new)


def _words(content: FileContent) -> Counter[str]:
    return Counter(word for word in content.text.split() if any(map(str.isalnum, word)))
