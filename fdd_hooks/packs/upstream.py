"""Whether a pack is behind its source: by a newer version tag, or by what it follows."""

from __future__ import annotations

from dataclasses import dataclass

from packaging.version import InvalidVersion, Version

from fdd_hooks import __version__
from fdd_hooks.packs import builtin, fetch, versions
from fdd_hooks.packs.fetch import Remote
from fdd_hooks.packs.versions import Tag
from fdd_hooks.pits import pack_lock
from fdd_hooks.pits.pack_lock import Pin
from fdd_hooks.support.errors import FddError


@dataclass
class Newer:
    """What the source has that the pin lacks."""

    tag: str | None = None
    commit: str | None = (
        None  # where what the pack follows is now; for a commit, the default branch
    )
    release: str | None = None  # of fdd-hooks, whose built-in pack has other rules
    pre_release: str | None = None  # it is named, but makes no pack behind

    def is_any(self) -> bool:
        return bool(self.tag or self.commit or self.release)


@dataclass
class Branch:
    """Or a tag that moves as one does, such as `stable`."""

    name: str | None  # None for the default branch
    commit: str  # where it is now


def check(pin: Pin, root: str | None) -> Newer:
    """Raises FddError where it cannot be told. `root` lends its git config."""
    if pin.commit is None:
        return of_builtin(pin)
    with fetch.connect(pin.source, root) as remote:
        return of_remote(remote, pin)


def of_builtin(pin: Pin) -> Newer:
    builtin.require(pin.source)
    files = builtin.read(pin.source)
    if pin.pits == {path: pack_lock.rule_hash(data, path) for path, data in files.items()}:
        return Newer()
    if _is_later_release(pin.release or ''):
        raise FddError(
            f'it is from fdd-hooks {pin.release}, and this is {__version__}. Upgrade it.'
        )
    return Newer(release=__version__)


def of_remote(remote: Remote, pin: Pin) -> Newer:
    assert pin.commit
    tags = _tags(remote, pin)
    newer = Newer(tag=_newer_tag(remote, pin, _released(tags, _followed(remote, pin))))
    if tags and tags[-1].version.is_prerelease and tags[-1].name != newer.tag:
        newer.pre_release = _newer_tag(remote, pin, tags)
    if ref := remote.ref_of(pin.rev):
        if remote.commit_at(ref) != pin.commit:
            newer.commit = remote.commit_at(ref)
    elif not newer.tag:
        remote.fetch(pin.rev)  # raises unless it is a commit that is still there
        is_released = any(_commit_of(remote, tag) == pin.commit for tag in tags)
        if not is_released and 'HEAD' in remote.refs:
            head = remote.commit_at('HEAD')
            newer.commit = head if _is_later(remote, head, pin.commit) else None
    return newer


def latest(remote: Remote, pin: Pin) -> str | None:
    """The newest version tag, unless it would take the pack back."""
    followed = _followed(remote, pin)
    tags = _released(_tags(remote, pin), followed)
    if newer := _newer_tag(remote, pin, tags):
        return newer
    if followed:
        return followed.name
    branch = branch_of(remote, pin)
    if branch and branch.commit != pin.commit:  # a tag of the pinned commit would hide that work
        return None
    if tags and _commit_of(remote, tags[-1]) == pin.commit:
        return tags[-1].name
    return None


def branch_of(remote: Remote, pin: Pin) -> Branch | None:
    """None for a pack that is on a version tag or a commit."""
    ref = remote.ref_of(pin.rev)
    if ref is None or _followed(remote, pin):
        return None
    return Branch(pin.rev, remote.commit_at(ref))


def _followed(remote: Remote, pin: Pin) -> Tag | None:
    """The version tag that the pack is on, though the source may have deleted it."""
    if pin.rev is None:
        return None
    ref = remote.ref_of(pin.rev)
    is_commit = ref is None and (pin.commit or '').startswith(pin.rev.lower())
    if is_commit or (ref and not ref.startswith(fetch.TAGS)):
        return None
    return versions.parse(pin.rev.removeprefix(fetch.TAGS))


def _tags(remote: Remote, pin: Pin) -> list[Tag]:
    return versions.of_pack(remote.tags(), _followed(remote, pin), pin.path)


def _released(tags: list[Tag], followed: Tag | None) -> list[Tag]:
    """Pre-releases count only for a pack that is on one."""
    if followed and followed.version.is_prerelease:
        return tags
    return [tag for tag in tags if not tag.version.is_prerelease]


def _newer_tag(remote: Remote, pin: Pin, tags: list[Tag]) -> str | None:
    """The last of these, if it is newer than the pack."""
    assert pin.commit
    if not tags:
        return None
    newest = tags[-1]
    commit = _commit_of(remote, newest)
    followed = _followed(remote, pin)
    if followed is None:
        return newest.name if _is_later(remote, commit, pin.commit) else None
    ref = remote.ref_of(pin.rev)
    if ref and followed.stands_for(newest) and remote.commit_at(ref) == commit:
        return None
    return newest.name if newest.version > followed.version else None


def _commit_of(remote: Remote, tag: Tag) -> str:
    return remote.commit_at(f'{fetch.TAGS}{tag.name}')


def _is_later(remote: Remote, commit: str, pinned: str) -> bool:
    if commit == pinned:
        return False
    times = remote.commit_times
    if pinned not in times:  # history was rewritten
        return True
    if commit not in times or remote.contains(pinned, commit):
        return False
    if remote.contains(commit, pinned) or times[commit] >= times[pinned]:
        return True
    # An old release may be on a side branch. One on the main line is work that the pack lacks.
    return 'HEAD' in remote.refs and remote.contains(remote.commit_at('HEAD'), commit)


def _is_later_release(release: str) -> bool:
    try:
        return Version(release) > Version(__version__)
    except InvalidVersion:
        return False
