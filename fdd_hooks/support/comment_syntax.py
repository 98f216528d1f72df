"""How each language spells its comments, and the strings in which the same signs are only text.

The tables hold regular expressions, which are compiled only for a file that needs them.
"""

from __future__ import annotations

from typing import NamedTuple


class Syntax(NamedTuple):
    comments: tuple[str, ...]
    strings: tuple[str, ...] = ()  # tried in this order
    nested: tuple[str, str] | None = None  # the ends of a block comment that may hold others
    attribute: str = ''  # an attribute or decorator, with `()` or `[]` for all that is inside


def _on_one_line(quote: str) -> str:
    return rf'{quote}(?:[^{quote}\\\n]|\\[\s\S])*{quote}'


def _over_lines(quote: str) -> str:
    return rf'{quote}(?:[^\\]|\\[\s\S])*?{quote}'


def _raw(start: str, end: str) -> str:
    return rf'{start}[\s\S]*?{end}'


def _block(start: str, end: str) -> str:
    """One that is never closed runs to the end of the file."""
    return _raw(start, rf'(?:{end}|\Z)')


def _heredoc(start: str, word: str = r'\w+') -> str:
    """Only its body is the string, so the rest of the line that opens it is read as usual."""
    return rf"""{start}\\?['"]?(?P<heredoc>{word})['"]?"""


_SLASHES = r'//.*'
_SLASHES_OUTSIDE_URL = r'(?<!\w:)//.*'  # where an address needs no quotes
_STARS = _block(r'/\*', r'\*/')
_HASH = r'#.*'
_HASH_AFTER_SPACE = r'(?<!\S)#.*'
_DASHES = r'--.*'
_MARKUP = _block('<!--', '-->')
_TEMPLATE = (_raw(r'\{#', r'#\}'), _raw(r'\{\{-? ?(?:!|/\*)', r'\}\}'), _raw('<%(?:#|--)', '%>'))
_C = (_SLASHES, _STARS)
_NESTED_STARS = ('/*', '*/')

_DOUBLE, _SINGLE = _on_one_line('"'), _on_one_line("'")
_QUOTES = (_DOUBLE, _SINGLE)
_LONG_DOUBLE = _over_lines('"')
_LONG_QUOTES = (_LONG_DOUBLE, _over_lines("'"))
_TRIPLES = (_over_lines('"""'), _over_lines("'''"))
_RAW_TRIPLE = _raw('"""', '"""(?!")')
_CHARACTER = r"'(?:\\.[^'\n]{0,9}|[^'\\\n])'"  # a lone `'` may be a lifetime, or part of a name
_IN_PROSE = (_DOUBLE, rf'(?<!\w){_SINGLE}')  # an apostrophe opens nothing
_BACKTICKS = r'`(?=[^`]*`)(?:[^`\\$]|\\[\s\S]|\$\{(?:[^{}`]|`[^`]*`|\{[^{}]*\})*\}|\$)*`'
# After a value, a slash divides.
_REGEX = (
    r'(?:[(=,:;!&|?\[~]|=>|\breturn)[ \t]*/(?![/*>])(?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])+/'
)
_SCRIPT = (_BACKTICKS, *_IN_PROSE, _REGEX)

_AT = r'@[\w.:]+(?:\(\))?'
_HASH_BRACKETS = r'#!?\[\]'

_BY_NAMES = {
    'c h cc cpp cxx c++ hh hpp hxx cu cuh ino m mm glsl hlsl': Syntax(
        _C,
        (_raw(r'R"(?P<word>[^\s()\\]{0,16})\(', r'\)(?P=word)"'), _DOUBLE, _CHARACTER),
        attribute=r'\[\]|__attribute__\(\)',
    ),
    'cs csx': Syntax(
        _C, (r'@\$?"(?:[^"]|"")*"', _RAW_TRIPLE, _DOUBLE, _CHARACTER), attribute=r'\[\]'
    ),
    'java groovy gradle jenkinsfile proto sol thrift': Syntax(
        _C, (*_TRIPLES, *_QUOTES), attribute=_AT
    ),
    'kt kts ktm scala sc sbt': Syntax(
        (_SLASHES,), (_RAW_TRIPLE, _DOUBLE, _CHARACTER), _NESTED_STARS, _AT
    ),
    'swift dart': Syntax(
        (_SLASHES,),
        (
            _raw('(?P<word>#+)"', '"(?P=word)'),
            r"""\br(?:'[^'\n]+'|"[^"\n]+")""",
            *_TRIPLES,
            *_QUOTES,
        ),
        _NESTED_STARS,
        _AT,
    ),
    'go': Syntax(_C, (_raw('`', '`'), _DOUBLE, _CHARACTER)),
    'rs': Syntax(
        (_SLASHES,),
        (_raw(r'\b[bc]?r(?P<word>#*)"', '"(?P=word)'), _LONG_DOUBLE, _CHARACTER),
        _NESTED_STARS,
        _HASH_BRACKETS,
    ),
    'zig': Syntax((_SLASHES,), (r'\\\\.*', _DOUBLE, _CHARACTER)),
    'js jsx cjs mjs ts tsx cts mts': Syntax((_SLASHES_OUTSIDE_URL, _STARS), _SCRIPT, attribute=_AT),
    'json jsonc json5 prisma': Syntax(_C, _QUOTES),
    'css': Syntax((_STARS,), _QUOTES),
    'scss sass less styl': Syntax((_SLASHES_OUTSIDE_URL, _STARS), _QUOTES),
    'html htm xhtml vue svelte astro erb ejs hbs twig njk': Syntax(
        (_MARKUP, *_TEMPLATE, r'(?<!\S)//.*', _raw(r'(?<![^\s{])/\*', r'\*/')),
        (_BACKTICKS, *_IN_PROSE),
        attribute=_AT,
    ),
    'xml svg xsd xsl xaml plist csproj': Syntax((_MARKUP,), (_raw(r'<!\[CDATA\[', r'\]\]>'),)),
    'md markdown mdx': Syntax(
        (_MARKUP, _raw(r'\{/\*', r'\*/\}')), (_raw('(?P<word>```+)', '(?P=word)'), r'`[^`\n]+`')
    ),
    'py pyi pyw pyx bzl bazel star gd': Syntax((_HASH,), (*_TRIPLES, *_QUOTES), attribute=_AT),
    'toml': Syntax((_HASH,), (_over_lines('"""'), _raw("'''", "'''"), _DOUBLE, r"'[^'\n]*'")),
    'graphql gql': Syntax((_HASH,), (_RAW_TRIPLE, _DOUBLE)),
    'sh bash bats ksh zsh fish': Syntax(
        (r'(?<![^\s;&|(])#.*',),
        (
            *(r'\\.', _heredoc(r'(?<!<)<<-?[ \t]*', r'[A-Za-z_]\w*')),
            *(rf'\${_over_lines(chr(39))}', _raw("'", "'"), _LONG_DOUBLE),
        ),
    ),
    'yaml yml mk makefile gnumakefile justfile cmake conf env': Syntax(
        (_HASH_AFTER_SPACE,), _IN_PROSE
    ),
    'dockerfile containerfile': Syntax((_HASH_AFTER_SPACE,), _QUOTES),
    'ini cfg properties editorconfig': Syntax((r'(?<!\S)[#;].*',)),
    'rb rbw rake gemspec gemfile rakefile cr': Syntax(
        (r'(?<![$?\\])#(?!\{).*', _block('(?m:^)=begin', '(?m:^)=end')),
        (_heredoc('<<[-~]?', '[A-Z_][A-Z_0-9]*'), _REGEX, _LONG_DOUBLE, _SINGLE),
    ),
    'pl pm': Syntax(
        (_HASH_AFTER_SPACE, _block('(?m:^)=[a-z]', '(?m:^)=cut')),
        (_heredoc('<<~?', '[A-Z_][A-Z_0-9]*'), _REGEX, *_QUOTES),
    ),
    'php phtml': Syntax(
        (*_C, r'#(?!\[).*', _MARKUP),
        (_heredoc('<<<[ \t]*'), _LONG_DOUBLE, rf'(?<!\w){_over_lines(chr(39))}'),
        attribute=_HASH_BRACKETS,
    ),
    'ex exs': Syntax((r'(?<!\?)#(?!\{).*',), (*_TRIPLES, *_QUOTES), attribute=r'@\w.*'),
    'r': Syntax((_HASH,), _LONG_QUOTES),
    'jl nim': Syntax((_HASH,), (*_TRIPLES, _LONG_DOUBLE, _CHARACTER), ('#=', '=#')),
    'tf tfvars hcl nomad': Syntax((*_C, _HASH), (_heredoc('<<-?'), _DOUBLE)),
    'nix': Syntax((_HASH, _STARS), (_raw("''", "''"), _LONG_DOUBLE)),
    'ps1 psm1 psd1': Syntax(
        (_block('<#', '#>'), _HASH_AFTER_SPACE),
        (_raw("""@(?P<word>['"])\n""", '\n(?P=word)@'), r'"(?:[^"`]|`[\s\S])*"', _raw("'", "'")),
        attribute=r'\[\]',
    ),
    'bat cmd': Syntax((r'(?m:^)[ \t]*@?(?:(?i:rem)\b|::).*',)),
    'sql psql': Syntax((_DASHES, _STARS), (_raw("'", "'"), r'"[^"\n]*"')),
    'lua': Syntax(
        (_raw(r'--\[(?P<level>=*)\[', r'\](?P=level)\]'), _DASHES),
        (_raw(r'\[(?P<word>=*)\[', r'\](?P=word)\]'), *_QUOTES),
    ),
    'hs elm purs': Syntax((_DASHES,), (_DOUBLE, _CHARACTER), ('{-', '-}')),
    'ml mli fs fsi fsx': Syntax((_SLASHES,), (r'\(\*\)', _LONG_DOUBLE, _CHARACTER), ('(*', '*)')),
    'clj cljs cljc edn el lisp scm rkt': Syntax((r';.*',), (r'\\.', _LONG_DOUBLE)),
    'erl hrl': Syntax((r'(?<!\$)%.*',), (_LONG_DOUBLE,)),
    'tex sty': Syntax((r'(?<!\\)%.*',)),
    'vb vbs bas': Syntax((r"'.*",), (r'"[^"\n]*"',)),
}
# By extension, or by the whole name of a file such as a Makefile. All are in lower case.
BY_NAME = {name: syntax for names, syntax in _BY_NAMES.items() for name in names.split()}
# For any other file: the usual signs, where they start a word.
USUAL = Syntax(
    (r'(?<!\S)(?://|#(?!\[)|-- ).*', _raw(r'(?<!\S)/\*', r'\*/'), _MARKUP, *_TEMPLATE),
    (*_TRIPLES, *_IN_PROSE),
    attribute=f'{_AT}|{_HASH_BRACKETS}',
)
