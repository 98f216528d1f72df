import pytest

from fdd_hooks.authoring.coverage import markdown_reader, quotes


def read(source):
    return [
        (each.line, each.end_line, each.text)
        for each in markdown_reader.parse(source, 'a').statements
    ]


@pytest.mark.parametrize(
    ('source', 'expected'),
    [
        ('# Only a heading\n\nTitle\n===\n\n---\n\n@a.md\n- @b.md\n', []),
        ('- a\n  - b\n    c\n\n  d\n', [(1, 5, 'a\nd'), (2, 3, 'b\nc')]),
        ('Run:\n\n```sh\nmake\n\n- x\n```\n\nb', [(1, 7, 'Run:\nmake\n\n- x'), (9, 9, 'b')]),
        ('1. a\n\n   ```\n   make\n   ```\n2. b', [(1, 5, 'a\nmake'), (6, 6, 'b')]),
        ('a\n\n# Build\n\n    make\n', [(1, 1, 'a'), (5, 5, 'make')]),
        ('| H | I |\n|-|-|\n| a | b |\n| c | |\n', [(3, 3, 'a | b'), (4, 4, 'c')]),
        ('> [!NOTE]\n> a\n', [(1, 2, '[!NOTE]\na')]),
        ('---\nglobs: "*.ts"\n---\na', [(4, 4, 'a')]),
        ('---\n---\na', [(3, 3, 'a')]),
        ('+++\nx = 1\n+++\na', [(4, 4, 'a')]),
        ('---\n\nNo push.\n\n---\n', [(3, 3, 'No push.')]),
        ('<!-- old\n\n- rule\n-->\na <!-- b -->', [(5, 5, 'a')]),
        ('<!-- note --> a\n', [(1, 1, 'a')]),
        ('Write `<!-- x -->`.', [(1, 1, 'Write `<!-- x -->`.')]),
        ('<important if="x">\n- a\n- b\n</important>\n', [(2, 2, 'a'), (3, 3, 'b')]),
        ('<my_rules>\n\n- a\n</my_rules>\n', [(3, 4, 'a')]),
        ('<details>\n<summary>S</summary>\n\na\n\n</details>', [(4, 4, 'a')]),
        ('<ul>\n  <li>a</li><li>b</li>\n</ul>', [(2, 2, 'a'), (2, 2, 'b')]),
        ('<table>\n<tr><th>H</th></tr>\n<tr><td>a</td><td>b</td></tr>', [(3, 3, 'a | b')]),
        ('<p align="center"><img src="a.png"></p>\n\n[![ci](a.svg)](b)\n\n[x]: y', []),
        ('@deprecated is banned', [(1, 1, '@deprecated is banned')]),
        ('Read @docs/a.md first.', [(1, 1, 'Read @docs/a.md first.')]),
    ],
)
def test_what_is_a_statement(source, expected):
    assert read(source) == expected


@pytest.mark.parametrize(
    ('source', 'quote', 'is_found'),
    [
        ('Don\u2019t use __any__.', "don't use any", True),
        ('Use <code>a &amp; b</code>.', 'use `a & b`', True),
        ('See [the guide](a_(b).md) first', 'see the guide first', True),
        ('Call snake\\_case()', 'call snake_case', True),
        ('\u4e0d\u8981\u4fee\u6539\n\u8fc1\u79fb\u6587\u4ef6', '\u4fee\u6539\u8fc1\u79fb', True),
        ('# No force pushes\n\nThey lose work.', 'no force pushes', True),
        ('Use pnpm.', 'npm', False),
        ('Use == here', 'use != here', False),
        ('<!-- Use npm. -->', 'use npm', False),
    ],
)
def test_what_a_quote_finds(source, quote, is_found):
    fit = quotes.Index(markdown_reader.parse(source, 'a')).find(quote)
    assert bool(fit and fit.statements) == is_found
