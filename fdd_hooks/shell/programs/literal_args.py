"""Which arguments are literal, not commands: printed, searched for, or stored as a message."""

from __future__ import annotations

from fdd_hooks.shell.options import Options, shell_options
from fdd_hooks.shell.programs import SHELLS, name_of, names, specs

# Every argument is literal, or is parsed again as commands of its own.
_ALL_LITERAL = names(
    'echo printf print : true false test [ eval trap alias type which whereis whatis hash help man '
    'apropos history logger say figlet cowsay notify-send read expr yes tr case for cmd'
)
_ASSIGNERS = ('export', 'local', 'declare', 'typeset', 'readonly', 'env', 'sudo')
_MESSAGE = 'm|message='
_GIT_SEARCH = 'S= G= grep= author= committer= format= pretty? L='
_FORGE = (
    't|title= b|body= n|notes= d|description|desc= m|message= c|comment= S|search= q|jq= subject='
)
# A program's options, those whose value is literal, and those that stand in for a literal
# first operand (None if it has no such operand).
_LITERAL_OPTIONS: dict[str, tuple[str, str, str | None]] = {
    **dict.fromkeys(specs.GREPS, (specs.GREP, 'e', 'e f')),
    **dict.fromkeys(specs.AWKS, (specs.AWK, 'e v', 'e f')),
    **dict.fromkeys(('sed', 'gsed'), (specs.SED, 'e', 'e f')),
    **dict.fromkeys(('jq', 'yq', 'gojq'), (specs.JQ, 'arg argjson', 'f')),
    **dict.fromkeys(('ag', 'ack', 'fd', 'pgrep'), ('A= B= C= G= g= t= e=', '', '')),
    **dict.fromkeys(('gh', 'glab', 'hub'), (_FORGE, 't b n d m c S q subject', None)),
    **dict.fromkeys(('hg', 'svn', 'jj'), (_MESSAGE, 'm', None)),
    'rg': (specs.RIPGREP, 'e r', 'e f files'),
    'git grep': (specs.GIT_GREP, 'e', 'e f'),
    'git commit': (f'{_MESSAGE} trailer= F= C= c= t= S? u?', 'm trailer', None),
    **{f'git {verb}': (_MESSAGE, 'm', None) for verb in ('tag', 'merge', 'notes', 'commit-tree')},
    **{
        f'git {verb}': (_GIT_SEARCH, 'S G grep author committer format pretty L', None)
        for verb in ('log', 'show', 'diff', 'rev-list', 'shortlog', 'reflog', 'whatchanged')
    },
    'git stash': (_MESSAGE, 'm', None),
}
_FIND_PATTERNS = ('-name', '-iname', '-path', '-ipath', '-regex', '-iregex', '-printf')
_FIND_RUNNERS = ('-exec', '-execdir', '-ok', '-okdir')


def open_spans(words: list[str], own: int | None, piped_only: bool) -> list[tuple[int, int]]:
    """Where in the joined words a match may start. A word's span takes in the space before it."""
    name = name_of(words[0])
    literal = set()
    if own is None:
        literal = {place + 1 for place in _literal_places(name, words[1:])}
    spans: list[tuple[int, int]] = []
    start = 0
    for place, word in enumerate(words[:own]):
        end = start + len(word)
        if piped_only and '|' not in word:
            pass
        elif place and name in _ASSIGNERS and '=' in word:
            spans.append((start - 1, start + word.index('=') + 1))
        elif place not in literal:
            spans.append((start - 1, end))
        start = end + 1
    if own is None and not piped_only:
        spans.append((start - 1, start + 2))  # the ` | ` that may follow
    return spans


def _literal_places(name: str, args: list[str]) -> list[int]:
    if name in _ALL_LITERAL or (name == 'command' and args[:1] in (['-v'], ['-V'])):
        return list(range(len(args)))
    if name.lower() in ('pwsh', 'powershell'):
        return _powershell_script(args)
    if name in _OWN_GRAMMARS:
        return _OWN_GRAMMARS[name](args)
    return _by_table(name, args)


def _by_table(name: str, args: list[str]) -> list[int]:
    if name not in _LITERAL_OPTIONS:
        return []
    verb = args[0] if args else ''
    if (name, verb) in (('gh', 'search'), ('git stash', 'save')):
        return [place for place in range(1, len(args)) if not args[place].startswith('-')]
    if name == 'gh' and verb == 'api':
        return [place for place, arg in enumerate(args) if arg.startswith(('body=', 'title='))]
    spec, literal_options, instead_of_operand = _LITERAL_OPTIONS[name]
    options = Options(args, spec)
    # A letter may be a flag under another verb, as in `gh pr merge -d --admin`.
    places = [
        place
        for option, value, place in options.given
        if option in literal_options.split() and not (value.startswith('--') and spec is _FORGE)
    ]
    if instead_of_operand is not None and not options.has(*instead_of_operand.split()):
        places += options.operand_places[:1]
    return places


def _shell_script(args: list[str]) -> list[int]:
    flags, first = shell_options(args)
    return list(range(first, len(args))) if 'c' in flags else []


def _powershell_script(args: list[str]) -> list[int]:
    for place, arg in enumerate(args):
        if ' ' in arg or (len(arg) > 1 and '-command'.startswith(arg.lower())):
            return list(range(place, len(args)))
    return []


def _find_literals(args: list[str]) -> list[int]:
    places = []
    running = False
    for place, arg in enumerate(args):
        if running or (place and args[place - 1] in _FIND_PATTERNS):
            places.append(place)
        if arg in _FIND_RUNNERS:
            running = True
        elif arg in (';', '+'):
            running = False
    return places


def _xargs_command(args: list[str]) -> list[int]:
    return Options(args, specs.XARGS, stop=True).operand_places


def _perl_edits(args: list[str]) -> list[int]:
    options = Options(args, specs.PERL, stop=True)
    if not options.has('p', 'n'):
        return []
    return [place for option, _, place in options.given if option == 'e']


def _package_fields(args: list[str]) -> list[int]:
    return list(range(2, len(args))) if args[:2] == ['pkg', 'set'] else []


def _git_literals(args: list[str]) -> list[int]:
    operands = Options(args, specs.GIT, stop=True).operands
    if not operands:
        return []
    verb, *rest = operands
    skipped = len(args) - len(rest)
    return [skipped + place for place in _by_table(f'git {verb}', rest)]


_OWN_GRAMMARS = {
    **dict.fromkeys(SHELLS, _shell_script),
    'find': _find_literals,
    'git': _git_literals,
    'npm': _package_fields,
    'perl': _perl_edits,
    'pnpm': _package_fields,
    'xargs': _xargs_command,
}
