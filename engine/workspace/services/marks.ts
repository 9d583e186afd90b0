// Which processes are a service's, and whether its host still has it. Any process can tell both, and end it.
import { randomBytes } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import type { NewEvent } from "../../contract/events.ts";
import type { Run } from "../../contract/run.ts";
import { ServiceId, ServiceKind, type Service } from "../../contract/services.ts";
import { failureIn, holderOf } from "../../store/claim.ts";
import type { RunFolder } from "../../store/layout.ts";
import { parseJson } from "../../system/files.ts";
import { ProcessTree } from "../../system/process-tree.ts";

/** A server may have containers to bring down. An interactive shell takes a hang-up for the request to end. */
const STOPPING = { dev: { graceMs: 5000, request: "SIGTERM" }, shell: { graceMs: 1000, request: "SIGHUP" } } as const;

/** A service's host leaves this in its claim as it lets go, for whoever owns the run to log. */
export const Ending = z.object({ reason: z.string(), failed: z.boolean() });
export type Ending = z.infer<typeof Ending>;

const HOST_DIED: Ending = { reason: "ended with the Vibe process that had it, which was killed", failed: true };

export function newServiceId(kind: ServiceKind): string {
  return `${kind}-${randomBytes(4).toString("hex")}`;
}

/** Stands in for the run's uuid in a mark, so that what stops a run's own processes leaves these alone. */
export function serviceKeyOf({ uuid }: Pick<Run, "uuid">, id: string): string {
  return `${uuid}:${id}`;
}

/** An id from a log that came with a clone could name any folder. */
export function claimsOf(folder: RunFolder, id: string): string {
  return join(folder.services, ServiceId.catch("none").parse(id));
}

/** @param id One service. Without it, all that the run has ever had. */
export async function killServices(run: Pick<Run, "uuid">, id = ""): Promise<void> {
  const kinds = ServiceKind.options.filter((kind) => id === "" || id.startsWith(kind));
  await Promise.all(
    kinds.map((kind) => {
      const { graceMs, request } = STOPPING[kind];
      const key = serviceKeyOf(run, id || kind);
      return new ProcessTree((mark) => mark.startsWith(key)).stop(graceMs, { request });
    }),
  );
}

/** The services that the log still has, though their hosts have let go of them or died. */
export function lostServices(folder: RunFolder, { services }: Run): Service[] {
  return services.filter(({ id }) => !holderOf(claimsOf(folder, id)));
}

/** Ends whatever is left of lost services, and gives the events that say so. */
export async function endLost(folder: RunFolder, run: Run, lost: Service[]): Promise<NewEvent[]> {
  await Promise.all(lost.map(({ id }) => killServices(run, id)));
  return lost.map((service) => {
    const left = Ending.safeParse(parseJson(failureIn(claimsOf(folder, service.id)) ?? "")).data;
    return endOf(service, left ?? HOST_DIED);
  });
}

export function endOf({ id, kind }: Service, ending: Ending, by = "vibe"): NewEvent {
  return { type: "service_ended", service: id, kind, ...ending, by };
}

export function forgetClaims(folder: RunFolder, id: string): void {
  rmSync(claimsOf(folder, id), { recursive: true, force: true });
}
