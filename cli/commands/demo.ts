import type { Command } from "commander";
import { VibeError } from "../../engine/contract/errors.ts";
import type { Approval } from "../../engine/contract/run.ts";
import { PLAIN_TASK, TOUR_TASK } from "../../resources/demo/sample.ts";
import type { Context } from "../context.ts";
import { examples } from "../help.ts";
import { print, warn } from "../terminal/print.ts";
import { printable } from "../terminal/printable.ts";
import { suggestions } from "../views/status.ts";

export function addDemo(program: Command, context: Context): void {
  program
    .command("demo")
    .summary("watch a scripted agent fix a sample project")
    .description(
      "Makes a small blog with a bug in Vibe's data folder, and has a scripted agent fix it through the real " +
        "pipeline. It needs no account or key. On a terminal you answer a question, a permission request and the " +
        "merge gate. Without one, or with --json, there is no question, and it gives the two approvals itself.",
    )
    .addHelpText("after", examples({ "vibe demo": "each time makes a new sample project" }))
    .action(async () => {
      const [host, { createSampleProject }, { follow }] = await Promise.all([
        context.host(),
        import("../../engine/host/sample.ts"),
        import("../follow/follow.ts"),
      ]);
      const root = await createSampleProject(host);
      context.folder = root;
      const introduction = [
        `Made a sample project, a small blog with a bug: ${root}`,
        "The agent is scripted. The worktree, the checks and the merge are real.",
        ...(context.interactive ? [] : ["There is nobody to ask here, so the demo answers its own approvals."]),
      ];
      if (context.json) warn(introduction.join("\n"));
      else print([...introduction.map(printable), ""]);

      const hosted = await context.project();
      const prompt = context.interactive ? TOUR_TASK : PLAIN_TASK;
      const after = await hosted.seam("cli").call("create", { prompt });
      const approve = ({ id }: Approval): Promise<unknown> =>
        hosted.seam("demo").call("approve", { run: after.id, approval: id }).catch(unlessDecided);
      const decide = context.interactive ? undefined : approve;
      const run = await follow(context, { hosted, after, wait: true, decide });
      if (run.outcome !== "merged" || context.json) return;
      print([
        "",
        "Look back at it:",
        ...suggestions({ [`trace ${run.id}`]: "every call", [`diff ${run.id}`]: "the change" }, context),
        'Then, in a repository of your own: vibe init, and vibe run "TEXT"',
      ]);
    });
}

/** Another interface may have answered first. */
function unlessDecided(error: unknown): void {
  if (VibeError.from(error).code !== "already_decided") throw error;
}
