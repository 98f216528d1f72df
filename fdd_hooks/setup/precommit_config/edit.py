"""Add our hook ids, stages and packages to the config of pre-commit or prek."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.setup import git_hooks, hook_ids, plan, precommit_config
from fdd_hooks.setup.config_edit import ConfigEditor, Keys
from fdd_hooks.setup.git_hooks import COMMIT, MERGE, MESSAGE, Hook
from fdd_hooks.setup.precommit_config import ROOT_NAMES
from fdd_hooks.setup.precommit_config import check as precommit_check
from fdd_hooks.setup.precommit_config.source import LOCAL, Source
from fdd_hooks.support import configs
from fdd_hooks.support.errors import FddError

_HOOK_TYPES = 'default_install_hook_types'
_DEPENDENCIES = 'additional_dependencies'
_STAGES = 'default_stages'
_OTHER_STAGES = (
    *(COMMIT, MERGE, 'pre-push', 'manual', 'pre-rebase', 'prepare-commit-msg'),
    *('post-checkout', 'post-commit', 'post-merge', 'post-rewrite'),
)


class _OurHook(NamedTuple):
    repo: int  # the position of its entry in `repos`
    position: int
    settings: dict[str, Any]
    is_local: bool

    @property
    def keys(self) -> Keys:
        return ('repos', self.repo, 'hooks', self.position)


def add_dependency(checkout: Checkout, *requirements: str) -> plan.Plan:
    """The edits that put packages, such as `name>=1`, in our hooks' environment."""
    changes: plan.Plan = {}
    for config in open_all(checkout):
        for requirement in requirements:
            config.add_dependency(requirement)
        changes |= config.changes()
    return changes


def open_all(checkout: Checkout) -> list[RunnerConfig]:
    return [RunnerConfig(checkout, path) for path in precommit_config.names(checkout)]


class RunnerConfig:
    def __init__(self, checkout: Checkout, path: str | None = None) -> None:
        self.path = path or precommit_config.name(checkout)
        self._checkout = checkout
        self._editor = ConfigEditor(checkout, self.path)
        self.runner = 'prek' if precommit_config.is_toml(self.path) else 'pre-commit'
        if self._editor.value.get('repos') is not None:
            self.runner = precommit_check.runner(checkout, self._editor)

    def ids(self) -> list[str]:
        return [hook.settings['id'] for hook in self._our_hooks()]

    def source(self) -> Source | None:
        """Where the ids that are already listed come from."""
        index = self._our_index()
        if index is None:
            return None
        entry = self._repos()[index]
        return Source(entry['repo'], entry.get('rev', ''))

    def add_ids(self, ids: list[str], source: Source) -> None:
        index = self._our_index()
        if index is None:
            self._editor.extend((), 'repos', [source.entry(ids)])
        else:
            self._editor.extend(('repos', index), 'hooks', [source.hook(each) for each in ids])

    def move_to(self, source: Source) -> None:
        index = self._our_index()
        assert index is not None
        entry = self._repos()[index]
        is_local = self.source() == LOCAL
        is_shared = len(entry['hooks']) > sum(hook.repo == index for hook in self._our_hooks())
        if source == LOCAL or (is_local and is_shared):
            raise FddError(
                f'{self.path} already lists our hook ids under '
                f'`repo: {entry["repo"]}`. Delete them, then run this again.'
            )
        if is_local:
            self._drop_local_settings(index)
        if entry.get('repo') != source.repo:
            self._editor.put(('repos', index), 'repo', source.repo)
        if entry.get('rev') != source.rev:
            self._editor.add_after(('repos', index), 'repo', 'rev', source.rev)

    def add_dependency(self, requirement: str) -> None:
        """To each of our hooks, so that they share one environment. A team's own pin stays."""
        for hook in list(self._our_hooks()):
            if hook.is_local and hook.settings.get('language') != 'python':
                continue  # it runs the machine's own copy, and has no environment
            if _package(requirement) not in map(_package, hook.settings.get(_DEPENDENCIES, ())):
                self._editor.extend(hook.keys, _DEPENDENCIES, [requirement])

    def install_by_default(self, hook_types: tuple[str, ...]) -> None:
        """Have a teammate's plain `pre-commit install` set these git hooks up."""
        present = self._editor.value.get(_HOOK_TYPES, [])
        if missing := [each for each in hook_types if each not in present]:
            self._editor.extend((), _HOOK_TYPES, missing)

    def install_message_stage(self) -> plan.Plan:
        """As `install_by_default`, without running the team's hooks twice at each commit.

        Returns the edits that this needs in other configs.
        """
        changes: plan.Plan = {}
        if MESSAGE not in self._editor.value.get(_HOOK_TYPES, []):
            nested = [each for each in self._nested_projects() if each._has_hooks_at_any_stage()]
            is_installed = Hook(git_hooks.folder(self._checkout), MESSAGE).runner() is not None
            if is_installed and (nested or self._has_hooks_at_any_stage()):
                return {}  # the team installs that stage by hand, and may want those hooks at it
            self._keep_others_from_messages()
            for config in nested:
                config._keep_others_from_messages()
                changes |= config.changes()
        self.install_by_default(git_hooks.NAMES)
        return changes

    def has_others_at(self, stage: str) -> bool:
        """Whether installing this git hook would also start hooks of the team's."""
        default = self._editor.value.get(_STAGES, [stage])
        return any(stage in (hook.get('stages') or default) for hook in self._other_hooks())

    def ids_on_pre_commit_ci(self) -> list[str]:
        """Those that pre-commit.ci would run, although it has no history to judge."""
        if 'ci' not in self._editor.value or precommit_config.is_toml(self.path):
            return []
        skipped = configs.mapping(self._editor.value, 'ci').get('skip') or []
        return [each for each in dict.fromkeys(self.ids()) if each not in skipped]

    def skip_on_pre_commit_ci(self) -> None:
        self._editor.extend(('ci',), 'skip', self.ids_on_pre_commit_ci())

    def changes(self) -> plan.Plan:
        changes = self._editor.changes()
        if changes:
            self.runner = precommit_check.runner(self._checkout, self._editor)
        return changes

    def _repos(self) -> list[dict[str, Any]]:
        return configs.mappings(self._editor.value, 'repos')

    def _drop_local_settings(self, index: int) -> None:
        """The source's manifest has them. What the team has changed or added stays."""
        for hook in [each for each in self._our_hooks() if each.repo == index]:
            written = LOCAL.hook(hook.settings['id'])
            for key, value in list(hook.settings.items()):
                if key in ('entry', 'language') or (key != 'id' and written.get(key) == value):
                    self._editor.remove(hook.keys, key)

    def _keep_others_from_messages(self) -> None:
        """A hook with no `stages` runs at every stage. It keeps all the others."""
        if _STAGES in self._editor.value:
            return
        self._editor.put((), _STAGES, list(_OTHER_STAGES))
        for hook in list(self._our_hooks()):
            if hook.is_local and 'stages' not in hook.settings:
                self._editor.put(hook.keys, 'stages', hook_ids.stages(hook.settings['id']))

    def _has_hooks_at_any_stage(self) -> bool:
        if _STAGES in self._editor.value:
            return False
        return any(not hook.get('stages') for hook in self._other_hooks())

    def _nested_projects(self) -> Iterator[RunnerConfig]:
        hook = Hook(git_hooks.folder(self._checkout), COMMIT)
        if 'prek' not in (self.runner, hook.runner()) or self.path not in ROOT_NAMES:
            return
        for path in precommit_config.nested(self._checkout):
            try:
                config = RunnerConfig(self._checkout, path)
            except FddError:  # a template, or another that prek cannot load either
                continue
            yield config

    def _other_hooks(self) -> list[dict[str, Any]]:
        hooks = [hook for repo in self._repos() for hook in configs.mappings(repo, 'hooks')]
        return [hook for hook in hooks if hook.get('id') not in self.ids()]

    def _our_hooks(self) -> Iterator[_OurHook]:
        for index, repo in enumerate(self._repos()):
            for position, hook in enumerate(configs.mappings(repo, 'hooks')):
                if hook.get('id') in (hook_ids.ALL, *hook_ids.SPLIT):
                    yield _OurHook(index, position, hook, repo.get('repo') == LOCAL.repo)

    def _our_index(self) -> int | None:
        return next((hook.repo for hook in self._our_hooks()), None)


def _package(requirement: str) -> str:
    name, *_ = re.split(r'[^\w.-]', requirement.strip())
    return re.sub(r'[-_.]+', '-', name).lower()
