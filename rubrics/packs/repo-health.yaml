version: 1
skill_id: repo-health
llm_reviews:
  - id: RH-01
    domain: repo-health
    rubric: repo-health.md#badge-order
    target: README*
    severity: info
    desc: README badges run from CI through security and standards to the registry
  - id: RH-02
    domain: repo-health
    rubric: repo-health.md#readme-sections
    target: README*
    severity: warning
    desc: The README covers installation, configuration, usage, development and the licence
  - id: RH-03
    domain: repo-health
    rubric: repo-health.md#agentsmd-accuracy
    severity: warning
    desc: AGENTS.md is true to the files, commands and counts
