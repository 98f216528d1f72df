"""Work out what adding, updating or removing a pack would change. `apply` and `resolve` write."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from fdd_hooks import __version__
from fdd_hooks.kinds.shared import Requirements
from fdd_hooks.model import Pit, Problem
from fdd_hooks.packs import builtin, contents, fetch, upstream, urls
from fdd_hooks.packs.fetch import Fetched, Remote
from fdd_hooks.packs.store import Files, Store
from fdd_hooks.pits import compiler, layout, overriding, pack_lock
from fdd_hooks.pits.pack_lock import Pin
from fdd_hooks.pits.within import Tracks
from fdd_hooks.support import text
from fdd_hooks.support.errors import FddError, did_you_mean

_MOST_PROBLEMS = 10


@dataclass
class Version:
    """A pack at one time. An absent pack has no pin and no files."""

    pin: Pin | None = None
    files: Files = field(default_factory=dict)
    pits: dict[str, Pit] = field(default_factory=dict)  # by id
    rules: dict[str, object] = field(default_factory=dict)  # by id

    def commands(self) -> set[tuple[str, str]]:
        """What it would run on a teammate's machine, each with its pit's id."""
        found: set[tuple[str, str]] = set()
        for pit in self.pits.values():
            if pit.archived:
                continue
            found.update((pit.id, check) for check in pit.checks)
            for trigger in pit.triggers:
                found.update((pit.id, command) for command in trigger.read(Requirements.must_run))
        return found


@dataclass
class PackChange:
    name: str
    old: Version
    new: Version
    newer: upstream.Newer = field(default_factory=upstream.Newer)  # than the new version
    lacks_latest: bool = False  # it was to move to the newest version tag, and none would do
    left: upstream.Branch | None = None  # what it followed, until it moved to that tag

    def is_empty(self) -> bool:
        """What a formatter did to the copy is no change."""
        old, new = self.old, self.new
        is_intact = old.rules == new.rules and old.files.keys() == new.files.keys()
        return is_intact and old.pin == new.pin

    def overwritten(self) -> Files:
        """The pits on disk that it replaces or deletes."""
        old, new = self.old.files, self.new.files
        return {path: data for path, data in old.items() if new.get(path) != data}

    def new_commands(self) -> list[tuple[str, str]]:
        allowed = {command for _, command in self.old.commands()}
        return sorted(
            (pit, command) for pit, command in self.new.commands() if command not in allowed
        )

    def changed_pits(self) -> list[Pit]:
        """The new and the changed ones."""
        before, after = self.old.rules, self.new.rules
        return [pit for key, pit in self.new.pits.items() if before.get(key) != after[key]]

    def drops(self, pit_id: str) -> bool:
        """Whether this id, in lower case, is of the pack and names none of its new pits."""
        if pit_id == overriding.whole_pack(self.name.casefold()):
            return not self.new.pits
        is_kept = any(pit.has_id(pit_id) for pit in self.new.pits.values())
        return pit_id.startswith(f'{self.name.casefold()}/') and not is_kept

    def dropped_pits(self) -> list[Pit]:
        return [pit for key, pit in self.old.pits.items() if key not in self.new.pits]


def add(
    store: Store,
    source: str,
    rev: str | None = None,
    path: str | None = None,
    name: str | None = None,
) -> PackChange:
    """`source` is a git URL, or the name of a built-in pack."""
    is_builtin = source in builtin.names()
    url = source if is_builtin else _as_url(source)
    if name is None:
        name = urls.repository_name(url)
    if not pack_lock.is_name(name):
        fix = f'Give `--name` {pack_lock.NAME_RULE}'
        raise FddError(f'`{urls.public(name)}` cannot be the name of a pack. {fix}.')
    pins = store.pins()
    folder = None if path is None else contents.folder_of(path)
    if name in pins and _is_from(pins[name], url, folder):
        if rev not in (None, pins[name].rev):
            fix = f'To move it, run `fdd pack update {name} --rev {text.shell_word(rev or "")}`'
            raise FddError(f'{store.shown}/packs/{name} is there already, at another rev. {fix}.')
        present = installed(store, name)
        return PackChange(name, present, present)
    # A folder of this very name may be the pack, left without its pin by a merge.
    other_folders = [folder for folder in store.folders() if folder != name]
    for taken in (*pins, *other_folders):
        if taken.casefold() == name.casefold():
            fix = f'Give `--name {taken}` to pin that folder, or choose another name'
            if taken in pins:
                fix = f'Run `fdd pack update {taken}`, or choose another `--name`'
            raise FddError(f'{store.shown}/packs/{taken} is there already. {fix}.')
    if is_builtin:
        return PackChange(name, Version(), _built_in(name, url, rev, folder))
    with fetch.connect(url, store.root) as remote:
        return PackChange(name, Version(), _download(remote, name, url, rev, folder))


def _is_from(pin: Pin, url: str, folder: str | None) -> bool:
    return pin.source == urls.public(url) and folder in (None, pin.path or '')


def update(
    store: Store, name: str, rev: str | None = None, *, to_latest: bool = False
) -> PackChange:
    name = known_name(store, name)
    old = installed(store, name)
    pin = old.pin
    assert pin
    folder = contents.folder_of(pin.path or '.')
    if pin.commit is None:
        return PackChange(name, old, _built_in(name, pin.source, rev, folder))
    with fetch.connect(pin.source, store.root) as remote:
        if to_latest:
            rev = upstream.latest(remote, pin)
        new = _download(remote, name, pin.source, rev or pin.rev, folder)
        assert new.pin
        newer = upstream.of_remote(remote, new.pin)
        left = upstream.branch_of(remote, pin) if to_latest and rev else None
    return PackChange(name, old, new, newer, lacks_latest=to_latest and rev is None, left=left)


def remove(store: Store, name: str) -> PackChange:
    name = known_name(store, name)
    return PackChange(name, installed(store, name), Version())


def apply(store: Store, changes: list[PackChange]) -> None:
    pins = store.pins()
    for change in changes:
        pins.pop(change.name, None)
        if change.new.pin:
            pins[change.name] = change.new.pin
    store.write(pins, {change.name: change.new.files for change in changes})


def resolve(store: Store) -> list[str]:
    """Keep both sides of a merge conflict in the lock. Returns the lines to show."""
    pins = store.pins()
    if not store.conflict_line():
        return []
    store.write(pins, {})
    lines = [f'resolved {store.shown}/packs.lock, with {text.counted(len(pins), "pack")}']
    update = 'fdd pack update' if store.root else 'fdd pack --user update'
    for name, pin in pins.items():
        pits = installed(store, name).files
        if pin.pits != {path: pack_lock.hash_or_none(data) for path, data in pits.items()}:
            lines.append(f'Both sides changed {name}. Run `{update} {name}`.')
    return lines


def kept_files(store: Store, change: PackChange) -> list[str]:
    """What else the pack's folder holds, once the change is made."""
    others = [path for path in store.paths(change.name) if path not in change.new.files]
    return [f'{store.shown}/packs/{change.name}/{path}' for path in others]


def require_consent(changes: list[PackChange]) -> None:
    lines = [f'  {pit}: {run}' for change in changes for pit, run in change.new_commands()]
    if lines:
        shown = '\n'.join(map(text.printable, lines))
        raise FddError(
            f'these commands would run on every machine that has the pack:\n{shown}\n'
            'Nothing was changed. If you trust them, run this again with `--allow-run`.'
        )


def refusal(name: str, problems: list[Problem]) -> FddError:
    prefix = f'{layout.PACKS}/{name}/'
    lines = [text.inert(f'  {problem}'.replace(prefix, '')) for problem in problems]
    return FddError(
        f'the pack `{name}` is broken, so nothing was changed. Fix it at the source, or '
        'choose another `--rev` or `--path`.\n' + '\n'.join(lines[:_MOST_PROBLEMS])
    )


def installed(store: Store, name: str) -> Version:
    pin = store.pins()[name]
    pinned = {path: data for path, data in store.read(name).items() if path in pin.pits}
    version, _ = parse(name, pinned)
    version.pin = pin
    return version


def known_name(store: Store, name: str) -> str:
    names = list(store.pins())
    for known in names:
        if known.casefold() == name.casefold():
            return known
    fix = did_you_mean(name, names) if names else 'there are none yet. Start with `fdd pack add`.'
    if name in store.folders():
        fix = f'pin its folder with `fdd pack add URL --name {name}`, or delete that folder.'
    raise FddError(f'packs.lock has no pack named `{urls.public(name)}`; {fix}')


def _as_url(source: str) -> str:
    url = urls.absolute(source)
    if '/' not in url and ':' not in url and '\\' not in url:
        fix = did_you_mean(source, builtin.names())
        raise FddError(f'`{source}` is neither a git URL nor a built-in pack; {fix}')
    return url


def _built_in(name: str, source: str, rev: str | None, folder: str | None) -> Version:
    builtin.require(source)
    if rev or folder:
        raise FddError(f'`{source}` is built in, so it takes no `--rev` or `--path`. Drop them.')
    return _checked(name, Pin(source, release=__version__), builtin.read(source))


def _download(remote: Remote, name: str, url: str, rev: str | None, folder: str | None) -> Version:
    fetched = Fetched(remote, rev)
    folder, files = contents.read(fetched, folder)
    return _checked(name, Pin(urls.public(url), rev, folder or None, fetched.commit), files)


def _checked(name: str, pin: Pin, files: Files) -> Version:
    version, problems = parse(name, files)
    if faults := [problem for problem in problems if problem.level != 'warning']:
        raise refusal(name, faults)
    hashes = {path: pack_lock.rule_hash(data, path) for path, data in files.items()}
    texts = {path: pack_lock.text_hash(data) for path, data in files.items()}
    version.pin = replace(pin, pits=hashes, texts=texts)
    return version


def parse(name: str, files: Files, tracks: Tracks | None = None) -> tuple[Version, list[Problem]]:
    """As the loader will read it."""
    version = Version(files=files)
    entries = []
    for inside, data in files.items():
        entry = compiler.entry(f'{layout.PACKS}/{name}/{inside}', data, tracks)
        entries.append(entry)
        if 'pit' in entry:
            pit = Pit(entry['pit'])
            version.pits[pit.id] = pit
            version.rules[pit.id] = pack_lock.rule(data, inside)
    errors = [Problem(*row) for row in compiler.summary(entries)['errors']]
    problems = [Problem(*row) for entry in entries for row in entry['problems']]
    return version, errors + [problem for problem in problems if problem.level != 'error']
