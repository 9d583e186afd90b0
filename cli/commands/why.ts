import { resolve } from "node:path";
import type { Command } from "commander";
import { describeWriter, parsePlace, type Origin } from "../../engine/contract/history.ts";
import type { Run } from "../../engine/contract/run.ts";
import { describeStatus } from "../../engine/contract/status.ts";
import { firstLine, listNames, shortCommit, sourceName } from "../../engine/contract/wording.ts";
import type { Context } from "../context.ts";
import { examples } from "../help.ts";
import { printableLine, printableLines } from "../terminal/printable.ts";
import { bold, dim, mark } from "../terminal/style.ts";
import { table } from "../terminal/table.ts";
import { checkLines } from "../views/checks.ts";
import { suggestions } from "../views/status.ts";

const PROMPT_LINES = 12;

export function addWhy(program: Command, context: Context): void {
  program
    .command("why")
    .argument("<file:line>", "a line of a file in the project's checkout")
    .summary("find the run that wrote a line")
    .description("Follows a line, through moves and renames, to its run: the prompt, agent, checks and approval.")
    .addHelpText("after", examples({ "vibe why src/login.ts:42": "the path starts from where you are, or from -C" }))
    .action(async (text: string) => {
      const place = parsePlace(text);
      if (!place) throw context.usageError("Name a line as FILE:LINE, such as src/login.ts:42");
      const input = { ...place, path: resolve(context.folder ?? ".", place.path) };
      const origin = await (await context.seam()).call("why", input);
      context.output(origin, () => originLines(origin, context));
    });
}

function originLines(origin: Origin, context: Context): string[] {
  const { path, line, text, commit, run } = origin;
  const heading = [`${bold(printableLine(`${path}:${line}`))}  ${printableLine(firstLine(text, 200))}`, ""];
  if (!commit) return [...heading, "This line isn't committed."];
  const hasMoved = commit.path !== path || commit.line !== line;
  const facts: Record<string, string[]> = {
    Commit: [printableLine(`${shortCommit(commit.id)} ${commit.subject}`)],
    Author: [printableLine(`${commit.author}, ${localTime(commit.at)}`)],
    "Then at": hasMoved ? [printableLine(`${commit.path}:${commit.line}`)] : [],
    ...(run && runFacts(origin, run)),
  };
  const rows = Object.entries(facts).flatMap(([label, lines]) =>
    lines.map((value, index) => [dim(index ? "" : label), value]),
  );
  const noRun = origin.uuid ? `It is from the run ${origin.uuid}, whose log isn't in this clone.` : "No run wrote it.";
  const ending = run ? suggestions({ [`diff ${run.id}`]: "see the whole change" }, context) : [noRun];
  return [...heading, ...table(rows), "", ...ending];
}

function runFacts(origin: Origin, run: Run): Record<string, string[]> {
  const {
    undo,
    prompts: [prompt = "", ...later],
    rewound,
    approval,
    waiver,
  } = origin;
  const name = printableLine(`${run.id}: ${describeStatus(run)}`);
  if (undo) return { Undoes: [name, printableLine(run.title)] };
  const lines = printableLines(prompt.trim());
  const checks = checkLines(run);
  const approved =
    approval && [`from the ${sourceName(approval.by)}, ${localTime(approval.at)}`, approval.comment ?? []].flat();
  return {
    Run: [name],
    Subtask: origin.subtask ? [printableLine(`${origin.subtask.id}  ${origin.subtask.title}`)] : [],
    Agent: [printableLine(describeWriter(origin, run))],
    Prompt: lines.length > PROMPT_LINES ? [...lines.slice(0, PROMPT_LINES), "…"] : lines,
    Later: later.map(
      (request, index) => printableLine(firstLine(request)) + (rewound.includes(index + 1) ? dim(" (rewound)") : ""),
    ),
    Checks: checks.length > 0 ? checks : ["none"],
    Despite: waiver
      ? [
          printableLine(
            `${listNames(waiver.commands)}, waived from the ${sourceName(waiver.by)}, ${localTime(waiver.at)}`,
          ),
          // With an approval of its own, that has the comment.
          ...(waiver.comment && waiver.comment !== approval?.comment ? [printableLine(waiver.comment)] : []),
        ]
      : [],
    Review: run.review ? [`${mark(run.review.approved)} ${printableLine(run.review.agent)}`] : [],
    Approved: approved?.map(printableLine) ?? ["by nobody: the run had no merge gate"],
  };
}

function localTime(at: string): string {
  return new Date(at).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });
}
