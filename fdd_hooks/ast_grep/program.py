"""Find the ast-grep program, and run it on texts so that nothing but the rules has a say."""

from __future__ import annotations

import os
import sys

from fdd_hooks.ast_grep import languages
from fdd_hooks.support import fast_json, spawning, text
from fdd_hooks.support.errors import Unjudged

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.ast_grep.rules import AstGrepRule
    from fdd_hooks.repo.new_matches import LineSpan

    Match = tuple[int, int, LineSpan, str]  # the text's index, the rule's, the lines and the code

PACKAGE = 'ast-grep-cli==0.51.3'  # as in the extra `syntax`
SECONDS = 3
_SECONDS_PER_MEGABYTE = 10
_MOST_OUTPUT = 256 * 1024 * 1024
_LARGEST_FILE = 3_000_000  # past this it may skip a file in silence, but never its standard input
_RULE_REFUSED = 8  # its exit code
_NAME = 'ast-grep.exe' if sys.platform == 'win32' else 'ast-grep'

_last_scan: dict[tuple[tuple[str, ...], bytes], bytes] = {}  # one output, by command and input


class BadRule(Unjudged):
    """The rule itself is at fault, on any machine."""


def locate(python: str = sys.executable) -> str:
    """Where pip puts it for this interpreter. PATH differs from gate to gate, so it is unused."""
    folders = [os.path.dirname(python)]
    if python == sys.executable:  # outside a virtual environment, as after `pip install --user`
        for library in filter(os.path.isabs, sys.path):
            folders += [f'{library}/../../../bin', f'{library}/../../Scripts']
    for folder in folders:
        if os.path.isfile(path := os.path.join(folder, _NAME)):
            return path
    raise Unjudged(
        'it needs ast-grep (the extra `syntax`), which is not installed',
        f'`fdd init` lists `{PACKAGE}` in the `additional_dependencies` of our hooks, and the next '
        '`pre-commit run` installs it. Where pre-commit does not install fdd-hooks, run '
        f'`{text.shell_word(python)} -m pip install {PACKAGE}`.',
    )


def scan(grammar: str, rules: list[AstGrepRule], texts: list[str]) -> list[Match]:
    documents = [rule.document(index, grammar) for index, rule in enumerate(rules)]
    inline = _without_suppressions('\n---\n'.join(documents))
    # An empty config keeps it from looking for an sgconfig.yml.
    argv = [locate(), 'scan', '--config', os.devnull, '--json=stream', '--inline-rules', inline]
    sources = {index: text.encode(_without_suppressions(each)) for index, each in enumerate(texts)}
    matches = []
    for index, source in list(sources.items()):
        if len(texts) == 1 or len(source) > _LARGEST_FILE:
            del sources[index]
            output = _scan_input(argv, source)
            matches += [(index, rule, span, code) for _, rule, span, code in _parse(output)]
    if sources:
        try:
            matches += _scan_copies(argv, languages.EXTENSIONS[grammar][0], sources)
        except OSError as error:
            cause = f'the files cannot be copied for ast-grep ({error})'
            raise Unjudged(cause, 'Free some space in the temp folder, or set TMPDIR.') from None
    return matches


def _scan_input(argv: list[str], source: bytes) -> bytes:
    """The last answer is kept, since each example is put to three gates in a row."""
    key = (tuple(argv), source)
    if key not in _last_scan:
        _last_scan.clear()
        _last_scan[key] = _run([*argv, '--stdin'], source, len(source))
    return _last_scan[key]


def _scan_copies(argv: list[str], extension: str, sources: dict[int, bytes]) -> list[Match]:
    """The texts may be staged or past ones. Ignore files do not apply to a file that is named."""
    import tempfile

    indexes = {}
    with tempfile.TemporaryDirectory(prefix='fdd-') as folder:
        for index, source in sources.items():
            path = os.path.join(folder, f'{index}{extension}')
            indexes[path] = index
            with open(path, 'wb') as file:
                file.write(source)
        output = _run([*argv, *indexes], b'', sum(map(len, sources.values())))
    return [(indexes[path], rule, span, code) for path, rule, span, code in _parse(output)]


def _without_suppressions(source: str) -> str:
    """Only `fdd: ignore` exempts a line. Rules change alike, so one can still ban the other."""
    return source.replace('ast-grep-ignore', 'ast-grep-Ignore')


def _run(argv: list[str], stdin: bytes, size: int) -> bytes:
    seconds = SECONDS + _SECONDS_PER_MEGABYTE * size // 1_000_000
    try:
        code, output, errors = spawning.run(argv, os.environ, stdin, seconds, _MOST_OUTPUT)
    except spawning.TooSlow:
        raise Unjudged(
            f'ast-grep ran for over {seconds} seconds on its rule',
            'Nest fewer `stopBy: end` and `$$$`, or `exclude` generated files.',
        ) from None
    except spawning.TooMuchOutput:
        raise Unjudged(
            f'its matches come to over {_MOST_OUTPUT >> 20} MB', '`exclude` minified files.'
        ) from None
    except OSError as error:
        raise Unjudged(
            f'{argv[0]} cannot be run ({error.strerror})', f'Install `{PACKAGE}` again.'
        ) from None
    if code != 0:
        raise _failure(code, text.decode(errors))
    return output


def _failure(code: int, errors: str) -> Unjudged:
    if code == _RULE_REFUSED:
        cause = ' '.join(errors.rpartition('╰▻')[2].split()).rstrip('.')
        if cause.startswith('Rule must specify a set of AST kinds'):
            return BadRule(
                'its pattern does not parse, or its rule names no kind of node',
                'Write the pattern as whole, valid code, or give the rule a `kind`.',
            )
        return BadRule(f'ast-grep refuses its rule: {cause}', 'Correct the rule.')
    if 'overflowed its stack' in errors:
        return BadRule(
            'its rule crashed ast-grep with a stack overflow',
            'Look for one of its `utils` that leads back to itself.',
        )
    said = text.shorten(' '.join(errors.split()), 200)
    return Unjudged(
        f'ast-grep failed on its rule with exit code {code} ({said or "no message"})',
        f'Simplify the rule, or install `{PACKAGE}` again.',
    )


def _parse(output: bytes) -> list[tuple[str, int, LineSpan, str]]:
    """The file, the rule, the lines and the code of each match."""
    matches = []
    for line in output.splitlines():
        match = fast_json.loads(line)
        start, end = match['range']['start'], match['range']['end']
        last = end['line'] + 1
        if end['column'] == 0 and end['line'] > start['line']:  # it takes in its line break
            last -= 1
        span = (start['line'] + 1, last)
        matches.append((match['file'], int(match['ruleId']), span, match['text']))
    return matches
