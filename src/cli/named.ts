import { UserError } from "../core/errors.ts";
import { nearMiss } from "../text/nearest.ts";

/** The item that `skillrev <command> <name>` asks for. */
export function pickNamed<T>(command: string, items: Readonly<Record<string, T>>, name: string): T {
  if (Object.hasOwn(items, name)) return items[name]!;
  const meant = nearMiss(name, Object.keys(items));
  throw new UserError(
    `"${name}" is not known`,
    meant ? `Did you mean "${meant}"?` : `skillrev ${command} lists the names`,
  );
}
