import type { McpServerStdio } from "@agentclientprotocol/sdk";
import type { Command } from "commander";
import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Reply } from "../../engine/contract/desktop.ts";
import { VibeError } from "../../engine/contract/errors.ts";
import type { Input, Output } from "../../engine/contract/operations.ts";
import { isHeldBack } from "../../engine/contract/parts/order.ts";
import { isWaiting, type Run } from "../../engine/contract/run.ts";
import { count } from "../../engine/contract/wording.ts";
import { ownCli } from "../../engine/system/own-cli.ts";
import type { Context } from "../context.ts";
import { EXIT } from "../exit-codes.ts";
import { drive, race, type DrivingName } from "../follow/drive.ts";
import { print, warn } from "../terminal/print.ts";
import { printableLine } from "../terminal/printable.ts";
import { freshNotices } from "../views/notices.ts";
import { standing, suggestions } from "../views/status.ts";

export const DETACH_HELP = "print the run and leave it going in the background";

/** Of a command that comes from an editor. It travels in a pipe, so the servers' secrets are in no file or command line. */
interface FromEditor {
  by: string;
  servers: McpServerStdio[];
  /** Editors kill their agent with all that descends from it, so the first process only starts another and ends. */
  isHandedOn?: boolean;
}

type Request = { [Name in Detached]: { name: Name; input: Input<Name>; editor?: FromEditor } }[Detached];
type Detached = DrivingName | "race" | "resumeAll";

/** Has a new process apply the command itself, so that the run never changes hands and never lacks an owner. */
export async function applyInBackground<Name extends Detached>(
  folder: string,
  name: Name,
  input: Input<Name>,
  editor?: FromEditor,
): Promise<Output<Name>> {
  const { command, args, env } = ownCli(import.meta.dirname);
  const child = spawn(command, [...args, "background", "--json", "-C", folder], {
    env: { ...process.env, ...env },
    detached: true,
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
  const reply = await new Promise<Reply<Output<Name>>>((resolve, reject) => {
    child.on("message", resolve).on("error", reject);
    child.on("disconnect", () => {
      const advice = editor ? "Send /status to see how far it got." : "Try without --detach to see why.";
      reject(new VibeError("internal", `The background process ended early. ${advice}`));
    });
    child.send({ name, input, editor });
  });
  if ("error" in reply) throw VibeError.fromBody(reply.error);
  return reply.value;
}

/** As `applyInBackground`, and says how the runs then stand. */
export async function detach<Name extends DrivingName | "race">(
  context: Context,
  name: Name,
  input: Input<Name>,
): Promise<void> {
  const applied: Run | Run[] = await applyInBackground(context.folder ?? ".", name, input);
  if (!context.json) print(await freshNotices(await context.seam(), [applied].flat()));
  context.output(applied, () =>
    [applied]
      .flat()
      .flatMap((run) =>
        run.status === "waiting"
          ? standing(run, context)
          : [
              printableLine(
                `${run.id} ${isToWait(run) ? "begins when its turn comes" : "is going in the background"}: ${run.title}`,
              ),
              ...suggestions({ [`show ${run.id}`]: "see where it stands", [`cancel ${run.id}`]: "stop it" }, context),
            ],
      ),
  );
}

function isToWait(run: Run): boolean {
  return isHeldBack(run) && (run.after.length > 0 || run.settings.at !== undefined);
}

export async function resumeAll(context: Context): Promise<void> {
  const result = await applyInBackground(context.folder ?? ".", "resumeAll", {});
  for (const why of result.refused) warn(why);
  if (result.refused.length > 0) process.exitCode = EXIT.failed;
  const lines = result.runs.map(({ id, title }) => printableLine(`${id} is going in the background: ${title}`));
  if (lines.length + result.refused.length === 0) {
    const waiting = (await (await context.seam()).call("list", {})).filter(isWaiting).length;
    const watched = waiting > 0 ? ` Vibe is watching for the ${count(waiting, "waiting run")}.` : "";
    lines.push(`No run is interrupted.${watched}`);
  }
  context.output(result, () => lines);
}

/** The other side of `detach`. It ends when the run stops or reaches a gate, so nothing lingers. */
export function addBackground(program: Command, context: Context): void {
  program.command("background", { hidden: true }).action(async () => {
    if (!process.send) throw context.usageError("This command is only for Vibe's own use, by --detach");
    // The parent may be gone by now, which is no reason to stop the run.
    const reply = (message: Reply<Output<Detached>>): Promise<unknown> =>
      new Promise((sent) => process.send?.(message, sent));
    const [request] = (await once(process, "message")) as [Request];
    const onApplied = (value: Run | Run[]): void => void reply({ value });
    const { editor } = request;
    try {
      if (editor && !editor.isHandedOn) {
        const handedOn = { ...editor, isHandedOn: true };
        await reply({ value: await applyInBackground(context.folder ?? ".", request.name, request.input, handedOn) });
      } else if (request.name === "resumeAll") {
        await reply({ value: await (await context.seam()).call("resumeAll", {}) });
        await stayWhileNeeded(context);
      } else if (request.name === "race") await race(context, request.input, { onApplied });
      else {
        (await context.project()).project.editorServers = editor?.servers;
        await drive(context, request.name, request.input, { onApplied, by: editor?.by });
      }
    } catch (error) {
      await reply({ error: VibeError.from(error).toJSON() });
    }
  });
}

const GATES_MS = 500;

/** The background host. It ends when nothing can come due, or another host watches, and its own runs have stopped. */
export function addWatch(program: Command, context: Context): void {
  program.command("watch", { hidden: true }).action(() => stayWhileNeeded(context));
}

async function stayWhileNeeded(context: Context): Promise<void> {
  const hosted = await context.project();
  setInterval(() => void hosted.leaveGates(), GATES_MS).unref();
  await hosted.watch(() => hosted.working().length === 0);
}
