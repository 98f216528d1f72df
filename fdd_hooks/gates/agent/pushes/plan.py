"""Work out what a `git push` sends, with the commits that its own line makes first."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from fdd_hooks.gates.agent.predict import git_calls
from fdd_hooks.losses import programs
from fdd_hooks.repo import git
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.repo.outgoing import PlannedCommits, Source
from fdd_hooks.shell.model import UNKNOWN, Command, Reading
from fdd_hooks.shell.options import Options
from fdd_hooks.shell.programs import name_of, names

PUSH_OPTIONS = (
    'n|dry-run h|help d|delete all|branches mirror tags repo= o|push-option= receive-pack|exec= '
    'recurse-submodules='
)
_ADD = 'A|all u|update n|dry-run v|verbose'
_COMMIT = (
    'a|all m|message= F|file= amend no-edit q|quiet v|verbose s|signoff n|no-verify allow-empty '
    'S|gpg-sign? no-gpg-sign date= trailer='
)
_MESSAGE = 'm|message= F|file='
_MERGE = f'{_MESSAGE} s|strategy= X|strategy-option= squash no-commit'
_NEW_BRANCH = 'b|B= c|C|create= q|quiet'
# The verbs that can put a ref on another branch's commits, with their options.
_STARTS = {
    'branch': 'd|delete D l|list move|m M c|copy C u|set-upstream-to=',
    'tag': f'{_MESSAGE} d|delete l|list u|local-user=',
    'rebase': 'onto= x|exec= s|strategy= X|strategy-option=',
    'fetch': '',
    'pull': 's|strategy= X|strategy-option=',
}
_MOVING_FLAGS = {'branch': '-M', 'checkout': '-B', 'switch': '-C'}
_HEADS = 'refs/heads/'
# These leave the files, the index and the commits that the remote lacks as they are.
_CHECKERS = names('pytest mypy pyright flake8 pylint jest vitest rspec phpunit shellcheck')
_TASK_RUNNERS = names('make just task npm pnpm yarn bun deno cargo go mix dotnet mvn gradle')
_QUIET_VERBS = (
    *('status', 'diff', 'log', 'show', 'rev-parse', 'ls-files', 'symbolic-ref', 'config'),
    *('remote', 'fetch', 'pull', 'rebase', 'push', 'branch', 'tag'),
)
_VERBS_THAT_COMMIT = ('cherry-pick', 'revert', 'am', 'reset', 'update-ref', 'subtree')


class CannotTell(Exception):
    """What is pushed depends on a command of the line that has yet to run."""


def sources(checkout: Checkout, reading: Reading, push: Command, options: Options) -> list[Source]:
    """What it sends. A name that is not there yet is one that the line gives to HEAD."""
    if options.has('n', 'h', 'd'):
        return []
    refspecs = options.operands[1:] or _configured_refspecs(checkout, options)
    sent = list(map(_left_side, refspecs))
    names = [*sent, *_switched_to(reading, push)]
    is_open = ':' in refspecs or any(UNKNOWN in name or '*' in name for name in names)
    if options.has('all', 'mirror') or is_open:
        sent = ['HEAD', *_listed(checkout, 'for-each-ref', '--format=%(refname)', _HEADS)]
    if options.has('tags', 'mirror'):
        sent += _new_tags(checkout, reading, push)
    elif not refspecs and not sent:
        sent = ['HEAD']
    is_moved = _moves_a_branch(reading, push)
    candidates = (_source(checkout, push, name, is_moved) for name in filter(None, sent))
    found = [source for source in candidates if source]
    if any(source.branch == push.branch for source in found):
        found += _merged(checkout, reading, push)
    if found:
        found += _named_as_a_start(checkout, reading, push)
    return found


def _left_side(refspec: str) -> str:
    return refspec.removeprefix('+').partition(':')[0]


def _configured_refspecs(checkout: Checkout, options: Options) -> list[str]:
    if options.has('tags'):
        return []
    remote = next(iter(options.operands), 'origin').replace(UNKNOWN, '')
    return _listed(checkout, 'config', '--get-all', f'remote.{remote}.push')


def _switched_to(reading: Reading, push: Command) -> list[str]:
    """Where the line leaves the branch unknown."""
    if push.branch:
        return []
    switches = [_operands(reading, push, verb, _NEW_BRANCH) for verb in ('checkout', 'switch')]
    return [name for each in switches for operands in each for name in operands[:1]]


def _listed(checkout: Checkout, *question: str) -> list[str]:
    return (git.line(checkout.root, *question) or '').split()


def _before(reading: Reading, push: Command) -> list[Command]:
    return reading.commands[: reading.commands.index(push)]


def _operands(reading: Reading, push: Command, verb: str, spec: str) -> list[list[str]]:
    """Of each earlier git command of the line with this verb."""
    calls = filter(None, map(git_calls.parse, _before(reading, push)))
    return [Options(call.args, spec).operands for call in calls if call.verb == verb]


def _moves_a_branch(reading: Reading, push: Command) -> bool:
    calls = filter(None, map(git_calls.parse, _before(reading, push)))
    return any(_MOVING_FLAGS.get(call.verb) in call.args for call in calls)


def _new_tags(checkout: Checkout, reading: Reading, push: Command) -> list[str]:
    """Those on commits that no remote has, since there may be thousands of others."""
    unpushed = set(_listed(checkout, 'rev-list', '--tags', '--not', '--remotes'))
    tagged = _listed(checkout, 'rev-list', '--no-walk', '--tags')
    found = [commit for commit in tagged if commit in unpushed]
    for operands in filter(None, _operands(reading, push, 'tag', _MESSAGE)):
        found += operands[1:] or ['HEAD']
    return found


def _merged(checkout: Checkout, reading: Reading, push: Command) -> Iterator[Source]:
    """What the line merges first goes along."""
    for operands in _operands(reading, push, 'merge', _MERGE):
        for name in operands:
            tip = git.commit_id(checkout.root, name)
            if tip is None or name.startswith('@{-'):
                raise CannotTell('git merge')
            yield Source(tip, push.branch)


def _named_as_a_start(checkout: Checkout, reading: Reading, push: Command) -> Iterator[Source]:
    """The unpushed commits to which the line may move a ref, as in `git tag v2 topic`."""
    for call in filter(None, map(git_calls.parse, _before(reading, push))):
        for name in _starts_in(call):
            tip = UNKNOWN not in name and git.commit_id(checkout.root, name)
            if tip and _listed(checkout, 'rev-list', '-1', tip, '--not', '--remotes'):
                yield Source(tip, push.branch)


def _starts_in(call: git_calls.GitCall) -> list[str]:
    options = Options(call.args, _STARTS.get(call.verb, ''))
    operands = options.operands
    if call.verb not in _STARTS or options.has('d', 'D', 'l'):
        return []
    if call.verb in ('fetch', 'pull'):
        return list(map(_left_side, operands[1:])) if operands[:1] == ['.'] else []
    if call.verb == 'rebase':
        return options.values('onto') or operands[:1]
    if options.has('move', 'M', 'c', 'C'):
        return operands[:-1]
    return operands[1:]


def _source(checkout: Checkout, push: Command, name: str, is_moved: bool) -> Source | None:
    """`is_moved`: the line resets the branch that it pushes from, whose old tip is then gone."""
    root = checkout.root
    if name in ('HEAD', '@'):
        name = _HEADS + push.branch if push.branch else ''
    if name and (tip := git.commit_id(root, name)):
        ref = git.full_ref_name(root, name) or ''
        if not ref.startswith(_HEADS):
            return Source(tip, push.branch)
        if not is_moved or ref != f'{_HEADS}{push.branch}':
            return Source(tip, ref.removeprefix(_HEADS))
    tip = git.commit_id(root, push.start_point or 'HEAD')
    return Source(tip, push.branch) if tip else None


def planned_commits(checkout: Checkout, reading: Reading, push: Command) -> PlannedCommits | None:
    """None if the line commits nothing before the push."""
    planned = None
    added: set[str] = set()
    unseen: Command | None = None  # it may change what a later commit holds
    written = {write.position for write in reading.writes if checkout.relative(write.path)}
    written |= reading.blind_writes
    for position, command in enumerate(_before(reading, push)):
        call = git_calls.parse(command)
        if call is None:
            if position in written or not _only_looks(command):
                unseen = command
        elif call.verb in _VERBS_THAT_COMMIT:
            raise CannotTell(f'git {call.verb}')
        elif call.verb == 'merge' and (planned or not Options(call.args, _MERGE).operands):
            raise CannotTell('git merge')
        elif planned and call.verb in ('checkout', 'switch') and not _is_quiet(call):
            raise CannotTell(f'git {call.verb}')  # the new commit stays behind
        elif call.verb == 'add':
            added |= _added_by(command, call.args)
        elif call.commits():
            if unseen:
                raise CannotTell(_name(unseen))
            planned = _with_commit(planned or PlannedCommits(), command, call.args, added)
        elif position in written or not _is_quiet(call):
            unseen = command
    return planned


def _name(command: Command) -> str:
    call = git_calls.parse(command)
    if call:
        return f'git {call.verb}'
    return name_of(command.words[0]).replace(UNKNOWN, '...')


def _only_looks(command: Command) -> bool:
    """Or runs the tests."""
    name = name_of(command.words[0])
    if name in _TASK_RUNNERS:
        return command.words[1:2] == ['test'] or command.words[1:3] == ['run', 'test']
    return name in _CHECKERS or programs.reads_only(name, command, starts_others=False)


def _is_quiet(call: git_calls.GitCall) -> bool:
    if call.verb in ('checkout', 'switch'):
        options = Options(call.args, _NEW_BRANCH)
        return options.has('b', 'c') and not options.operands
    return call.verb in _QUIET_VERBS


def _read(command: Command, args: list[str], spec: str) -> Options:
    """An option that is not in the spec may change what is committed."""
    options = Options(args, spec)
    known = [item.rstrip('=').split('|')[0] for item in spec.split()]
    has_other_option = any(name not in known for name, _, _ in options.given)
    if has_other_option or command.cwd is None or any(UNKNOWN in arg for arg in options.operands):
        raise CannotTell(_name(command))
    return options


def _added_by(command: Command, args: list[str]) -> set[str]:
    options = _read(command, args, _ADD)
    if options.has('n') or not (options.operands or options.has('A', 'u')):
        return set()
    return _unstaged(command, options.operands or [':/'], untracked=not options.has('u'))


def _unstaged(command: Command, pathspecs: Sequence[str], *, untracked: bool) -> set[str]:
    assert command.cwd
    query = ['ls-files', '-z', '--full-name', '--modified', '--deleted']
    if untracked:
        query += ['--others', '--exclude-standard']
    return set(git.fields(git.run(command.cwd, *query, '--', *pathspecs)))


def _with_commit(
    planned: PlannedCommits, command: Command, args: list[str], added: set[str]
) -> PlannedCommits:
    options = _read(command, args, _COMMIT)
    if options.operands:  # it leaves the rest of the index out
        raise CannotTell('git commit')
    planned.from_disk |= added
    if options.has('a'):
        planned.from_disk |= _unstaged(command, [':/'], untracked=False)
    if options.has('F', 'trailer') or any(UNKNOWN in arg for arg in args):
        planned.has_unknown_message = True
    elif options.has('m'):
        if options.has('amend') and planned.messages:
            planned.messages.pop()
        elif options.has('amend'):
            planned.rewords_tip = True
        planned.messages.append('\n\n'.join(options.values('m')))
    elif not options.has('amend'):
        planned.has_unknown_message = True
    return planned
