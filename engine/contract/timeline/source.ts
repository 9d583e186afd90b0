import { sourceName } from "../wording.ts";

/** ` from the CLI`, or nothing for what was done in the interface that shows it. */
export function from(source: string | undefined, { viewer }: { viewer: string }): string {
  return source && source !== viewer ? ` from the ${sourceName(source)}` : "";
}
