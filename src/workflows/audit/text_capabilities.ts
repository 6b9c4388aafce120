// The part of the text report that says what each skill can do.
import { groupBy, sum } from "../../core/collections.ts";
import { ancestorsOf, below, isWithin } from "../../core/paths.ts";
import {
  type Capability,
  CAPABILITY_KINDS,
  type CapabilityKind,
} from "../../kinds/skill/capabilities/capability.ts";
import { table } from "../../report/table.ts";
import { plain, titled } from "../../report/terminal.ts";
import { clip, listSome, plural } from "../../text/strings.ts";
import { FLEXIBLE, shortPath, type TextView } from "./text_blocks.ts";
import { KIND_LABELS, labelOf, type ListedItem, NOT_READ } from "./wording.ts";

const MOST_PER_KIND = 4;
/** The rows that the overview shares out among the kinds. */
const OVERVIEW_ROWS = 20;
/** Most skills with code have these, so they say the least. */
const FEWER_ROWS: Partial<Record<CapabilityKind, number>> = { script: 1, installs: 4 };

/** One skill's capabilities, each with its file and line. */
export function details(view: TextView, item: ListedItem, mostPerKind = MOST_PER_KIND): string[] {
  const { screen, all } = view;
  const valueOf = ({ value }: Capability): string => plain(all ? value : clip(value, 100));
  // A script's value is its place.
  const placeOf = ({ kind, path, line }: Capability): string =>
    kind === "script" ? "" : `${fromFolder(item.path === "." ? "" : item.path, path)}:${line}`;
  const rows = CAPABILITY_KINDS.flatMap((kind) => {
    const some = item.capabilities.filter((one) => one.kind === kind);
    const shown = all || some.length <= mostPerKind + 1 ? some : some.slice(0, mostPerKind);
    const rest = some.slice(shown.length).map(valueOf);
    return [
      ...shown.map((
        one,
        at,
      ) => [at === 0 ? KIND_LABELS[kind] : "", valueOf(one), screen.paint("dim", plain(placeOf(one)))]),
      ...rest.length > 0 ? [["", `also ${listSome(rest, 2)}`, ""]] : [],
    ];
  });
  const where = [item.note, shortPath(view, item.path)].filter(Boolean).join(", ");
  const nothing = item.note === NOT_READ ? "What it can do is not known." : "Its text shows no capability.";
  const lines = rows.length > 0 ? table(screen, [{}, FLEXIBLE, FLEXIBLE], rows) : [`  ${nothing}`];
  return titled(screen, plain(`${item.name} (${where})`), lines);
}

/** A plugin's marketplace may lie above it. */
function fromFolder(folder: string, path: string): string {
  return isWithin(folder, path) ? below(folder, path) : path;
}

interface Holder {
  label: string;
  values: string[];
}

/** For each kind, a row for each skill that has it. */
export function overview({ screen }: TextView, items: readonly ListedItem[]): string[] {
  const copies = [...groupBy(items, ({ name, note }) => `${note === "plugin"} ${name}`).values()];
  const kinds = CAPABILITY_KINDS.map((kind) => ({ kind, holders: holdersOf(kind, copies) }));
  let rowsPerKind = OVERVIEW_ROWS;
  const mostRowsOf = (kind: CapabilityKind): number => Math.min(rowsPerKind, FEWER_ROWS[kind] ?? Infinity);
  const height = (): number =>
    sum(kinds.map(({ kind, holders }) => Math.min(holders.length, mostRowsOf(kind))));
  while (height() > OVERVIEW_ROWS) rowsPerKind--;
  const rows = kinds.flatMap(({ kind, holders }) =>
    rowsOf(holders, mostRowsOf(kind)).map((
      cells,
      at,
    ) => [at === 0 ? KIND_LABELS[kind] : "", ...cells.map(plain)])
  );
  const title = "Capabilities (--all shows each with its file and line)";
  return titled(screen, title, table(screen, [{}, FLEXIBLE, FLEXIBLE], rows));
}

/** Copies of a skill count as one. Those that have the most come first. */
function holdersOf(kind: CapabilityKind, skills: readonly ListedItem[][]): Holder[] {
  const holders = skills.flatMap((copies) => {
    const having = copies.filter(({ capabilities }) => capabilities.some((one) => one.kind === kind));
    if (having.length === 0) return [];
    const values = new Set(
      having.flatMap(({ capabilities }) => capabilities.filter((one) => one.kind === kind)).map(({ value }) =>
        value
      ),
    );
    const isImplied = (path: string): boolean =>
      kind === "writes_outside" && ancestorsOf(path).some((up) => values.has(up));
    const label = labelOf(having.find(({ note }) => note === undefined) ?? having[0]!);
    return [{ label, values: [...values].filter((value) => !isImplied(value)) }];
  });
  return holders.sort((a, b) => b.values.length - a.values.length);
}

function rowsOf(holders: readonly Holder[], most: number): string[][] {
  const shown = holders.length <= most ? holders : holders.slice(0, most - 1);
  const rows = shown.map((
    { label, values },
  ) => [label, listSome(values.map((value) => clip(value, 60)), MOST_PER_KIND)]);
  const others = holders.slice(shown.length).map(({ label }) => label);
  if (others.length === 0) return rows;
  return [...rows, [plural(others.length, rows.length > 0 ? "other" : "skill"), `in ${listSome(others, 4)}`]];
}
