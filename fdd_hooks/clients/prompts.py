"""What the clients put around a person's words, and what else arrives as a prompt."""

from __future__ import annotations

from fdd_hooks import clients
from fdd_hooks.support import files

_ALLOW = 'fdd allow'
_LONGEST_START = 1000
_LONGEST_NEAR_MISS = 80

# How the prompts start that a client writes, or passes on from another agent.
_NOTICES = (
    *('<task-notification', '<system_notification', '<subagent_notification'),
    *('<teammate-message', '<cross-session-message', '<agent-message', '<channel '),
    *('<local-command-', '<bash-stdout>', 'Another Claude session sent a message'),
    *('# Autonomous loop', '# /loop tick', '[Scheduled prompt', 'Stop hook feedback:'),
    *('This session is being continued from a previous', 'System: Potential loop detected'),
)
# The tags of context that comes before the person's words.
_CONTEXT_TAGS = ('hook_context', 'system-reminder', 'ide_opened_file', 'ide_selection')
_CODEX_CONTEXT = '# Context from my IDE setup:'
_CODEX_REQUEST = '## My request for Codex:'
_GEMINI_ATTACHMENTS = '--- Content from referenced files ---'

# What each client sets for the agent's commands, and not for its hooks.
SHELL_VARIABLES = {
    'claude': 'CLAUDE_CODE_EXECPATH',
    'gemini': 'GEMINI_CLI',
    'codex': 'CODEX_THREAD_ID',
    'copilot': 'COPILOT_AGENT_SESSION_ID',
    'cursor': 'CURSOR_AGENT',
    'opencode': 'OPENCODE_SESSION_ID',
}
PROGRAMS = (*clients.PROGRAMS, 'cursor-agent')
# After one of these first words, none of those programs takes a prompt.
CHORES = (
    *('--version', '-v', '--help', '-h', 'doctor', 'update', 'login', 'auth', 'config'),
    *('mcp', 'plugin', 'plugins', 'extensions'),
)
SERVER_ROUTES = ('/session/ses_', '/tui/')  # OpenCode's, which take a prompt
SCHEDULE_FILE = '.claude/scheduled_tasks.json'


def persons_part(prompt: str) -> str | None:
    """None if it has none."""
    words = prompt.removeprefix('\ufeff').lstrip()
    has_context = False
    for _ in _CONTEXT_TAGS:
        tag = next((tag for tag in _CONTEXT_TAGS if words.startswith(f'<{tag}>')), None)
        if tag is None:
            break
        # The last, since the context may quote a file that has such a tag.
        _, _, after = words.rpartition(f'</{tag}>')
        words, has_context = after.lstrip(), True
    if words.startswith(_NOTICES) or (has_context and not words):
        return None
    if words.startswith(_CODEX_CONTEXT):
        _, _, words = words.rpartition(_CODEX_REQUEST)
    words, _, _ = words.partition(_GEMINI_ATTACHMENTS)
    return words.strip()


def says_allow(words: str) -> bool:
    return _first_line(words) == _ALLOW


def names_allow(words: str) -> bool:
    """As `says_allow`, or a near miss such as "OK, FDD allow."."""
    return _ALLOW in ' '.join(words[:_LONGEST_NEAR_MISS].casefold().split())


def fingerprint(words: str) -> str:
    """Of the first line, as some clients requote a text or add to its end."""
    unquoted = _first_line(words).replace('\\', '').replace('"', '')
    return files.digest(' '.join(unquoted.split()))


def _first_line(words: str) -> str:
    """A terminal may send a line break as a lone CR."""
    first_line, _, _ = words.lstrip().partition('\n')
    first_line, _, _ = first_line.partition('\r')
    return first_line.rstrip()[:_LONGEST_START]
