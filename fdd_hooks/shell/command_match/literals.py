"""The text that every command holds if it fits an entry, for the agent hook's prefilter."""

from __future__ import annotations

from fdd_hooks.shell.command_match import names, quirks
from fdd_hooks.shell.command_match.entry import RunsEntry
from fdd_hooks.shell.command_match.table import Table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from fdd_hooks.shell.command_match.invocation import Invocation


def of(entry: RunsEntry) -> list[tuple[str, ...]]:
    """One literal of each group is in the command's command texts, each after a line break."""
    groups: list[tuple[str, ...]]
    if names.table_name(entry.program):
        groups = [(f'\n{entry.program}',)]
    else:  # it may be a script, after its interpreter
        groups = [(_longest_piece(entry.program),)]
    table, path = entry.wanted.table, entry.wanted.path
    if path and path[0] not in table.row('default') + table.row('otherwise'):
        groups.append(_verb_literals(table, path[0]))
    if entry.program in ('git', 'rm'):
        groups += _argument_literals(entry.wanted)
    if entry.program == 'find':  # agents run it all day too
        groups += [(f'-{name}',) for name in entry.wanted.flags]
    return [tuple(literal.casefold() for literal in group) for group in groups]


def _argument_literals(wanted: Invocation) -> Iterator[tuple[str, ...]]:
    """Agents run git and rm all day, and nothing but an argument turns their flags on."""
    if quirks.names_pushed_branch(wanted) and wanted.has('force'):
        yield (' -', ' +')
    elif any((*wanted.path, name) not in quirks.IMPLIED_WITHOUT_FLAGS for name in wanted.flags):
        yield (' -',)
    if wanted.path[1:] and wanted.path[1:] != wanted.table.row('default', wanted.path[0]):
        parent, verb = wanted.path[:1], wanted.path[1]
        words = wanted.table.verbs(parent)
        spellings = [word for word in words if wanted.table.after(parent, word) == wanted.path]
        if verb in spellings:
            yield tuple(f' {word}' for word in spellings)
    if '+*' in wanted.operands:
        yield ('+',)


def _verb_literals(table: Table, verb: str) -> tuple[str, ...]:
    if not verb.replace('-', '').isalnum():
        return ('\n',)
    spellings = {verb}
    for word in table.verbs([]):
        beginnings = [word[:length] for length in range(1, len(word) + 1)]
        tried = beginnings if 'abbreviates-verbs' in table.style else [word]
        if verb in table.verbs_reached_by(word):
            spellings.add(next(each for each in tried if verb in table.verbs_reached_by(each)))
    # After a dash in `docker-compose`, and in `terraform apply -destroy`.
    return tuple(before + word for word in sorted(spellings) for before in ' -')


def _longest_piece(program: str) -> str:
    """A command text respells a space or a `|` in a name."""
    pieces = program.replace('*', ' ').replace('|', ' ').split()
    return max(pieces, key=len, default='\n')
