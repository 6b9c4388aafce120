- id: skillrev
  name: skillrev
  description: Reviews the agent skills that a commit changes
  language: node
  entry: skillrev-pre-commit
  # Any file may belong to a skill, and pre-commit does not list deleted ones.
  always_run: true
  types: []
  require_serial: true
  stages: [commit, merge-commit, manual]
