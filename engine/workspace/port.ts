import getPort from "get-port";
import { createHash } from "node:crypto";
import { LIMITS } from "../contract/limits.ts";
import type { Run } from "../contract/run.ts";
import { isUp } from "../contract/services.ts";
import { portAnswers } from "../system/ports.ts";

/** Below the ports that Linux, macOS and Windows hand out by themselves, so nothing takes one by chance. */
const FIRST_PORT = 20_000;
const PORT_COUNT = 12_000;

/** The run's own port, unless it has none yet or something listens there. Then another, which is to be its own. */
export async function freePortOf(root: string, run: Run): Promise<number> {
  if (run.port && !(await portAnswers(run.port))) return run.port;
  const port = usualPortOf(root, run);
  return port === run.port || (await portAnswers(port)) ? getPort({ host: "127.0.0.1" }) : port;
}

/** As `freePortOf`, but a run keeps its port while what listens there may be a person's own. */
export async function keptPortOf(root: string, run: Run): Promise<number> {
  return (run.services.length > 0 && run.port) || freePortOf(root, run);
}

/** A command that starts a server of its own must not collide with the dev server. */
export async function portForCommand({ port, dev }: Run): Promise<number> {
  return port && !isUp(dev) && !(await portAnswers(port)) ? port : getPort({ host: "127.0.0.1" });
}

/** Worked out and not searched for, since a run that has no server up now still has its port. */
function usualPortOf(root: string, { id, task }: Run): number {
  const project = createHash("sha256").update(root).digest().readUInt32BE();
  const entrant = id.charCodeAt(id.length - 1);
  return FIRST_PORT + ((project + task * LIMITS.raceEntrants + entrant) % PORT_COUNT);
}
