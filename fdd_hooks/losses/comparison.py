"""What the model held before a command, and lacks after it."""

from __future__ import annotations

from collections import Counter

from fdd_hooks.losses import ignored
from fdd_hooks.losses.stash_verbs import Stash
from fdd_hooks.losses.state import (
    REMOTES,
    Commit,
    UnseenCommit,
    Worktree,
    World,
    ancestry,
    differing,
)
from fdd_hooks.losses.stored import EXECUTABLE, GITS_OWN, content_of
from fdd_hooks.support import text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Iterator

    from fdd_hooks.losses.git_command import Attempt
    from fdd_hooks.losses.state import Repository
    from fdd_hooks.losses.stored import Tree

    Version = tuple[str, str]  # a path, and what it holds

_MOST_NAMED = 5
# Looking for another copy stops here. What lies beyond counts as lost.
_MOST_PATHS = 500
_MOST_TIPS = 50
_MOST_ANCESTORS = 20
_MOST_READ = 50


def lost(before: World, attempt: Attempt) -> Iterator[str]:
    """Each loss in words."""
    after = attempt.world
    yield from after.lost[len(before.lost) :]
    by_repository = {}
    for root, worktree in list(after.worktrees.items()):  # looking for a copy may open more
        if root not in before.worktrees and root != worktree.stored.root:  # it has just been added
            continue
        old = before.open(root, worktree.stored)
        by_repository[old.repository] = worktree.repository
        if old.changed_files is not worktree.changed_files:
            yield from _lost_files(old, worktree, attempt)
    if paths := sorted(attempt.in_the_way_of_fetch):
        yield f'the untracked {_listed(paths)}, if the fetch brings files of the same name'
    if not attempt.keeps_commits:
        for earlier, repository in by_repository.items():
            yield from _lost_commits(earlier, repository)
    if here := attempt.worktree:
        yield from _lost_stashes(before.open(here.root, here.stored).repository, here)


def dropped(worktree: Worktree | None) -> Iterator[str]:
    """What the line has lost so far by commands that hardly ever lose anything."""
    if worktree and worktree.dropped:
        gone = _without_copy(worktree, _contents(worktree.dropped))
        if paths := sorted({path for path, _ in gone}):
            yield f'the edits to {_listed(paths)}, which staging or stashing does not keep'


def left_behind(before: Repository, after: Repository) -> set[Commit]:
    """Where the refs and heads were that have moved or gone."""
    if (before.changed_refs, before.changed_heads) == (after.changed_refs, after.changed_heads):
        return set()
    refs = after.refs()
    left = {commit for name, commit in before.refs().items() if refs.get(name) != commit}
    return left | set(before.tips()).difference(after.tips())


def lost_with_remote_branches(
    before: Repository, after: Repository, commits: set[Commit]
) -> str | None:
    """Those of the commits whose last holder was a remote's branch that has now gone."""
    if after.has_fetched:  # it may have brought their merge
        return None
    gone = sorted(ref for ref in before.refs().keys() - after.refs() if ref.startswith(REMOTES))
    if not gone:
        return None
    subjects = after.orphans(commits, [*after.tips(), *before.tips(without=gone)])
    if not subjects or before.orphans(commits, before.tips()):
        return None
    names = [ref.removeprefix(REMOTES) for ref in gone]
    return f'{_commits_in_words(subjects)}, once the line removes {_listed(names)}'


def _lost_commits(before: Repository, after: Repository) -> Iterator[str]:
    left = left_behind(before, after)
    if not left:
        return
    refs = after.refs()
    if subjects := after.orphans(left, after.tips()):
        yield _commits_in_words(subjects)
        return
    fetched = (each for each in refs.values() if isinstance(each, UnseenCommit))
    unsure = sorted({each.may_rewrite for each in fetched if each.may_rewrite})
    if unsure and (subjects := after.orphans(left, after.tips(without=unsure))):
        names = [ref.removeprefix(REMOTES) for ref in unsure]
        yield f'{_commits_in_words(subjects)}, if the fetch rewrites {_listed(names)}'


def _commits_in_words(subjects: list[str]) -> str:
    quoted = [f'"{text.shorten(subject, 50)}"' for subject in subjects]
    return f'{text.counted(len(subjects), "commit")} that no other ref holds ({_listed(quoted)})'


def _lost_files(before: Worktree, after: Worktree, attempt: Attempt) -> Iterator[str]:
    old, new = before.files(), after.files()
    committed = before.committed()
    overwritten = old.work.items() - new.work.items() - committed.items()
    unstaged = old.index.items() - new.index.items() - committed.items()
    replaced = overwritten | unstaged
    at_stake = {(path, version) for path, version in replaced if path not in attempt.moved}
    gone = _without_copy(after, _contents(at_stake) - after.stored.left_by_linters())
    paths = {path for path, _ in gone} | _lost_modes(after, at_stake, committed)
    ignored_work = ignored.work_among(paths, old)
    ignored_work -= {path for path in ignored_work if ignored.is_copy(before, path, attempt.world)}
    edited = paths.intersection(old.index)
    untracked = paths - edited - old.ignored
    if edited:
        yield f'the uncommitted edits to {_listed(sorted(edited))}'
    if untracked:
        yield f'the untracked {_listed(sorted(untracked))}'
    if ignored_work:
        yield f'the ignored {_listed(sorted(ignored_work))}'


def _contents(versions: Iterable[Version]) -> set[Version]:
    return {(path, content_of(version)) for path, version in versions}


def _modes(versions: Iterable[Version]) -> set[tuple[str, bool]]:
    return {(path, version.startswith(EXECUTABLE)) for path, version in versions}


def _lost_modes(worktree: Worktree, versions: set[Version], base: Tree) -> set[str]:
    """The paths whose `chmod` is in no file, stash or new commit."""
    changed = _modes((path, each) for path, each in versions if path in base and each != GITS_OWN)
    changed -= _modes((path, base[path]) for path, _ in changed)
    if changed:
        files, repository = worktree.files(), worktree.repository
        new_trees, _ = _places_to_look(worktree)
        stashed = map(repository.tree, repository.stashes()[:_MOST_TIPS])
        for tree in (files.work, files.index, *new_trees, *stashed):
            changed -= _modes((path, tree[path]) for path, _ in changed if path in tree)
    return {path for path, _ in changed}


def _lost_stashes(before: Repository, after: Worktree) -> Iterator[str]:
    if before.changed_stashes is after.repository.changed_stashes:
        return
    kept = after.repository.stashes()
    named: list[str] = []
    for number, commit in enumerate(before.stashes()):
        if len(named) == _MOST_NAMED:
            named.append('maybe more')
            break
        if commit not in kept and (paths := _only_in_stash(after, commit)):
            named.append(
                f'stash@{{{number}}}, with changes to {_listed(paths)} that the tree lacks'
            )
    yield from named


def _only_in_stash(worktree: Worktree, commit: Commit) -> list[str]:
    repository = worktree.repository
    if commit in repository.tips():
        return []
    stash, files = Stash(repository, commit), worktree.files()
    versions = (stash.work.items() | stash.index.items()) - stash.base.items()
    gone = _without_copy(
        worktree, _contents(versions | stash.untracked.items()), trusts_merge=False
    )
    settled = {path: each for path, each in files.work.items() if path not in files.conflicted}
    gone -= _carried_by(worktree, gone, stash.base, settled)
    deleted = differing(stash.base, stash.work).difference(stash.work, stash.untracked)
    paths = {path for path, _ in gone} | _lost_modes(worktree, versions, stash.base)
    return sorted(paths | deleted.intersection(files.work))


def _without_copy(
    worktree: Worktree, versions: set[Version], *, trusts_merge: bool = True
) -> set[Version]:
    """Those that are not in the files, a stash, or a recent commit of any ref."""
    files, stored = worktree.files(), worktree.stored
    versions = {(path, version) for path, version in versions if version != GITS_OWN}
    versions = _missing_from([files.work, files.index], versions)
    if not versions:
        return versions
    new_trees, revisions = _places_to_look(worktree)
    versions = _missing_from(new_trees, versions)
    paths = sorted({path for path, _ in versions})[:_MOST_PATHS]
    copies = stored.versions_in(revisions, paths)
    if trusts_merge:
        copies |= stored.left_by_git(paths)
    for tree in (files.work, files.index, *new_trees):
        copies |= _contents((path, tree[path]) for path in paths if path in tree)
    copied = {path for path, _ in copies}
    blobs = stored.blobs(version for path, version in versions | copies if path in copied)
    copies = {(path, blobs.get(version, version)) for path, version in copies}
    gone = {(path, name) for path, name in versions if (path, blobs.get(name, name)) not in copies}
    return {each for each in gone if not stored.is_untouched_conflict(*each)}


def _missing_from(trees: list[Tree], versions: set[Version]) -> set[Version]:
    held = ((path, tree[path]) for tree in trees for path, _ in versions if path in tree)
    return versions - _contents(held)


def _places_to_look(worktree: Worktree) -> tuple[list[Tree], list[str]]:
    """The trees of new commits, and revisions for git."""
    repository = worktree.repository
    stashes, tips = repository.stashes(), repository.tips()
    new, old = ancestry([*stashes, *tips])
    stashed = [stash for stash in stashes[:_MOST_TIPS] if isinstance(stash, str)]
    revisions = [f'{stash}{part}' for stash in stashed for part in ('', '^2', '^3')]
    revisions += [commit for commit in old if commit not in stashes][:_MOST_TIPS]
    if worktree.root in repository.heads() and (head := worktree.commit()):
        _, stored_ancestors = ancestry([head])
        for commit in stored_ancestors:
            revisions += [f'{commit}~{count}' for count in range(_MOST_ANCESTORS)]
    return [commit.tree for commit in new if not commit.is_rough], revisions


def _carried_by(
    worktree: Worktree, versions: Collection[Version], base: Tree, holder: Tree
) -> set[Version]:
    """Those whose changes to the base are in the holder's file, among others."""
    content = worktree.stored.content
    carried = set()
    for path, version in sorted(versions)[:_MOST_READ]:
        if path not in holder:
            continue
        old = content(base[path]) if path in base else b''
        new, held = content(version), content(holder[path])
        if old is not None and new is not None and held is not None and _has_edit(old, new, held):
            carried.add((path, version))
    return carried


def _has_edit(old: bytes, new: bytes, held: bytes) -> bool:
    """By the count of each line. Blank lines and brackets come and go with other edits too."""
    before, after, now = (Counter(data.splitlines()) for data in (old, new, held))
    added = [line for line in after - before if line.strip(b' \t{}()[];,')]
    removed = [line for line in before - after if line.strip(b' \t{}()[];,')]
    has_added = all(now[line] >= after[line] for line in added)
    has_removed = all(now[line] <= after[line] for line in removed)
    return bool(added or removed) and has_added and has_removed


def _listed(items: list[str]) -> str:
    shown = ', '.join(items[:_MOST_NAMED])
    if len(items) > _MOST_NAMED:
        return f'{shown} and {len(items) - _MOST_NAMED} more'
    return shown
