import type { Command } from "commander";
import type { Turn } from "../../engine/contract/history.ts";
import type { Context } from "../context.ts";
import { examples, REF_HELP } from "../help.ts";
import { dim } from "../terminal/style.ts";
import { table } from "../terminal/table.ts";
import { standing, suggestions } from "../views/status.ts";
import { turnCells } from "../views/turns.ts";

export function addUndo(program: Command, context: Context): void {
  program
    .command("undo")
    .argument("<ref>", REF_HELP)
    .summary("revert a merged run, or bring back a discarded one")
    .description("Reverts a merged run with a new commit on its base, or brings back a discarded run, paused.")
    .addHelpText("after", examples({ "vibe undo 3a": "changes nothing if it conflicts, or your edits are in the way" }))
    .action(async (ref: string) => {
      const run = await (await context.seam()).call("undo", { run: ref });
      context.output(run, () => standing(run, context));
    });
}

export function addRewind(program: Command, context: Context): void {
  program
    .command("rewind")
    .argument("<ref>", REF_HELP)
    .argument("[turn]", "the turn whose files to go back to; 0 is the start of the run")
    .summary("take a run's files back to an earlier turn")
    .description(
      "Takes a run's files back to the end of a turn, and pauses it. The agent is told with its next turn. The " +
        "later turns are kept, and you can rewind to them too.",
    )
    .addHelpText("after", examples({ "vibe rewind 3a": "list the turns", "vibe rewind 3a 2": "go back to turn 2" }))
    .action(async (ref: string, turn: string | undefined) => {
      const seam = await context.seam();
      if (turn === undefined) {
        const turns = await seam.call("turns", { run: ref });
        return context.output(turns, () => turnLines(turns, ref, context));
      }
      if (!/^\d{1,9}$/.test(turn)) throw context.usageError("Name a turn by its number");
      const run = await seam.call("rewind", { run: ref, turn: Number(turn) });
      context.output(run, () => standing(run, context));
    });
}

function turnLines(turns: Turn[], ref: string, context: Context): string[] {
  if (turns.length < 2) return ["No turns yet."];
  return [
    ...table([["TURN", "CHANGES", "ASKED"].map(dim), ...turns.map(turnCells)]),
    ...suggestions({ [`rewind ${ref} TURN`]: "go back to the end of one" }, context),
  ];
}
