"""Biome's lint rules, as of its last major version and the one before."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from fdd_hooks.linters import configs


class BiomeRule(NamedTuple):
    group: str
    name: str
    language: str = '-'
    recommended: bool = False
    domains: Sequence[str] = ()
    packages: Sequence[str] = ()  # depending on one switches a domain's recommended rule on


@cache
def by_key(is_version_1: bool) -> dict[str, BiomeRule]:
    table = configs.rule_table('biome_1' if is_version_1 else 'biome')
    return {key(row['name']): BiomeRule(**row) for row in table['rules']}


def key(name: str) -> str:
    """The same for `no-console` and `noConsole`."""
    return name.replace('-', '').replace('_', '').lower()
