"""Take out of a prompt what the person only quotes or pastes."""

from __future__ import annotations

import re

from fdd_hooks.prompts import phrases, words

QUOTATION = ' _quotation_ '  # stands where one was, so that its neighbours stay apart

ITEM = '- '  # stands for any mark of a list, after its indent

_READ_AT_EACH_END = 6000  # characters; nobody types more
_LONGEST_TYPED = 2500  # of a longer text, only the first and the last paragraph are read
_LONGEST_AFTERWORD = 600

_BLOCK_IN_TAGS = re.compile(r'<([a-z][\w-]{0,40})(?:\s[^<>]{0,300})?>.*?</\1>', re.DOTALL)
_CODE = re.compile(r'`([^`\n]+)`')
_QUOTED = re.compile(
    r'"[^"]{0,2000}"|\u201c[^\u201c\u201d]*\u201d|\u300c[^\u300c\u300d]*\u300d'
    r"|(?<!\w)['\u2018][^'\u2018\u2019\n]+['\u2019](?!\w)"
    r'|https?://[!-~]+'
)
_LIST_MARK = re.compile(r'\s*(?:[-*\u2022]\s+(?:\[.\]\s+)?|\w{1,2}\)\s*|\d{1,2}[.\u3001]\s*(?!\d))')
_HEADING = re.compile(r'#{1,6} ')
_PRINTED_LINE = re.compile(
    r'\s*(?:[>|$#{}+!\u2500-\u27bf\u23bf\u23fa]|//|--|==|@@|\[(?!Image|Pasted))'  # by how it starts
    r'|\s*(?:error|fatal|hint|remote|warning|info|debug|usage|todo)\b\S*:'
    r'|\w+: [0-9a-f]{7}'
    r'|.*?\d\d:\d\d:\d\d',
    re.IGNORECASE,
)
_SHELL_PROMPT = re.compile(r'\s*[$%\u276f\u279c] ')
_SENTENCE_END = re.compile(r'\n|[.!?] |[\u3002\uff01\uff1f]')
_COLON = re.compile(r':(?!\S)|\uff1a')


def of(prompt: str) -> str:
    text = _ends(_without_fences(prompt)).replace('\r\n', '\n').replace('\r', '\n')
    text = _BLOCK_IN_TAGS.sub('\n\n', text)
    text = _CODE.sub(_code, text)
    text = _QUOTED.sub(QUOTATION, text)
    paragraphs = re.split(r'\n\s*\n', text.strip())
    return '\n'.join(_typed_lines(_typed_paragraphs(paragraphs)))


def _without_fences(text: str) -> str:
    """One that is never closed runs to the end."""
    for fence in ('```', '~~~'):
        outside = text.split(fence)[::2]
        text = f'\n{QUOTATION.strip()}\n\n'.join(outside)
    return text


def _ends(text: str) -> str:
    """The middle of a huge prompt is pasted."""
    if len(text) <= 2 * _READ_AT_EACH_END:
        return text
    start = text[:_READ_AT_EACH_END]
    end = _last_sentences(text, _READ_AT_EACH_END)
    return f'{start}{QUOTATION}\n\n{QUOTATION}\n\n{end}'


def _code(match: re.Match[str]) -> str:
    before = phrases.Cutter().cut(match.string[max(match.start() - 12, 0) : match.start()])
    if phrases.has_any(before[-1:], words.RUNNERS):
        return f' {match[1]} '
    return QUOTATION


def _typed_paragraphs(paragraphs: list[str]) -> list[str]:
    """A document may have the person's own words before it, and a few after it."""
    starts = [at for at, paragraph in enumerate(paragraphs) if _has_heading(paragraph)]
    if sum(map(len, paragraphs)) > _LONGEST_TYPED:
        starts.append(1)
    if not starts or min(starts) >= len(paragraphs):
        return paragraphs
    start = min(starts)
    typed = paragraphs[:start]
    lines = paragraphs[start].split('\n')
    if _has_heading(paragraphs[start]):
        heading = next(at for at, line in enumerate(lines) if _HEADING.match(line))
        typed.append('\n'.join(lines[:heading]))
    return [*typed, QUOTATION, _afterword(paragraphs)]


def _afterword(paragraphs: list[str]) -> str:
    """The end of the last line, unless that belongs to a list or a section."""
    *earlier, line = '\n'.join(paragraphs[-2:]).split('\n')
    if _LIST_MARK.match(line) or any(map(_HEADING.match, earlier[-1:])):
        return ''
    return _last_sentences(line, _LONGEST_AFTERWORD)


def _last_sentences(text: str, most: int) -> str:
    """No sentence is read in part, since it may have started with a negation."""
    if len(text) <= most:
        return text
    end = text[-most:]
    cut = _SENTENCE_END.search(end)
    return end[cut.end() :] if cut else ''


def _has_heading(paragraph: str) -> bool:
    return any(map(_HEADING.match, paragraph.split('\n')))


def _typed_lines(paragraphs: list[str]) -> list[str]:
    """What a line introduces as pasted runs to the end of a paragraph."""
    typed = []
    is_announced = False
    for paragraph in paragraphs:
        if is_announced:
            is_announced = False
            continue
        lines = paragraph.split('\n')
        for number, line in enumerate(lines, 1):
            if _SHELL_PROMPT.match(line):  # its output follows
                break
            if _is_printed(line):
                continue
            if mark := _LIST_MARK.match(line):
                indent = line.removesuffix(line.lstrip())
                line = indent + ITEM + line[mark.end() :]
            introduction, *pasted = _COLON.split(line, maxsplit=1)
            if not pasted or not _introduces_pasted_text(introduction):
                typed.append(line)
                continue
            typed.append(introduction)
            if rest := ''.join(pasted).strip():
                typed.append(rest.partition(QUOTATION.strip())[2])  # its end is marked, if quoted
                continue
            is_announced = number == len(lines)
            break
        typed.append('')
    return typed


def _is_printed(line: str) -> bool:
    indent = ' ' * 6 if _LIST_MARK.match(line) else '  '
    is_indented = line.expandtabs(4).startswith(indent)
    return is_indented or bool(_PRINTED_LINE.match(line))


def _introduces_pasted_text(introduction: str) -> bool:
    return phrases.has_any(phrases.Cutter().cut(introduction[-80:]), words.PASTED_THINGS)
