import type { Command } from "commander";
import { VibeError } from "../../engine/contract/errors.ts";
import { Proposal } from "../../engine/contract/operations.ts";
import type { Context } from "../context.ts";
import { examples } from "../help.ts";
import { printableLine } from "../terminal/printable.ts";
import { dim } from "../terminal/style.ts";
import { table } from "../terminal/table.ts";

const KEYS = Proposal.keyof().options;

export function addInit(program: Command, context: Context): void {
  program
    .command("init")
    .option("--dry-run", "show the proposal, and write nothing")
    .summary("write a config that suits the project")
    .description(
      "Proposes checks, setup commands, ignored files to copy, where the tests are and a dev server, from what the " +
        "project holds, and writes them to .vibe/config.json. Keys that the file already has are left alone.",
    )
    .addHelpText("after", examples({ "vibe init --dry-run": "look first", "vibe init": "write it, then commit it" }))
    .action(async ({ dryRun }: { dryRun?: boolean }) => {
      const seam = await context.seam();
      const [proposal, { project }] = await Promise.all([seam.call("propose", {}), seam.call("configuration", {})]);
      if (project.problem) throw new VibeError("bad_config", project.problem);
      const added = KEYS.filter((key) => project.values[key] === undefined && proposal[key]?.length);
      const written = dryRun ? [] : added;
      if (written.length > 0) {
        const values = Object.fromEntries(written.map((key) => [key, proposal[key]]));
        await seam.call("configure", { scope: "project", values });
      }

      const rows = KEYS.flatMap((key) => {
        const kept = project.values[key];
        const entries = [kept ?? proposal[key] ?? []].flat().map(printableLine);
        const [first = dim(kept ? "none" : "nothing found"), ...others] = entries;
        return [[key, first + (kept ? dim("  (already set)") : "")], ...others.map((entry) => ["", entry])];
      });
      context.output({ ...proposal, file: project.file, written }, () => [
        ...table(rows),
        "",
        conclusion(printableLine(project.file), added.length > 0, written.length > 0),
      ]);
    });
}

function conclusion(file: string, hasNews: boolean, wroteThem: boolean): string {
  if (wroteThem) return `Wrote ${file}. Look it over, then commit it.`;
  if (hasNews) return `Nothing was written. Without --dry-run, this goes into ${file}.`;
  return `Nothing to add. To set your own, edit ${file}: { "checks": ["make test"] }`;
}
