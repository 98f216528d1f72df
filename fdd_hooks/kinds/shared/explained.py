"""`unless_comment`: tell which matches have the comment that lets them pass."""

from __future__ import annotations

import os
import re

from fdd_hooks.ast_grep import languages
from fdd_hooks.repo import notebooks
from fdd_hooks.repo.change import FileContent
from fdd_hooks.support import comment_syntax, watchdog
from fdd_hooks.support.comment_syntax import Syntax
from fdd_hooks.support.comments import Comments
from fdd_hooks.support.patterns import Pattern

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.repo.new_matches import LineSpan

_SIGNS = re.compile(r'(?m)^[ \t]*(?:<!--|<#|\{[-#]|\(\*|[-/*#;%!]+)?[ \t]*|\*/$|-->$')


def syntax_of(path: str, content: FileContent) -> Syntax:
    """For the file as it is stored, and so for its earlier versions too."""
    name = os.path.basename(path).lower()
    extension = name.rpartition('.')[2]
    if extension == 'ipynb':
        language = languages.name_of(notebooks.language(content.text))
        return _of_language(language)
    for key in (extension, name.partition('.')[0] if _is_variant(name) else ''):
        if key in comment_syntax.BY_NAME:
            return comment_syntax.BY_NAME[key]
    first_line = content.first_line()
    scripts = (each for each in languages.INTERPRETERS if languages.runs_script(each, first_line))
    return _of_language(next(scripts, ''))


def _is_variant(name: str) -> bool:
    """Such as `Dockerfile.dev`."""
    return name.partition('.')[0].endswith('file')


def _of_language(language: str) -> Syntax:
    extension, *_ = languages.EXTENSIONS.get(language, [language])
    return comment_syntax.BY_NAME.get(extension.removeprefix('.'), comment_syntax.USUAL)


def unexplained(
    spans: list[LineSpan], version: FileContent, syntax: Syntax, wanted: Pattern
) -> list[LineSpan]:
    """Those of a version's matches that have no such comment."""
    if not wanted.may_match(version.folded):
        return spans
    comments = version.derived(_comments, syntax)
    taken = {first for first, _ in spans}
    passing = {span for span in spans if _has(comments.about(*span, taken), wanted)}
    left = [span for span in spans if span not in passing]
    if version.code() == version.text:
        return left
    # A notebook shows each line of a cell again, as JSON, which has no comments.
    in_file = {version.line_in_file(first) for first, _ in passing}
    code = version.code().split('\n')
    return [
        (first, last)
        for first, last in left
        if code[first - 1] or version.line_in_file(first) not in in_file
    ]


def _comments(version: FileContent, syntax: Syntax) -> Comments:
    source = version.code()
    return watchdog.bounded(len(source), lambda: Comments(source, syntax))


def _has(comments: list[str], wanted: Pattern) -> bool:
    """A pattern may be written for the comments with their signs, or for their words alone."""
    if not comments:
        return False
    words = '\n'.join(_SIGNS.sub('', comment) for comment in comments)
    return wanted.is_in(words) or wanted.is_in('\n'.join(comments))
