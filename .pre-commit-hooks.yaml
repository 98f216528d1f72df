# Written by `python -m testing.generate`, from fdd_hooks/setup/hook_ids.py.
- id: fdd-all
  name: fdd
  description: The work of every other id at the cost of one. Honours SKIP of any of them.
  entry: fdd-hooks hook fdd-all
  language: python
  always_run: true
  verbose: true
  require_serial: true
  stages: [pre-commit, pre-merge-commit, commit-msg, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
- id: fdd-protect
  name: fdd protected files
  description: These files must not be created, changed, deleted or read.
  entry: fdd-hooks hook fdd-protect
  language: python
  always_run: true
  verbose: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
- id: fdd-change
  name: fdd required changes and commands
  description: A change to these files needs a companion change or a passing command.
  entry: fdd-hooks hook fdd-change
  language: python
  always_run: true
  verbose: true
  require_serial: true
  stages: [pre-commit, pre-merge-commit, commit-msg, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
- id: fdd-command
  name: fdd forbidden commands
  description: This command is never run, by an agent or in a script.
  entry: fdd-hooks hook fdd-command
  language: python
  always_run: true
  verbose: true
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
- id: fdd-ai-context
  name: fdd notes on changed files
  description: Whoever touches these files gets a note.
  entry: fdd-hooks hook fdd-ai-context
  language: python
  always_run: true
  verbose: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
- id: fdd-external
  name: fdd other tools' checks
  description: Another tool's check stays switched on.
  entry: fdd-hooks hook fdd-external
  language: python
  always_run: true
  verbose: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
- id: fdd-content
  name: fdd forbidden and required text
  description: Files are free of forbidden text, or have required text.
  entry: fdd-hooks hook fdd-content
  language: python
  always_run: true
  verbose: true
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
- id: fdd-syntax
  name: fdd forbidden code
  description: No code has this shape, however it is laid out.
  entry: fdd-hooks hook fdd-syntax
  language: python
  always_run: true
  verbose: true
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
- id: fdd-size
  name: fdd file sizes
  description: No file passes this limit, and one that is past it in the base does not grow.
  entry: fdd-hooks hook fdd-size
  language: python
  always_run: true
  verbose: true
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
- id: fdd-branch
  name: fdd branch rules
  description: These branches take no direct work.
  entry: fdd-hooks hook fdd-branch
  language: python
  always_run: true
  verbose: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0
- id: fdd-commit-message
  name: fdd commit messages
  description: Commit messages are free of forbidden text, or have required text.
  entry: fdd-hooks hook fdd-commit-message
  language: python
  always_run: true
  verbose: true
  require_serial: true
  stages: [pre-commit, pre-merge-commit, commit-msg, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
- id: fdd-tool
  name: fdd tool calls
  description: An agent never makes this call of an MCP, web or other tool.
  entry: fdd-hooks hook fdd-tool
  language: python
  always_run: true
  verbose: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0
- id: fdd-pull-request
  name: fdd pull requests
  description: A pull request's title, body or labels lack forbidden text, or have required text.
  entry: fdd-hooks hook fdd-pull-request
  language: python
  always_run: true
  verbose: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
- id: fdd-validate
  name: fdd pits and config
  description: Checks every pit, its examples and the config.
  entry: fdd-hooks hook fdd-validate
  language: python
  always_run: true
  verbose: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
- id: fdd-generate
  name: fdd agent configs
  description: Rewrites stale agent configs, and fails when it did.
  entry: fdd-hooks hook fdd-generate
  language: python
  always_run: true
  verbose: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
