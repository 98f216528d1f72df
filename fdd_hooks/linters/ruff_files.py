"""Whether ruff's globs leave a rule any file."""

from __future__ import annotations

import posixpath
from typing import NamedTuple

from fdd_hooks.linters import reach
from fdd_hooks.linters.ruff_config import RuffConfig, strings
from fdd_hooks.linters.ruff_rules import RuffRule
from fdd_hooks.support.configs import mapping


class _Glob(NamedTuple):
    layer: RuffConfig
    key: str
    text: str
    skips_folders: bool = False  # ruff does not walk into one that matches

    def covers(self, path: str) -> bool:
        places = reach.with_folders(path) if self.skips_folders else [path]
        names = [*places, *map(posixpath.basename, places)]
        glob = self.text.removeprefix('!')
        is_match = any(reach.matches(glob, name, star_crosses=True) for name in names)
        return is_match != self.text.startswith('!')


def why_none_is_left(chain: list[RuffConfig], rule: RuffRule) -> str | None:
    removing = _ignores(chain, rule) + _excludes(chain)
    included = _included(chain)
    # Most rules have nothing to find in a stub, so leaving them only stubs switches them off.
    extensions = ('py', 'pyi') if rule.code.startswith('PYI') else ('py',)
    patterns = [glob.text for glob in removing] + (included or [])
    causes = []
    for path in reach.samples(patterns, extensions):
        if included is not None and not _is_included(included, path):
            continue
        cause = next((glob for glob in removing if glob.covers(path)), None)
        if cause is None:
            return None
        causes.append(cause)
    if not causes:
        layer = _last_with(chain, 'include')[0]
        return f'{layer.where("include")}: `include` leaves ruff no Python file. Add `*.py` to it.'
    layer, key, glob, _ = causes[0]
    return (
        f'{layer.where(key, glob)}: `{key}` switches `{rule.label}` off '
        f'for every file. Narrow the pattern `{glob}`.'
    )


def _ignores(chain: list[RuffConfig], rule: RuffRule) -> list[_Glob]:
    replacing = [layer for layer in chain if layer.get('per-file-ignores') is not None]
    tables = [(layer, 'per-file-ignores') for layer in replacing[-1:]]
    tables += [(layer, 'extend-per-file-ignores') for layer in chain]
    found = []
    for layer, key in tables:
        for glob, selectors in mapping(layer.get(key)).items():
            if any(rule.specificity(selector) is not None for selector in strings(selectors)):
                found.append(_Glob(layer, key, glob))
    return found


def _excludes(chain: list[RuffConfig]) -> list[_Glob]:
    lists = [(layer, 'exclude') for layer in _last_with(chain, 'exclude')]
    lists += [(layer, 'extend-exclude') for layer in chain]
    found = []
    for layer, key in lists:
        found += [_Glob(layer, key, glob, True) for glob in strings(layer.top.get(key))]
    for layer in [each for each in chain if 'exclude' in each.lint][-1:]:
        found += [_Glob(layer, 'exclude', glob) for glob in strings(layer.lint['exclude'])]
    return [glob for glob in found if not glob.text.startswith('!')]  # which is only a name here


def _included(chain: list[RuffConfig]) -> list[str] | None:
    """None for ruff's default, which takes every Python file."""
    replacing = _last_with(chain, 'include')
    if not replacing:
        return None
    added = [glob for layer in chain for glob in strings(layer.top.get('extend-include'))]
    return strings(replacing[0].top['include']) + added


def _is_included(included: list[str], path: str) -> bool:
    return any(reach.matches(glob, path, star_crosses=True) for glob in included)


def _last_with(chain: list[RuffConfig], key: str) -> list[RuffConfig]:
    """The one file whose top-level key counts, if there is one."""
    return [layer for layer in chain if key in layer.top][-1:]
