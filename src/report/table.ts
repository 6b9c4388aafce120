import Table from "cli-table3";
import type { Screen } from "./terminal.ts";

export interface Column {
  align?: "left" | "right";
  /** Gives up width, by wrapping, when the screen is narrow. */
  flexible?: boolean;
}

const BORDER_PARTS = "top top-mid top-left top-right bottom bottom-mid bottom-left bottom-right " +
  "left left-mid mid mid-mid right right-mid";
const NO_BORDERS = { ...Object.fromEntries(BORDER_PARTS.split(" ").map((part) => [part, ""])), middle: " " };
const INDENT = "  ";
const NARROWEST = 12;

/** Aligned columns without borders. Cells must be plain already; they may be painted. */
export function table(screen: Screen, columns: readonly Column[], rows: readonly string[][]): string[] {
  if (rows.length === 0) return [];
  const render = (widths: (number | null)[]): InstanceType<typeof Table> & { lines: string[] } => {
    const layout = new Table({
      chars: NO_BORDERS,
      style: { "padding-left": 0, "padding-right": 1, head: [], border: [] },
      colAligns: columns.map((column) => column.align ?? "left"),
      colWidths: widths,
      wordWrap: true,
    });
    layout.push(...rows.map((row) => row.map((cell, at) => breakLongWords(cell, widths[at]))));
    return Object.assign(layout, { lines: layout.toString().split("\n") });
  };
  const natural = render([]);
  const widths = natural.options.colWidths.map(Number);
  let excess = INDENT.length + widths.reduce((total, width) => total + width + 1, 0) - 2 - screen.width;
  if (excess <= 0) return finish(natural.lines);
  for (; excess > 0; excess--) {
    const shrinkable = widths.map((width, at) => columns[at]?.flexible && width > NARROWEST ? width : 0);
    if (Math.max(...shrinkable) > 0) widths[shrinkable.indexOf(Math.max(...shrinkable))]!--;
  }
  return finish(render(widths).lines);
}

/** The library would cut off a word that is wider than its column. */
function breakLongWords(cell: string, width: number | null | undefined): string {
  if (!width || cell.includes("\x1b")) return cell;
  return cell.replace(new RegExp(`\\S{${width - 1}}(?=\\S)`, "gu"), "$& ");
}

function finish(lines: readonly string[]): string[] {
  return lines.map((line) => (INDENT + line).trimEnd());
}
