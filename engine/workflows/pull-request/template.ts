// A repository's template for pull requests. Vibe fills in the parts that it knows, and ticks no box: those are a person's word.
import type { Git } from "../../git/git.ts";

const FOLDERS = [".github/", ".gitea/", ".forgejo/", "", "docs/"];
const HEADING = /^(#{1,6} +.*|\*\*[^*]+\*\*:?) *$/;
/** By what a heading asks for. The first that matches a heading counts. */
const ASKS = {
  closes: /\b(issues?|tickets?|closes|fixes)\b/i,
  checks: /\b(test(s|ed|ing)?|verif\w+|validat\w+)\b/i,
  summary: /\b(summary|description|describe|overview|what|changes)\b/i,
};
const NOT_FOR_PROSE = /\b(checklist|types?|kind|breaking)\b/i;
/** `Fixes #` or `Closes # (issue)`, waiting for its number. */
const CLOSING_BLANK = /^(?:- )?(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? +#(?!\d).*$/i;

export interface Parts extends Record<keyof typeof ASKS, string> {
  /** Sections that go before and after the checks, by their headings. */
  before: Record<string, string>;
  after: Record<string, string>;
}

/** Empty if the commit has none, or has several to choose from. */
export async function templateIn(git: Git, commit: string | null): Promise<string> {
  if (!commit) return "";
  const top = await git.fields([
    "ls-tree",
    "-z",
    "--name-only",
    commit,
    "--",
    ...FOLDERS.map((folder) => folder || "."),
  ]);
  const named = (pattern: RegExp): string[] =>
    FOLDERS.flatMap((folder) =>
      top.filter((path) => path.startsWith(folder) && pattern.test(path.slice(folder.length))),
    );
  let [path] = named(/^pull_request_template\.(md|txt)$/i);
  for (const folder of path ? [] : named(/^pull_request_template$/i)) {
    const inside = await git.fields(["ls-tree", "-r", "-z", "--name-only", commit, "--", folder]);
    if (inside.length === 1) path ??= inside[0];
  }
  if (!path) return "";
  const { stdout } = await git.run(["cat-file", "--batch", "--follow-symlinks"], { input: `${commit}:${path}\n` });
  const start = stdout.indexOf("\n") + 1;
  // A link may lead nowhere, and a file that isn't UTF-8 text would garble the page.
  if (!stdout.subarray(0, start).includes(" blob ") || stdout.includes(0)) return "";
  return new TextDecoder()
    .decode(stdout.subarray(start, -1))
    .replace(/\r\n?/g, "\n")
    .replace(/^---\n[^]*?\n---\n/, "");
}

/** A line is an aside if it is in code or in an HTML comment. */
function linesOf(template: string): { line: string; isAside: boolean }[] {
  let inside: "code" | "comment" | undefined;
  return template.split("\n").map((line) => {
    const isAside = inside !== undefined;
    if (inside !== "comment" && /^ *(```|~~~)/.test(line)) inside = inside ? undefined : "code";
    else if (inside !== "code" && /<!--|-->/.test(line))
      inside = line.lastIndexOf("<!--") > line.lastIndexOf("-->") ? "comment" : undefined;
    return { line, isAside };
  });
}

/** Puts each part under the template's first heading that asks for it, and the rest around the template. */
export function fillTemplate(template: string, { before, after, ...parts }: Parts): string {
  const left = { ...parts };
  const take = (part: keyof typeof ASKS): string => {
    const text = left[part];
    left[part] = "";
    return text;
  };
  const lines = linesOf(template);
  const blank = left.closes && lines.find(({ line, isAside }) => !isAside && CLOSING_BLANK.test(line));
  // The line may go on to open a comment.
  if (blank) blank.line = [take("closes"), ...(/<!--.*/.exec(blank.line) ?? [])].join(" ");
  const filled = lines.map(({ line, isAside }) => {
    const isHeading = !isAside && HEADING.test(line) && !NOT_FOR_PROSE.test(line) && !/<!--(?!.*-->)/.test(line);
    const part = isHeading && (Object.keys(ASKS) as (keyof typeof ASKS)[]).find((name) => ASKS[name].test(line));
    const text = part && take(part);
    return text ? `${line}\n\n${text}\n` : line;
  });
  const sections = Object.entries({ ...before, Checks: left.checks, ...after });
  return [
    left.summary,
    left.closes,
    filled
      .join("\n")
      .replace(/\n{3,}/g, "\n\n")
      .trim(),
    ...sections.map(([heading, text]) => text && `## ${heading}\n\n${text}`),
  ]
    .filter(Boolean)
    .join("\n\n");
}
