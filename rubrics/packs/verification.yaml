version: 1
skill_id: verification
mechanical:
  # Predicts: a default branch that no longer builds
  - id: AA-01
    type: gh_api
    endpoint: repos/{owner}/{repo}/actions/runs?branch={default_branch}&status=success&per_page=1
    json_path: any(.workflow_runs[]; now - (.updated_at | fromdateiso8601) < 86400)
    desc: CI was green on the default branch within the last day
  - id: AA-02
    type: command
    pattern: >-
      find . \( -name .git -o -name vendor -o -name node_modules \) -prune -o -type f
      \( -name '*junit*.xml' -o -name 'TEST-*.xml' -o -name '*.trx' -o -path '*/test-results/*' \)
      -mtime -1 -print -quit | grep .
    severity: warning
    desc: A test report is less than a day old
  # Predicts: a tag whose release was never published
  - id: AA-03
    type: command
    pattern: |
      tag=$(git for-each-ref --sort=-v:refname --sort=-creatordate --count=1 --format='%(refname:short)' refs/tags) || exit 1
      [ -n "$tag" ] || { echo "there is no tag"; exit 0; }
      conclusion=$(gh api "repos/{owner}/{repo}/actions/runs?branch=$(jq -rn --arg tag "$tag" '$tag | @uri')" \
        --jq '[.workflow_runs[] | select(.name | test("release"; "i"))][0] | .conclusion // .status // "absent"')
      echo "the Release run for $tag is $conclusion"
      [ "$conclusion" = success ]
    desc: The newest tag's Release workflow is green
llm_reviews:
  - id: AA-05
    domain: verification
    rubric: verification.md#claims-cite-artifacts
    desc: Each claim of `tested` or `verified` cites an artifact
