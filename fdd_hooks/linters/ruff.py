"""A ruff rule is alive while ruff would select it for some file."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from fdd_hooks.linters import configs, ruff_config, ruff_files, ruff_rules
from fdd_hooks.linters.ruff_config import RuffConfig
from fdd_hooks.linters.ruff_rules import EXACT, RuffRule
from fdd_hooks.support.configs import mapping

FORM = '`FILE#RULE`, like `pyproject.toml#T201` or `ruff.toml#T201`'

_CODE = re.compile(r'[A-Z]+[0-9]{3,4}')
_WIDER_DEFAULTS_SINCE = (0, 16)
_OLD_DEFAULTS = ('E4', 'E7', 'E9', 'F')


class _Ignore(NamedTuple):
    layer: RuffConfig
    key: str
    selector: str


def accepts(path: str, name: str) -> bool:
    return path.endswith('.toml') and bool(re.fullmatch(r'[A-Za-z][A-Za-z0-9-]*', name))


def missing_setup(root: str, path: str) -> str | None:
    found = configs.in_force(root, path, ruff_config.NAMES)
    if not found:
        return f'ruff is not set up: {path} does not exist. Create it, or correct the ref.'
    if found.endswith('pyproject.toml') and not ruff_config.is_mentioned(root, found):
        return f'ruff is not set up: {found} has no `[tool.ruff]` table. Add one.'
    return None


def why_dead(root: str, path: str, name: str) -> str | None:
    found = configs.in_force(root, path, ruff_config.NAMES) or path
    chain = ruff_config.layers(root, found)
    settings = _CombinedSettings(chain, ruff_config.pinned_version(root, chain))
    rules = ruff_rules.named_by(name) or ruff_rules.named_by(name.upper())
    if not rules and settings.may_know(name):
        rules = [RuffRule(name if _CODE.fullmatch(name) else '-', name)]
    if not rules:
        known = [rule.code for rule in ruff_rules.ALL] + [rule.name for rule in ruff_rules.ALL]
        hint = configs.spelling_hint(name, known)
        return f'{found}: ruff has no rule `{name}`{hint}. Correct the ref.'
    # Of a prefix's rules, a stable one has the most useful reason.
    rules.sort(key=lambda rule: 'preview' in rule.flags or bool(rule.removed_in))
    reasons = [settings.why_off(rule) for rule in rules]
    if not all(reasons):
        return None
    if found != path:
        return f'{reasons[0]} ruff reads {found}, not {path}.'
    return reasons[0]


class _CombinedSettings:
    """A chain of config files, combined as ruff combines them."""

    def __init__(self, chain: list[RuffConfig], pinned: tuple[int, ...] | None) -> None:
        self.chain = chain
        self.path = chain[-1].path
        self.version = pinned or ruff_rules.VERSION
        # A later ruff has rules that the table lacks, and has taken others out of preview.
        self.is_later = self.version[:2] > ruff_rules.VERSION[:2]
        self.preview = self.last('preview')
        self.explicit_preview = self.last('explicit-preview-rules')

    def last(self, key: str) -> Any:
        for layer in reversed(self.chain):
            if layer.get(key) is not None:
                return layer.get(key)
        return None

    def may_know(self, name: str) -> bool:
        return self.is_later or any(name in layer.selected() for layer in self.chain)

    def why_off(self, rule: RuffRule) -> str | None:
        if rule.removed_in and self.version >= configs.version(rule.removed_in):
            return f'{self.path}: ruff {rule.removed_in} removed `{rule.label}`. Update the pit.'
        if 'preview' in rule.flags and not self.preview and not self.is_later:
            return f'{self.path}: `{rule.label}` is a preview rule. Set `lint.preview = true`.'
        reason = self.why_unselected(rule) or self.why_displaced(rule)
        return reason or ruff_files.why_none_is_left(self.chain, rule)

    def why_unselected(self, rule: RuffRule) -> str | None:
        advice = f'`{rule.label}` is not selected. Add it to `lint.extend-select`.'
        reason = None if self.is_default(rule) else f'{self.path}: {advice}'
        named_exactly = False
        carried: list[_Ignore] = []
        for layer in self.chain:
            selectors = layer.selected()
            ignores = []
            for key in ('ignore', 'extend-ignore'):
                ignores += [_Ignore(layer, key, selector) for selector in layer.selectors(key)]
            replaces = layer.get('select') is not None
            best = max((self.rank(rule, selector) for selector in selectors), default=-1)
            ignore = max(ignores + carried, key=lambda i: self.rank(rule, i.selector), default=None)
            if ignore and self.rank(rule, ignore.selector) >= max(best, 0):
                owner, key, selector = ignore
                reason = (
                    f'{owner.where(key, selector)}: `{selector}` in `{key}` switches '
                    f'`{rule.label}` off. Take it out, or update the pit.'
                )
            elif best >= 0:
                reason = None
            elif replaces:
                reason = f'{layer.where("select")}: {advice}'
            named_exactly = best == EXACT or (named_exactly and not replaces)
            # Beside an empty `select`, ignores are meant for the file that extends this one.
            carried = ignores if replaces and not selectors else []
        if reason or named_exactly:
            return reason
        return self.why_off_by_convention(rule)

    def is_default(self, rule: RuffRule) -> bool:
        if self.version < _WIDER_DEFAULTS_SINCE:
            return any(self.rank(rule, selector) >= 0 for selector in _OLD_DEFAULTS)
        flag = 'preview-default' if self.preview else 'default'
        return flag in rule.flags and self.rank(rule, 'ALL') >= 0

    def rank(self, rule: RuffRule, selector: str) -> int:
        """A selector's specificity for a rule, or -1 if it does not reach the rule."""
        specificity = rule.specificity(selector)
        needs_naming = self.explicit_preview and 'preview' in rule.flags
        if specificity is None or (needs_naming and specificity < EXACT):
            return -1
        return specificity

    def why_off_by_convention(self, rule: RuffRule) -> str | None:
        for layer in reversed(self.chain):
            if convention := mapping(layer.get('pydocstyle')).get('convention'):
                if f'not-{convention}' not in rule.flags:
                    break
                return (
                    f'{layer.where("convention")}: the {convention} convention switches '
                    f'`{rule.label}` off. Add the code to `lint.extend-select`.'
                )
        return None

    def why_displaced(self, rule: RuffRule) -> str | None:
        rival = ruff_rules.YIELDS_TO.get(rule.code)
        if not rival or self.why_unselected(ruff_rules.named_by(rival)[0]):
            return None
        return f'{self.path}: ruff drops `{rule.code}` while `{rival}` is on. Ignore `{rival}`.'
