version: 1
skill_id: pre-push
llm_reviews:
  - id: PP-05
    domain: pre-push
    rubric: pre-push.md#enforcement
    severity: warning
    desc: A hook or CI enforces the tools that the project uses
