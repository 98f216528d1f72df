"""Work out which commits a `git push` sends, of those that exist already."""

from __future__ import annotations

from collections.abc import Iterator

from fdd_hooks.gates.agent.predict import git_calls
from fdd_hooks.gates.agent.pushes.plan import (
    MERGE_OPTIONS,
    MESSAGE_OPTIONS,
    NEW_BRANCH_OPTIONS,
    CannotTell,
    commands_before,
)
from fdd_hooks.repo import git
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.repo.outgoing import Source
from fdd_hooks.shell.model import UNKNOWN, Command, Reading
from fdd_hooks.shell.options import Options

# The verbs that can put a ref on another branch's commits, with their options.
_STARTS = {
    'branch': 'd|delete D l|list move|m M c|copy C u|set-upstream-to=',
    'tag': f'{MESSAGE_OPTIONS} d|delete l|list u|local-user=',
    'rebase': 'onto= x|exec= s|strategy= X|strategy-option=',
    'fetch': '',
    'pull': 's|strategy= X|strategy-option=',
}
_MOVING_FLAGS = {'branch': '-M', 'checkout': '-B', 'switch': '-C'}
_HEADS = 'refs/heads/'


def of_push(checkout: Checkout, reading: Reading, push: Command, options: Options) -> list[Source]:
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
    switches = _operands(reading, push, 'checkout', NEW_BRANCH_OPTIONS)
    switches += _operands(reading, push, 'switch', NEW_BRANCH_OPTIONS)
    return [operands[0] for operands in switches if operands]


def _listed(checkout: Checkout, *question: str) -> list[str]:
    return (git.line(checkout.root, *question) or '').split()


def _operands(reading: Reading, push: Command, verb: str, spec: str) -> list[list[str]]:
    """Of each earlier git command of the line with this verb."""
    calls = filter(None, map(git_calls.parse, commands_before(reading, push)))
    return [Options(call.args, spec).operands for call in calls if call.verb == verb]


def _moves_a_branch(reading: Reading, push: Command) -> bool:
    calls = filter(None, map(git_calls.parse, commands_before(reading, push)))
    return any(_MOVING_FLAGS.get(call.verb) in call.args for call in calls)


def _new_tags(checkout: Checkout, reading: Reading, push: Command) -> list[str]:
    """Those on commits that no remote has, since there may be thousands of others."""
    unpushed = set(_listed(checkout, 'rev-list', '--tags', '--not', '--remotes'))
    tagged = _listed(checkout, 'rev-list', '--no-walk', '--tags')
    found = [commit for commit in tagged if commit in unpushed]
    for operands in filter(None, _operands(reading, push, 'tag', MESSAGE_OPTIONS)):
        found += operands[1:] or ['HEAD']
    return found


def _merged(checkout: Checkout, reading: Reading, push: Command) -> Iterator[Source]:
    """What the line merges first goes along."""
    for operands in _operands(reading, push, 'merge', MERGE_OPTIONS):
        for name in operands:
            tip = git.commit_id(checkout.root, name)
            if tip is None or name.startswith('@{-'):
                raise CannotTell('git merge')
            yield Source(tip, push.branch)


def _named_as_a_start(checkout: Checkout, reading: Reading, push: Command) -> Iterator[Source]:
    """The unpushed commits to which the line may move a ref, as in `git tag v2 topic`."""
    for call in filter(None, map(git_calls.parse, commands_before(reading, push))):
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
