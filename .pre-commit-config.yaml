repos:
  - repo: local
    hooks:
      - id: fdd-all
        name: fdd
        entry: sh .fdd/launch.sh fdd hook fdd-all
        language: system
        always_run: true
        verbose: true
        require_serial: true
        stages: [pre-commit, pre-merge-commit, commit-msg, pre-push, manual]
        minimum_pre_commit_version: 3.2.0
