"""Read which packages of a workspace a command asks for, as `pnpm --filter @acme/web` does."""

from __future__ import annotations

from fdd_hooks.shell.command_match.names import program_of
from fdd_hooks.shell.options import Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.shell.model import Command

# Each option goes by its role here, which comes before its real spellings.
_OPTIONS = {
    'npm': 'ONLY|w|workspace= ALL|workspaces|ws FROM|prefix|C=',
    'pnpm': 'ONLY|F|filter|filter-prod= ALL|r|recursive FROM|C|dir|prefix=',
    'yarn': 'ONLY|include= BUT|exclude= FROM|cwd=',
    'bun': 'ONLY|F|filter= ALL|workspaces FROM|cwd=',
    'turbo': 'ONLY|F|filter= FROM|cwd=',
    'cargo': 'ONLY|p|package= ALL|workspace|all BUT|exclude= FROM|C|manifest-path=',
    'uv': 'ONLY|package= ALL|all-packages FROM|directory|project=',
}


class Selection:
    def __init__(self, manager: str, start: str, wanted: list[str], unwanted: list[str]) -> None:
        self.manager = manager
        self.start = start  # where it looks for the workspace, from the command's folder
        self.wanted = wanted  # names, paths or globs of either; none stands for every member
        self.unwanted = unwanted


def of_command(command: Command) -> Selection | None:
    """Or of what starts it, as in `pnpm --filter web exec prisma`."""
    wrappers = [words[:own] for words, own in reversed(command.wrappers) if own]
    return next(filter(None, map(_of_words, (command.words, *wrappers))), None)


def _of_words(words: list[str]) -> Selection | None:
    manager, _ = program_of(words[0])
    if manager not in _OPTIONS:
        return None
    arguments = ['--ws' if word == '-ws' else word for word in words[1:]]
    options = Options(arguments, _OPTIONS[manager])
    selectors = options.values('ONLY')
    is_for_all = any(value != 'false' for value in options.values('ALL'))
    match [manager, *options.operands]:
        case ['yarn', 'workspace', name, *_]:
            selectors = [name]
        case ['yarn', 'workspaces', 'focus', *names]:
            selectors = names
        case ['yarn', 'workspaces', 'foreach' | 'run', *_] | ['pnpm', 'recursive', *_]:
            is_for_all = True
    if not selectors and not is_for_all:
        return None
    wanted = [each for each in selectors if not each.startswith('!')]
    unwanted = [each[1:] for each in selectors if each.startswith('!')]
    return Selection(
        manager, options.value('FROM') or '.', wanted, unwanted + options.values('BUT')
    )
