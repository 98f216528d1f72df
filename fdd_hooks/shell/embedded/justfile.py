"""The commands that a justfile runs: its recipes, and what stands in backticks."""

from __future__ import annotations

import re

from fdd_hooks.shell.embedded.detect import interpreter, is_other_language, is_shell
from fdd_hooks.shell.embedded.snippet import UNKNOWN_WORD, Pieces, Snippet, assemble

_STRING = r"""'''.*?'''|\"\"\".*?\"\"\"|'[^']*'|"(?:\\.|[^"\\])*\""""
_BACKTICKS = r'```.*?```|`[^`]*`'
_TOKEN = re.compile(rf'#[^\n]*|{_STRING}|{_BACKTICKS}', re.DOTALL)
# A line that is not indented, with all that its strings and backslashes take in, then its body.
_ITEM = re.compile(
    rf'^(?P<head>(?=\S)(?:{_TOKEN.pattern}|\\\n|[^\n])+)\n?(?P<body>(?:[ \t][^\n]*\n?|\n)*)',
    re.DOTALL | re.MULTILINE,
)
_ASSIGNMENT = re.compile(
    r'(?:(?:export|set|alias)\s+)?(?P<name>[\w-]+)\s*:=\s*(?P<value>.*)', re.DOTALL
)
_LITERAL = re.compile(r"""(?:'(?P<single>[^'\n]*)'|"(?P<double>[^"\\\n]*)")\s*(?:#.*)?""")
_SCRIPT_ATTRIBUTE = re.compile(r'\bscript\b(\([^)]*\))?')
_INTERPOLATION = re.compile(r'\{\{\{\{|\{\{(?P<expression>.{0,500}?)\}\}')


def snippets(text: str) -> list[Snippet]:
    items = list(_ITEM.finditer(text))
    assignments = [_ASSIGNMENT.fullmatch(item['head']) for item in items]
    values = {each['name']: each['value'] for each in assignments if each}
    has_shell = not _is_other_language(values.get('shell', ''))
    found = []
    attributes = ''
    line, position = 1, 0
    for item, assignment in zip(items, assignments, strict=True):
        line += text.count('\n', position, item.start())
        position = item.start()
        head = item['head']
        if head.startswith(('[', '#')):
            attributes += head if head.startswith('[') else ''
            continue
        if has_shell:
            found += _backticks(item[0] if assignment else head, line)
        if not assignment:
            body = list(enumerate(item['body'].split('\n'), line + head.count('\n') + 1))
            found += _recipe(body, attributes, values, has_shell)
        attributes = ''
    return found


def _backticks(source: str, line: int) -> list[Snippet]:
    return [
        _snippet(token[0].strip('`'), line + source.count('\n', 0, token.start()))
        for token in _TOKEN.finditer(source)
        if token[0].startswith('`')
    ]


def _snippet(text: str, line: int) -> Snippet:
    return Snippet(text, list(range(line, line + text.count('\n') + 1)))


def _recipe(
    body: list[tuple[int, str]], attributes: str, values: dict[str, str], has_shell: bool
) -> list[Snippet]:
    first = next((source for _, source in body if source.strip()), '')
    indent = first.removesuffix(first.lstrip())
    rows = [(_filled(source.removeprefix(indent), values) + '\n', line) for line, source in body]
    if program := interpreter(first.lstrip()):
        return [assemble(rows)] if is_shell(program) else []
    if script := _SCRIPT_ATTRIBUTE.search(attributes):
        program = script[1] or values.get('script-interpreter', '')
        return [] if _is_other_language(program) else [assemble(rows)]
    if not has_shell:
        return []
    found = [assemble(command) for command in _commands(rows)]
    for line, source in body:
        for interpolation in _INTERPOLATION.finditer(source):
            found += _backticks(interpolation[0], line)
    return found


def _commands(rows: Pieces) -> list[Pieces]:
    """Each line has a shell of its own, unless a backslash continues it."""
    commands: list[Pieces] = []
    continued = False
    for source, line in rows:
        if continued:
            commands[-1].append((source, line))
        else:
            commands.append([(source.lstrip('@-'), line)])
        continued = source.endswith('\\\n')
    return commands


def _filled(source: str, values: dict[str, str]) -> str:
    def value(interpolation: re.Match[str]) -> str:
        if interpolation['expression'] is None:
            return '{{'
        expression = interpolation['expression'].strip()
        literal = _LITERAL.fullmatch(values.get(expression, expression))
        if literal is None:
            return UNKNOWN_WORD
        return literal['single'] or literal['double'] or ''

    return _INTERPOLATION.sub(value, source)


def _is_other_language(words: str) -> bool:
    """For a list such as `["python3", "-c"]`."""
    return is_other_language(re.sub(r'[][(),]', ' ', words))
