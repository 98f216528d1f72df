"""Tell whether `git diff`, `git show` or `git log -p` would show a file that is not to be read."""

from __future__ import annotations

from fdd_hooks.gates.agent.predict import git_calls
from fdd_hooks.gates.agent.screen import Screen
from fdd_hooks.repo import git
from fdd_hooks.shell.model import UNKNOWN
from fdd_hooks.shell.options import Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.gates.agent.predict.effects import PredictedEffects
    from fdd_hooks.shell.model import Command, GitDiff

# Only the options that choose commits or files are handed to git: others write or run programs.
_CHOOSING = (
    'cached|staged merge-base all first-parent no-merges merges follow no-walk no-renames '
    'ignore-all-space|w regexp-ignore-case|i invert-grep all-match pickaxe-regex max-count|n= '
    'skip= since|after= until|before= author= committer= grep= diff-filter= S= G= branches? tags?'
)
_HANDED_ON = {item.rstrip('=?').partition('|')[0] for item in _CHOOSING.split()}
_SPEC = f'{_CHOOSING} U? M? C? B? date= ignore-matching-lines|I='
_PLAIN = ('-z', '--format=', '--no-ext-diff', '--no-textconv', '--no-relative')
_MOST_COMMITS = 1000  # of a log with no limit of its own, which `head` may be about to cut short
_LOOKING_VERBS = ('status', 'diff', 'log', 'show', 'branch', 'rev-parse', 'ls-files', 'remote')


def denied_files_shown(diff: GitDiff, effects: PredictedEffects) -> list[str]:
    """What only running the line would reveal shows nothing."""
    arguments = _arguments(diff)
    if arguments is None or not diff.is_shown():
        return []
    literals = Screen(effects.book).path_literals(('touched',))
    narrowed = arguments
    if diff.verb == 'diff' and not arguments:  # spares git a `stat` of every other file
        narrowed = ['--', *map(_pathspec, sorted(literals))]
    changed = _ask(diff, '--name-only', *narrowed)
    names = {name for name in changed if any(each in f'\n{name}' for each in literals)}
    if not names:
        return []
    from fdd_hooks import kinds

    denying = [kinds.of(trigger) for trigger in effects.book.hiding_files(effects.branch)]
    denied = {name for name in names if any(rule.covers(name) for rule in denying)}
    if not denied:
        return []
    return sorted(denied & _with_lines(_ask(diff, '--numstat', *arguments)))


def _pathspec(literal: str) -> str:
    """For the paths that hold it. One that starts with a line break holds a path's start."""
    escaped = ''.join(f'\\{char}' if char in '*?[\\' else char for char in literal)
    if escaped.startswith('\n'):
        return f':(top){escaped[1:]}*'
    return f':(top)*{escaped}*'


def _arguments(diff: GitDiff) -> list[str] | None:
    if any(UNKNOWN in word for word in diff.args):
        return None
    # Options would take `-12` for two flags.
    words = [f'-n{word[1:]}' if _is_count(word) else word for word in diff.args]
    options = Options(words, _SPEC)
    operands = list(options.operands)
    if options.before_dashes is not None:
        operands.insert(options.before_dashes, '--')
    chosen = [_spelt(name, value) for name, value, _ in options.given if name in _HANDED_ON]
    changing = _changing(diff.earlier)
    if changing:
        if not ('--cached' in chosen and all(map(_stages_everything, changing))):
            return None
        chosen.remove('--cached')
        if not options.operands[: options.before_dashes]:
            operands.insert(0, 'HEAD')
    if diff.verb == 'log':
        chosen.insert(0, f'--max-count={_MOST_COMMITS}')
    return chosen + operands


def _is_count(word: str) -> bool:
    return word.startswith('-') and word[1:].isdigit()


def _spelt(name: str, value: str) -> str:
    if len(name) == 1:
        return f'-{name}{value or "."}'  # with no value, it would take the next word
    return f'--{name}={value}' if value else f'--{name}'


def _changing(earlier: list[Command]) -> list[git_calls.GitCall]:
    """The calls after which git's answer is no longer today's."""
    calls = filter(None, map(git_calls.parse, earlier))
    return [call for call in calls if call.verb not in _LOOKING_VERBS]


def _stages_everything(call: git_calls.GitCall) -> bool:
    return call.verb == 'add' and call.args in (['.'], ['-A'], ['--all'], ['-u'], ['-A', '.'])


def _ask(diff: GitDiff, *arguments: str) -> list[str]:
    try:
        output = git.run(diff.folder, '-c', 'core.fsmonitor=false', diff.verb, *_PLAIN, *arguments)
    except git.GitError:  # then the line's own command fails too
        return []
    return [field.rpartition('\n')[2] for field in git.fields(output)]  # after a tag's message


def _with_lines(numstat: list[str]) -> set[str]:
    """A binary file, a bare rename and a new mode show no line."""
    found = set()
    fields = iter(numstat)
    for field in fields:
        counts = field.split('\t', 2)
        if len(counts) < 3:
            continue
        added, removed, name = counts
        names = [name] if name else [next(fields, ''), next(fields, '')]  # a rename's two ends
        if {added, removed} - {'0', '-'}:
            found.update(names)
    return found
