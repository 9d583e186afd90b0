import type { World } from "./world.ts";

/** Thirty numbered lines, with other texts in place of some. Changes ten lines apart are in different hunks. */
export function numbered(changes: Record<number, string> = {}): string {
  return Array.from({ length: 30 }, (_line, index) => `${changes[index + 1] ?? `line ${index + 1}`}\n`).join("");
}

/** What a caller gives `takeBack` after looking at the diff of 1a. */
export async function seen({ call }: Pick<World["user"], "call">, path: string, line?: number) {
  const { from, to } = await call("diff", { run: "1a" });
  return { run: "1a", from: from!, to: to!, path, line };
}
