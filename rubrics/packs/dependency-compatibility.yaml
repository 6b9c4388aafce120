version: 1
skill_id: dependency-compatibility
llm_reviews:
  - id: DC-05
    domain: dependency-compatibility
    rubric: dependency-compatibility.md#calls-exist-in-every-major
    target: "{composer.json,**/*.php}"
    desc: Every call to a dependency exists in each admitted major
  - id: DC-06
    domain: dependency-compatibility
    rubric: dependency-compatibility.md#mocks-name-real-methods
    target: "{composer.json,**/*Test.php}"
    desc: Mocks name real methods
  - id: DC-07
    domain: dependency-compatibility
    rubric: dependency-compatibility.md#phpstan-ignores
    severity: warning
    desc: Each `@phpstan-ignore` and `ignoreErrors` entry is specific, needed and explained
  - id: DC-08
    domain: dependency-compatibility
    rubric: dependency-compatibility.md#assertions-catch-a-change
    target: "{composer.json,**/*Test.php}"
    severity: warning
    desc: Assertions would catch a change in the dependency
