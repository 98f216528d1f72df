"""Take a change of packs in: try its examples, write it, and see that the gates will run it."""

from __future__ import annotations

from fdd_hooks.authoring import add, examples, personal, validate
from fdd_hooks.evidence import pack_history
from fdd_hooks.gates.git import review
from fdd_hooks.kinds import shared
from fdd_hooks.model import Pit
from fdd_hooks.packs import changes, edited, extras, overrides
from fdd_hooks.packs.changes import PackChange
from fdd_hooks.packs.store import Store
from fdd_hooks.pits import layout, overriding, rulebook
from fdd_hooks.pits.personal import respell
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.pits.tracked import TrackedPaths
from fdd_hooks.repo import diff, git
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.repo.span import Span
from fdd_hooks.reports import wording
from fdd_hooks.support.errors import FddError


def check_examples(planned: list[PackChange]) -> None:
    """Refuse a fetched pack whose examples do not hold. Our own tests try the built-in ones."""
    for change in planned:
        pin = change.new.pin
        if change.new is change.old or (pin and pin.commit is None):
            continue
        live = [pit for pit in change.new.pits.values() if pit.is_live()]
        runnable = [pit for pit in live if not extras.lack(pit)]
        results = [result for pit in runnable for result in examples.outcomes(pit)]
        if problems := [result.problem() for result in results if result.fault]:
            raise changes.refusal(change.name, problems)


def apply(checkout: Checkout, store: Store, due: list[PackChange]) -> list[str]:
    """Returns the lines to show. The slow part comes first, so that Ctrl-C changes nothing."""
    book = rulebook.load(checkout)
    changed = [pit for change in due for pit in change.changed_pits()]
    placed = [pit for change in due for pit in _as_loaded_in(checkout, change)]
    here = [_as_previewed(book, pit) for pit in placed if not extras.lack(pit)]
    lines = list(pack_history.lines(checkout, [pit for pit in here if pit.is_live()]))
    lines += extras.warnings(_new_pits(due), has_preview=True)
    lines += _write(book, store, due)
    lines += _connect(checkout, {pit.id for pit in changed})
    paths = [f'{layout.PACKS}/{each.name}/{path}' for each in due for path in each.new.files]
    if paths and (ignored := git.ignored(checkout.root, [layout.PACKS_LOCK, *paths])):
        fix = 'Add `!.fdd/packs.lock` and `!.fdd/packs/**` to .gitignore'
        lines.append(f'warning: git ignores {min(ignored)}, so teammates would lack it. {fix}.')
    return [*lines, 'Review the change in .fdd/, and commit it.']


def _new_pits(due: list[PackChange]) -> list[Pit]:
    return [pit for change in due for pit in change.new.pits.values()]


def _as_loaded_in(checkout: Checkout, change: PackChange) -> list[Pit]:
    """The changed pits. A `within` is ignored where the repository lacks that folder."""
    pits = change.changed_pits()
    if not any(pit.within for pit in pits):
        return pits
    tracked = TrackedPaths(checkout)
    here, _ = changes.parse(change.name, change.new.files, lambda p: tracked.answers([p])[p])
    return [here.pits[pit.id] for pit in pits]


def _as_previewed(book: Rulebook, written: Pit) -> Pit:
    """Under a trial, what counts is what it will stop afterwards."""
    pit = book.configured(written)
    return written if pit.override and overriding.is_trial(pit.override) else pit


def apply_personal(folder: Checkout, store: Store, due: list[PackChange]) -> list[str]:
    """Personal packs have no history to replay, and no git hooks."""
    lines = list(extras.warnings(_new_pits(due), has_preview=False))
    lines += _write(rulebook.load(folder), store, due)
    if any(change.new.pits for change in due):
        lines += [f'warning: {warning}' for warning in personal.reach()]
    return lines


def _write(book: Rulebook, store: Store, due: list[PackChange]) -> list[str]:
    orphans = overrides.orphaned(book, due)
    lines = edited.save(book.checkout, due)
    changes.apply(store, due)
    if kept := [path for change in due for path in changes.kept_files(store, change)]:
        lines.append(f'kept what is not part of a pack: {shared.listed(kept)}')
    removals = overrides.remove(book.checkout, orphans)
    if not book.checkout.has_git:
        removals = list(map(respell, removals))
    return lines + removals


def _connect(checkout: Checkout, pit_ids: set[str]) -> list[str]:
    book = rulebook.load(checkout)
    pits = [pit for pit in book.live_pits if pit.id in pit_ids]
    if not pits:
        return []
    connected = add.connect(book, pits)
    warnings = connected.warnings
    binds_agents = any(trigger.binds_agents_only() for pit in pits for trigger in pit.triggers)
    if binds_agents and not connected.has_agents:
        warnings.append('no agent is set up here, so rules for agents do nothing. Run `fdd init`.')
    for pit in pits:
        if placed := pit.in_its_folder():
            cause = f'{pit.id} is for the folder `{placed.within}`, which git does not track here'
            warnings.append(f'{cause}, so it holds in the whole repository.')
    warnings += _already_broken(book, pits)
    warnings += [str(problem) for problem in book.errors]
    lines = [f'wrote {path}' for path in dict.fromkeys(connected.refreshed)]
    return lines + [f'warning: {warning}' for warning in warnings]


def _already_broken(book: Rulebook, pits: list[Pit]) -> list[str]:
    """`fdd add` would give such a pit `only_new`, but a pack's files stay as they came."""
    checkout = book.checkout
    dead = validate.dead_references(checkout.root, pits)
    warnings = [f'{problem.path}: {problem.message}' for problem in dead]
    holding = [pit for pit in pits if pit.holds_on(checkout.branch()) and not extras.lack(pit)]
    triggers = [t for pit in holding for t in pit.triggers if add.judges_old_lines(t)]
    if not triggers:
        return warnings
    span = Span(checkout, diff.EVERYTHING, None)
    scope = review.ReviewScope('ci', span, review.all_files(checkout), is_whole=True)
    try:
        findings = review.verdict(triggers, scope).findings
    except FddError as error:
        return [*warnings, f"today's files were not judged: {error}"]
    for pit in pits:
        blocking = (f for f in findings if f.pit is pit and f.is_old and f.action == 'block')
        if places := list(map(wording.where, blocking)):
            way_out = f'override the pit in {layout.CONFIG}'
            if not pit.takes_acks():
                way_out = 'add the pack again with `--trial DAYS`'
            warnings.append(
                f'the tree already breaks {pit.id} ({shared.listed(places)}), so CI will fail. '
                f'Fix that, or {way_out}.'
            )
    return warnings
