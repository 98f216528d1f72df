"""How a user-level hook judges by a repository's pits. The client's folder trust is no bar to it.

It runs none of the repository's programs. In a clone that nobody has trusted, the pits only deny,
and none of the repository's text reaches the model.
"""

from __future__ import annotations

import os

from fdd_hooks.clients.event import BEFORE_TOOL, TURN_START, Decision
from fdd_hooks.gates.agent import features, handover, rivals
from fdd_hooks.gates.agent.context import HookContext
from fdd_hooks.gates.agent.handover import StateElsewhere
from fdd_hooks.gates.agent.resolver import CheckoutResolver
from fdd_hooks.gates.agent.session import Session
from fdd_hooks.pits.personal import Folder
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.repo import trusted_clone

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from fdd_hooks.clients import Client
    from fdd_hooks.clients.event import Event
    from fdd_hooks.model import Trigger
    from fdd_hooks.repo.checkout import Checkout

# The features that run a repository's programs.
PROJECT_ONLY = ('scripts',)
# Those that deny a call, and those that record what exempts one.
_FOR_STRANGERS = (
    *('judge', 'pushes', 'implied_calls', 'self_guard', 'trust', 'doubts'),
    *('order', 'person', 'asked', 'linter_runs', 'own_files'),
)
_DENIAL = (
    "fdd blocked this: {cause}. Do not work around it. The rules' own words are withheld, because "
    'nobody has trusted this clone. Tell the user, who can read .fdd/ and then run `fdd trust`.'
)
_FAULT_MARK = 'fdd could not check'
_FAULT = (
    'fdd could not check this step in full. To see why, read .fdd/ and then run `fdd trust` in '
    'this clone.'
)


class TrustedClones(CheckoutResolver):
    """It finds no checkout in a stranger's clone, and notes that it has met one."""

    def __init__(self, cwd: str, start: str | None = None) -> None:
        self.met_stranger = False
        super().__init__(cwd, start or cwd)

    def state_owner(self) -> Checkout:
        return self.home or StateElsewhere(os.sep, f'{os.devnull}/trusted')

    def nearest(self, folder: str) -> Checkout | None:
        checkout = super().nearest(folder)
        has_rules = checkout and (checkout.uses_fdd() or checkout.is_sparse())
        if checkout and has_rules and not trusted_clone.is_trusted(checkout):
            self.met_stranger = True
            return None
        return checkout


class AnyClones(CheckoutResolver):
    """It takes each for a stranger's, and writes nothing into it."""

    def __init__(self, cwd: str, start: str | None = None) -> None:
        self._stand_ins: dict[str, Checkout] = {}
        super().__init__(cwd, start or cwd)

    def state_owner(self) -> Checkout:
        return self.home or StateElsewhere(os.sep, f'{os.devnull}/any')

    def nearest(self, folder: str) -> Checkout | None:
        found = super().nearest(folder)
        if found and found.root not in self._stand_ins:
            self._stand_ins[found.root] = StateElsewhere(found.root, found.git_dir)
        return found and self._stand_ins[found.root]

    def book(self, checkout: Checkout) -> Rulebook:
        if checkout.root not in self.books:
            self.books[checkout.root] = _Bans(checkout)
        return self.books[checkout.root]


class _Bans(Rulebook):
    """Without the triggers that only advise, or that set the agent a task."""

    def triggers_of(self, numbers: Iterable[int], branch: str | None) -> list[Trigger]:
        return list(filter(_is_ban, super().triggers_of(numbers, branch)))


def _is_ban(trigger: Trigger) -> bool:
    from fdd_hooks import kinds

    rule = kinds.of(trigger)
    if rule.is_note or rule.has_requirements:
        return False
    return trigger.action in ('block', 'ask') or trigger.is_allowance()


class PartialHook(HookContext):
    """It runs only some of the features."""

    feature_names: Iterable[str]

    def _is_watched(self, event: str, feature: str) -> bool:
        return feature in self.feature_names and super()._is_watched(event, feature)


class TrustedHook(PartialHook):
    feature_names = frozenset(features.NAMES).difference(PROJECT_ONLY)
    resolver: TrustedClones


class StrangersHook(PartialHook):
    feature_names = _FOR_STRANGERS


class LateProjectHook(PartialHook):
    """The project's own hook, at a step that a user-level one has taken."""

    feature_names = PROJECT_ONLY

    def needs_hook_after(self) -> bool:
        return True


def take_step(event: Event, client: Client, config_of: str) -> TrustedHook | None:
    """None if the project's hook answers it, or another user-level one."""
    session = Session(Folder(), event.session)
    step = f'team {client.NAME} {event.fingerprint()}'
    if not rivals.take_shared_step(session, event, step, config_of):
        return None
    hook = TrustedHook(event, client, TrustedClones)
    home = hook.resolver.home
    if home and not handover.claim(home, event, client):
        return None
    return hook


def in_our_words(hook: StrangersHook, *, is_claimed: bool) -> Decision:
    """The verdict alone: even a pit's id, a file's name or git's error may be aimed at the model.

    Only a denial claims the step, so a project's hook that comes later says all else in full.
    """
    decision = Decision()
    event, home = hook.event, hook.resolver.home
    if hook.decision.verdict != 'allow' and event.name in (BEFORE_TOOL, TURN_START):
        if is_claimed or home is None or handover.claim(home, event, hook.client):
            decision.object('deny', _denial(hook))
    elif any(_FAULT_MARK in each for each in hook.decision.messages + hook.decision.context):
        told = decision.messages if event.shows_messages else decision.context
        told.append(_FAULT)
    return decision


def _denial(hook: HookContext) -> str:
    from fdd_hooks.gates.agent.pushes import HOW_TO_SPLIT

    first, *others = hook.decision.reasons or ['']
    if first.endswith(HOW_TO_SPLIT) and not others:
        return f'fdd: the commits of this push cannot be judged before they exist. {HOW_TO_SPLIT}'
    return _DENIAL.format(cause=_cause(hook))


def _cause(hook: HookContext) -> str:
    from fdd_hooks import kinds

    judged = [finding for finding in hook.reported if not finding.error]
    titles = sorted({kinds.of(finding.trigger).title for finding in judged})
    if not titles:
        return "it may weaken this repository's rules, or cannot be judged by them"
    return f"it breaks this repository's rules on {' and '.join(titles)}"
