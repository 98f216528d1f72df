import json

import pytest

from fdd_hooks.kinds.shared import explained
from fdd_hooks.repo.change import FileContent
from fdd_hooks.support import comment_syntax, js_regex
from fdd_hooks.support.comments import Comments
from fdd_hooks.support.patterns import Pattern
from testing.agent import Agent
from testing.gates import verdicts_on_write

CONTENT = {'kind': 'content', 'pattern': r'unsafe \{', 'unless_comment': 'SAFETY:'}
SYNTAX = {
    'kind': 'syntax',
    'language': 'rust',
    'rule': {'kind': 'unsafe_block'},
    'unless_comment': 'SAFETY:',
}
BARE = 'fn f() {\n    unsafe {\n        g();\n    }\n}\n'
EXPLAINED = BARE.replace('    unsafe', '    // SAFETY: g is pure.\n    unsafe')


def passes(path, source, wanted='WHY'):
    """Whether the last line with `hit` has the comment."""
    content = FileContent.of(source)
    spans = [(number, number) for number, line in enumerate(content.lines, 1) if 'hit' in line]
    pattern = Pattern(*js_regex.translate(wanted, by_line=True))
    left = explained.unexplained(spans, content, explained.syntax_of(path, content), pattern)
    return spans[-1] not in left


def save_pit(repo, trigger):
    repo.pit('rule', json.dumps({'trigger': trigger, 'examples': {'fires': [BARE]}}))


@pytest.mark.parametrize(
    ('path', 'source'),
    [
        ('a.rs', 'hit // WHY'),
        ('a.rs', '/* WHY */ hit'),
        ('a.rs', '// WHY\n// and more\n//\n// still\nhit'),
        ('a.rs', '/* WHY\n\n   more /* nested */\n*/\nhit'),
        ('a.rs', '/// WHY\n#[cfg(all(\n    unix,\n))]\n#[inline]\nhit'),
        ('a.rs', "fn f<'a>(c: &'a str) { '\"'; }\n// WHY\nhit"),
        ('a.rs', '// WHY\nlet long =\n    hit'),
        ('a.rs', 'let a = r"\\";\n// WHY\nhit "'),
        ('a.py', '# WHY\n@a.b("x)", [\n  1,\n])\n@c\nhit'),
        ('a.py', 'a = "\'" # WHY hit'),
        ('a.py', '# WHY\r\nhit\r\n'),
        ('a.py', '\ufeff# WHY\nhit'),
        ('A.java', '/**\n * WHY\n */\n@A(b = {1}) @C\nhit'),
        ('a.cs', '// WHY\n[Obsolete("a")]\nhit'),
        ('a.cpp', "a = 1'000; // WHY hit '"),
        ('a.ts', 'a = /["`]/; // WHY hit "`'),
        ('a.ts', 'a = `${b ? `"` : 1}`;\n// WHY\nhit `'),
        ('a.ts', 'a = b / c; hit // WHY /'),
        ('a.tsx', "<p>Don't</p>\n{/* WHY */}\n<hit />"),
        ('a.go', 'a := `\\`\n// WHY\nhit `'),
        ('a.sh', "cat <<EOF # WHY hit\nit's\nEOF"),
        ('a.sh', "cat <<-'EOF'\nit's\n\tEOF\n# WHY\nhit '"),
        ('a.rb', '=begin\nWHY\n=end\nhit'),
        ('a.php', '# WHY\n#[A]\nhit'),
        ('a.sql', "select 'it''s' -- WHY hit"),
        ('a.lua', '--[[ a\nWHY ]]\nhit'),
        ('a.yml', "a: it's hit # WHY isn't"),
        ('a.html', '<!-- WHY -->\n<hit>'),
        ('a.vue', '<script>\n// WHY\nhit'),
        ('Dockerfile.dev', '# WHY\nhit'),
        ('tool', '#!/usr/bin/env python3\nhit#WHY'),
        ('a.unknown', '// WHY\nhit'),
        ('a.unknown', 'hit # WHY'),
    ],
)
def test_a_comment_on_the_line_or_just_above_it(path, source):
    assert passes(path, source)


@pytest.mark.parametrize(
    ('path', 'source'),
    [
        ('a.rs', '// WHY\n\nhit'),
        ('a.rs', '// WHY\nother();\nhit'),
        ('a.rs', '// WHY\nfn f() {\nhit'),
        ('a.rs', 'other(); // WHY\nhit'),
        ('a.rs', 'hit\n// WHY'),
        ('a.rs', '// WHY\nhit\nhit'),
        ('a.rs', '// hit, WHY\n// hit'),
        ('a.rs', 'hit(WHY) // other'),
        ('a.rs', 'hit("// WHY")'),
        ('a.rs', 'let a = r#"" \n// WHY\n"#; hit'),
        ('a.rs', '# WHY\nhit'),
        ('a.rs', '#[doc = "WHY"]\nhit'),
        ('a.c', '#define WHY\nhit'),
        ('a.cpp', 'a = R"x(\n// WHY\n)x"; hit'),
        ('a.py', 'hit // WHY'),
        ('a.py', 'hit("\\" # WHY")'),
        ('a.py', '"""WHY"""\nhit'),
        ('a.py', 'a = """\n# WHY\nhit\n"""'),
        ('A.java', '// WHY\n@A void f() {}\nhit'),
        ('a.cs', 'hit(@"\\", "// WHY")'),
        ('a.js', 'a = `\n// WHY\n${hit}`'),
        ('a.js', 'hit(/[//]WHY/)'),
        ('a.jsx', '<hit>http://WHY</hit>'),
        ('a.go', 'a := `\n// WHY\n` + hit'),
        ('a.sh', 'hit $#WHY a#WHY "b # WHY"'),
        ('a.sh', 'cat <<EOF\n# WHY\nhit\nEOF'),
        ('a.rb', 'hit "#{WHY}"'),
        ('a.sql', "hit '-- WHY'"),
        ('a.yml', 'hit: "a # WHY"'),
        ('a.css', 'hit: url(//WHY)'),
        ('a.md', '# WHY\nhit'),
        ('a.unknown', 'hit "a // WHY"'),
        ('a.unknown', 'WHY\nhit'),
    ],
)
def test_what_is_no_comment_or_is_about_other_code(path, source):
    assert not passes(path, source)


@pytest.mark.parametrize('wanted', ['^WHY: .+', '^// WHY', r'WHY:\s+it\s+is'])
def test_a_pattern_sees_a_comment_with_its_signs_and_without(wanted):
    assert passes('a.rs', '// WHY: it\n// is\nhit', wanted)


@pytest.mark.parametrize('name', comment_syntax.BY_NAME)
def test_every_language_reads_unbalanced_text(name):
    source = '"\'`/* <<A {- (* <!-- [[ r#" @"\n\\' * 50
    assert Comments(f'\n{source}', comment_syntax.BY_NAME[name]).about(1, 1) == []


@pytest.mark.parametrize('trigger', [CONTENT, SYNTAX], ids=['content', 'syntax'])
@pytest.mark.parametrize(
    ('old', 'new', 'is_stopped'),
    [
        (None, BARE, True),
        (None, EXPLAINED, False),
        (None, BARE.replace('g();', '// SAFETY: of the next.\n        g();'), True),
        (EXPLAINED, EXPLAINED.replace('g is', 'it is'), False),
        (EXPLAINED, EXPLAINED.replace('pure.\n', 'pure.\n    h();\n'), True),
        (BARE, BARE + '// more\n', False),
        (BARE + EXPLAINED, BARE + BARE, True),
        (EXPLAINED, BARE, True),
    ],
)
def test_every_gate_gives_one_verdict(repo, trigger, old, new, is_stopped):
    save_pit(repo, trigger | {'only_new': True})
    assert verdicts_on_write(repo, 'a.rs', old, new) == {is_stopped}


@pytest.mark.parametrize('trigger', [CONTENT, SYNTAX], ids=['content', 'syntax'])
def test_an_edit_that_only_takes_the_comment_is_denied(repo, trigger):
    save_pit(repo, trigger)
    repo.write('a.rs', EXPLAINED)
    repo.save()
    assert repo.in_ci().code == 0
    reply = Agent(repo).edit('a.rs', '    // SAFETY: g is pure.\n', '')
    assert reply.verdict == 'deny' and 'comment on its line or just above it' in reply.reason


@pytest.mark.parametrize(
    ('source', 'code'),
    [
        ('# why: a\nexcept:\n    pass\n', 0),
        ('except:\n    pass  # why: a\n', 0),
        ('except:\n    pass\n# why: a\n', 1),
    ],
)
def test_a_match_over_several_lines(judged, source, code):
    rule = {'kind': 'content', 'pattern': r'except:\s+pass', 'multiline': True}
    assert judged(rule | {'unless_comment': 'why:'}, {}, {'a.py': source}).code == code


@pytest.mark.parametrize('indent', [1, None])
@pytest.mark.parametrize(('above', 'code'), [('# why: a\n', 0), ('"# why: a"\n', 1)])
def test_a_notebook_has_the_comments_of_its_cells(judged, above, code, indent):
    cell = {'cell_type': 'code', 'source': [above, 'eval(a)']}
    rule = {'kind': 'content', 'pattern': r'eval\(', 'unless_comment': 'why:'}
    assert judged(rule, {}, {'a.ipynb': json.dumps({'cells': [cell]}, indent=indent)}).code == code


def test_add_and_its_examples(repo):
    repo.write('.fdd/pits/README.md')
    flags = ('--content', 'unsafe', '--unless-comment', 'SAFETY:', '--fires', 'unsafe {}')
    assert repo.fdd('add', 'Safe', *flags, '--passes', '// SAFETY: a\nunsafe {}').code == 0
    assert 'unless a comment there has /SAFETY:/' in repo.fdd('list').out


@pytest.mark.parametrize(
    ('fields', 'said'),
    [
        ({'must_match': 'a', 'unless_comment': 'b'}, 'lets a match of `pattern` pass'),
        ({'pattern': 'a', 'unless_comment': '('}, 'not a usable regular expression'),
        ({'pattern': 'a', 'unless_comment': 'b*'}, 'any comment will do'),
    ],
)
def test_mistakes_are_named(repo, fields, said):
    repo.rule(kind='content', **fields)
    assert said in repo.fdd('validate').said
