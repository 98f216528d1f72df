"""Which files Biome lints, and which overrides apply to each."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from fdd_hooks.linters import reach
from fdd_hooks.linters.biome_config import BiomeConfig, Setting

_USUAL_SCRIPTS = ('js', 'jsx', 'ts', 'tsx')
_EXTENSIONS = {
    'javascript': (*_USUAL_SCRIPTS, 'mjs', 'cjs', 'mts', 'cts', 'vue', 'svelte', 'astro'),
    'css': ('css',),
    'json': ('json', 'jsonc'),
    'graphql': ('graphql', 'gql'),
    'html': ('html', 'vue', 'svelte', 'astro'),
}
_LISTS = ('includes', 'include', 'ignore')


def extensions(language: str) -> tuple[str, ...]:
    if language in _EXTENSIONS:
        return _EXTENSIONS[language]
    return tuple(dict.fromkeys(each for known in _EXTENSIONS.values() for each in known))


def extensions_in_use(root: str, language: str) -> set[str]:
    """In a repository with no such file yet, the usual ones."""
    known = set(extensions(language))
    present = known.intersection(map(reach.extension_of, reach.files(root)))
    return present or known.intersection(_USUAL_SCRIPTS) or known


@dataclass
class LintedFiles:
    config: BiomeConfig
    overrides: list[Setting]
    is_version_1: bool

    def samples(self, extension: str) -> Iterator[str]:
        scopes = [*self.overrides, *self._scopes('files'), *self._scopes('linter')]
        patterns = [glob for key in _LISTS for glob in _globs(scopes, key)]
        return reach.samples(patterns, (extension,))

    def overrides_on(self, path: str) -> list[Setting]:
        return [each for each in self.overrides if self._applies(each, path)]

    def why_skipped(self, path: str) -> str | None:
        for section in ('files', 'linter'):
            scopes = self._scopes(section)
            if key := self._skipping_key(scopes, path):
                setting = [found for scope in scopes if (found := scope.get(key))][-1]
                return f'{setting.where}: `{section}.{key}` leaves no file to lint. Widen it.'
        return None

    def _scopes(self, section: str) -> list[Setting]:
        return [scope for layer in self.config.layers if (scope := layer.get(section))]

    def _applies(self, override: Setting, path: str) -> bool:
        if not self.is_version_1:
            return _last_match(_globs([override], 'includes'), path, skips_folders=False) is True
        if _matches_in_version_1(_globs([override], 'ignore'), path):
            return False
        return _matches_in_version_1(_globs([override], 'include'), path)

    def _skipping_key(self, scopes: list[Setting], path: str) -> str | None:
        if self.is_version_1:
            included = _globs(scopes, 'include')
            if included and not _matches_in_version_1(included, path):
                return 'include'
            return 'ignore' if _matches_in_version_1(_globs(scopes, 'ignore'), path) else None
        if not any(scope.get('includes') for scope in scopes):
            return None
        is_included = _last_match(_globs(scopes, 'includes'), path, skips_folders=True)
        if is_included is None:
            is_included = self.config.is_partial  # the package's list may come before this one
        return None if is_included else 'includes'


def _globs(scopes: list[Setting], key: str) -> list[str]:
    return [str(item.value) for scope in scopes for item in scope.items(key)]


def _last_match(patterns: list[str], path: str, *, skips_folders: bool) -> bool | None:
    """Whether the last glob that matches takes the file in. None if none matches."""
    for pattern in reversed(patterns):
        is_negated = pattern.startswith('!')
        places = reach.with_folders(path) if is_negated and skips_folders else [path]
        if any(reach.matches(pattern.lstrip('!'), each, star_crosses=False) for each in places):
            return not is_negated
    return None


def _matches_in_version_1(patterns: list[str], path: str) -> bool:
    """There a glob matches at any depth, takes in all under a folder, and knows no braces."""
    for pattern in patterns:
        if '{' in pattern:
            continue
        anywhere = '**/' + pattern.removeprefix('./')
        if any(
            reach.matches(anywhere, each, star_crosses=True) for each in reach.with_folders(path)
        ):
            return True
    return False
