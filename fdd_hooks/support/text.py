"""Turn bytes into text as people save it, and text into something safe to show."""

from __future__ import annotations

import codecs

_BYTE_ORDER_MARK = '\ufeff'
# A byte order mark, and ASCII in UTF-16 or UTF-32, have one of these in their first two bytes.
_NOT_PLAIN_UTF8 = frozenset(b'\x00\xef\xfe\xff')
_AS_WINDOWS_1252 = 'fdd_hooks.cp1252'
# Not "printable" to Python, but harmless and part of ordinary writing.
_SHOWN_AS_IS = '\u00a0\u200c\u200d\u202f\u3000'


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode('cp1252', 'replace'), error.end


codecs.register_error(_AS_WINDOWS_1252, _as_windows_1252)


def encoding_of(data: bytes) -> str:
    """The UTF codec that turns the data into text and back, with any byte order mark."""
    if _NOT_PLAIN_UTF8.isdisjoint(data[:2]):  # `json` is too slow to import for the agent hook
        return 'utf-8'
    import json

    # Statistical detectors take short Latin-1 and Shift JIS files for UTF-16, hiding their ASCII.
    encoding = json.detect_encoding(data)
    if encoding not in ('utf-16', 'utf-32'):
        return encoding.removesuffix('-sig')
    if data.startswith(codecs.BOM_LE):
        return f'{encoding}-le'
    return f'{encoding}-be'


def has_byte_order_mark(data: bytes) -> bool:
    return data.startswith(_BYTE_ORDER_MARK.encode(encoding_of(data)))


def decode_as_git(data: bytes) -> str:
    """Text whose lines are git's: CRLF becomes LF, and a lone CR ends no line."""
    text = data.decode(encoding_of(data), _AS_WINDOWS_1252)
    return text.removeprefix(_BYTE_ORDER_MARK).replace('\r\n', '\n')


def decode(data: bytes) -> str:
    """Text with LF for every kind of line end, as a config or a program's output is read."""
    return decode_as_git(data).replace('\r', '\n')


def undecodable_line(data: bytes) -> int | None:
    """The first line with a byte that `decode` reads as Windows-1252."""
    try:
        data.decode(encoding_of(data))
    except UnicodeDecodeError as error:
        return decode(data[: error.start]).count('\n') + 1
    return None


def encode(text: str) -> bytes:
    """UTF-8 for text that may hold lone surrogates, as JSON from a client can."""
    return text.encode('utf-8', 'replace')


def unix_lines(text: str) -> str:
    return text.replace('\r\n', '\n').replace('\r', '\n')


def line_end(text: str) -> str:
    return '\r\n' if text.partition('\n')[0].endswith('\r') else '\n'


def lines(text: str) -> list[str]:
    """Lines as git counts them; `str.splitlines` would also break at a form feed."""
    return text.removesuffix('\n').split('\n') if text else []


def printable(text: str) -> str:
    """One line of text that cannot move the cursor, recolour a terminal or fail to encode."""
    if text.isprintable():
        return text
    return ''.join(map(_escape, text))


def _escape(char: str) -> str:
    if char.isprintable() or char in _SHOWN_AS_IS:
        return char
    code = ord(char)
    if 0xDC80 <= code <= 0xDCFF:  # a byte of a file name that is not UTF-8
        code -= 0xDC00
    return ascii(chr(code)).strip("'")


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 3] + '...'


def counted(number: int, noun: str) -> str:
    return f'{number} {noun}' if number == 1 else f'{number} {noun}s'


def shell_word(text: str) -> str:
    """`shlex.quote` for the modules that a tool call loads, where that would import `re`."""
    if text.isascii() and text and all(c.isalnum() or c in '@%+=:,./-_' for c in text):
        return text
    return "'" + text.replace("'", "'\"'\"'") + "'"


def inert(line: str) -> str:
    """As `printable`, and no CI service takes the line for a command to itself."""
    line = printable(line).replace('##[', '## [').replace('##vso[', '## vso[')
    if line.lstrip().startswith('::'):
        return line.replace('::', '\\::', 1)
    return line
