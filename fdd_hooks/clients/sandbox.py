"""The variables by which a hook can prepare the commands in Claude Code's sandbox."""

# For a hook at a session's start: a file whose shell code runs before each of the agent's commands.
SHELL_SETUP = 'CLAUDE_ENV_FILE'
# Set for the commands that run in the sandbox.
INSIDE = 'SANDBOX_RUNTIME'
