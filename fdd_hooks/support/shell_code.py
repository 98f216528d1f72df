"""Tell at a glance whether a team's hook or package script does anything."""

from __future__ import annotations

import re

_COMMENT = re.compile(r'(?:^|(?<=\s))#.*', re.MULTILINE)
_WORDS = r"""(?:'[^']*'|"(?:[^"`$]|\$(?!\())*"|[^;&|<>()`'"\n]|>&2)*"""
_MESSAGE = rf'(?:echo|printf)(?![\w:.-]){_WORDS}'
_LOADS_HUSKY = r'(?:\.|source) [^\n;&]*husky\.sh\S*'
_SETTING = rf':|true|set +[-+][-+\w ]*|{_LOADS_HUSKY}'
_END = r'[ \t\r]*(?:;|&&|\n|\Z)'
_EXIT = rf'exit(?: +0)?{_END}'
_DOES_NOTHING = re.compile(rf'(?:\s*(?:{_SETTING}){_END})*\s*(?:{_EXIT}|\Z)')
_BEFORE_A_CHECK = re.compile(rf'(?:\s*(?:{_SETTING}|{_MESSAGE}){_END})*\s*')
_SKIPS_THE_REST = re.compile(rf'{_EXIT}\s*\S|(?:true|:) *\|\|[^\n;&]*\s*\Z')


def without_comments(code: str) -> str:
    return _COMMENT.sub('', code)


def runs_something(code: str) -> bool:
    return not _DOES_NOTHING.match(without_comments(code)) and early_exit(code) is None


def early_exit(code: str) -> int | None:
    """The line on which it leaves its commands out, having done no more than print."""
    bare = without_comments(code)
    start = _BEFORE_A_CHECK.match(bare)
    if start and _SKIPS_THE_REST.match(bare, start.end()):
        return start[0].count('\n') + 1
    return None
