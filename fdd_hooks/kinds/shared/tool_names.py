"""Compare the entries of `tools` with the names that a call goes by."""

from __future__ import annotations

import re
from collections.abc import Iterator

from fdd_hooks.kinds.kind import ANYTHING
from fdd_hooks.support import globs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.kinds.kind import Prefilter

_SHARED = ('web-fetch', 'web-search', 'shell')
_NO_SERVER = 'mcp:/'  # starts the name of a call whose client does not say which server it goes to
_CUT = '…'  # ends the name of a server whose client keeps only its start
_MCP_FORM = 'Write `mcp:SERVER/TOOL`, with `*` for any'


def first_match(entries: list[str], names: list[str], *, is_narrowed: bool = False) -> str | None:
    """`is_narrowed`: the rule also asks for arguments, which can stand in for an unnamed server."""
    fitting = (name for name in names for entry in entries if _fits(entry, name, is_narrowed))
    return next(fitting, None)


def without_server(names: list[str]) -> str | None:
    """The tool of an MCP call whose client does not say which server it goes to."""
    unnamed = (name.removeprefix(_NO_SERVER) for name in names if name.startswith(_NO_SERVER))
    return next(unnamed, None)


def prefilters(entries: list[str]) -> list[Prefilter]:
    """The words between the separators are the same in every client's spelling."""
    found: list[Prefilter] = []
    for literal in globs.literals(map(_folded, entries)):
        words = sorted(re.findall('[a-z0-9]+', literal), key=len, reverse=True)
        found.append(tuple(('tool', (word,)) for word in words) or (('tool', ANYTHING),))
    return [*found, (('tool', (_NO_SERVER, _CUT)),)]


def errors(entries: list[str]) -> Iterator[str]:
    for entry in entries:
        prefix, colon, rest = entry.partition(':')
        if '(' in entry:
            yield f'`{entry}` is no name of a tool. What the call holds goes under `arguments`.'
        elif colon and prefix.casefold() == 'mcp':
            parts = rest.split('/')
            if len(parts) > 2 or not all(part and part == part.strip() for part in parts):
                yield f'`{entry}` names no MCP tool. {_MCP_FORM}.'
        elif '/' in entry and not entry.startswith(('{', '*')):
            yield f'`{entry}` lacks its `mcp:`. {_MCP_FORM}.'


def doubts(entries: list[str]) -> Iterator[str]:
    import difflib

    for entry in entries:
        if entry.startswith('mcp_'):
            yield f'`{entry}` is how only some clients spell it. {_MCP_FORM}.'
        elif entry.startswith('mcp:') and '/' not in entry and re.search(':|__', entry[4:]):
            yield f'all of `{entry}` is taken for the name of a server. {_MCP_FORM}.'
        elif not first_match([entry], list(_SHARED)):
            for meant in difflib.get_close_matches(entry.casefold(), _SHARED, n=1, cutoff=0.85):
                yield f'`{entry}` holds only where a client has that name. Did you mean `{meant}`?'


def _fits(entry: str, name: str, is_narrowed: bool) -> bool:
    glob, name = _folded(entry), _folded(name)
    if name.startswith(_NO_SERVER):
        name = name.replace(_NO_SERVER, 'mcp:\1/', 1)
        tool = glob.partition('/')[2]
        # Else a rule about one whole server would stop them all.
        if glob.startswith('mcp:') and (tool.strip('*') or is_narrowed):
            glob = f'mcp:*/{tool or "*"}'
    elif f'{_CUT}/' in name:
        server, slash, tool = glob.partition('/')
        kept = name.index(_CUT)
        if len(server) > kept and set(server[:kept]).isdisjoint('*?[{'):
            glob = f'{server[:kept]}{_CUT}{slash}{tool}'
    return globs.match([glob], name)


def _folded(name: str) -> str:
    """Clients turn `-`, `_` and `.` into each other. The dash of a range, as in `[a-z]`, stays."""
    return re.sub(r'(\[[^]]*\])|[-. ]', lambda match: match[1] or '_', name.casefold())
