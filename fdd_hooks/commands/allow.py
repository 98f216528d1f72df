"""Say how to let a stopped call through: `fdd allow` is a reply in the agent's chat.

In a shell it allows nothing, since the agent has a shell too.
"""

from __future__ import annotations

import argparse

from fdd_hooks.support.errors import FddError

EXAMPLE = 'fdd allow'


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument('words', nargs=argparse.REMAINDER, help=argparse.SUPPRESS)


def run(args: argparse.Namespace) -> int:
    raise FddError(
        '`fdd allow` is a reply in the chat, not a command, so nothing was allowed. '
        'The user types it as the first line of a message to the agent.'
    )
