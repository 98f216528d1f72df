"""Work out the commits that a line makes before its `git push`."""

from __future__ import annotations

from collections.abc import Sequence

from fdd_hooks.gates.agent.predict import git_calls
from fdd_hooks.losses import programs
from fdd_hooks.repo import git
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.repo.outgoing import PlannedCommits
from fdd_hooks.shell.model import UNKNOWN, Command, Reading
from fdd_hooks.shell.options import Options
from fdd_hooks.shell.programs import name_of, names

_ADD = 'A|all u|update n|dry-run v|verbose'
_COMMIT = (
    'a|all m|message= F|file= amend no-edit q|quiet v|verbose s|signoff n|no-verify allow-empty '
    'S|gpg-sign? no-gpg-sign date= trailer='
)
MESSAGE_OPTIONS = 'm|message= F|file='
MERGE_OPTIONS = f'{MESSAGE_OPTIONS} s|strategy= X|strategy-option= squash no-commit'
NEW_BRANCH_OPTIONS = 'b|B= c|C|create= q|quiet'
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


def commands_before(reading: Reading, push: Command) -> list[Command]:
    return reading.commands[: reading.commands.index(push)]


def planned_commits(checkout: Checkout, reading: Reading, push: Command) -> PlannedCommits | None:
    """None if the line commits nothing before the push."""
    planned = None
    added: set[str] = set()
    unseen: Command | None = None  # it may change what a later commit holds
    written = {write.position for write in reading.writes if checkout.relative(write.path)}
    written |= reading.blind_writes
    for position, command in enumerate(commands_before(reading, push)):
        call = git_calls.parse(command)
        if call is None:
            if position in written or not _only_looks(command):
                unseen = command
        elif call.verb in _VERBS_THAT_COMMIT:
            raise CannotTell(f'git {call.verb}')
        elif call.verb == 'merge' and (planned or not Options(call.args, MERGE_OPTIONS).operands):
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
        options = Options(call.args, NEW_BRANCH_OPTIONS)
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
