"""What every step of one hook call shares."""

from __future__ import annotations

import os
import time

from fdd_hooks.clients.event import Decision, Event
from fdd_hooks.gates.agent.predict.tool_call import ToolCall
from fdd_hooks.gates.agent.resolver import CheckoutResolver
from fdd_hooks.gates.agent.session import Session
from fdd_hooks.repo import checkout as checkouts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.clients import Client
    from fdd_hooks.model import Finding


class HookContext:
    """One event on its way to a decision, by the team's pits or by the personal ones."""

    def __init__(
        self, event: Event, client: Client, level: type[CheckoutResolver] = CheckoutResolver
    ) -> None:
        checkouts.forget_repository_variables()
        self.started = time.monotonic()
        self.event = event
        self.client = client
        self.decision = Decision()
        self.resolver = level(event.cwd, os.environ.get(client.ROOT_VARIABLE or ''))
        self.session = Session(self.resolver.state_owner(), event.session)
        self.call = ToolCall(event, self.resolver, self.session)
        self.room = client.CONTEXT_LIMIT  # what is left of the reply, in bytes
        self.end_stamp = ''  # the file that stands for the end of the call's claims
        self.leaves_work = False  # for the hooks after the session's other calls
        self.notes: list[Finding] = []
        self.already_told: list[Finding] = []  # by the other level, in the same reply
        self.reported: list[Finding] = []  # what the reply tells of, for the log
