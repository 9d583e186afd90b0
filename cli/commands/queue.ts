import { Option, type Command } from "commander";
import type { Run } from "../../engine/contract/run.ts";
import type { Seam } from "../../engine/contract/seam.ts";
import { describeQueue, messageInBrief, queuedMessages } from "../../engine/contract/timeline/timeline.ts";
import { wholeText } from "../../engine/contract/whole-text.ts";
import type { Context } from "../context.ts";
import { drive } from "../follow/drive.ts";
import { examples, REF_HELP } from "../help.ts";
import { printableLines } from "../terminal/printable.ts";
import { bold, dim, indent } from "../terminal/style.ts";
import { FILE_HELP, readText } from "../text-input.ts";

interface QueueFlags {
  edit?: string;
  withdraw?: string;
  now?: string;
  file?: string;
}

export function addQueue(program: Command, context: Context): void {
  program
    .command("queue")
    .argument("<ref>", REF_HELP)
    .argument("[text...]", "the new text, with --edit")
    .addOption(new Option("--edit <id>", "replace this message's text").conflicts(["withdraw", "now"]))
    .addOption(new Option("--withdraw <id>", "take this message out of the queue").conflicts("now"))
    .option("--now <id>", "send this message now")
    .option("--file <file>", FILE_HELP)
    .summary("read, edit, withdraw or hurry queued messages")
    .description("Prints the messages that the agent hasn't got yet, each with its id.")
    .addHelpText(
      "after",
      examples({ "vibe queue 3a": "read them", 'vibe queue 3a --edit m12 "Use Zustand"': "reword one" }),
    )
    .action(async (ref: string, words: string[], { edit, withdraw, now, file }: QueueFlags) => {
      if (!edit && (words.length > 0 || file)) throw context.usageError("A text goes with --edit");
      if (now)
        return drive(
          context,
          "hurryMessage",
          { run: ref, message: now },
          { confirmation: "It is on its way to the agent." },
        );
      const seam = await context.seam();
      if (edit) await seam.call("editMessage", { run: ref, message: edit, text: await readText(words, file) });
      if (withdraw) await seam.call("withdrawMessage", { run: ref, message: withdraw });
      const run = await seam.call("show", { run: ref });
      const lines = await queueLines(seam, run);
      context.output(queuedMessages(run), () => (lines.length > 0 ? lines : [`${run.id} has no queued message.`]));
    });
}

async function queueLines(seam: Seam, run: Run): Promise<string[]> {
  const entries = queuedMessages(run).map(async (message) => {
    const text = (await wholeText(seam, run.id, message.text, message.text_file)).trim() || messageInBrief(message);
    return [`${bold(message.id)}  ${dim(describeQueue(run, message))}`, ...indent(printableLines(text))];
  });
  return (await Promise.all(entries)).flat();
}
