"""A Biome rule is alive while Biome would apply it to some file."""

from __future__ import annotations

from dataclasses import dataclass

from fdd_hooks.linters import biome_config, biome_files, biome_rules, configs, reach
from fdd_hooks.linters.biome_config import BiomeConfig, Setting
from fdd_hooks.linters.biome_rules import BiomeRule

FORM = '`biome.json#RULE`, like `biome.json#noConsole`'


def accepts(path: str, name: str) -> bool:
    return path.endswith(('.json', '.jsonc')) and bool(name)


def missing_setup(root: str, path: str) -> str | None:
    if configs.in_force(root, path, biome_config.NAMES):
        return None
    return f'Biome is not set up: {path} does not exist. Run `npx @biomejs/biome init`.'


def why_dead(root: str, path: str, name: str) -> str | None:
    config = BiomeConfig(root, configs.in_force(root, path, biome_config.NAMES) or path)
    overrides = []
    for layer in config.layers:
        overrides += layer.items('overrides')
    *groups, name = name.replace('.', '/').split('/')
    is_version_1 = config.is_version_1()
    known = biome_rules.by_key(is_version_1)
    rule = _as_configured(config.layers + overrides, name, known.get(biome_rules.key(name)))
    if rule is None and config.is_partial:
        rule = BiomeRule(groups[-1] if groups else '', name)
    if rule is None:
        hint = configs.spelling_hint(name, [each.name for each in known.values()])
        return f'{config.path} sets no rule `{name}`{hint}. Add it, or correct the ref.'
    if groups and groups[-1] not in (rule.group, 'lint'):
        return f'{config.path}: `{rule.name}` is in the group `{rule.group}`. Correct the ref.'
    return _why_off_everywhere(config, overrides, rule, is_version_1)


def _as_configured(layers: list[Setting], name: str, known: BiomeRule | None) -> BiomeRule | None:
    """The rule as the config spells it, since its Biome may be older or newer than the table."""
    for layer in reversed(layers):
        for group, rules in layer.members('linter', 'rules').items():
            for spelt in rules.members():
                if biome_rules.key(spelt) == biome_rules.key(name):
                    rule = known or BiomeRule(group, spelt)
                    return rule._replace(group=group, name=spelt)
    return known


def _why_off_everywhere(
    config: BiomeConfig, overrides: list[Setting], rule: BiomeRule, is_version_1: bool
) -> str | None:
    files = biome_files.LintedFiles(config, overrides, is_version_1)

    def why_off_in(path: str) -> str | None:
        stack = config.layers + files.overrides_on(path)
        return _RuleSettings(config, stack, rule, is_version_1).why_off() or files.why_skipped(path)

    reasons = {}
    extensions = biome_files.extensions(rule.language)
    for extension in extensions:
        if all(map(why_off_in, files.samples(extension))):
            reasons[extension] = why_off_in(f'{reach.ORDINARY}.{extension}')
    if not reasons:
        return None
    wanted = set(extensions)
    # A rule that only an override turns on is meant for that override's files, present or not.
    if _RuleSettings(config, config.layers, rule, is_version_1).why_off() is None:
        wanted = biome_files.extensions_in_use(config.root, rule.language)
    if wanted <= reasons.keys():
        return reasons[min(wanted)]
    return None


def _last(stack: list[Setting], *keys: str) -> Setting | None:
    for layer in reversed(stack):
        if setting := layer.get(*keys):
            return setting
    return None


@dataclass
class _RuleSettings:
    """What a stack of configs and overrides says about one rule; later ones win."""

    config: BiomeConfig
    stack: list[Setting]
    rule: BiomeRule
    is_version_1: bool

    def why_off(self) -> str | None:
        if switch := self.linter_switched_off():
            return f'{switch.where}: the linter is switched off. Set `enabled` to true.'
        rule = self.rule
        fix = f'Set `linter.rules.{rule.group}.{rule.name}` to "error", or update the pit.'
        level, is_own = self.level()
        if level and level.value in ('off', False):
            what = f'`{rule.name}`' if is_own else f'the group `{rule.group}`'
            return f'{level.where}: {what} is set to "off". {fix}'
        if level or self.config.is_partial:
            return None
        if self.is_version_1:
            is_on, cause = self.by_old_presets()
        else:
            is_on, cause = self.by_domains_and_presets()
        if is_on:
            return None
        if cause and rule.recommended:
            return f'{cause.where}: this setting leaves `{rule.name}` off. {fix}'
        return f'{self.config.path}: `{rule.name}` is not set, and is off by default. {fix}'

    def linter_switched_off(self) -> Setting | None:
        files = self.config.layers
        overall = _last(files, 'linter', 'enabled')
        switches = [overall, _last(files, self.rule.language, 'linter', 'enabled')]
        # Since version 2, an override that is silent brings back the overall setting.
        inherited = None if self.is_version_1 else overall
        for override in self.stack[len(files) :]:
            own = override.get(self.rule.language, 'linter', 'enabled')
            if switch := own or override.get('linter', 'enabled') or inherited:
                switches = [switch]
        return next((each for each in switches if each and each.value is False), None)

    def level(self) -> tuple[Setting | None, bool]:
        """The level given to the rule or its whole group, and whether it is the rule's own."""
        for layer in reversed(self.stack):
            group = layer.get('linter', 'rules', self.rule.group)
            if group and group.node.kind == 'string':
                return group, False
            if group and (own := group.get(self.rule.name)):
                return own.get('level') or own, True
        return None, False

    def presets(self, key: str) -> tuple[Setting | None, Setting | None]:
        """A key's setting for the rule's group, and for all groups."""
        rules = 'linter', 'rules'
        return _last(self.stack, *rules, self.rule.group, key), _last(self.stack, *rules, key)

    def by_old_presets(self) -> tuple[bool, Setting | None]:
        group_all, top_all = self.presets('all')
        group_recommended, top_recommended = self.presets('recommended')
        is_stable = self.rule.group != 'nursery'
        if group_all and group_all.value:
            return True, group_all
        if not group_all and top_all and top_all.value and is_stable:
            return True, top_all
        if cause := group_recommended or group_all:
            return bool(cause.value) and self.rule.recommended, cause
        is_wanted = not top_recommended or bool(top_recommended.value)
        return is_wanted and is_stable and self.rule.recommended, top_recommended

    def by_domains_and_presets(self) -> tuple[bool, Setting | None]:
        rule = self.rule
        is_recommended = rule.recommended and rule.group != 'nursery'
        refusals = []
        for name in rule.domains:
            domain = _last(self.stack, 'linter', 'domains', name)
            if not domain:
                continue
            if domain.value == 'all' or (domain.value == 'recommended' and is_recommended):
                return True, None
            if domain.value == 'none':
                refusals.append(domain)
        if refusals:
            return False, refusals[0]
        if is_recommended and self.is_on_by_dependency():
            return True, None
        preset, cause = self.preset()
        if preset == 'recommended':
            return rule.recommended and not rule.domains, None
        return preset == 'all', cause

    def preset(self) -> tuple[object, Setting | None]:
        group_preset, top_preset = self.presets('preset')
        group_recommended, top_recommended = self.presets('recommended')
        if top_recommended and not top_recommended.value:
            top_preset = top_recommended
        cause = group_preset or group_recommended
        if not cause and self.rule.group == 'nursery':
            return 'none', None
        cause = cause or top_preset
        if not cause or cause.value is True:
            return 'recommended', cause
        return cause.value, cause

    def is_on_by_dependency(self) -> bool:
        files, rules = self.config.layers, ('linter', 'rules')
        baseline = _last(files, *rules, 'recommended') or _last(files, *rules, 'preset')
        preset, _ = self.preset()
        if baseline and baseline.value in (False, 'none') and preset != 'recommended':
            return False
        if not self.rule.packages:
            return False
        # In a monorepo any package may be the one that has the dependency.
        if self.config.has_workspaces():
            return True
        return not self.config.dependencies().keys().isdisjoint(self.rule.packages)
