import type { Command } from "commander";
import { VibeError } from "../../engine/contract/errors.ts";
import type { Context } from "../context.ts";
import { drive } from "../follow/drive.ts";
import { examples, REF_HELP } from "../help.ts";
import { contentLines, folderLines, matchLines } from "../views/files.ts";

const PATH_HELP = "from the top of the worktree";

export function addFiles(program: Command, context: Context): void {
  program
    .command("files")
    .argument("<ref>", REF_HELP)
    .argument("[path]", `a folder or a file, ${PATH_HELP}`)
    .option("--search <text>", "list the lines that hold this text; case counts if it has a capital")
    .summary("list, print or search a run's files")
    .description("Shows a run's worktree as it is now, or its last commit if it has none. No link is followed.")
    .addHelpText(
      "after",
      examples({
        "vibe files 3a src": "list a folder",
        "vibe files 3a src/login.ts": "print a file",
        "vibe files 3a src --search limit": "find a text in a folder",
      }),
    )
    .action(async (run: string, written: string | undefined, { search }: { search?: string }) => {
      const seam = await context.seam();
      const path = tidy(written);
      if (search !== undefined) {
        const found = await seam.call("search", { run, path, text: search });
        return context.output(found, () => matchLines(found));
      }
      const content = path && (await seam.call("content", { run, path, ignored: !context.insideRun }));
      if (!content || content.kind === "folder") {
        const folder = await seam.call("folder", { run, path });
        return context.output(folder, () => folderLines(folder));
      }
      if (content.kind === "text" && !context.json && !process.stdout.isTTY) process.stdout.write(content.text);
      else context.output(content, () => contentLines(content));
    });
}

export function addTakeBack(program: Command, context: Context): void {
  program
    .command("take-back")
    .argument("<ref>", REF_HELP)
    .argument("[path]", `a changed file, ${PATH_HELP}`)
    .option("--line <number>", "only the hunk that has this line of the changed file")
    .option("--undo", "put back the latest thing that you took back, or the latest of this file")
    .summary("take one file or hunk out of a run's change")
    .description(
      "Makes a file or a hunk as the base has it, as your own edit. At the merge gate, the checks run and the gate " +
        "comes back. The agent gets no turn for it, and is told with its next.",
    )
    .addHelpText(
      "after",
      examples({
        "vibe take-back 3a README.md": "take back a file",
        "vibe take-back 3a src/login.ts --line 42": "take back one hunk",
        "vibe take-back 3a --undo": "put it back",
      }),
    )
    .action(async (run: string, written: string | undefined, { line, undo }: { line?: string; undo?: boolean }) => {
      const path = tidy(written);
      if (undo && line !== undefined) throw context.usageError("--undo takes no --line");
      if (undo) return putBack(context, run, path);
      if (!path) throw context.usageError("Name the file to take back");
      if (line !== undefined && !/^[1-9]\d{0,8}$/.test(line)) throw context.usageError("Name a line by its number");
      const { from, to } = await (await context.seam()).call("diff", { run });
      if (!from || !to) throw new VibeError("wrong_state", `Run ${run} hasn't started, so it changes nothing.`);
      await drive(context, "takeBack", { run, from, to, path, line: line === undefined ? undefined : Number(line) });
    });
}

async function putBack(context: Context, run: string, path: string | undefined): Promise<void> {
  if (!path) return drive(context, "putBack", { run });
  const { takeBacksOf } = await import("../../engine/contract/stages/take-back.ts");
  const shown = await (await context.seam()).call("show", { run });
  const made = takeBacksOf(shown).findLast((each) => each.path === path || each.old_path === path);
  if (!made) throw new VibeError("not_found", `Nothing of ${path} is taken back in ${shown.id}, so there is no undo.`);
  return drive(context, "putBack", { run, take_back: made.take_back });
}

/** Without what a shell's completion adds. Undefined for the top of the worktree. */
function tidy(path: string | undefined): string | undefined {
  return path?.replace(/^\.(\/+|$)/, "").replace(/(?<=[^/])\/+$/, "") || undefined;
}
