// The commands for a pull request that a run has, and for finding one or an issue to begin from.
import { InvalidArgumentError, Option, type Command } from "commander";
import { MergeMethod } from "../../engine/contract/forge.ts";
import { isWorking } from "../../engine/contract/run.ts";
import type { Context } from "../context.ts";
import { EXIT } from "../exit-codes.ts";
import { carryOn, drive } from "../follow/drive.ts";
import { examples, REF_HELP } from "../help.ts";
import { print } from "../terminal/print.ts";
import { printableLine } from "../terminal/printable.ts";
import { dim } from "../terminal/style.ts";
import { table } from "../terminal/table.ts";
import { FILE_HELP, readText } from "../text-input.ts";
import { commentLines } from "../views/pull-request.ts";
import { standing, suggestions } from "../views/status.ts";

export function addIssues(program: Command, context: Context): void {
  program
    .command("issues")
    .summary("list the open issues and pull requests of the project's forge")
    .description("Lists what a task can begin from, the latest to change first.")
    .addHelpText("after", examples({ "vibe issues": "a table", "vibe run --issue 12": "begin from one" }))
    .action(async () => {
      const topics = await (await context.seam()).call("topics", {});
      const rows = topics.map(({ kind, number, author, title }) =>
        [`#${number}`, kind === "issue" ? "issue" : "pull request", author, title].map(printableLine),
      );
      const steps = {
        "run --issue N": "resolve an issue",
        "run --pr N": "work on a pull request",
        "ask --pr N": "review one",
      };
      context.output(topics, () =>
        rows.length > 0
          ? [...table([["", "KIND", "BY", "TITLE"].map(dim), ...rows]), "", ...suggestions(steps, context)]
          : ["There is no open issue or pull request."],
      );
    });
}

export function addSync(program: Command, context: Context): void {
  program
    .command("sync")
    .argument("[ref]", `${REF_HELP}; without one, every run that follows a pull request`)
    .summary("ask the forge now about a followed pull request")
    .description("Asks the forge now. If there is work to do, this carries the run on to its next stop.")
    .addHelpText("after", examples({ "vibe sync 3a": "one run", "vibe sync": "all of them" }))
    .action(async (ref: string | undefined) => {
      const seam = await context.seam();
      const known = ref === undefined ? await seam.call("list", {}) : [await seam.call("show", { run: ref })];
      const synced = await seam.call("sync", { run: ref });
      if (synced.length === 0 && !context.json) print(["No run follows a pull request."]);
      const codes: number[] = [EXIT.done];
      for (const after of synced) {
        const before = known.find(({ id }) => id === after.id);
        const isElsewhere = isWorking(after) && !(await context.project()).owns(after.id);
        await carryOn(context, before, after, { showsGate: true, saysMore: true });
        if (isElsewhere && !context.json) print(standing(after, context));
        codes.push(Number(process.exitCode ?? EXIT.done));
      }
      process.exitCode = Math.max(...codes);
    });
}

export function addComments(program: Command, context: Context): void {
  program
    .command("comments")
    .argument("<ref>", REF_HELP)
    .option("--send <numbers...>", "give these held comments to the agent", addNumber)
    .summary("read the comments on a run's pull request")
    .description(
      "Prints the comments as of the last time that the forge was asked, with the replies that the agent has drafted. " +
        "A comment by someone without write access is held until you send it.",
    )
    .addHelpText("after", examples({ "vibe comments 3a": "read them", "vibe comments 3a --send 2": "send a held one" }))
    .action(async (run: string, { send }: { send?: number[] }) => {
      if (send) return drive(context, "sendComments", { run, comments: send });
      const { comments } = await (await context.seam()).call("following", { run });
      const steps = comments.flatMap(({ comment, fate, draft }) => [
        ...(draft === null ? [] : [[`reply ${run} ${comment}`, "post the agent's reply"]]),
        ...(fate === "held" ? [[`comments ${run} --send ${comment}`, "give it to the agent"]] : []),
      ]);
      context.output(comments, () =>
        comments.length > 0
          ? [...comments.flatMap(commentLines), ...suggestions(Object.fromEntries(steps), context)]
          : ["No comments so far."],
      );
    });
}

export function addReply(program: Command, context: Context): void {
  program
    .command("reply")
    .argument("<ref>", REF_HELP)
    .argument("<comment>", 'its number, from "vibe comments"', parseNumber)
    .argument("[text...]", "your own words, in place of the agent's")
    .option("--file <file>", FILE_HELP)
    .option("--drop", "post nothing, and forget the agent's reply")
    .summary("post a reply to a comment on a run's pull request")
    .description("Posts the reply that the agent has drafted, or your own, under your name.")
    .addHelpText("after", examples({ "vibe reply 3a 2": "the agent's words", 'vibe reply 3a 2 "Done"': "your own" }))
    .action(
      async (run: string, comment: number, words: string[], { file, drop }: { file?: string; drop?: boolean }) => {
        const text = words.length > 0 || file !== undefined ? await readText(words, file) : undefined;
        if (drop && text !== undefined) throw context.usageError("Give a text or --drop, not both");
        await (drop
          ? drive(context, "dropReply", { run, comment }, { confirmation: `Dropped the reply to comment ${comment}.` })
          : drive(
              context,
              "reply",
              { run, comment, text },
              { confirmation: `Posted the reply to comment ${comment}.` },
            ));
      },
    );
}

export function addMerge(program: Command, context: Context): void {
  program
    .command("merge")
    .argument("<ref>", REF_HELP)
    .addOption(new Option("--method <name>", "the repository's default, or else squash").choices(MergeMethod.options))
    .summary("have the forge merge a followed pull request")
    .description("Has the forge merge the commit that the run last pushed or took in. The forge's own rules apply.")
    .addHelpText("after", examples({ "vibe merge 3a": "the run then ends as merged" }))
    .action((run: string, { method }: { method?: MergeMethod }) => drive(context, "mergePullRequest", { run, method }));
}

function parseNumber(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a comment\'s number, from "vibe comments".');
}

function addNumber(text: string, earlier: number[] = []): number[] {
  return [...earlier, parseNumber(text)];
}
