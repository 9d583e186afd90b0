import type { Command } from "commander";
import { resolve } from "node:path";
import { VIEWER, type Drive, type OpenProject } from "../../engine/acp/ports.ts";
import { agentAtWork } from "../../engine/contract/agents.ts";
import { messageOf, VibeError } from "../../engine/contract/errors.ts";
import type { Context } from "../context.ts";
import { examples } from "../help.ts";
import { warn } from "../terminal/print.ts";

export function addAcp(program: Command, context: Context): void {
  program
    .command("acp")
    .option("--sign-in", "sign in to the coding agent in this terminal; an editor runs this when it is needed")
    .summary("be an editor's agent, over ACP")
    .description(
      "An ACP agent on stdin and stdout, for an editor to start. A prompt becomes a run, which goes on if the editor " +
        "closes, and lands only when you send /merge.",
    )
    .addHelpText(
      "after",
      examples({
        "vibe acp": "as the command of a custom agent in Zed, JetBrains or Neovim",
        'acpx --agent "vibe acp" "Add a flag"': "from a script",
      }),
    )
    .action(async ({ signIn }: { signIn?: boolean }) => {
      if (context.insideRun) {
        const problem = "An agent can't use Vibe as its own agent (VIBE_RUN is set).";
        throw new VibeError("forbidden", `${problem} If you are the user, start your editor outside the run's shell.`);
      }
      if (signIn) return signInHere(context);
      if (process.stdin.isTTY)
        warn("Waiting for an ACP client on stdin. Name this command as an agent in your editor.");
      const { serveAcp } = await import("../../engine/acp/agent.ts");
      await serveAcp({
        input: process.stdin,
        output: process.stdout,
        open: (folder) => openProject(context, folder),
        folder: resolve(context.folder ?? "."),
        onError: (error) => warn(messageOf(error)),
      });
    });
}

/** This process only reads. It never holds a run, so nothing stops when the editor kills it. */
async function openProject(context: Context, folder: string): Promise<OpenProject> {
  const [host, { applyInBackground }] = await Promise.all([context.host(), import("./background.ts")]);
  const hosted = await host.enter(folder);
  return {
    seam: hosted.seam(VIEWER),
    isHeld: (run) => hosted.isHeld(run),
    driveWith:
      (servers): Drive =>
      (name, input) =>
        applyInBackground(folder, name, input, { by: VIEWER, servers }),
  };
}

/** To the agent of the latest run that waits for it, or else to the project's. */
async function signInHere(context: Context): Promise<void> {
  const [seam, { runHere }] = await Promise.all([context.seam(), import("./launch.ts")]);
  const waiting = (await seam.call("list", {})).findLast(({ reason_code }) => reason_code === "sign_in");
  const { launcher } = await seam.call("launch", { agent: waiting && agentAtWork(waiting), sign_in: true, here: true });
  if (launcher !== null) await runHere(context, launcher);
}
