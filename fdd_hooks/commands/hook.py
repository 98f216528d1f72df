"""The pre-commit hook ids: `fdd hook ID [--base REF] [--format NAME] [--verify] [FILE...]`."""

from __future__ import annotations

import os
from dataclasses import dataclass

from fdd_hooks import kinds, reports
from fdd_hooks.authoring import soundness
from fdd_hooks.gates import switches
from fdd_hooks.gates.git import invocation, record, review
from fdd_hooks.gates.git.parts import Part
from fdd_hooks.model import Problem
from fdd_hooks.pits import rulebook
from fdd_hooks.repo import checkout as checkouts
from fdd_hooks.reports import Report
from fdd_hooks.setup import hook_ids, pointer
from fdd_hooks.support.errors import FddError, did_you_mean

_IDS = (hook_ids.ALL, *hook_ids.SPLIT)
_FLAGS = ('--base', '--format', '--verify')


@dataclass(frozen=True)
class _Arguments:
    id: str
    names: list[str]
    base: str | None
    format: str | None
    verifies: bool


def _parse(argv: list[str]) -> _Arguments:
    """By hand: pre-commit appends file names, which may start with a dash."""
    hook_id, *rest = argv or ['']
    if hook_id not in _IDS:
        raise FddError(f'there is no hook id `{hook_id}`; {did_you_mean(hook_id, _IDS)}')
    options = {}
    while rest and rest[0].startswith('--') and not os.path.lexists(rest[0]):
        flag, has_value, value = rest.pop(0).partition('=')
        if flag == '--':
            break
        if flag not in _FLAGS:
            raise FddError(f'{hook_id} has no flag `{flag}`; {did_you_mean(flag, _FLAGS)}')
        if flag != '--verify' and not has_value:
            if not rest:
                raise FddError(f'`{flag}` needs a value. Add it to the `args` of {hook_id}.')
            value = rest.pop(0)
        options[flag] = value
    form = options.get('--format')
    if form is not None and form not in reports.FORMATS:
        raise FddError(f'`--format` cannot be `{form}`; {did_you_mean(form, reports.FORMATS)}')
    return _Arguments(hook_id, rest, options.get('--base'), form, '--verify' in options)


def main(argv: list[str]) -> int:
    if {'-h', '--help'} & set(argv[:2]) and not os.environ.get('PRE_COMMIT'):
        print(f'{__doc__}\n\nids: {", ".join(_IDS)}')
        return 0
    args = _parse(argv)
    checkout = checkouts.here()
    pointer.refresh(checkout)
    book = rulebook.load(checkout)
    if token := os.environ.get('FDD_PROBE'):
        print(f'fdd-probe {token} {args.id}')
        return 1
    skipped = switches.skipped_ids(os.environ)
    not_skipped = [part for part in hook_ids.SPLIT if part == args.id or part not in skipped]
    parts = not_skipped if args.id == hook_ids.ALL else [args.id]
    is_for_messages = bool(kinds.needing('messages', _kinds_of([args.id])))
    if message := invocation.message_file(checkout, args.names, is_for_messages):
        if is_for_messages and not os.environ.get('PRE_COMMIT'):
            parts = not_skipped  # the launcher names this one id for the whole stage
        report = review.review_message(book, message, _kinds_of(parts))
    else:
        report = _review_change(book, args, parts)
    record.log(book, 'commit' if message else invocation.gate(), report)
    reports.show(report, args.format)
    return int(report.fails())


def _review_change(book: rulebook.Rulebook, args: _Arguments, parts: list[str]) -> Report:
    checkout = book.checkout
    names = _from_root(checkout, args.names)
    scope = invocation.scope(checkout, names, args.base)
    if not names and not os.environ.get('PRE_COMMIT'):
        scope.names = review.all_files(checkout) if scope.is_whole else None
    scope.kinds = _kinds_of(parts)
    scope.verifies = args.verifies
    call = Part(checkout, args.id, names)
    if call.is_later():
        return call.review_later(book, scope)
    report = call.review_first(book, scope)
    # Only the first part of a list needs these.
    from fdd_hooks.setup import enforcing_agents
    from fdd_hooks.setup.generated import gate_check

    if hook_ids.VALIDATE in parts:
        report.problems = _problems(book, args.id, scope)
    if hook_ids.GENERATE in parts:
        gate_check.refresh(report, checkout, is_commit=scope.gate == 'commit')
    report.findings += enforcing_agents.findings(checkout, report.triggers)
    return report


def _problems(book: rulebook.Rulebook, hook_id: str, scope: review.ReviewScope) -> list[Problem]:
    """Advice on globs at every commit would be noise, unless the commit could have caused it."""
    if hook_id != hook_ids.ALL or scope.gate == 'ci' or soundness.is_due(scope.span):
        from fdd_hooks.authoring import validate

        return validate.problems(book)
    changed = {change.path for change in scope.span.changes}
    return soundness.failures(book) + soundness.lost_quotes(book, changed)


def _kinds_of(parts: list[str]) -> list[str]:
    return [hook_ids.KINDS[part] for part in parts if part in hook_ids.KINDS]


def _from_root(checkout: checkouts.Checkout, names: list[str]) -> list[str]:
    are_from_git = os.environ.get('PRE_COMMIT') and os.getcwd() == checkout.root

    def from_root(name: str) -> str:
        if are_from_git and name[:1] not in './':
            return name
        return checkout.relative(os.path.abspath(name)) or name

    return list(map(from_root, names))
