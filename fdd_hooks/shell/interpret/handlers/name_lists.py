"""Tell a command that lists the names in a `.env`, and shows none of their values."""

from __future__ import annotations

import os
import re

from fdd_hooks.shell.interpret.calls import ProgramCall
from fdd_hooks.shell.model import UNKNOWN

# Each is a command's arguments before its files, joined by newlines. These leave out a line with
# no `=`, such as a comment.
_SUBSTITUTION = r'(-E\n|-e\n)?s(?P<slash>[/|#])=\.[*+]\$?(?P=slash)[^\n&\\/|#]*(?P=slash)g?'
_ONLY_NAMES = {
    'cut': r'-s\n-d\n?=\n-f\n?1',
    'sed': rf'-n\n{_SUBSTITUTION}p',
    'grep': r'(-E\n)?-E?oE?\n(-E\n)?\^(\[[\w-]+\](\*|\+|\\\+)?){1,2}=',
}
# These show such a line whole.
_NAMES_AND_COMMENTS = {
    'cut': r'-d\n?=\n-f\n?1|-f\n?1\n-d\n?=',
    'sed': _SUBSTITUTION,
    'awk': r'-F\n?=\n\{ ?print \$1 ?\}',
}
# With all of its value on this line. A line of a key in base64 has letters of both cases.
_SETTING = re.compile(
    r'(#\s*)?(export )?([A-Z_][A-Z\d_]*|[a-z_][a-z\d_.]*) ?= ?'
    r"""("[^"]*"|'[^']*'|(?!["'`=])(.*[^\\])?)(\s+#.*)?"""
)


def shows_only_names(call: ProgramCall) -> bool:
    """It depends on the text too: no value may span lines, and a comment may hold anything."""
    if (paths := _files_after(_ONLY_NAMES, call)) is not None:
        return _holds_settings(call, paths, hides_comments=True)
    paths = _files_after(_NAMES_AND_COMMENTS, call)
    return paths is not None and _holds_settings(call, paths, hides_comments=False)


def _files_after(forms: dict[str, str], call: ProgramCall) -> list[str] | None:
    """None if the command has another form."""
    if call.name not in forms:
        return None
    found = re.fullmatch(rf'(?:{forms[call.name]})(?P<files>(\n[^-\n].*)*)', '\n'.join(call.args))
    return found['files'].split('\n')[1:] if found else None


def _holds_settings(call: ProgramCall, paths: list[str], *, hides_comments: bool) -> bool:
    names = [os.path.basename(path) for path in paths or call.walker.reading.reads]
    if not names or not all('.env' in name for name in names):
        return False
    for text in map(call.input_text, paths or ['-']):
        if UNKNOWN in text:  # in a replay the file is gone, and is taken for an ordinary one
            return hides_comments and call.walker.surroundings.is_past
        for line in filter(None, map(str.strip, text.removeprefix('\ufeff').splitlines())):
            if not _SETTING.fullmatch(line) and not (hides_comments and line.startswith('#')):
                return False
    return True
