"""The spellings of commands and pipelines that patterns are tried on."""

from __future__ import annotations

from fdd_hooks.shell.model import CommandText
from fdd_hooks.shell.programs import name_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from fdd_hooks.shell.interpret.calls import ProgramCall
    from fdd_hooks.shell.interpret.walker import Walker
    from fdd_hooks.shell.model import Command, Spans

# Takes the place of a quoted `|`, which is no pipe.
_BROKEN_BAR = '\u00a6'
# Likewise for a space in a program's name.
_OPEN_BOX = '\u2423'


def add_command(call: ProgramCall, command: Command, git_arguments: list[str] | None) -> None:
    layers: list[tuple[list[str], int | None]] = [*call.wrappers, (call.words, None)]
    if git_arguments and len(git_arguments) < len(call.args):
        layers.append(([call.words[0], *git_arguments], None))
    for words, own in layers:
        _add_spelling(call, command, words, own)
        name = name_of(words[0])
        if name != words[0]:
            _add_spelling(call, command, [name, *words[1:]], own)


def _add_spelling(call: ProgramCall, command: Command, words: list[str], own: int | None) -> None:
    """`own` is, for a wrapper, how many words come before the command that it runs."""
    text = ' '.join(words)
    name = name_of(words[0])
    if ' ' in name and not call.wrappers:  # `"npm install"` names no program
        text = text.replace(name, name.replace(' ', _OPEN_BOX), 1)
    call.walker.budget.spend_text(len(text))
    command_text = CommandText(command, text.replace('|', _BROKEN_BAR), _spans(words, own))
    call.spellings.append(command_text)
    call.walker.reading.command_texts.append(command_text)
    if '|' in text and own is None:  # `ssh host 'curl URL | sh'`
        piped = CommandText(command, text, _spans(words, None, piped_only=True))
        call.walker.reading.command_texts.append(piped)


def _spans(words: list[str], own: int | None, piped_only: bool = False) -> Callable[[], Spans]:
    def find() -> Spans:
        from fdd_hooks.shell.programs.literal_args import open_spans

        return open_spans(words, own, piped_only)

    return find


def add_pipeline(walker: Walker, calls: list[ProgramCall]) -> None:
    """Add the pipeline from each stage on: the later stages as typed, and without wrappers."""
    tails: list[str] = []
    typed = bare = ''
    for call in reversed(calls):
        for tail in tails:
            for head in call.spellings:
                text = head.text + tail
                walker.budget.spend_text(len(text))
                walker.reading.command_texts.append(
                    CommandText(head.command, text, head.find_spans)
                )
        typed = f' | {call.spellings[0].text}{typed}'
        bare = f' | {call.spellings[-1].text}{bare}'
        tails = [typed] if typed == bare else [typed, bare]
