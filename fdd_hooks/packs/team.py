"""What a change of packs means for the rest of a repository: its overrides and its hooks."""

from __future__ import annotations

from fdd_hooks import kinds
from fdd_hooks.authoring import add, personal, validate
from fdd_hooks.gates.git import review
from fdd_hooks.kinds import shared
from fdd_hooks.model import Pit
from fdd_hooks.packs import changes, edited, preview
from fdd_hooks.packs.changes import PackChange
from fdd_hooks.packs.store import Store
from fdd_hooks.pits import layout, rulebook
from fdd_hooks.pits.personal import respell
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.repo import diff, git
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.repo.span import Span
from fdd_hooks.reports import wording
from fdd_hooks.setup import plan
from fdd_hooks.setup.config_edit import yaml_edit
from fdd_hooks.support.errors import FddError


def apply(checkout: Checkout, store: Store, due: list[PackChange]) -> list[str]:
    """Returns the lines to show. The slow part comes first, so that Ctrl-C changes nothing."""
    book = rulebook.load(checkout)
    changed = [pit for change in due for pit in change.changed_pits()]
    here = [pit.with_override(book.overrides.get(pit.id.casefold())) for pit in changed]
    lines = list(preview.history(checkout, [pit for pit in here if pit.is_live()]))
    orphans = [key for key in book.overrides if any(_drops(change, key) for change in due)]

    lines += edited.save(checkout, due)
    changes.apply(store, due)

    lines += _kept(store, due)
    lines += _remove_overrides(checkout, orphans)
    lines += _connect(checkout, {pit.id for pit in changed})
    paths = [f'{layout.PACKS}/{each.name}/{path}' for each in due for path in each.new.files]
    if paths and (ignored := git.ignored(checkout.root, [layout.PACKS_LOCK, *paths])):
        fix = 'Add `!.fdd/packs.lock` and `!.fdd/packs/**` to .gitignore'
        lines.append(f'warning: git ignores {min(ignored)}, so teammates would lack it. {fix}.')
    return [*lines, 'Review the change in .fdd/, and commit it.']


def apply_personal(folder: Checkout, store: Store, due: list[PackChange]) -> list[str]:
    """Personal packs have no history to replay, and no git hooks."""
    overrides = rulebook.load(folder).overrides
    orphans = [key for key in overrides if any(_drops(change, key) for change in due)]
    lines = edited.save(folder, due)
    changes.apply(store, due)
    lines += _kept(store, due)
    lines += map(respell, _remove_overrides(folder, orphans))
    if any(change.new.pits for change in due):
        lines += [f'warning: {warning}' for warning in personal.reach()]
    return lines


def _kept(store: Store, due: list[PackChange]) -> list[str]:
    paths = [path for change in due for path in changes.kept_files(store, change)]
    return [f'kept what is not part of a pack: {shared.listed(paths)}'] if paths else []


def _drops(change: PackChange, pit_id: str) -> bool:
    is_kept = any(pit.has_id(pit_id) for pit in change.new.pits.values())
    return pit_id.startswith(f'{change.name.casefold()}/') and not is_kept


def _remove_overrides(checkout: Checkout, pit_ids: list[str]) -> list[str]:
    """Left behind, an override of a pit that is gone would fail every hook."""
    if not pit_ids:
        return []
    named = ', '.join(pit_ids)
    try:
        config = yaml_edit.Document(plan.read_text(checkout, layout.CONFIG) or '', layout.CONFIG)
        for key in list(config.root.get('overrides').members):
            if key.casefold() in pit_ids:
                config.remove(('overrides',), key)
        if not config.root.get('overrides').members:
            config.remove((), 'overrides')
        config.value()  # raises if an alias has lost its anchor
        plan.apply(checkout, {layout.CONFIG: plan.encode(config.source)})
    except FddError as error:
        return [f'warning: remove the overrides of {named} from {layout.CONFIG} by hand: {error}']
    return [f'removed the overrides of {named} from {layout.CONFIG}']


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
    warnings += _already_broken(book, pits)
    warnings += [str(problem) for problem in book.errors]
    lines = [f'wrote {path}' for path in dict.fromkeys(connected.refreshed)]
    return lines + [f'warning: {warning}' for warning in warnings]


def _already_broken(book: Rulebook, pits: list[Pit]) -> list[str]:
    """`fdd add` would give such a pit `only_new`, but a pack's files stay as they came."""
    checkout = book.checkout
    dead = validate.dead_references(checkout.root, pits)
    warnings = [f'{problem.path}: {problem.message}' for problem in dead]
    triggers = [trigger for pit in pits for trigger in pit.triggers]
    if not any(map(add.judges_old_lines, triggers)):
        return warnings
    span = Span(checkout, diff.EVERYTHING, None)
    scope = review.Scope('ci', span, review.all_files(checkout), is_whole=True)
    scope.kinds = kinds.needing('files')
    findings = review.review(book, scope).findings
    for pit in pits:
        blocking = (f for f in findings if f.pit is pit and f.is_old and f.action == 'block')
        if places := list(map(wording.where, blocking)):
            warnings.append(
                f'the tree already breaks {pit.id} ({shared.listed(places)}), so CI will fail. '
                f'Fix that, or override the pit in {layout.CONFIG}.'
            )
    return warnings
