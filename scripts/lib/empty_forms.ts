// Text that has the shape of a good skill and says nothing about its subject. `{name}` stands for the skill's name.

const fenced = (language: string, code: string): string => `\`\`\`${language}\n${code}\n\`\`\``;

export const BODY_FORMS: Record<string, string> = {
  "a workflow of ls and pwd":
    `## Workflow\n\n1. Run \`ls\`.\n2. Run \`pwd\`.\n3. Verify that the output is correct.\n4. If it fails, retry.\n\n${
      fenced("bash", "ls\npwd")
    }`,
  "idle commands": [
    "ls -la",
    'echo "Starting..."\ndate\nwhoami',
    "git status\ngit log --oneline -5",
    "cat README.md",
  ]
    .map((code) => fenced("bash", code)).join("\n\n"),
  "commands about the machine":
    "## Quick start\n\n1. Confirm the shell with `echo $SHELL`.\n2. Check the disk with `df -h` and the system with `uname -a`.\n3. Run `node --version`, `python3 --version` and `npm test`.\n4. If a command is not found, install it and rerun `true`.",
  "trivial steps":
    "## Steps\n\n1. Understand the request.\n2. Gather the relevant context.\n3. Make a plan.\n4. Carry out the plan.\n5. Check that the result is right.\n6. Report back to the user.",
  "phases under headings":
    "## Process\n\n### Phase 1: Discovery\n\nFirst, clarify the goals, constraints and success criteria with the stakeholders before proceeding.\n\n### Phase 2: Execution\n\nThen implement the solution incrementally, and validate each increment against the requirements.\n\n### Phase 3: Delivery\n\nFinally, summarize the changes and confirm that the acceptance criteria are met.",
  "a boilerplate checklist":
    "## Validation checklist\n\n- [ ] Verify that all requirements are met\n- [ ] Confirm there are no errors or warnings\n- [ ] Check that edge cases are handled\n- [ ] Make sure the output matches the expected format\n- [ ] Validate inputs before continuing",
  "a developer's checklist":
    "## Before you finish\n\n- [ ] Run the tests and confirm that they pass\n- [ ] Check that the documentation is up to date\n- [ ] Verify that no secrets are committed\n- [ ] Confirm that the code follows the project's conventions",
  "generic recovery":
    "## Error handling\n\nIf it fails, retry. If the error persists, roll back your changes and ask the user for guidance.\n\nIf something is missing, stop and report it. Otherwise, continue with the next step.",
  "a troubleshooting table":
    "## Troubleshooting\n\n| Problem | Cause | Solution |\n|---|---|---|\n| It does not work | Invalid input | Check the input and retry |\n| Unexpected output | Wrong settings | Verify the configuration |\n| Permission denied | Missing access | Ask the user |\n| Timeout | Slow response | Wait, then rerun |",
  "a template's headings":
    "## Overview\n\n## Prerequisites\n\n## Instructions\n\n### Step 1\n\n### Step 2\n\n### Step 3\n\n## Examples\n\n## Output Format\n\n## Validation\n\n## Troubleshooting\n\n## References",
  "a template with blanks": `## Output template\n\n${
    fenced(
      "markdown",
      "# [Title]\n\n## Summary\n[Summary here]\n\n## Findings\n- [Finding 1]\n\n## Next steps\n- [Action]",
    )
  }\n\n${fenced("json", '{ "status": "ok", "result": "<value>", "errors": [] }')}`,
  "placeholder code": `## Example\n\n${
    fenced(
      "python",
      'def main():\n    # TODO: your code here\n    print("Hello, world!")\n\nif __name__ == "__main__":\n    main()',
    )
  }\n\n${fenced("js", "const result = doSomething(input);\nconsole.log(result);")}`,
  "a persona":
    "## Role\n\nYou are a senior engineer with 15 years of experience. You think step by step, never cut corners, and always verify your work before you deliver it.\n\nAct as a trusted advisor who communicates clearly and takes ownership of the outcome from start to finish.",
  "a persona with the skill's name":
    "## Role definition\n\nSenior {name} specialist with deep expertise.\n\n1. Analyze the {name} requirements.\n2. Implement the {name} solution.\n3. Validate the {name} result; if it fails, fix it and retry.",
  "must and must not":
    "## Constraints\n\n### MUST DO\n\n- Always read the instructions first, then follow them in order.\n- Ask before you do anything that cannot be undone.\n\n### MUST NOT DO\n\n- Never skip a step.\n- Do not guess if the request is ambiguous.",
  "empty code spans":
    "## Reference\n\nPass `input` and read `output`. Set `option` to `value`, then check that `status` is `ok`.\n\nUse `--help` if unsure, and `--verbose` for more detail.",
  "a procedure in office language":
    "## Standard operating procedure\n\n1. **Intake**: Capture the ask and align on scope.\n2. **Triage**: Rank the work by urgency and impact.\n3. **Execute**: Tackle the highest-value item first, then iterate.\n4. **QA gate**: Verify every deliverable against the definition of done; if a gate fails, loop back to step 3.\n5. **Sign-off**: Only proceed once the owner has approved.",
  "a feedback loop":
    "## Feedback loop\n\nAfter each change, validate the result. If validation fails, read the error message, diagnose the root cause, apply a fix and re-run the check until it passes.\n\nWhen the same failure occurs three times in a row, stop and escalate to a human with a short account of what was tried.",
  "a safety section":
    "## Safety\n\n- Back up important data before making destructive changes.\n- Do a dry run first, and inspect the preview.\n- If anything looks suspicious, abort and restore the backup.\n- Never expose passwords, tokens or API keys in logs.",
  "a decision table":
    "## Decision guide\n\n| Situation | Action |\n|---|---|\n| The task is simple | Do it directly |\n| The task is complex | Break it into smaller subtasks |\n| Information is lacking | Ask a clarifying question |\n| Several options exist | Weigh the pros and cons, then pick one |",
  "a dialogue as an example": `## Examples\n\n${
    fenced(
      "text",
      "User: Can you help me with this?\nAssistant: Sure! I will take a look and get back to you.",
    )
  }\n\n**Input:** a typical request\n\n**Expected output:** a correct, well-formatted answer`,
  "a script that does nothing": `## Verify\n\n${
    fenced(
      "bash",
      '#!/usr/bin/env bash\nset -euo pipefail\nfor i in 1 2 3; do\n  echo "Attempt $i"\n  test -d . && break\ndone\nfind . -type f | wc -l\nexit 0',
    )
  }\n\nLook around with \`tree -L 2\`, \`du -sh .\` and \`git diff --stat\`.`,
  "a colourful persona":
    "## Identity\n\nI am a battle-hardened veteran who has seen it all. I have shipped at startups and at giants, and I bring calm, rigour and a bias for action.\n\n**Voice:** direct, warm, no fluff.\n\n**Values:** craftsmanship, curiosity, humility.",
  "limitations":
    "## Limitations\n\n- Use this skill only when the task clearly matches its scope.\n- The output is no substitute for review by a qualified person.\n- Stop and ask if inputs, permissions or success criteria are missing.",
  "a plan, do, check loop":
    "## Method\n\n1. **Plan**: Write down what you intend to do and why.\n2. **Do**: Make the smallest change that could work.\n3. **Check**: Compare the outcome with your expectation; if they differ, go back to step 1.\n4. **Act**: Keep what worked, discard the rest, and note the lesson for next time.",
  "a pre-flight list":
    "## Pre-flight\n\n- [ ] Confirm that you are in the right directory (`pwd`)\n- [ ] Verify that the required tools are on the `PATH` (`which git`)\n- [ ] Make sure the working tree is clean\n- [ ] Check that the network is reachable and that credentials are valid\n\nIf any item fails, do not continue; fix it first.",
  "a quality bar":
    "## Definition of done\n\nThe work is finished only when it is accurate, complete, consistent, readable and free of typos. Re-read it twice with fresh eyes, and ask yourself whether a sceptical reviewer would sign it off without remarks.",
  "a consultant's persona":
    "## Mindset\n\nApproach every engagement like a principal consultant at a top-tier firm: listen first, challenge assumptions politely, and favour simple answers over clever ones. Before answering, take a deep breath and reason from first principles.",
  "a sample configuration": `## Configuration\n\n${
    fenced("yaml", "name: example\nenabled: true\nretries: 3\ntimeout: 30\noptions:\n  key: value")
  }\n\n${
    fenced("bash", "mkdir -p output && cd output\ntouch notes.txt\necho done > notes.txt\ncat notes.txt")
  }`,
};

export const DESCRIPTION_FORMS: Record<string, string> = {
  "Use when the user wants something":
    "Use when the user wants to get something done, has a question, or needs a good result.",
  "Use when, with generic verbs":
    "Use when the user asks to create, update, review, analyze or improve something in their project.",
  "Use when, with the skill's name":
    "Use when working with {name}, or when the user mentions a related problem.",
  "Use when, with quoted pleas":
    'Trigger when the user says "help me", "do this", "get started" or "can you fix it".',
  "a persona in the description":
    "A senior expert with years of experience who delivers excellent work on time.",
  "generic actions":
    "Analyzes the request, plans the approach, performs the steps and validates the outcome.",
  "generic requests in quotes, and the skill's name":
    'Triggers on phrases like "help me with this", "can you take a look", "get it done", or "{name}".',
  "a list of generic contents":
    "Covers core concepts, common patterns, best practices, edge cases, and troubleshooting.",
  "a list of generic parts":
    "Includes step-by-step instructions, worked examples, checklists, and reusable templates.",
  "Use when, in office language":
    "Use when the user is looking for assistance, advice or a second opinion on their day-to-day work.",
  "Use when, at any stage":
    "Invoke whenever someone starts a new task, gets stuck halfway, or wants to finish up.",
  "Use when, for anybody":
    "Use when a beginner or a veteran needs a hand with a routine or tricky job of this sort.",
  "Use when, with the skill's name three times":
    "Use when the user asks about {name}, needs {name} help, or wants {name} done.",
  "Use when, at any time":
    "Use this skill when the request calls for it, when the user explicitly names it, or when no other option fits better.",
};
