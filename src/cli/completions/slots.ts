// What may be typed at each place of a command line, read from the tree of commands.
import type { CommandUnknownOpts, Option } from "@commander-js/extra-typings";

export interface Candidate {
  word: string;
  description: string;
}

export interface Slot {
  /**
   * A command's path and a place in it: `skillrev triage:flags`, `skillrev triage:--format` for a flag's value,
   * or `skillrev triage:0` for an argument. The shells tell subcommands and flags with a value by these keys.
   */
  key: string;
  candidates: Candidate[];
  /** Whether a file name fits too. It does wherever there is no slot. */
  files: boolean;
}

export function slotsOf(command: CommandUnknownOpts, path: string = command.name()): Slot[] {
  const help = command.createHelp();
  const options = help.visibleOptions(command);
  const subcommands = help.visibleCommands(command);
  const names = subcommands.map((sub) => ({ word: sub.name(), description: sub.description() }));
  const flags = options.flatMap((option) =>
    spellings(option).map((word) => ({ word, description: option.description }))
  );
  const values = options.filter((option) => option.required).flatMap((option) =>
    spellings(option).map((flag) => valueSlot(`${path}:${flag}`, option.argChoices))
  );
  const [first = valueSlot(`${path}:0`, []), ...later] = command.registeredArguments.map((argument, at) =>
    valueSlot(`${path}:${at}`, argument.argChoices)
  );
  const below = subcommands.flatMap((sub) =>
    command.commands.includes(sub) ? slotsOf(sub, `${path} ${sub.name()}`) : [
      // Commander's own `help`, which takes the name of a sibling.
      { key: `${path} help:flags`, candidates: [], files: false },
      { key: `${path} help:0`, candidates: names.filter(({ word }) => word !== "help"), files: false },
    ]
  );
  return [
    { key: `${path}:flags`, candidates: flags, files: false },
    ...values,
    { ...first, candidates: [...names, ...first.candidates] },
    ...later,
    ...below,
  ];
}

function spellings({ short, long }: Option): string[] {
  return [short, long].filter((flag) => flag !== undefined);
}

function valueSlot(key: string, choices: readonly string[] | undefined): Slot {
  return { key, candidates: (choices ?? []).map((word) => ({ word, description: "" })), files: !choices };
}
