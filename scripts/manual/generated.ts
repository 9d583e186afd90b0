// Parts of the reference are made from the code. A test fails when one is stale, and rewrites it on update.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { format } from "prettier";
import { expect } from "vitest";

/** Holds what stands between `<!-- generated: NAME -->` and `<!-- end -->` in a page of `docs/reference/`. */
export async function expectGenerated(page: string, parts: Record<string, string>): Promise<void> {
  const file = fileURLToPath(new URL(`../../docs/reference/${page}`, import.meta.url));
  const names: string[] = [];
  const text = readFileSync(file, "utf8").replace(/<!-- generated: (.+?) -->.*?<!-- end -->/gs, (_, name: string) => {
    names.push(name);
    return `<!-- generated: ${name} -->\n\n${parts[name]}\n\n<!-- end -->`;
  });
  expect(names).toEqual(Object.keys(parts));
  await expect(await format(text, { parser: "markdown", printWidth: 120 })).toMatchFileSnapshot(file);
}

export function table(headings: string[], rows: string[][]): string {
  const lines = [headings, headings.map(() => "---"), ...rows];
  return lines.map((cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`).join("\n");
}

export function code(text: string): string {
  return text.includes("`") ? `\`\` ${text} \`\`` : `\`${text}\``;
}

/** Text that was written for a terminal, with nothing in it that Markdown would take for its own. */
export function plain(text: string): string {
  return text.replace(/[<*$~]/g, "\\$&");
}
