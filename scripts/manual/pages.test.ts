import { CommanderError, type Command } from "commander";
import type { Nodes, Root } from "mdast";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import Markdown from "react-markdown";
import remarkGfm from "remark-gfm";
import { parseArgsStringToArgv } from "string-argv";
import { visit } from "unist-util-visit";
import { expect, test } from "vitest";
import type { Context } from "../../cli/context.ts";
import { createProgram } from "../../cli/program.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const DOCS = readdirSync(join(ROOT, "docs"), { recursive: true, encoding: "utf8" }).map((file) => join("docs", file));
const PAGES = ["README.md", "CONTRIBUTING.md", ...DOCS.filter((file) => file.endsWith(".md"))];
const TREES = new Map(PAGES.map((page) => [page, parse(readFileSync(join(ROOT, page), "utf8"))]));

/** With the parser that the window has. */
function parse(text: string): Root {
  let root: Root | undefined;
  Markdown({ children: text, remarkPlugins: [remarkGfm, () => (tree: Root) => void (root = tree)] });
  return root!;
}

function textOf(node: Nodes): string {
  return "children" in node ? node.children.map(textOf).join("") : "value" in node ? node.value : "";
}

/** As GitHub makes them. */
function anchorsOf(tree: Root): string[] {
  const headings = tree.children.filter(({ type }) => type === "heading").map(textOf);
  return headings.map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );
}

function linksOf(page: string): { file: string; anchor?: string }[] {
  const urls: string[] = [];
  visit(TREES.get(page)!, (node) => {
    if ("url" in node && !/^\w+:/.test(node.url)) urls.push(node.url);
  });
  return urls.map((url) => {
    const [path, anchor] = url.split("#");
    return { file: path ? relative(ROOT, join(ROOT, dirname(page), path)) : page, anchor };
  });
}

/** The arguments of each `vibe` command in a page's blocks of shell. In a `console` block, only what follows a prompt. */
function commandsOf(tree: Root): string[][] {
  const lines: string[] = [];
  visit(tree, "code", ({ lang, value }) => {
    const all = value.replaceAll("\\\n", " ").split("\n");
    if (lang === "sh" || lang === "bash") lines.push(...all);
    else lines.push(...all.filter((line) => line.startsWith("$ ")).map((line) => line.slice(2)));
  });
  const command = /(?:^\s*(?:\w+=\S+ )*|[$<]\(|[|&;] )vibe((?: +(?:"[^"]*"|'[^']*'|(?!\d>)[^\s"'#|&;<>()])+)*)/g;
  return lines.flatMap((line) => [...line.matchAll(command)].map(([, words]) => parseArgsStringToArgv(words!)));
}

/** Parses with the real program, whose commands then do nothing. */
async function mistakeIn(args: string[]): Promise<string | undefined> {
  const disarm = (command: Command): void => {
    command.configureOutput({ writeOut: () => {}, writeErr: () => {} });
    if (command.parent) command.action(() => {});
    command.commands.forEach(disarm);
  };
  // Only an action uses its context, and a real one would take over the signals of this process.
  const program = await createProgram({} as Context);
  disarm(program);
  try {
    await program.parseAsync(args, { from: "user" });
    return undefined;
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    return error.exitCode === 0 ? undefined : `vibe ${args.join(" ")}: ${error.message}`;
  }
}

test.each(PAGES)("every link, anchor and picture of %s exists", (page) => {
  const broken = linksOf(page).filter(({ file, anchor }) =>
    anchor && TREES.has(file) ? !anchorsOf(TREES.get(file)!).includes(anchor) : !existsSync(join(ROOT, file)),
  );
  expect(broken).toEqual([]);
});

test("every page and picture is linked from another page", () => {
  const linked = PAGES.flatMap((page) => linksOf(page).flatMap(({ file }) => (file === page ? [] : [file])));
  expect(DOCS.filter((file) => /\.(md|png|webp)$/.test(file) && !linked.includes(file))).toEqual([]);
});

test.each(PAGES)("every vibe command in %s parses", async (page) => {
  const mistakes = await Promise.all(commandsOf(TREES.get(page)!).map(mistakeIn));
  expect(mistakes.filter(Boolean)).toEqual([]);
});

test("a wrong command, flag, choice or argument is found, wherever it stands in a line", async () => {
  const lines = [
    'vibe run "Fix #12; then | this" --gates none # and not --this',
    "vibe rnu",
    "id=$(vibe list --nope | jq .)",
    "cd app && vibe run x --workflow slow",
    "vibe schedule remove",
  ];
  const mistakes = await Promise.all(commandsOf(parse(`\`\`\`sh\n${lines.join("\n")}\n\`\`\``)).map(mistakeIn));
  expect(mistakes.map(Boolean)).toEqual([false, true, true, true, true]);
});
