"""Every way to switch a client's hooks off. `doctor` and the self-guard both read this table."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Scope = Literal['managed', 'project', 'user', 'system']


class SettingsFile(NamedTuple):
    """The path starts at the scope's folder, and may be a glob."""

    scope: Scope
    path: str
    variable: str = ''  # names another file in its place


@dataclass(frozen=True)
class Row:
    client: str
    files: tuple[SettingsFile, ...] = ()  # the first that sets a key wins
    settings: Mapping[str, bool] = field(default_factory=dict)  # each with the value that is off
    managed_settings: Mapping[str, bool] = field(default_factory=dict)  # only in managed files
    variables: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    options: tuple[str, ...] = ()
    settings_options: tuple[str, ...] = ()  # each takes JSON, a file or KEY=VALUE
    managed_options: tuple[str, ...] = ()  # the same, for managed settings
    handler_keys: tuple[str, ...] = ()  # on our entry: with one, it is skipped or replaced
    project_only: tuple[str, ...] = ()  # the switches that leave user-level hooks on
    keeps_trust_at_home: bool = False  # so with another home folder it trusts no project
    system_folders: Mapping[str, str] = field(default_factory=dict)  # by `sys.platform`

    def system_folder(self) -> str:
        return self.system_folders.get(sys.platform) or self.system_folders['linux']


_TRUE = ('1', 'true', 'yes', 'on')
_LOCKDOWN = {'allowManagedHooksOnly': True, 'strictPluginOnlyCustomization': True}
_CLAUDE_PROJECT = (
    SettingsFile('project', '.claude/settings.local.json'),
    SettingsFile('project', '.claude/settings.json'),
)
# A pattern. These choose the shell of a hook, or its folder.
STEERING_VARIABLES = r'CLAUDE_PROJECT_DIR|CLAUDE_CODE_(SHELL\w*|GIT_BASH_PATH)'

ROWS = (
    Row(
        'claude',
        files=(
            SettingsFile('managed', 'managed-settings.d/*.json'),
            SettingsFile('managed', 'managed-settings.json'),
            *_CLAUDE_PROJECT,
            SettingsFile('user', 'settings.json'),
        ),
        settings={'disableAllHooks': True},
        managed_settings=_LOCKDOWN,
        variables={
            'CLAUDE_CODE_SIMPLE': _TRUE,
            'CLAUDE_CODE_SAFE_MODE': _TRUE,
            'CLAUDE_CODE_RESTRICTED': _TRUE,
        },
        options=('--bare', '--safe-mode', '--restricted'),
        settings_options=('--settings',),
        managed_options=('--managed-settings',),
        handler_keys=('args', 'if'),
        system_folders={
            'linux': '/etc/claude-code',
            'darwin': '/Library/Application Support/ClaudeCode',
            'win32': r'C:\Program Files\ClaudeCode',
        },
    ),
    Row(
        'gemini',
        files=(
            SettingsFile('managed', 'settings.json', 'GEMINI_CLI_SYSTEM_SETTINGS_PATH'),
            SettingsFile('project', '.gemini/settings.json'),
            SettingsFile('user', '.gemini/settings.json'),
            SettingsFile('user', '.gemini/trustedFolders.json', 'GEMINI_CLI_TRUSTED_FOLDERS_PATH'),
            SettingsFile('system', 'system-defaults.json', 'GEMINI_CLI_SYSTEM_DEFAULTS_PATH'),
        ),
        settings={'hooksConfig.enabled': False, 'hooks.enabled': False},
        variables={'GEMINI_CLI_TRUST_WORKSPACE': ('false',), 'GEMINI_RESTRICTED_MODE': ('true',)},
        options=('--skip-trust',),
        keeps_trust_at_home=True,
        system_folders={
            'linux': '/etc/gemini-cli',
            'darwin': '/Library/Application Support/GeminiCli',
            'win32': r'C:\ProgramData\gemini-cli',
        },
    ),
    Row(
        'codex',
        files=(
            SettingsFile('managed', 'requirements.toml'),
            SettingsFile('managed', 'managed_config.toml'),
            SettingsFile('project', '.codex/config.toml'),
            SettingsFile('user', 'config.toml'),
            SettingsFile('system', 'config.toml'),
        ),
        settings={'features.hooks': False, 'features.codex_hooks': False},
        managed_settings={'allow_managed_hooks_only': True},
        options=('--ignore-user-config',),  # which holds the trust and the approvals
        settings_options=('--config', '-c'),
        keeps_trust_at_home=True,
        system_folders={'linux': '/etc/codex', 'win32': r'C:\ProgramData\OpenAI\Codex'},
    ),
    Row(
        'copilot',
        files=(
            SettingsFile('managed', 'managed-settings.json'),
            SettingsFile('project', '.github/copilot/settings.local.json'),
            SettingsFile('project', '.github/copilot/settings.json'),
            SettingsFile('user', 'settings.json'),
            SettingsFile('user', 'config.json'),
        ),
        settings={'disableAllHooks': True},
        managed_settings=_LOCKDOWN,
        handler_keys=('bash', 'powershell'),
        keeps_trust_at_home=True,
        system_folders={
            'linux': '/etc/github-copilot',
            'darwin': '/Library/Application Support/GitHubCopilot',
            'win32': r'C:\Program Files\GitHubCopilot',
        },
    ),
    Row('copilot', files=_CLAUDE_PROJECT, settings={'disableAllHooks': True}),
    Row(
        'copilot',  # in VS Code
        files=(
            SettingsFile('project', '.vscode/settings.json'),
            SettingsFile('user', '~/.config/Code/User/settings.json'),
            SettingsFile('user', '~/Library/Application Support/Code/User/settings.json'),
            SettingsFile('user', '~/AppData/Roaming/Code/User/settings.json'),
        ),
        settings={'chat.useHooks': False, 'chat.hookFilesLocations..github/hooks': False},
        project_only=('chat.hookFilesLocations..github/hooks',),
    ),
    Row(
        'opencode',
        files=(
            SettingsFile('project', '.opencode/opencode.jsonc'),
            SettingsFile('project', '.opencode/opencode.json'),
            SettingsFile('project', 'opencode.jsonc'),
            SettingsFile('project', 'opencode.json'),
            SettingsFile('user', 'opencode/opencode.jsonc'),
            SettingsFile('user', 'opencode/opencode.json', 'OPENCODE_CONFIG'),
        ),
        variables={
            'OPENCODE_PURE': ('1', 'true'),
            'OPENCODE_DISABLE_PROJECT_CONFIG': ('1', 'true'),
            'OPENCODE_CONFIG_PROJECT_DISABLE': ('1', 'true'),
        },
        options=('--pure',),
        project_only=('OPENCODE_DISABLE_PROJECT_CONFIG', 'OPENCODE_CONFIG_PROJECT_DISABLE'),
    ),
)


def rows_of(client: str) -> list[Row]:
    return [row for row in ROWS if row.client == client]
