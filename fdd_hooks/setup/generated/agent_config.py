"""Plan the changes to one client's config. Its shape is the client's business."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from fdd_hooks import clients
from fdd_hooks.clients.config import is_hook_command, restoration
from fdd_hooks.pits import personal
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.setup import plan
from fdd_hooks.support import files, text
from fdd_hooks.support.errors import FddError

if TYPE_CHECKING:
    from fdd_hooks.clients import Client

_USE_PERSONAL_PITS = (
    'Nothing was written. For rules of your own, run `fdd add --user` and `fdd generate --user`. '
    'To set a project up, run this in its own repository.'
)


def read(checkout: Checkout, client: Client) -> str:
    return plan.read_text(checkout, client.CONFIG) or ''


def is_set_up(checkout: Checkout, client: Client) -> bool:
    """Raises for a file that mentions us and cannot be loaded, as its hooks are then off."""
    if not is_hook_command(text.decode(files.read(checkout.path(client.CONFIG)) or b'')):
        return False
    return client.config().has_our_hooks(read(checkout, client))


def last_call_stamp(checkout: Checkout, client: Client) -> str:
    """The file whose time the agent gate renews when this client calls."""
    return checkout.shared_state(f'seen-{client.NAME}')


def prepare(checkout: Checkout, agents: Sequence[str]) -> None:
    """The first step of a verb that writes these clients' configs."""
    chosen = list(map(clients.get, agents))
    _refuse_user_level(checkout, chosen)
    for client in chosen:
        original = plan.read_text(checkout, client.CONFIG)
        restoration.remember(client.config(), original, _record(checkout, client))


def changes(checkout: Checkout, client: Client) -> plan.Plan:
    present = read(checkout, client)
    wanted = client.config().with_our_hooks(present)
    if wanted == present:
        return {}
    return {client.CONFIG: plan.encode(wanted)}


def removal(checkout: Checkout, client: Client) -> plan.Plan:
    if not is_set_up(checkout, client):
        return {}
    path, record = checkout.path(client.CONFIG), _record(checkout, client)
    rest = restoration.without_our_hooks(client.config(), read(checkout, client), path, record)
    if rest is None:
        return {client.CONFIG: None}
    return {client.CONFIG: plan.encode(rest)}


def _record(checkout: Checkout, client: Client) -> str:
    return checkout.state(f'layout-{client.NAME}')


def _refuse_user_level(checkout: Checkout, chosen: Sequence[Client]) -> None:
    if os.path.realpath(os.path.expanduser('~')) == os.path.realpath(checkout.root):
        raise FddError(
            "this repository is your home folder, where an agent's config is the user-level "
            f'config, which holds in every project. {_USE_PERSONAL_PITS}'
        )
    for client in chosen:
        own = clients.user_config(client.NAME)
        if os.path.realpath(own) == os.path.realpath(checkout.path(client.CONFIG)):
            raise FddError(
                f"{client.CONFIG} here is {client.TITLE}'s user-level config, "
                f'{personal.shown(own)}, which holds in every project. {_USE_PERSONAL_PITS}'
            )
