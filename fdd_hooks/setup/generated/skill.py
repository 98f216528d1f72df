"""The skill that teaches an agent to record a pit."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.setup import plan
from fdd_hooks.setup.generated import meaning
from fdd_hooks.support import text

if TYPE_CHECKING:
    from fdd_hooks.clients import Client

_NAME = 'fdd-record-pit'
_MARK = '<!-- `fdd generate` writes this file.'


def path(client: Client) -> str:
    return f'{client.SKILLS}/{_NAME}/SKILL.md'


def changes(checkout: Checkout, client: Client) -> plan.Plan:
    """A copy without our mark is the team's own, and stays."""
    if not _has_place(checkout, client):
        return {}
    present = plan.read(checkout, path(client))
    wanted = plan.template('skill.md').encode()
    if present is None or (_is_ours(present) and _meaning(present) != _meaning(wanted)):
        return {path(client): wanted}
    return {}


def removal(checkout: Checkout, client: Client) -> plan.Plan:
    if _has_place(checkout, client) and _is_ours(plan.read(checkout, path(client)) or b''):
        return {path(client): None}
    return {}


def _has_place(checkout: Checkout, client: Client) -> bool:
    """Teams link the folder elsewhere, and git may check a link out as a file."""
    is_inside = checkout.resolve(path(client)) is not None
    return is_inside and not os.path.isfile(checkout.path(client.SKILLS))


def _meaning(skill: bytes) -> list[str]:
    """From the name on, as a licence header may stand above it."""
    _, _, page = text.decode(skill).partition(_NAME)
    return meaning.of_markdown(page)


def _is_ours(skill: bytes) -> bool:
    return _MARK in text.decode(skill)
