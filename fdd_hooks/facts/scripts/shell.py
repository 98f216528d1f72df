"""A shell script is one snippet."""

from __future__ import annotations

from fdd_hooks.facts.scripts.snippet import Snippet


def snippets(text: str) -> list[Snippet]:
    return [Snippet(text, list(range(1, text.count('\n') + 2)))]
