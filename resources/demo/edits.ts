// The script's edits. Each leaves a file that already has it alone, so a turn that was cut short can be taken again.
import { BLOG_FILE, SOURCE_FILE, TEST_FILE } from "./sample.ts";
import type { Turn } from "./turn.ts";

/** Somebody has changed a file so that the script can't find its place in it. */
export class Misfit extends Error {
  constructor(file: string) {
    super(`I can't go on: \`${file}\` has changed, and my script no longer fits it.\n`);
  }
}

/** Adds calls to slugify's chain, ahead of the one that turns all else into hyphens. */
export function addRules(turn: Turn, rules: string[]): Promise<void> {
  const lines = rules.map((rule) => `    ${rule}`);
  return insertLines(turn, SOURCE_FILE, lines, /^.*\.replace\(\/\[\^a-z0-9\]/m);
}

/** @param titles By the address that each post had. */
export function addRedirects(turn: Turn, titles: Record<string, string>): Promise<void> {
  const lines = Object.entries(titles).map(([address, title]) => `  ["${address}", "${title}"],`);
  return insertLines(turn, BLOG_FILE, lines, /^\]\);/m);
}

/** @param slugs By title. */
export async function addTest(turn: Turn, name: string, slugs: Record<string, string>): Promise<void> {
  const text = turn.textOf(TEST_FILE);
  if (text.includes(name)) return;
  const assertions = Object.entries(slugs).map(([title, slug]) => `  assert.equal(slugify("${title}"), "${slug}");`);
  await turn.edit(TEST_FILE, text, text + linesLike(text, ["", `test("${name}", () => {`, ...assertions, "});"]));
}

async function insertLines(turn: Turn, file: string, lines: string[], before: RegExp): Promise<void> {
  const text = turn.textOf(file);
  const missing = lines.filter((line) => !text.includes(line.trim()));
  if (missing.length === 0) return;
  const place = text.search(before);
  if (place < 0) throw new Misfit(file);
  await turn.edit(file, text, text.slice(0, place) + linesLike(text, missing) + text.slice(place));
}

function linesLike(text: string, lines: string[]): string {
  const ending = text.includes("\r\n") ? "\r\n" : "\n";
  return lines.map((line) => line + ending).join("");
}
