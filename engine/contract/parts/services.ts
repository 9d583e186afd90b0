// The run's port, its shells and its dev server.
import type { ErrorBody } from "../errors.ts";
import { isQuestion, type Run } from "../run.ts";
import { devUrlOf, type DevServer } from "../services.ts";
import { definePart, refusal } from "./part.ts";
import { isDelivered } from "./published.ts";

export const services = definePart({
  name: "services",
  fields: ["port", "services", "dev"],
  on: {
    run_started: ({ port }, { run }) => ({ port: port ?? run.port }),
    service_started: ({ service: id, kind, command, port }, { run, at }) => ({
      port,
      services: [...run.services, { id, kind, command, started_at: at }],
      dev:
        kind === "dev"
          ? { url: devUrlOf(port), service: id, command, state: "starting" as const, reason: null }
          : run.dev,
    }),
    dev_probed: ({ service, answers }, { run }) => devAfter(run, service, { state: answers ? "running" : "silent" }),
    service_ended: ({ service, reason, failed }, { run }) => ({
      services: run.services.filter(({ id }) => id !== service),
      ...devAfter(run, service, { state: failed ? "failed" : "stopped", reason }),
    }),
  },
  refuses: { startService: whyNoWorktree },
});

function devAfter({ dev }: Run, service: string, change: Partial<DevServer>): Pick<Run, "dev"> {
  return { dev: dev?.service === service && dev.reason === null ? { ...dev, ...change } : dev };
}

/** From the moment that a change is delivered or its work is kept, the worktree is on its way out. */
function whyNoWorktree(run: Run): ErrorBody | false {
  if (isQuestion(run)) return refusal(run, "is a question, and has no change to try. Use the project's checkout.");
  if (run.outcome === "discarded")
    return refusal(run, "is discarded, and has no worktree. Bring it back first.", { action: "undo", target: run.id });
  if (run.status === "done" || run.kept_ref !== null || isDelivered(run))
    return refusal(run, "has ended, and left its worktree. Use the project's checkout.");
  return run.worktree === null && refusal(run, "has no worktree yet. Start it, or wait until it has begun.");
}
