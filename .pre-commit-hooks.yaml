# always_run: a commit that only deletes files hands a hook no names.
# verbose: pre-commit would drop the warnings of a hook that passes.
# require_serial: one process judges the change, however many files it has.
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
  description: Fails on a denied create, update or delete.
  entry: fdd-hooks hook fdd-protect
  language: python
  always_run: true
  verbose: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
- id: fdd-change
  name: fdd duties of a change
  description: Reminds, or fails on a missing companion change or a failing command.
  entry: fdd-hooks hook fdd-change
  language: python
  always_run: true
  verbose: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
- id: fdd-command
  name: fdd ruled-out commands
  description: Fails on a ruled-out command in scripts, Makefiles, Dockerfiles and workflows.
  entry: fdd-hooks hook fdd-command
  language: python
  always_run: true
  verbose: true
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
- id: fdd-ai-context
  name: fdd notes on changed files
  description: Prints the notes on the changed files.
  entry: fdd-hooks hook fdd-ai-context
  language: python
  always_run: true
  verbose: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
- id: fdd-external
  name: fdd other tools' checks
  description: Fails when a check that a pit relies on is gone or switched off.
  entry: fdd-hooks hook fdd-external
  language: python
  always_run: true
  verbose: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
- id: fdd-content
  name: fdd forbidden and required text
  description: Fails on forbidden text, or on a file that lacks required text.
  entry: fdd-hooks hook fdd-content
  language: python
  always_run: true
  verbose: true
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
- id: fdd-branch
  name: fdd branch rules
  description: Fails a commit on a ruled-out branch.
  entry: fdd-hooks hook fdd-branch
  language: python
  always_run: true
  verbose: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0
- id: fdd-commit-message
  name: fdd commit messages
  description: Checks the message at commit-msg, and the range's messages in CI.
  entry: fdd-hooks hook fdd-commit-message
  language: python
  always_run: true
  verbose: true
  require_serial: true
  stages: [pre-commit, pre-merge-commit, commit-msg, pre-push, manual]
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
