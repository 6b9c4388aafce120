// Parsers for the values of flags. Each refuses a wrong value with what it wants.
import { InvalidArgumentError } from "@commander-js/extra-typings";
import { CLIENT_IDS } from "../clients/ids.ts";
import { lstat } from "../store/files.ts";

export function wholeNumber(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError("Give a whole number from 1.");
  return Number(text);
}

export function count(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError("Give a whole number from 0.");
  return Number(text);
}

export function seconds(text: string): number {
  if (!(Number(text) > 0 && Number(text) < 1e6)) {
    throw new InvalidArgumentError("Give a number of seconds above 0.");
  }
  return Number(text);
}

export function points(text: string): number {
  if (!/^(?:\d{1,2}|100)$/.test(text)) throw new InvalidArgumentError("Give a whole number from 0 to 100.");
  return Number(text);
}

export function folder(path: string): string {
  const isFolder = path !== "" && lstat(`${path}/.`)?.isDirectory;
  if (!isFolder) throw new InvalidArgumentError("Give a folder that exists.");
  return path;
}

export function reportPath(path: string): string {
  if (/(?:^|[\\/])skill\.md$/i.test(path)) {
    throw new InvalidArgumentError("skillrev never overwrites a skill.");
  }
  if (/(?:^|[\\/])(?:skillrev|checkpoints)\.yaml$/.test(path)) {
    throw new InvalidArgumentError("skillrev never overwrites settings or checkpoints.");
  }
  if (path === "") throw new InvalidArgumentError("Give a file name.");
  return path;
}

export function clientList(text: string, earlier: unknown): string[] {
  const names = text.split(",").map((name) => name.trim());
  if (names.some((name) => !CLIENT_IDS.some((id) => id === name))) {
    throw new InvalidArgumentError(`The clients are ${CLIENT_IDS.join(", ")}.`);
  }
  return [...earlier as string[] ?? [], ...names];
}
