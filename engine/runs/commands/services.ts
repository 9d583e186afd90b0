// The owner's part in a run's services: their events, and stopping them.
import type { z } from "zod";
import { requireAllowed } from "../../contract/decide.ts";
import { VibeError } from "../../contract/errors.ts";
import { isUp } from "../../contract/services.ts";
import { sourceName } from "../../contract/wording.ts";
import type { CommandContext } from "../../workflows/work.ts";
import { endOf, killServices } from "../../workspace/services/marks.ts";
import { awaitHosts } from "../../workspace/services/stop.ts";
import type { Probe, ServiceStart } from "../services/site.ts";
import type { OwnerContext } from "./context.ts";

export async function noteService(
  { workspace, by, log }: CommandContext,
  start: z.infer<typeof ServiceStart>,
): Promise<void> {
  const { run } = workspace.journal;
  requireAllowed(run, "startService");
  if (start.kind === "dev" && isUp(run.dev))
    throw new VibeError("wrong_state", `Run ${run.id} has a dev server already.`);
  const message = `Another program has taken port ${run.port}, so this run's port is now ${start.port}.`;
  const hasMoved = run.port !== null && run.port !== start.port;
  await log({ type: "service_started", ...start, by }, ...(hasMoved ? [{ type: "notice", message } as const] : []));
}

export async function noteProbe({ workspace, by, log }: CommandContext, probe: z.infer<typeof Probe>): Promise<void> {
  const { dev } = workspace.journal.run;
  if (isUp(dev) && dev.service === probe.service) await log({ type: "dev_probed", ...probe, by });
}

export async function stopDev({ workspace: { journal }, by, log }: CommandContext): Promise<void> {
  const service = journal.run.services.find(({ kind }) => kind === "dev");
  if (!service) return;
  await killServices(journal.run, service.id);
  const reason = by === "mcp" ? "was stopped by the agent" : `was stopped from the ${sourceName(by)}`;
  await log(endOf(service, { reason, failed: false }, by));
  await awaitHosts(journal, [service]);
}

/** For an agent, whose own processes end with it. The owner outlasts its turn. */
export async function hostDevHere(context: OwnerContext): Promise<void> {
  const { hostDev } = await import("../services/dev.ts");
  const { folder, run } = context.workspace.journal;
  if (!isUp(run.dev))
    await hostDev(context.services, { folder, run, announce: (start) => noteService(context, start) });
}
