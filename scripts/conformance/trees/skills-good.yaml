# A well-kept repository of agent skills.
files:
  .claude-plugin/plugin.json: |
    { "version": "1.0.0", "license": "(MIT AND CC-BY-SA-4.0)" }
  .envrc: |
    git config core.hooksPath .husky
  .github/PULL_REQUEST_TEMPLATE/skill.md: |
    Which skill?
  .husky/pre-commit: |
    npm test
  AGENTS.md: |
    # Project
    Last updated 2026-01-01. Last verified 2026-01-01.
    ## Setup
    Start with the [guide](docs/guide.md#start), and see `skills`.
    ## Commands
    ```bash
    npm test
    ```
    ## Architecture
    ## Development
    ## Testing
    ## File Map
    | skills | one folder each |
    ## Golden Samples
    ## Utilities
    ## Heuristics
    ## Constraints
  LICENSE-MIT: |
    Netresearch DTT GmbH
  composer.json: |
    {
      "type": "ai-agent-skill",
      "license": "(MIT AND CC-BY-SA-4.0)",
      "require": { "netresearch/composer-agent-skill-plugin": "*" }
    }
  composer.lock: |
    {}
  docs/guide.md: |
    # Start
  hooks/session-end.json: |
    { "hooks": {} }
  mcp.json: |
    { "version": "1.0.0" }
  skills/retro/SKILL.md: |
    ---
    name: retro
    description: Use when a session ends.
    allowed-tools: Bash(git:*)
    ---
    List what went well.
  skills/retro/scripts/find-installed-skills.sh: |
    for skill in skills/*/; do echo "$skill"; done
git:
  - [config, user.signingkey, placeholder]
