import { z } from "zod";
import { requireAllowed } from "../../contract/decide.ts";
import { VibeError } from "../../contract/errors.ts";
import type { Run } from "../../contract/run.ts";
import { Port, ServiceId, ServiceKind } from "../../contract/services.ts";
import type { RunFolder } from "../../store/layout.ts";
import type { Project } from "../../tasks/project.ts";
import { worktreeOf } from "../../workspace/workspace.ts";

export const ServiceStart = z.object({ service: ServiceId, kind: ServiceKind, command: z.string(), port: Port });
export const Probe = z.object({ service: ServiceId, answers: z.boolean() });

/** A run, as a host that starts a service for it has it. That host need not be its owner. */
export interface Site {
  folder: RunFolder;
  run: Run;
  /** Has the owner log the start, or throws its refusal. */
  announce: (start: z.infer<typeof ServiceStart>) => Promise<unknown>;
}

/** The folder of a run's worktree, or an error that says why it has none. */
export function worktreePathOf(project: Project, { folder, run }: Omit<Site, "announce">): string {
  const worktree = worktreeOf(project, folder, run);
  if (worktree.isWhole && run.worktree) return worktree.path;
  requireAllowed(run, "startService");
  const advice = run.status === "running" ? "Try again in a moment." : "It is made again when the run goes on.";
  throw new VibeError("wrong_state", `Run ${run.id} has no worktree just now. ${advice}`);
}
