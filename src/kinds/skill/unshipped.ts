// The folders in which a project keeps skills and plugins that nobody installs.

/** A test's input, and what a run of evals leaves behind. */
export const FIXTURES =
  /(?:^|\/)(?:(?:_*tests?_*|evals?)\/(?:[^/]+\/)*_*fixtures?_*|(?<!(?:skills|plugins)\/)fixtures(?=\/[^/]+\/(?:SKILL\.md$|\.|(?:skills|agents|commands|hooks)\/))|(?<!skills\/)(?:testdata|evals?\/(?:baselines?|files)|(?:evals?|bench(?:marks?)?)[-_/](?:results|runs))|[\w-]+-(?:workspace|evals)\/(?:iteration-\d+|(?:old-)?skill-snapshot[\w-]*))\//;
export const RETIRED = /(?:^|\/)[._]?(?:archived?|backups|deprecated)\//;
export const TRANSLATION = /^docs?\/[a-z]{2}(?:[-_][A-Za-z]{2,4})?\//;
