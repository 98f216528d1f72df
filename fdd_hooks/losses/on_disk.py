"""Ask git about a real checkout, or a remote on this disk."""

from __future__ import annotations

import os
from functools import cached_property

from fdd_hooks.losses import linter_edits
from fdd_hooks.losses.stored import (
    EXECUTABLE,
    GITS_OWN,
    ON_DISK,
    CannotTell,
    Files,
    Stored,
    content_of,
)
from fdd_hooks.repo import git
from fdd_hooks.support import files, spawning

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable

    from fdd_hooks.losses.stored import Tree
    from fdd_hooks.repo.checkout import Checkout

_OPERATIONS = ('MERGE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD', 'rebase-merge', 'rebase-apply')
_SUBMODULE = '160000'
_FIELDS_BEFORE_PATH = {'1': 8, 'u': 10, '?': 1, '!': 1}  # in `git status --porcelain=v2`
_MODE_ON_DISK = {'1': 4, 'u': 5}
_MOST_BYTES = 5_000_000  # of a file that is compared


def _with_mode(mode: str, version: str) -> str:
    return EXECUTABLE + version if mode == '100755' else version


def _read_tree(folder: str, commit: str) -> Tree:
    tree = {}
    for entry in git.fields(git.run(folder, 'ls-tree', '-r', '-z', '--full-tree', commit)):
        about, _, path = entry.partition('\t')
        mode, _, blob = about.split(' ')
        if mode != _SUBMODULE:
            tree[path] = _with_mode(mode, blob)
    return tree


class LocalRemote:
    def __init__(self, folder: str) -> None:
        self.folder = folder

    def branches(self) -> dict[str, str]:
        columns = '--format=%(refname) %(objectname)'
        listing = os.fsdecode(git.run(self.folder, 'for-each-ref', columns, 'refs/heads'))
        return dict(line.split(' ') for line in listing.split('\n')[:-1])

    def tree(self, commit: str) -> Tree:
        return _read_tree(self.folder, commit)

    def shared(self, tip: str, known: Iterable[str]) -> list[str]:
        """The newest commits that the tip has in common with the known ones."""
        given = ''.join([f'{tip}\n', *(f'^{commit}\n' for commit in known)])
        options = ('--boundary', '--ignore-missing', '--stdin')
        listing = git.run(self.folder, 'rev-list', *options, stdin=given.encode())
        return [line[1:] for line in listing.decode().split() if line.startswith('-')]


class OnDisk(Stored):
    is_on_disk = True

    def __init__(self, checkout: Checkout) -> None:
        super().__init__(checkout.root.replace(os.sep, '/'))
        self.repository = os.path.realpath(checkout.common_dir)
        self._checkout = checkout
        self._git_dir = checkout.git_dir
        self._answers: dict[tuple[str, ...], str] = {}
        self._trees: dict[str, Tree] = {}

    def _run(self, *args: str, stdin: Iterable[str] = ()) -> str:
        given = os.fsencode(''.join(f'{line}\n' for line in stdin))
        return os.fsdecode(git.run(self.root, '-c', 'core.fsmonitor=false', *args, stdin=given))

    def _split(self, end: str, *args: str) -> list[str]:
        """Asks each question once."""
        if args not in self._answers:
            self._answers[args] = self._run(*args)
        return self._answers[args].split(end)[:-1]

    def heads(self) -> dict[str, str]:
        heads, root = {}, ''
        for line in self._split('\n', 'worktree', 'list', '--porcelain'):
            key, _, value = line.partition(' ')
            if key == 'worktree':
                root = os.path.realpath(value)
                if root == os.path.realpath(self._git_dir):  # as git names a submodule
                    root = self.root
            elif key in ('HEAD', 'branch'):
                heads[root.replace(os.sep, '/')] = value
        return heads

    def refs(self) -> dict[str, str]:
        columns = '--format=%(refname) %(objectname) %(*objectname) %(symref)'
        refs = {}
        for line in self._split('\n', 'for-each-ref', '--sort=-creatordate', columns):
            name, target, peeled, points_to = line.split(' ')
            if name != 'refs/stash' and not points_to:
                refs[name] = peeled or target
        return refs

    def stashes(self) -> list[str]:
        return self._split('\n', 'stash', 'list', '--format=%H')

    def files(self) -> Files:
        return self._files

    @cached_property
    def _files(self) -> Files:
        found = self._indexed()
        options = ('--untracked-files=all', '--ignored=matching', '--ignore-submodules=all')
        ignored = set()
        for entry in self._split('\0', 'status', '--porcelain=v2', '-z', '--no-renames', *options):
            if entry.startswith('#'):
                continue
            kind, *about, path = entry.split(' ', _FIELDS_BEFORE_PATH[entry[0]])
            if kind == '!':
                ignored.add(path)
            if path in found.submodules or (kind == '1' and about[0].endswith('.')):
                continue
            is_deleted = kind == '1' and about[0].endswith('D')  # a link may lead to a namesake
            if not is_deleted and self._is_there(path):
                mode = about[_MODE_ON_DISK[kind]] if about else ''
                found.work[path] = _with_mode(mode, ON_DISK + path)
            else:
                found.work.pop(path, None)
        found.ignored = frozenset(ignored)
        return found

    def _is_there(self, path: str) -> bool:
        """Not if a file has become a folder."""
        place = f'{self.root}/{path}'
        return path.endswith('/') or os.path.islink(place) or os.path.isfile(place)

    def _indexed(self) -> Files:
        index: Tree = {}
        conflicted, submodules, unwatched = set(), set(), {}
        for entry in self._split('\0', 'ls-files', '-z', '-v', '--stage'):
            about, _, path = entry.partition('\t')
            tag, mode, blob, stage = about.split(' ')
            if mode == _SUBMODULE:
                submodules.add(path)
            elif stage == '0':
                index[path] = _with_mode(mode, blob)
            else:
                conflicted.add(path)
                index.setdefault(path, GITS_OWN)
                if stage == '2' and not self.is_merging():  # a stash may have met a staged edit
                    index[path] = _with_mode(mode, blob)
            if tag in 'hsS':  # --assume-unchanged or --skip-worktree
                unwatched[path] = tag
        found = Files(index, dict(index))
        found.hidden = self._edited(unwatched, index)
        found.skipped = frozenset(path for path in found.hidden if unwatched[path] != 'h')
        found.work.update((path, ON_DISK + path) for path in found.hidden)
        found.conflicted, found.submodules = frozenset(conflicted), frozenset(submodules)
        return found

    def _edited(self, paths: Iterable[str], index: Tree) -> frozenset[str]:
        """By their content, since `git status` does not look at these."""
        places = {path: f'{self.root}/{path}' for path in paths if path in index}
        present = [path for path, place in places.items() if os.path.isfile(place)]
        present = [path for path in present if not os.path.islink(places[path])]
        blobs = self.blobs(ON_DISK + path for path in present)
        return frozenset(p for p in present if blobs.get(ON_DISK + p) != content_of(index[p]))

    def tree(self, commit: str) -> Tree:
        if commit not in self._trees:
            self._trees[commit] = _read_tree(self.root, commit)
        return self._trees[commit]

    def commit(self, revision: str) -> str | None:
        commit = git.commit_id(self.root, revision)
        if commit is None and ('...' in revision or self._names_an_object(revision)):
            raise CannotTell(f'what {revision} stands for is not understood')
        return commit

    def _names_an_object(self, revision: str) -> bool:
        """Such as a tree, or a commit by its message."""
        found = git.line(
            self.root, 'rev-parse', '--verify', '--quiet', '--end-of-options', revision
        )
        return bool(found and git.ask(self.root, 'cat-file', '-e', found) is not None)

    def upstream(self, branch: str) -> str | None:
        return git.line(self.root, 'for-each-ref', '--format=%(upstream)', branch)

    def previous_branch(self) -> str | None:
        return git.full_ref_name(self.root, '@{-1}')

    def parents(self, commit: str) -> list[str]:
        return self._split('\n', 'rev-parse', f'{commit}^@')

    def subjects(self, commits: Collection[str], holders: Collection[str]) -> list[str]:
        wanted = [*commits, *(f'^{holder}' for holder in holders)]
        listing = self._run('rev-list', '--pretty=oneline', '--stdin', stdin=wanted)
        return [line.partition(' ')[2] for line in listing.split('\n')[:-1]]

    def is_merging(self) -> bool:
        return any(os.path.exists(f'{self._git_dir}/{mark}') for mark in _OPERATIONS)

    def start_of_rebase(self) -> tuple[str, str] | None:
        for folder in ('rebase-merge', 'rebase-apply'):
            place = f'{self._git_dir}/{folder}'
            branch, commit = files.read(f'{place}/head-name'), files.read(f'{place}/orig-head')
            has_stashed = os.path.exists(f'{place}/autostash')  # the abort would bring edits back
            if branch and commit and branch.startswith(b'refs/') and not has_stashed:
                return os.fsdecode(branch.strip()), os.fsdecode(commit.strip())
        return None

    def is_set(self, setting: str, value: bool) -> bool:
        return git.line(self.root, 'config', '--type=bool', setting) == str(value).lower()

    def setting(self, name: str) -> str | None:
        return git.line(self.root, 'config', name)

    def gitlink(self, revision: str, path: str) -> str | None:
        return git.line(self.root, 'rev-parse', '--verify', '--quiet', f'{revision}:{path}')

    def has_only_checked_out(self) -> bool:
        moves = self._split('\n', 'log', '--walk-reflogs', '--format=%gs', 'HEAD', '--')
        verbs = {move.partition(':')[0] for move in moves}
        return 'clone' in verbs and verbs <= {'clone', 'checkout', 'reset'}

    def left_by_linters(self) -> set[tuple[str, str]]:
        return {(path, ON_DISK + path) for path in linter_edits.standing(self._checkout)}

    def local_remote(self, name: str) -> LocalRemote | None:
        url = self.setting(f'remote.{name}.url')
        folder = os.path.join(self.root, (url or '').removeprefix('file://'))
        return LocalRemote(folder) if url and os.path.isdir(folder) else None

    def is_ignored(self, path: str) -> bool:
        return bool(git.ignored(self.root, [path]))

    def blobs(self, versions: Iterable[str]) -> dict[str, str]:
        on_disk = [version for version in set(versions) if self._is_small_file(version)]
        if not on_disk:
            return {}
        paths = (f'./{version.removeprefix(ON_DISK)}' for version in on_disk)
        ids = self._run('hash-object', '--stdin-paths', stdin=paths).split()
        return dict(zip(on_disk, ids, strict=True))

    def _is_small_file(self, version: str) -> bool:
        place = f'{self.root}/{version.removeprefix(ON_DISK)}'
        if not version.startswith(ON_DISK) or not _fits_a_line(version) or os.path.islink(place):
            return False
        return os.path.isfile(place) and os.path.getsize(place) <= _MOST_BYTES

    def versions_in(self, revisions: list[str], paths: list[str]) -> set[tuple[str, str]]:
        asked = [(revision, path) for path in filter(_fits_a_line, paths) for revision in revisions]
        names = (f'{revision}:{path}' for revision, path in asked)
        answers = self._run('cat-file', '--batch-check=%(objectname)', stdin=names).split('\n')
        pairs = zip(asked, answers, strict=False)
        return {(path, answer) for (_, path), answer in pairs if ' ' not in answer}

    def left_by_git(self, paths: list[str]) -> set[tuple[str, str]]:
        """AUTO_MERGE outlasts a `stash pop`, and is then no proof that git has another copy."""
        conflicted = [path for path in paths if path in self._files.conflicted]
        merged = paths if self.is_merging() else conflicted
        if not merged:
            return set()
        sides = [':2', ':3'] if self.is_merging() else [':3']
        return self.versions_in(['AUTO_MERGE'], merged) | self.versions_in(sides, conflicted)

    def is_untouched_conflict(self, path: str, version: str) -> bool:
        """For a conflict that AUTO_MERGE lacks, as after `git am -3`: merge the sides again."""
        if version != ON_DISK + path or path not in self._files.conflicted:
            return False
        import tempfile

        with tempfile.TemporaryDirectory(prefix='fdd-') as folder:
            for stage in '213':
                blobs = [blob for _, blob in self.versions_in([f':{stage}'], [path])]
                files.write(f'{folder}/{stage}', b''.join(self.content(b) or b'' for b in blobs))
            sides = (f'{folder}/{stage}' for stage in '213')
            _, merged, _ = spawning.run(
                git.argv(self.root, ('merge-file', '-p', *sides)), os.environ
            )
        return bool(merged) and _unlabelled(merged) == _unlabelled(self.content(version) or b'')

    def content(self, version: str) -> bytes | None:
        version = content_of(version)
        if self._is_small_file(version):
            return files.read(f'{self.root}/{version.removeprefix(ON_DISK)}')
        if version.strip('0123456789abcdef'):
            return None
        return git.run(self.root, 'cat-file', 'blob', version)


def _unlabelled(data: bytes) -> list[bytes]:
    markers = (b'<<<<<<< ', b'||||||| ', b'>>>>>>> ')
    return [line[:7] if line.startswith(markers) else line for line in data.splitlines()]


def _fits_a_line(path: str) -> bool:
    return '\n' not in path and not path.endswith('\r')
