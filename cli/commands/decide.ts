import type { Command } from "commander";
import { VibeError } from "../../engine/contract/errors.ts";
import { lastDecided } from "../../engine/contract/parts/lifecycle.ts";
import type { Run } from "../../engine/contract/run.ts";
import { failingChecks } from "../../engine/contract/stages/checks.ts";
import { commandInBrief, firstLine, listNames } from "../../engine/contract/wording.ts";
import type { Context } from "../context.ts";
import { drive } from "../follow/drive.ts";
import { examples, REF_HELP } from "../help.ts";
import { readText } from "../text-input.ts";
import { describeDelivery, subjectOf } from "../views/approval.ts";

const APPROVAL_HELP = 'which approval, when several are pending; "vibe show" lists them';
const CARRY_ON_HELP = "If no other process drives the run, this one carries it on to its next gate.";

interface ApproveFlags {
  approval?: string;
  always?: boolean;
  prefix?: string;
  comment?: string;
  commitMessage?: string;
  file?: string;
  despiteChecks?: boolean;
  mergeHere?: boolean;
}

export function addApprove(program: Command, context: Context): void {
  program
    .command("approve")
    .argument("<ref>", REF_HELP)
    .option("--approval <id>", APPROVAL_HELP)
    .option("--always", "also allow this exact command in this project from now on")
    .option("--prefix <words>", "likewise for every command that begins with these, unless it is chained or redirected")
    .option("--comment <text>", "a note to keep with the decision")
    .option("--commit-message <text>", "the message of the commit that lands")
    .option("--file <file>", "approve the spec or plan in this file, or on stdin with -, in place of the agent's")
    .option("--despite-checks", "merge a stopped run whose checks fail; the choice is kept in its history")
    .option("--merge-here", "merge into your own base a run that was to land as a pull request")
    .summary("say yes to a plan, a merge, a push or a permission request")
    .description(`Says yes to what a run is waiting for, and prints what that was. ${CARRY_ON_HELP}`)
    .addHelpText(
      "after",
      examples({
        "vibe approve 3a": "say yes once",
        "vibe approve 3a --always": "and don't ask for this command again",
        'vibe approve 3a --prefix "npm test"': "nor for any that begins like it",
      }),
    )
    .action(async (ref: string, flags: ApproveFlags) => {
      const { approval, always, prefix, comment, commitMessage, file, despiteChecks, mergeHere } = flags;
      const stopped = despiteChecks && !approval ? await stoppedRun(context, ref) : undefined;
      if (stopped) {
        const failing = listNames(failingChecks(stopped).map(({ command }) => commandInBrief(command)));
        const waiver = { run: stopped.id, despite_checks: true, commit: stopped.head ?? undefined };
        const confirmation = `Approved: ${describeDelivery(stopped)} despite ${failing}`;
        return drive(context, "approve", { ...waiver, comment, commit_message: commitMessage }, { confirmation });
      }
      const { target, subject } = await chooseApproval(context, ref, approval);
      const text = file === undefined ? undefined : await readText([], file);
      const input = { ...target, text, always, prefix, comment, commit_message: commitMessage, merge_here: mergeHere };
      await drive(context, "approve", input, {
        confirmation: `Approved: ${mergeHere ? `merge ${target.run} here` : subject}`,
      });
    });
}

export function addReject(program: Command, context: Context): void {
  program
    .command("reject")
    .argument("<ref>", REF_HELP)
    .option("--reason <text>", "what to tell the agent; at a gate, the run pauses without one")
    .option("--approval <id>", APPROVAL_HELP)
    .summary("say no, and tell the agent why")
    .description(`Says no to what a run is waiting for, and prints what that was. ${CARRY_ON_HELP}`)
    .addHelpText("after", examples({ 'vibe reject 3a --reason "Add a test"': "the agent works on, and asks again" }))
    .action(async (ref: string, { approval, reason }: { approval?: string; reason?: string }) => {
      const { target, subject } = await chooseApproval(context, ref, approval);
      await drive(context, "reject", { ...target, reason }, { confirmation: `Rejected: ${subject}` });
    });
}

export function addAnswer(program: Command, context: Context): void {
  program
    .command("answer")
    .argument("<ref>", REF_HELP)
    .argument("[text...]", "one for each field: an option's label or number, or your own words")
    .option("--approval <id>", APPROVAL_HELP)
    .summary("answer an agent's question")
    .description('Answers the question that a run is waiting on. "vibe show" prints it, and "vibe reject" skips it.')
    .addHelpText(
      "after",
      examples({
        "vibe answer 3a SQLite": "choose an option",
        'vibe answer 3a 2 "" 1,3': "three fields, of which one is left out",
      }),
    )
    .action(async (ref: string, answers: string[], { approval }: { approval?: string }) => {
      const { target, subject } = await chooseApproval(context, ref, approval);
      await drive(context, "answer", { ...target, answers }, { confirmation: `Answered: ${subject}` });
    });
}

/** Undefined for a run at its merge gate, whose checks are in nobody's way. */
async function stoppedRun(context: Context, ref: string): Promise<Run | undefined> {
  const run = await (await context.seam()).call("show", { run: ref });
  return run.approvals[0]?.kind === "merge" ? undefined : run;
}

async function chooseApproval(
  context: Context,
  ref: string,
  named: string | undefined,
): Promise<{ target: { run: string; approval: string }; subject: string }> {
  const run = await (await context.seam()).call("show", { run: ref });
  const approval = named ?? onlyApproval(run);
  const pending = run.approvals.find(({ id }) => id === approval);
  return { target: { run: run.id, approval }, subject: pending ? subjectOf(run, pending) : approval };
}

function onlyApproval(run: Run): string {
  if (run.approvals.length > 1) {
    const choices = run.approvals.map((approval) => `\n  ${approval.id}  ${firstLine(subjectOf(run, approval))}`);
    throw new VibeError(
      "invalid_input",
      `${run.id} has ${choices.length} approvals pending. Name one with --approval:${choices.join("")}`,
    );
  }
  // With none pending, the engine says who decided the last one.
  const id = run.approvals[0]?.id ?? lastDecided(run);
  if (id === undefined) throw new VibeError("wrong_state", `${run.id} has no pending approval. It is ${run.status}.`);
  return id;
}
