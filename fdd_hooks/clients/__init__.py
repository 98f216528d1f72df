"""All that is particular to a client: its payloads, replies, config and off switches."""

from __future__ import annotations

import os
import sys

from fdd_hooks.pits import layout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Protocol

    from fdd_hooks.clients.config import ClientConfig, Defect
    from fdd_hooks.clients.event import Decision, Event
    from fdd_hooks.support.fast_json import JsonObject

    class Client(Protocol):
        """A reply is all that the hook prints. Its exit code is always 0."""

        NAME: str
        TITLE: str
        CONFIG: str  # the file that `fdd generate` writes our hooks to
        GUARDED_FILES: tuple[str, ...]  # CONFIG, and any other that can turn the hooks off
        FDD_CLI_HOOKS: str | None  # how the paths of the scripts that fdd-cli installed start
        TELLTALES: tuple[str, ...]  # globs from the root: only this client's users have such files
        SKILLS: str  # the folder of the project's skills
        ROOT_VARIABLE: str | None  # names the folder that the client was started in
        TRUST: str  # what a person must do before the client runs the hooks
        PROMPTS_AFTER_SEND_BACK: bool  # it fires the prompt event after a blocked stop
        CONTEXT_LIMIT: int  # bytes of UTF-8 that reach the model whole

        def recognises(self, payload: JsonObject) -> bool: ...

        def translate(self, payload: JsonObject) -> Event | None:
            """None for an event that is not ours to judge."""

        def reply(self, event: Event, decision: Decision) -> str: ...

        def reply_unjudged(self, message: str) -> str:
            """Let the step go ahead, and show the person the message unless it is empty."""

        def reply_too_large(self, start: bytes, message: str) -> str:
            """For a payload of which only the start was kept. Deny it if it is a tool call."""

        def config(self) -> ClientConfig: ...

    class Guest(Client, Protocol):
        def defects_as_guest(self, source: str) -> list[Defect]:
            """Why it would load no hook from this text of the default client's config."""


# Each client, with its config and any other file that can turn its hooks off. They are listed
# here so that a call loads no client but its own.
GUARDED_FILES: dict[str, tuple[str, ...]] = {
    'claude': ('.claude/settings.local.json', '.claude/settings.json'),
    'gemini': ('.gemini/settings.json',),
    'codex': ('.codex/config.toml', '.codex/hooks.json'),
    'copilot': (
        '.github/copilot/settings.local.json',
        '.github/copilot/settings.json',
        '.github/hooks/fdd.json',
    ),
    'cursor': ('.cursor/hooks.json',),
    # Its settings name the shell, and further plugins that run in one process with ours.
    'opencode': (
        *('opencode.json', 'opencode.jsonc', '.opencode/opencode.json', '.opencode/opencode.jsonc'),
        '.opencode/plugins/fdd-hooks.js',
    ),
}
# Files that are edited for many other reasons, each with the settings in it that bear on hooks.
GUARDED_SETTINGS = {
    '.vscode/settings.json': ('chat.useHooks', 'chat.useClaudeHooks', 'chat.hookFilesLocations'),
}
# The same for one user: a variable, the folder under home that it stands for, and the files there.
# The last is the config.
_USER_FILES = {
    'claude': ('CLAUDE_CONFIG_DIR', '.claude', ('settings.json',)),
    'gemini': ('GEMINI_CLI_HOME', '', ('.gemini/settings.json',)),
    'codex': ('CODEX_HOME', '.codex', ('config.toml', 'hooks.json')),
    'copilot': ('COPILOT_HOME', '.copilot', ('config.json', 'settings.json', 'hooks/fdd.json')),
    'cursor': ('', '.cursor', ('hooks.json',)),
    'opencode': (
        'XDG_CONFIG_HOME',
        '.config',
        ('opencode/opencode.json', 'opencode/opencode.jsonc', 'opencode/plugins/fdd-hooks-user.js'),
    ),
}
WITHOUT_GIT_HOOKS = ('gemini',)  # it switches them off for its commands
WITH_GIT_BASH = ('claude',)  # on Windows, where the others run commands in PowerShell
NEED_START_FOLDER = ('claude',)  # its hook command starts git there, and fails once it is gone
# Each names the project's folder, and agents type them in their commands.
PROJECT_VARIABLES = (
    *('CLAUDE_PROJECT_DIR', 'COPILOT_PROJECT_DIR'),
    *('CURSOR_PROJECT_DIR', 'GEMINI_PROJECT_DIR'),
)
# The names, of a program or of its package, that start a client.
PROGRAMS = {
    'claude': 'claude',
    'claude-code': 'claude',
    'gemini': 'gemini',
    'gemini-cli': 'gemini',
    'codex': 'codex',
    'copilot': 'copilot',
    'opencode': 'opencode',
    'opencode-ai': 'opencode',
    'opencode2': 'opencode',
}
# How the paths end of all the files that `config/switch_table.py` lists.
SWITCH_FILES = (
    *('settings.json', 'settings.local.json', 'system-defaults.json', 'trustedFolders.json'),
    *('config.toml', 'requirements.toml', 'copilot/config.json', '.claude.json'),
    *('opencode.json', 'opencode.jsonc'),
)
SWITCH_FOLDER = 'managed-settings.d'
# Parts of the paths at which the clients keep our plugin, and it keeps its copy.
PLUGIN_PLACES = ('/.claude', '/.codex', '/.copilot', '/.gemini', '/fdd-hooks/')
USER_LEVEL = 'user-'  # before the client's name, in the command of a user-level hook
NAMES = tuple(GUARDED_FILES)
DEFAULT = NAMES[0]
INSTRUCTION_FILES = (
    *('/AGENTS.md', '/AGENTS.override.md', '/CLAUDE.md', '/CLAUDE.local.md', '/GEMINI.md'),
    *('/copilot-instructions.md', '.instructions.md', '/.cursorrules'),
)
INSTRUCTION_FOLDERS = ('/.claude/rules/', '/.cursor/rules/')
# The clients that run the default one's config too. Each has a key in its payloads, and a variable
# for its hooks, that the default one lacks.
GUESTS = {
    'cursor': ('cursor_version', 'CURSOR_PROJECT_DIR'),
    'copilot': ('timestamp', 'COPILOT_PROJECT_DIR'),
}


def get(name: str) -> Client:
    module = f'{__name__}.{name}'
    __import__(module)  # importlib would cost every call more than the client itself does
    return sys.modules[module]


def get_all() -> list[Client]:
    return [get(name) for name in NAMES]


def get_guests() -> list[Guest]:
    return [sys.modules[f'{__name__}.{client.NAME}'] for client in map(get, GUESTS)]


def identify(name: str | None, payload: JsonObject) -> Client:
    """Who sent a payload. `name` is from the hook command, and a hand-written one may lack it."""
    if name in NAMES and name != DEFAULT:
        return get(name)
    if guest := _find_guest(payload):
        return guest
    if name == DEFAULT:
        return get(name)
    for client in get_all():
        if client.NAME != DEFAULT and client.recognises(payload):
            return client
    return get(DEFAULT)


def _find_guest(payload: JsonObject) -> Client | None:
    """A variable may be inherited, so it counts only if the payload tells nothing."""
    for name, (key, _) in GUESTS.items():
        if key in payload and get(name).recognises(payload):
            return get(name)
    for name, (_, variable) in GUESTS.items():
        if 'hook_event_name' not in payload and variable in os.environ:
            return get(name)
    return None


def started_by(program: str) -> str | None:
    name, _, _version = os.path.basename(program).partition('@')
    return PROGRAMS.get(name.removesuffix('.exe').removesuffix('.cmd'))


def may_hold_switches(path: str) -> bool:
    return path.replace(os.sep, '/').endswith(SWITCH_FILES) or SWITCH_FOLDER in path


def user_variable(name: str) -> str:
    variable, _, _ = _USER_FILES[name]
    return variable


def user_folder(name: str) -> str:
    variable, default, _ = _USER_FILES[name]
    return layout.xdg_folder(variable, default)


def user_files(name: str) -> list[str]:
    *_, paths = _USER_FILES[name]
    return [os.path.join(user_folder(name), path) for path in paths]


def user_config(name: str) -> str:
    return user_files(name)[-1]


def guarded_files() -> list[str]:
    return [path for paths in (*GUARDED_FILES.values(), GUARDED_SETTINGS) for path in paths]


def holds_instructions(path: str) -> bool:
    """Whether some client shows this file to its model as standing instructions."""
    path = f'/{path}'
    if path.endswith(INSTRUCTION_FILES):
        return True
    return path.endswith(('.md', '.mdc')) and any(each in path for each in INSTRUCTION_FOLDERS)
