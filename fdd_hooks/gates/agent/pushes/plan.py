"""Work out what a `git push` sends, with the commits that its own line makes first."""

from __future__ import annotations

import os
from collections.abc import Sequence

from fdd_hooks.gates.agent.predict import git_calls
from fdd_hooks.repo import git
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.repo.outgoing import PlannedCommits, Source
from fdd_hooks.shell.model import UNKNOWN, Command, Reading
from fdd_hooks.shell.options import Options

PUSH_OPTIONS = 'n|dry-run d|delete all|branches mirror tags repo= o|push-option= receive-pack|exec='
_ADD = 'A|all u|update n|dry-run v|verbose'
_COMMIT = 'a|all m|message= amend no-edit q|quiet v|verbose s|signoff n|no-verify allow-empty'
_NEW_BRANCH = 'b= c|create= q|quiet'
_HEADS = 'refs/heads/'
# These leave the files, the index and the commits that the remote lacks as they are.
_QUIET_PROGRAMS = ('echo', 'printf', 'true', 'cat', 'ls', 'pwd', 'head', 'tail', 'grep', 'wc', 'cd')
_QUIET_VERBS = (
    *('status', 'diff', 'log', 'show', 'rev-parse', 'ls-files', 'symbolic-ref', 'config'),
    *('remote', 'fetch', 'pull', 'rebase', 'push', 'branch', 'tag'),
)
_VERBS_THAT_COMMIT = ('merge', 'cherry-pick', 'revert', 'am', 'reset', 'update-ref', 'subtree')


class CannotTell(Exception):
    """What is pushed depends on a command of the line that has yet to run."""


def sources(checkout: Checkout, push: Command, options: Options) -> list[Source]:
    """What it sends. A name that is not there yet is one that the line gives to HEAD."""
    refspecs = options.operands[1:]
    if options.has('n', 'd'):
        return []
    names = [refspec.removeprefix('+').partition(':')[0] for refspec in refspecs]
    if options.has('all', 'mirror') or any(UNKNOWN in name or '*' in name for name in names):
        names = _refs(checkout, _HEADS)
    if options.has('tags', 'mirror'):
        names += _refs(checkout, 'refs/tags/')
    elif not refspecs and not names:
        names = ['HEAD']
    found = (_source(checkout, push, name) for name in filter(None, names))
    return [source for source in found if source]


def _refs(checkout: Checkout, prefix: str) -> list[str]:
    return (git.line(checkout.root, 'for-each-ref', '--format=%(refname)', prefix) or '').split()


def _source(checkout: Checkout, push: Command, name: str) -> Source | None:
    root = checkout.root
    if name in ('HEAD', '@') and push.branch:
        name = _HEADS + push.branch
    if tip := git.commit_id(root, name):
        ref = git.full_ref_name(root, name) or ''
        return Source(tip, ref.removeprefix(_HEADS) if ref.startswith(_HEADS) else push.branch)
    tip = git.commit_id(root, push.start_point or 'HEAD')
    return Source(tip, push.branch) if tip else None


def planned_commits(checkout: Checkout, reading: Reading, push: Command) -> PlannedCommits | None:
    """None if the line commits nothing before the push."""
    planned = None
    added: set[str] = set()
    unseen: Command | None = None  # it may change what a later commit holds
    written = {write.position for write in reading.writes if checkout.relative(write.path)}
    for position, command in enumerate(reading.commands[: reading.commands.index(push)]):
        call = git_calls.parse(command)
        if call is None:
            if position in written or os.path.basename(command.words[0]) not in _QUIET_PROGRAMS:
                unseen = command
        elif call.verb in _VERBS_THAT_COMMIT:
            raise CannotTell(f'git {call.verb}')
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
    return os.path.basename(command.words[0]).replace(UNKNOWN, '...')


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
    if has_other_option or command.cwd is None or any(UNKNOWN in arg for arg in args):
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
    if options.has('m'):
        if options.has('amend') and planned.messages:
            planned.messages.pop()
        elif options.has('amend'):
            planned.rewords_tip = True
        planned.messages.append('\n\n'.join(options.values('m')))
    elif not options.has('amend'):
        raise CannotTell('git commit')
    return planned
