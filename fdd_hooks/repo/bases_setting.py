"""Read the config's `bases`. The base is found before the pits are, and from another commit."""

from __future__ import annotations

import re

from fdd_hooks.support import globs, text, yamldoc

CONFIG = '.fdd/config.yaml'


def parse(data: bytes) -> list[str]:
    return [entry.text.strip() for entry in entries(data)]


def entries(data: bytes) -> list[yamldoc.Node]:
    """The usable names and globs. Of a broken file, those that come before the error."""
    documents, _ = yamldoc.salvage(text.decode(data), CONFIG)
    items = []
    for document in documents:
        for key, value in document.pairs:
            if key.text.strip().lower() == 'bases' and not value.is_blank:
                items += value.items if value.kind == 'list' else [value]
    return [item for item in items if not fault(item)]


def fault(item: yamldoc.Node) -> str | None:
    """Why an entry can name no branch, with the fix."""
    name = item.text.strip()
    if item.kind != 'text' or not name:
        return "it is not a branch's name. Write a list, as in `[develop, 'release/*']`"
    try:
        alternatives = globs.expand_braces(name)
    except ValueError as error:
        return f'{error}. Use `*`'
    if name.startswith('!'):
        return '`!` negates nothing here. List only the branches that count'
    if any(re.search(r'\s', each) for each in alternatives):
        return "a branch's name holds no space. Write several as a list, as in `[a, b]`"
    if re.search(r'[\^~:\\]|\$$', name):
        return "it is neither a branch's name nor a glob. Write it as in `release/*`"
    if prefix := re.match(r'refs/heads/|(refs/remotes/)?(origin|upstream)/', name):
        return f'a branch is named without `{prefix[0]}`. Remove that'
    return None
