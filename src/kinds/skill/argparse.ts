// What a Python script's command line accepts, as far as its text shows.

export interface CommandLine {
  takesOption(option: string): boolean;
  /** True for any word unless a subcommand has to come first. */
  takesFirstWord(word: string): boolean;
}

/** With any of these, a script takes more than it spells out. */
const TAKES_MORE =
  /parse_known|parse_intermixed|REMAINDER|\bparents ?=|fromfile_prefix|\bsys\.argv\b(?!\) ?[=<>])|\badd_(?:argument|parser)\((?!\s*["'][\w-]+["']\s*[,)])/;
const HANDS_ON_PARSER = /\b(\w{1,60})\((?:\w{1,30}=)?(?:\w{0,30}(?:parser|group|sub)s?|ap|p)[,)]/g;
const MAY_ADD_OPTIONS = /add|arg|opt|flag|parser|regist|config|setup/i;
const MOST_OPTIONS = 500;
const POSITIONAL = /\badd_argument\(\s*["']\w/;
const OPTION = /["'](--[\w-]+)["']/g;

/** Undefined unless the script uses `argparse`, and itself declares all that it takes. */
export function commandLineOf(script: string): CommandLine | undefined {
  if (!/\bArgumentParser\(/.test(script) || !script.includes(".parse_args(")) return undefined;
  if (TAKES_MORE.test(script)) return undefined;
  const defined = new Set(Array.from(script.matchAll(/\bdef (\w+)/g), ([, name]) => name));
  const helpers = Array.from(script.matchAll(HANDS_ON_PARSER), ([, name]) => name!);
  if (helpers.some((name) => MAY_ADD_OPTIONS.test(name) && !defined.has(name))) return undefined;

  const declared = Array.from(script.matchAll(OPTION), ([, option]) => option!);
  if (declared.length > MOST_OPTIONS) return undefined;
  const negated = script.includes("BooleanOptionalAction")
    ? declared.map((one) => `--no-${one.slice(2)}`)
    : [];
  const options = ["--help", ...declared, ...negated];
  const subcommandsAt = script.indexOf(".add_subparsers(");
  const startsWithSubcommand = subcommandsAt >= 0 && !POSITIONAL.test(script.slice(0, subcommandsAt));
  return {
    // argparse takes the start of an option for the whole.
    takesOption: (option) => options.some((one) => one.startsWith(option)),
    takesFirstWord: (word) =>
      !startsWithSubcommand || script.includes(`"${word}"`) || script.includes(`'${word}'`),
  };
}
