"""Which of the config's overrides holds for a pit, on a given day."""

from __future__ import annotations

import time

from fdd_hooks.pits import layout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping

    from fdd_hooks.model import Override, Pit, Trigger


def today() -> str:
    """In UTC, so that every machine agrees. Dates in this form compare as text."""
    return time.strftime('%Y-%m-%d', time.gmtime(time.time()))


def has_lapsed(override: Override, day: str) -> bool:
    return 'until' in override and override['until'] < day


def lapsed_ids(overrides: Mapping[str, Override], day: str) -> list[str]:
    return [key for key, override in overrides.items() if has_lapsed(override, day)]


def whole_pack(name: str) -> str:
    """The id that names every pit of a pack."""
    return f'{name}/*'


def is_trial(override: Override) -> bool:
    """For a time, a whole pack only warns."""
    from fdd_hooks.model import is_of_a_pack

    is_plain = 'exclude' not in override and 'gates' not in override
    is_dated_warning = 'until' in override and override.get('action') == 'warn'
    return is_plain and is_dated_warning and is_of_a_pack(override)


def naming(pit: Pit, overrides: Mapping[str, Override]) -> list[Override]:
    """The one with its exact id comes first."""
    ids = [pit.id]
    if pack := layout.pack_of(pit.loaded_as):
        ids.append(whole_pack(pack))
    return [overrides[each.casefold()] for each in ids if each.casefold() in overrides]


def applied(written: Pit, overrides: Mapping[str, Override], day: str) -> Pit:
    """The pit under the first override that holds. It knows those that were passed over."""
    pit, lapsed, refused = written, None, None
    for override in naming(written, overrides):
        if is_refused(written, override):
            if not has_lapsed(override, day):
                refused = refused or override
        elif has_lapsed(override, day):
            if softens(written, override):
                lapsed = lapsed or override
        elif not is_misdated(written, override):
            pit = written.with_override(override)
            if milder := outranked(pit, overrides, day):
                pit.record = pit.record | {'outranked': milder}
            break
    pit.lapsed_override = lapsed
    pit.refused_override = refused
    return pit


def outranked(pit: Pit, overrides: Mapping[str, Override], day: str) -> Override | None:
    """The override of its whole pack, if the pit's own keeps it from that one's milder action."""
    named = naming(pit, overrides)
    if pit.is_off or pit.override not in named[:-1]:
        return None
    of_pack = named[-1]
    if has_lapsed(of_pack, day) or is_refused(pit.with_override(None), of_pack):
        return None
    under_it = pit.with_override(of_pack)
    pairs = zip(under_it.triggers, pit.triggers, strict=True)
    is_milder = 'action' in of_pack and any(acts_more_mildly(*pair) for pair in pairs)
    return of_pack if under_it.is_off or is_milder else None


def outranking(pit: Pit) -> str | None:
    """Why a pit, as `applied` gave it, is stricter than the rest of its pack."""
    of_pack = pit.record.get('outranked')
    if not of_pack or not pit.override:
        return None
    what = 'trial' if is_trial(of_pack) else 'override'
    cause = f'{pit.id} is outside the {what} of `{of_pack["id"]}`, since its own override wins.'
    if not pit.takes_acks():
        return f'{cause} To bring it in, a person can remove that one from {layout.CONFIG}.'
    fix = f'a person can give that one `action: {of_pack["action"]}` in {layout.CONFIG}'
    if 'until' in of_pack:
        fix += f', and take that out after {of_pack["until"]}'
    return f'{cause} To match, {fix}.'


def is_refused(written: Pit, override: Override) -> bool:
    return written.exceptions == 'none' and not is_trial(override) and softens(written, override)


def is_misdated(written: Pit, override: Override) -> bool:
    """Its lapse would loosen the pit, with no change that a reviewer could see."""
    if 'until' not in override or softens(written, override):
        return False
    return any(_is_milder(old, new) for old, new in _before_and_after(written, override))


def softens(written: Pit, override: Override) -> bool:
    if override.get('action') == 'off':
        return True
    return any(_is_milder(new, old) for old, new in _before_and_after(written, override))


def lapse(override: Override) -> str:
    what = 'trial' if is_trial(override) else 'override'
    return f'The {what} of `{override["id"]}` lapsed after {override["until"]}'


def refusal(override: Override, pits: Iterable[Pit]) -> str:
    from fdd_hooks.kinds import shared

    ids = shared.listed([pit.id for pit in pits])
    return f'The override `{override["id"]}` does not count for {ids} (`exceptions: none`).'


def _before_and_after(written: Pit, override: Override) -> Iterator[tuple[Trigger, Trigger]]:
    return zip(written.triggers, written.with_override(override).triggers, strict=True)


def _is_milder(one: Trigger, other: Trigger) -> bool:
    """In any way."""
    from fdd_hooks import kinds

    if one.is_allowance():
        return False
    rule = kinds.of(one)
    lost_gates = set(other.gates).intersection(rule.gates).difference(one.gates)
    if lost_gates or not set(other.exclude).issuperset(one.exclude):
        return True
    return acts_more_mildly(one, other)


def acts_more_mildly(one: Trigger, other: Trigger) -> bool:
    from fdd_hooks import kinds
    from fdd_hooks.model import ACTIONS

    if one.is_allowance() or other.is_allowance():
        return False
    action, others_action = kinds.of(one).effective_action(), kinds.of(other).effective_action()
    return ACTIONS.index(action) > ACTIONS.index(others_action)
