"""One hook call: what its features share, and which of them get to see it."""

from __future__ import annotations

import os
import time

from fdd_hooks.clients import NEED_START_FOLDER
from fdd_hooks.clients.event import AFTER_TOOL, BEFORE_TOOL, Decision, Event
from fdd_hooks.gates.agent import screen
from fdd_hooks.gates.agent.predict.tool_call import ToolCall
from fdd_hooks.gates.agent.resolver import CheckoutResolver
from fdd_hooks.gates.agent.screen import ANYTHING, Screen
from fdd_hooks.gates.agent.session import Session
from fdd_hooks.gates.agent.topics import Marks
from fdd_hooks.repo import checkout as checkouts
from fdd_hooks.support import paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from fdd_hooks.clients import Client
    from fdd_hooks.clients.event import Question
    from fdd_hooks.gates.agent.predict.effects import PredictedEffects
    from fdd_hooks.gates.agent.screen import Condition
    from fdd_hooks.model import Finding
    from fdd_hooks.pits.rulebook import Rulebook

_LEFT_HOME = Marks('left-home')
_STORED = 'stored '


def when(flag: str) -> Condition:
    return flag, ANYTHING


def stored(topic: str) -> Condition:
    """The session holds something under this topic."""
    return _STORED + topic, ANYTHING


class HookContext:
    """One event on its way to a decision, by the team's pits or by the personal ones."""

    def __init__(
        self,
        event: Event,
        client: Client,
        level: Callable[[str, str | None], CheckoutResolver] = CheckoutResolver,
    ) -> None:
        checkouts.forget_repository_variables()
        self.started = time.monotonic()
        self.event = event
        self.client = client
        self.decision = Decision()
        self._start_folder = os.environ.get(client.ROOT_VARIABLE or '')
        self.resolver = level(event.cwd, self._start_folder)
        self.session = Session(self.resolver.state_owner(), event.session)
        self.call = ToolCall(event, self.resolver, self.session)
        self.room = client.CONTEXT_LIMIT  # what is left of the reply, in bytes
        self.end_stamp = ''  # the file that a skipped hook after the call touches
        self.leaves_work = False  # for the hook after this call, and after those beside it
        self.notes: list[Finding] = []
        self.already_told: list[Finding] = []  # by the other level, in the same reply
        self.reported: list[Finding] = []  # what the reply tells of
        self.allowed: list[Question] = []  # what the person's `fdd allow` lets through
        self.is_sent_prompt: bool | None = None  # by an agent; `person/` can look only once
        self._screens: dict[Rulebook, Screen] = {}

    def load_rules(self) -> None:
        """Of the session's own checkout, and of each that a call touches."""
        if self.resolver.home:
            self.resolver.book(self.resolver.home)
        if self.event.is_about_tool:
            self.resolver.books_in_use()
        if self.event.name == BEFORE_TOOL and self.call.leaves_home():
            _LEFT_HOME.mark(self.session, 'once')
        elif self.event.name == AFTER_TOOL and _LEFT_HOME.has(self.session, 'once'):
            self.call.effects()  # another checkout's list may ask for more than ours

    def run(self, handler: str) -> list[Exception]:
        """Call this handler of each feature that watches the step, and give the faults of any."""
        book = next(iter(self.resolver.books.values()), None)
        if book is None:
            return []
        faults = []
        for feature in self._screen(book).features_with(handler):
            try:
                if self._is_watched(self.event.name, feature):
                    getattr(screen.load_feature(feature), handler)(self)
            except Exception as error:  # it must not switch off the features after it
                faults.append(error)
        return faults

    def start_subfolder(self) -> str | None:
        """Where the client started, if its hooks need that folder and it is not the root."""
        if self.client.NAME not in NEED_START_FOLDER or self.event.is_replayed:
            return None
        home = self.resolver.home
        if not (self._start_folder and home):
            return None
        start = paths.real(self._start_folder)
        return start if paths.below(home.root, start) else None

    def needs_hook_after(self) -> bool:
        features: set[str] = set()
        for each in map(self._screen, self.resolver.books.values()):
            if each.is_off:
                return True
            features |= each.features_at(screen.NEEDED_AFTER)
        return any(self._is_watched(screen.NEEDED_AFTER, feature) for feature in features)

    def field(self, name: str) -> str:
        """The text that a watch on the whole step looks in."""
        if name == 'written anywhere':
            return screen.field_of(self.call.written_anywhere())
        if name.startswith(_STORED):
            holds = Marks(name.removeprefix(_STORED)).has_any(self.session)
        else:
            holds = bool(_FLAGS[name](self))
        return '\n' if holds else ''

    def _screen(self, book: Rulebook) -> Screen:
        if book not in self._screens:
            self._screens[book] = Screen(book)
        return self._screens[book]

    def _is_watched(self, event: str, feature: str) -> bool:
        fields: set[str] = set()
        for book in list(self.resolver.books.values()):
            each = self._screen(book)
            if each.is_off or each.fits_step(event, feature, self.field):
                return True
            fields.update(each.effect_fields(event, feature))
        if self.event.command is None and not self.event.edits:
            fields &= screen.FIELDS_OF_ANY_TOOL
        if not fields:  # which spares the hook after a call its prediction
            return False
        return any(self._fits(effects, event, feature) for effects in self.call.effects())

    def _fits(self, effects: PredictedEffects, event: str, feature: str) -> bool:
        def field(name: str) -> str:
            return effects.field(name) if name in screen.EFFECT_FIELDS else self.field(name)

        return self._screen(effects.book).fits_effects(event, feature, field)


# What may be true of a whole step. A watch names one with `when`.
_FLAGS: dict[str, Callable[[HookContext], object]] = {
    'always': lambda hook: True,
    'lost context': lambda hook: hook.event.lost_context,
    'implies a call': lambda hook: hook.event.implied_call,
    'starts a sub-agent': lambda hook: hook.event.starts_sub_agent,
    'may find files': lambda hook: hook.event.may_find_files(),
    'has found files': lambda hook: hook.event.found,
    'may write unseen': lambda hook: hook.event.may_write_unseen(),
    'lacks a text': lambda hook: hook.event.missing_texts,
    'is not understood': lambda hook: hook.call.gave_up or hook.call.git_failures,
    'leaves home': lambda hook: hook.call.leaves_home(),
    'started in a subfolder': lambda hook: hook.start_subfolder(),
    'may go ahead': lambda hook: hook.decision.verdict != 'deny',
    'may send a prompt': lambda hook: hook.event.may_send_prompt(),
    'names allow': lambda hook: hook.event.names_allow(),
    'asks': lambda hook: hook.decision.verdict == 'ask',
    'has findings': lambda hook: hook.reported or hook.allowed,
    'warns or asks': lambda hook: any(each.action in ('warn', 'ask') for each in hook.reported),
    'has a question': lambda hook: any(each.action == 'confirm' for each in hook.reported),
    'has text for the model': lambda hook: hook.notes or hook.decision.context,
}
