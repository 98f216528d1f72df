"""Reduce a text to its words, so that a quote outlasts a change of layout, case or emphasis."""

from __future__ import annotations

import html
import re
import unicodedata

# Thai, Japanese and Chinese put no space between words, and may wrap anywhere.
_UNSPACED = '\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff'
_TICKS_AND_CROSSES = '\u2705\u2713\u2714\u2717\u2718\u274c'  # they stand for "do" and "do not"
_WORD = re.compile(
    rf'[^\W_{_UNSPACED}]+(?:\+\+|#(?!\w))?'  # as in C++ and C#
    rf'|[{_UNSPACED}{_TICKS_AND_CROSSES}<>]|!?=+'
)
_INLINE_TAGS = 'a|b|i|u|s|em|strong|code|kbd|samp|span|mark|sub|sup|small|br|img|td|th'
_MARKUP = re.compile(
    rf'</?(?:{_INLINE_TAGS})(?:\s[^<>]*)?/?>'
    r'|\]\((?:[^()\s]|\([^()\s]*\))*(?:\s+"[^"]*")?\)'  # where a link leads
    r'|\]\[[^\[\]]*\]'  # or its label
)


def of(text: str) -> str:
    """With a space round each word, so that `in` finds whole words only. Empty if it has none."""
    plain = html.unescape(_MARKUP.sub(' ', text)).replace('*', '')
    found = _WORD.findall(unicodedata.normalize('NFKC', plain).casefold())
    return f' {" ".join(found)} ' if found else ''
