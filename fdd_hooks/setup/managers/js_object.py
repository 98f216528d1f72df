"""Edit the object that a JavaScript config exports, where it is written out as plain strings."""

from __future__ import annotations

import re

from fdd_hooks.support import text
from fdd_hooks.support.errors import FddError

_GAP = r'(?:\s|//[^\n]*\n|/\*(?:[^*]|\*(?!/))*\*/)*'
_STRING = r"""'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*"|`(?:[^`\\]|\\.)*`"""
_EXPORT = re.compile(
    r'^\ufeff?(?:module\.exports *=|export default) *(\{|[\w$]+;?\s*$)', re.MULTILINE
)
_PROPERTY = re.compile(
    rf'{_GAP}(?P<key>{_STRING}|\w+){_GAP}:{_GAP}(?P<value>{_STRING}|\[[^\]]*\]|true|false)'
    rf'(?:{_GAP}(?P<comma>,)|(?={_GAP}\}}))',
    re.DOTALL,
)
_END = re.compile(rf'{_GAP}\}}')
_REST_OF_LINE = re.compile(r'[ \t]*(?://[^\r\n]*)?(?=\r?\n)')


class ExportedObject:
    """Raises FddError for an object that only running the file would reveal."""

    def __init__(self, source: str) -> None:
        self._read(source)

    def raw_value(self, key: str) -> str | None:
        """As the file spells it, quotes included."""
        found = self._properties.get(key)
        return found['value'] if found else None

    def surround(self, key: str, before: str, after: str) -> None:
        """Add text at both ends of a string."""
        start, end = self._properties[key].span('value')
        quote, inside = self.source[start], self.source[start + 1 : end - 1]
        value = quote + escaped(before, quote) + inside + escaped(after, quote) + quote
        self._read(self.source[:start] + value + self.source[end:])

    def add(self, key: str, value: str) -> None:
        source = self.source
        quote = '"' if source.count('"') > source.count("'") else "'"
        added = f'{quote}{key}{quote}: {quote}{escaped(value, quote)}{quote}'
        if not self._properties:
            self._read(f'{source[: self._start]} {added} {source[self._start :]}')
            return
        last = list(self._properties.values())[-1]
        if last['comma']:
            head, added = source[: last.end()], f'{added},'
        else:
            head = f'{source[: last.end()]},'
        rest = _REST_OF_LINE.match(source, last.end())
        _, _, indent = source[: last.start('key')].rpartition('\n')
        if rest and not indent.strip():
            self._read(
                head + rest[0] + text.line_end(source) + indent + added + source[rest.end() :]
            )
        else:
            self._read(f'{head} {added}{source[last.end() :]}')

    def _read(self, source: str) -> None:
        self.source = source
        self._start = at = _object_start(source)
        self._properties: dict[str, re.Match[str]] = {}
        while found := _PROPERTY.match(source, at):
            self._properties[found['key'].strip('\'"')] = found
            at = found.end()
        if not _END.match(source, at):
            raise FddError('Its hooks are not written out as plain strings.')


def _object_start(source: str) -> int:
    found = _EXPORT.search(source)
    if found and found[1] != '{':
        name = re.escape(found[1].rstrip().rstrip(';'))
        found = re.search(rf'^\ufeff?(?:const|let|var) +{name} *= *\{{', source, re.MULTILINE)
    if not found:
        raise FddError('It does not export an object that is written out in it.')
    return found.end()


def escaped(value: str, quote: str) -> str:
    return value.replace(quote, f'\\{quote}').replace('\n', '\\n')
