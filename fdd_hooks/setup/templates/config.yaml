# Settings for fdd-hooks. The rules themselves are in pits/. Every setting below is optional.
version: 1

# Ask the person before an agent skips the git hooks or changes a pit or a hook config.
# guard_self: true

# Deny an agent's calls, rather than let them pass, until the pinned fdd-hooks is installed.
# required: false

# Log each finding in the git directory, for `fdd log` and `fdd stats`.
# log: true

# Long-lived branches besides the default one. Work is judged against the nearest of them.
# bases: [develop, 'release/*']

# Your own programs that run their arguments, so that rules see the command behind them.
# wrappers: [with-env]

# Where this repository differs from a pack: `action` (off, warn, ask, block), `exclude` or `gates`.
# overrides:
#   git-safety/no-force-push: {action: warn, reason: We rebase shared branches.}
#   honest-tests/*: {action: warn, until: 2030-12-31, reason: A trial of the whole pack.}

# limits:
#   max_pitfalls_in_context: 5   # notes in one reply to an agent; the rest come with the next
#   command_timeout: 300         # seconds for each `must_run` command

# Your own programs, run on an agent's events. Each gets the event as JSON on standard input.
# hooks:
#   - name: issue-sync
#     events: [tool.call.before]
#     when: {command: '^git commit\b'}
#     command: scripts/check-sync
