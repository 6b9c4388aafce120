name: skillrev
description: Reviews agent skills, with annotations and a step summary. Offline; runs no model.
branding:
  icon: check-circle
  color: green

inputs:
  command:
    description: triage, review, assess or coherence
    default: triage
  paths:
    description: The command's arguments, one a line. For triage, folders or skill ids
    default: ""
  base:
    description: For triage and coherence, look only at what differs from this ref. Needs fetch-depth 0
    default: ""
  fail-on:
    description: Fail at or above this severity. One of error, warning, info and never
    default: error
  baseline:
    description: For triage and review, fail only on findings that this file does not hold
    default: ""
  sarif-file:
    description: Also write a SARIF report to this file
    default: ""
  working-directory:
    description: The folder to run in
    default: .

runs:
  using: composite
  steps:
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh"
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
