// Lints the open files of a project while they are edited. A keystroke lints one file and the skill that holds it.
// What needs the whole project, such as comparing skills, is worked out in a pause and kept until the next one.
import { join } from "node:path";
import { unique } from "../../../core/collections.ts";
import { Interrupted, messageOf, unlessUserError, UserError } from "../../../core/errors.ts";
import { ancestorsOf, childOf, parentOf } from "../../../core/paths.ts";
import { type Finding, identityOf } from "../../../engine/finding.ts";
import type { RuleInfo } from "../../../engine/rule.ts";
import { RULES } from "../../../kinds/registry.ts";
import { skillRulesUnder } from "../../../kinds/skill/rules/described.ts";
import type { Snapshot } from "../../../project/snapshot.ts";
import { openWorkTreeSnapshot } from "../../../project/work_tree_snapshot.ts";
import { SETTINGS_FILE } from "../../../settings/load.ts";
import { readFolder } from "../../../store/files.ts";
import { type FindOptions, findProblems } from "../findings.ts";
import { Buffers } from "./buffers.ts";
import { lastingInspector } from "./inspector.ts";
import { type LiveRoot, looksLinted, scopeOf } from "./place.ts";
import { TraitsCache } from "./traits.ts";
import { findingsIn, notChecked, openView, type ProjectView } from "./view.ts";

export class LiveProject {
  readonly buffers: Buffers;
  readonly #stop = new AbortController();
  readonly #traits = new TraitsCache();
  readonly #options: FindOptions;
  #disk: Snapshot | undefined;
  #view: ProjectView | undefined;
  /** Why there is no view. */
  #failure: unknown;
  /** By open file: the findings that only the whole project shows. */
  #distant = new Map<string, Finding[]>();

  constructor(readonly place: LiveRoot) {
    const { signal } = this.#stop;
    const inspector = lastingInspector(place.root, signal);
    this.buffers = new Buffers(place.root);
    this.#options = { concurrency: 1, signal, withInspector: (action) => action(inspector) };
  }

  /** Finds the skills and reads the settings again. With `listsDisk`, it first looks for changes on the disk. */
  async reload(listsDisk: boolean): Promise<void> {
    try {
      if (listsDisk || !this.#disk) {
        this.#disk = undefined;
        const named = this.buffers.paths.flatMap((path) => scopeOf(this.place, path) ?? []);
        this.#disk = await openWorkTreeSnapshot(
          this.place,
          unique([...this.place.isWhole ? [""] : [], ...named]),
        );
        this.buffers.refresh();
      }
      this.#view = await openView(this.buffers.over(this.#disk), this.buffers.paths);
      this.#failure = undefined;
    } catch (error) {
      this.#view = undefined;
      this.#failure = error;
    }
  }

  /** Undefined until a reload has seen the file. */
  async lint(path: string): Promise<Finding[] | undefined> {
    if (this.#failure) return looksLinted(this.place, path) ? [failureIn(path, this.#failure)] : [];
    if (!this.#view?.inputs.has(path)) return undefined;
    try {
      const near = await this.#lintAlone(this.#view, path);
      return [...near, ...notAmong(this.#distant.get(path) ?? [], near)];
    } catch (error) {
      return [failureIn(path, error)];
    }
  }

  /** Lints the open files as part of the whole project. If `isOutdated` says so on the way, nothing is kept. */
  async compare(isOutdated: () => boolean): Promise<void> {
    const view = this.#view;
    if (!view) return;
    const distant = new Map<string, Finding[]>();
    const inputs = [...view.inputs.values()];
    try {
      const sites = new Set(inputs.flatMap(({ sites }) => sites));
      // The rules that compare skills report only in entry files.
      const compares = [...sites].some(({ folder, entryName }) =>
        view.inputs.has(childOf(folder, entryName))
      );
      const others = compares ? view.sites.filter((site) => !sites.has(site)) : [];
      const otherTraits = await this.#traits.traitsOf(view, others, this.#options);
      if (isOutdated()) return;
      const prompts = inputs.flatMap(({ pluginFiles }) => pluginFiles.prompts);
      const found = await findProblems(view.catalog, {
        sites: [...sites],
        pluginFiles: { ...view.pluginFiles, prompts },
        triggerFiles: inputs.some(({ triggerFiles }) => triggerFiles?.length) ? undefined : [],
      }, { ...this.#options, otherTraits });
      for (const path of view.inputs.keys()) {
        distant.set(path, notAmong(findingsIn(view, path, found), await this.#lintAlone(view, path)));
      }
    } catch (error) {
      if (error instanceof Interrupted) return;
      for (const path of view.inputs.keys()) {
        if (looksLinted(this.place, path)) distant.set(path, [failureIn(path, error)]);
      }
    }
    if (!isOutdated()) this.#distant = distant;
  }

  edit(path: string, text: string): void {
    this.buffers.set(path, text);
    // These fixes were worked out for the old text.
    this.#distant.set(
      path,
      (this.#distant.get(path) ?? []).map((finding) => ({ ...finding, fix: undefined })),
    );
  }

  /** The folders on disk in which a change is likely to bear on an open file. */
  nearbyFolders(): string[] {
    const inSkills = [...this.#view?.inputs.values() ?? []].flatMap(({ sites }) => sites)
      .flatMap(({ entries }) => entries.map(({ path }) => path));
    const open = this.buffers.paths.filter((path) => looksLinted(this.place, path));
    const onDisk = (folder: string): string => join(this.place.root, folder);
    // A folder that was just made is empty, and so in no list of files.
    const inside = unique(inSkills.map(parentOf)).filter(Boolean).map(onDisk).flatMap(subfoldersOf);
    return unique([...[...open, ...inSkills].flatMap(ancestorsOf).map(onDisk), ...inside]);
  }

  ruleOf({ rule, category }: Finding): RuleInfo | undefined {
    const policy = this.#view?.catalog.options.policy;
    const rules = category === "policy" && policy ? skillRulesUnder(policy) : RULES;
    return rules.find((one) => one.id === rule && one.category === category);
  }

  close(): void {
    this.#stop.abort(new Interrupted());
  }

  async #lintAlone(view: ProjectView, path: string): Promise<Finding[]> {
    return findingsIn(view, path, await findProblems(view.catalog, view.inputs.get(path)!, this.#options));
  }
}

function subfoldersOf(folder: string): string[] {
  const entries = unlessUserError(() => readFolder(folder)) ?? [];
  return entries.filter(({ isDirectory }) => isDirectory).map(({ name }) => join(folder, name));
}

function notAmong(findings: readonly Finding[], others: readonly Finding[]): Finding[] {
  if (findings.length === 0) return [];
  const keyOf = (finding: Finding): string => `${identityOf(finding)}\0${finding.line}`;
  const known = new Set(others.map(keyOf));
  return findings.filter((finding) => !known.has(keyOf(finding)));
}

/** A mistake in the settings names its line, and is shown there. */
function failureIn(path: string, error: unknown): Finding {
  const reason = error instanceof UserError
    ? error.message
    : `${messageOf(error)}. This is a bug in skillrev`;
  const [, file, line, mistake] = /^([^:]+):(\d+): (.*)$/s.exec(reason) ?? [];
  if (path !== SETTINGS_FILE || file !== path) return notChecked(path, reason);
  return {
    ...notChecked(path, reason),
    rule: "settings",
    severity: "error",
    line: Number(line),
    message: mistake!,
  };
}
