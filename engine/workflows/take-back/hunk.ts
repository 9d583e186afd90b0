import type { Span } from "../../git/diff.ts";

/**
 * The changed file with one hunk as the old file has it, and the first line at which that differs. Lines are copied as
 * bytes, so their endings and encoding don't matter.
 */
export function withoutHunk(
  old: Buffer,
  changed: Buffer,
  hunk: { old: Span; new: Span },
): { content: Buffer; line: number } {
  const lines = linesOf(changed);
  const restored = linesOf(old).slice(hunk.old.start, hunk.old.start + hunk.old.count);
  const { start, count } = hunk.new;
  const differing = restored.findIndex((line, index) => line !== lines[start + index]);
  return {
    content: Buffer.from([...lines.slice(0, start), ...restored, ...lines.slice(start + count)].join(""), "latin1"),
    line: start + (differing < 0 ? restored.length : differing) + 1,
  };
}

/** Each with its line feed, if it has one. Latin-1 gives every byte a character of its own. */
function linesOf(content: Buffer): string[] {
  return content.toString("latin1").match(/[^\n]*\n|[^\n]+/g) ?? [];
}
