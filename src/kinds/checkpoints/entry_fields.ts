// Reads the fields of one entry by type, and keeps the remarks on them.
import { nearMiss } from "../../text/nearest.ts";
import { quoted } from "../../text/secrets.ts";
import type { YamlDocument, YamlPath } from "../../text/yaml.ts";
import type { Correction, ListName, Remark } from "./checkpoint.ts";

export interface RawEntry {
  fields: Record<string, unknown>;
  list: ListName;
  index: number;
  spanOf: YamlDocument["spanOf"];
  blockScalars(): ReadonlySet<unknown>;
}

/** A remark on the field `key`, or else on the whole entry. */
type FieldRemark = Pick<Remark, "rule" | "severity" | "message" | "hint" | "correction"> & { key?: string };

type Rename = (key: string, name: string | undefined, safe: boolean) => Correction | undefined;

/**
 * Makes fixes that rename a key. No fix uses a name that is taken, because a repeated key would break the
 * file.
 */
export function renamer(fields: Record<string, unknown>, parent: YamlPath): Rename {
  const offered = new Set<string>();
  return (key, name, safe) => {
    if (name === undefined || Object.hasOwn(fields, name) || offered.has(name)) return undefined;
    offered.add(name);
    return { path: [...parent, key], name, safe };
  };
}

/** Thrown when the entry cannot be run as it is written. */
export class UnusableEntry extends Error {
  constructor(readonly remark: FieldRemark) {
    super(remark.message);
  }
}

export class EntryFields {
  readonly id: string;
  readonly path: YamlPath;
  readonly rename: Rename;
  readonly remarks: Remark[] = [];
  /** The keys that have an effect on this entry, as far as it has been read. */
  readonly used: Set<string>;

  constructor(readonly raw: RawEntry, alwaysUsed: readonly string[]) {
    this.id = this.text("id") ?? `${raw.list}[${raw.index}]`;
    this.path = [raw.list, raw.index];
    this.rename = renamer(raw.fields, this.path);
    this.used = new Set(alwaysUsed);
  }

  remark({ key, ...remark }: FieldRemark): void {
    const path = key === undefined ? this.path : [...this.path, key];
    this.remarks.push({ ...remark, line: this.raw.spanOf(path).line, path, id: this.id });
  }

  /** The error for a field that must be there. If a key looks like a misspelling of it, that is corrected. */
  missing(name: string, hint = `Add ${name}`): UnusableEntry {
    const misspelt = Object.keys(this.raw.fields).find((key) => nearMiss(key, [name]));
    const correction = misspelt === undefined ? undefined : this.rename(misspelt, name, false);
    return new UnusableEntry({ rule: "missing_field", message: `It has no ${name}`, hint, correction });
  }

  /** Undefined for anything but a text that is not empty. */
  text(key: string): string | undefined {
    const value = this.raw.fields[key];
    return typeof value === "string" && value !== "" ? value : undefined;
  }

  required(name: string, ...oldSpellings: string[]): string {
    const key = [name, ...oldSpellings].find((candidate) => this.raw.fields[candidate]) ?? name;
    const value = this.optional(key);
    if (value === undefined) throw this.missing(name);
    if (!Object.hasOwn(this.raw.fields, name)) this.used.add(name);
    if (key !== name) {
      this.remark({
        rule: "old_spelling",
        key,
        message: `${key} is an old spelling of ${name}`,
        hint: `Rename it to ${name}`,
        correction: this.rename(key, name, true),
      });
    }
    return value;
  }

  optional(key: string): string | undefined {
    this.used.add(key);
    const value = this.raw.fields[key];
    if (typeof value === "object" && value !== null) {
      throw wrongType(key, "not a text", "Put the value in quotes");
    }
    return this.text(key);
  }

  /** YAML ends a block with a line break, which is no part of a pattern or a path. One in quotes is meant. */
  withoutBlockEnd<T extends string | undefined>(value: T): T | string {
    if (!value?.endsWith("\n") || !this.raw.blockScalars().has(value)) return value;
    // A block of nothing but line breaks stays, since an empty pattern matches everything.
    return value.replace(/(?<=[^\n])\n+$/, "");
  }

  /** An optional field that makes a check stricter. Left empty, it must not count as left out. */
  condition(key: string): string | undefined {
    this.#refuseEmpty(key);
    return this.optional(key);
  }

  list(key: string): string[] {
    this.used.add(key);
    this.#refuseEmpty(key);
    const items = [this.raw.fields[key] || []].flat();
    if (items.every((item) => typeof item === "string")) {
      return items.map((item) => this.withoutBlockEnd(item));
    }
    throw wrongType(key, "not a list of texts", "Put each item in quotes");
  }

  flag(key: string): boolean {
    const value = this.choice(key, ["true", "false", "yes", "no", "on", "off"]);
    return value === "true" || value === "yes" || value === "on";
  }

  choice(key: string, choices: readonly string[]): string | undefined {
    const value = this.optional(key)?.toLowerCase();
    if (value === undefined || choices.includes(value)) return value;
    throw wrongType(key, quoted(value), `Use ${choices[0]} or ${choices[1]}`);
  }

  #refuseEmpty(key: string): void {
    if (this.raw.fields[key] === "") throw wrongType(key, "empty", "Give it a value, or remove it");
  }
}

function wrongType(key: string, what: string, hint: string): UnusableEntry {
  return new UnusableEntry({ rule: "wrong_type", key, message: `Its ${key} is ${what}`, hint });
}
