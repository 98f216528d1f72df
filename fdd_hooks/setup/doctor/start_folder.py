"""Whether an agent that is started in a subfolder obeys the pits. `init` says this too."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from fdd_hooks import clients
from fdd_hooks.clients import local_files, start_folders
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.setup.doctor import user_hooks
from fdd_hooks.setup.doctor.verdict import Diagnosis

if TYPE_CHECKING:
    from fdd_hooks.clients import Client


def examine(checkout: Checkout, client: Client) -> Iterator[Diagnosis]:
    folder = os.getcwd()
    subfolder = checkout.relative(folder)
    gap = start_folders.gap(client.NAME, checkout, folder if subfolder else checkout.root)
    start = f'started in {subfolder or "a subfolder"}, {client.TITLE}'
    if gap is None:
        if start_folders.needs_local_settings(client.NAME):
            finding = f'{start} loads our hooks from {local_files.PATH}'
            yield Diagnosis('ok', client.NAME, finding, _about_fresh_clones(checkout, client))
    elif enforcer := user_hooks.enforcer(checkout, client.NAME):
        yield Diagnosis('ok', client.NAME, f'{start} obeys the pits through {enforcer}')
    else:
        is_expected = not subfolder and not start_folders.needs_local_settings(client.NAME)
        finding = f'{start} runs no hook of ours: {gap.finding}'
        cure = f'{_command(client)} makes the pits hold in any folder. Or start it in the root.'
        advice = f'{gap.advice} {cure}'.lstrip()
        yield Diagnosis('hint' if is_expected else 'warn', client.NAME, finding, advice)


def notes(checkout: Checkout, agents: Sequence[str]) -> list[str]:
    found = []
    for client in map(clients.get, agents):
        gap = start_folders.gap(client.NAME, checkout, checkout.root)
        if gap is None and start_folders.needs_local_settings(client.NAME):
            found.append(
                f'{client.TITLE} may start in a subfolder: {local_files.PATH}, which git ignores, '
                f'has our hooks too. {_about_fresh_clones(checkout, client)}'.rstrip()
            )
        elif gap and not user_hooks.enforcer(checkout, client.NAME):
            found.append(
                f'Started in a subfolder, {client.TITLE} runs no hook of ours: {gap.finding}. '
                f'{_command(client)} cures that.'
            )
    return found


def _about_fresh_clones(checkout: Checkout, client: Client) -> str:
    if user_hooks.enforcer(checkout, client.NAME):
        return ''
    return (
        f'A fresh clone lacks them until its first hook or commit; {_command(client)} covers that.'
    )


def _command(client: Client) -> str:
    return f'`fdd generate --user --team --agent {client.NAME}`'
