"""OpenCode's config is a whole file of ours: the plugin."""

from __future__ import annotations

import json
import os
import re
from dataclasses import dataclass
from pathlib import Path

from fdd_hooks.clients.config import LAUNCHER, Defect, Probe, hook_command
from fdd_hooks.support.errors import FileError

_MARK = '`fdd generate` writes this file'
_TOKEN = re.compile(
    r"""
    (?P<ignored> \s+ | \ufeff | [;,)] | \((?!\s*\)) | //[^\n]* | /\*.*?\*/ )
    | (?P<quote>["']) (?P<string>[^\n]*?) (?P=quote)
    | `[^`]*` | \w+ | .
    """,
    re.VERBOSE | re.DOTALL,
)


@dataclass(frozen=True)
class PluginConfig:
    client: str
    path: str
    user_command: str | None = None  # set for the user's own plugin
    needs_approval: bool = False

    def at_user_level(self, path: str, launcher: str) -> PluginConfig:
        return PluginConfig(self.client, path, hook_command.at_user_level(self.client, launcher))

    def has_our_hooks(self, source: str) -> bool:
        return _MARK in source or self._is_current(source)

    def with_our_hooks(self, source: str) -> str:
        if self._is_current(source):
            return source
        if source.strip() and not self.has_our_hooks(source):
            problem = 'fdd-hooks did not write this plugin, and needs its name; rename it'
            raise FileError(self.path, 1, problem)
        return self._plugin()

    def without_our_hooks(self, source: str) -> str:
        return ''

    def is_empty(self, source: str) -> bool:
        return not source

    def probe(self, source: str, root: str) -> Probe | Defect:
        """Starts the launcher as the plugin does, since only OpenCode is sure to run JavaScript."""
        if 'export default' not in source:
            finding = f'OpenCode 2 refuses {self.path}, so the pits hold only in version 1'
            flag = ' --user' if self.user_command else ''
            return Defect(finding, f'Run `fdd generate{flag}`.', is_warning=True)
        argv = ['sh', LAUNCHER, self.client, 'PreToolUse']
        if os.name == 'nt':
            argv = ['git', '-c', f'alias.fdd-hook=!{" ".join(argv)}', 'fdd-hook']
        if self.user_command:
            argv = ['sh', '-c', self.user_command]
        call = {'tool_name': 'bash', 'tool_input': {'command': 'true'}}
        payload = {'hook_event_name': 'PreToolUse', 'cwd': root, **call}
        return Probe(argv, {}, json.dumps(payload).encode())

    def _plugin(self) -> str:
        plugin = Path(__file__).with_name('opencode_plugin.js').read_text(encoding='utf-8')
        if self.user_command is None:
            return plugin
        for team, user in (
            (': commit it, and do not edit it.', ', with `--user`. Do not edit it.'),
            ('the rules in .fdd/pits', 'your pits'),
            (f'"sh {LAUNCHER} {self.client}"', json.dumps(self.user_command)),
            ('"fdd-hooks"', '"fdd-hooks-user"'),  # or one plugin would replace the other
            ('LAUNCH.split(" ")', '["sh", "-c", LAUNCH]'),
        ):
            plugin = plugin.replace(team, user)
        return plugin

    def _is_current(self, source: str) -> bool:
        return _meaning(source) == _meaning(self._plugin())


def _meaning(script: str) -> list[str]:
    """The tokens, less what formatters choose: comments, layout, quotes and most punctuation."""
    return [
        found['string'] if found['quote'] else found[0]
        for found in _TOKEN.finditer(script)
        if not found['ignored']
    ]
