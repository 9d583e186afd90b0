// Shells and dev servers: programs that a person runs on a worktree, and that outlast any step.
import { z } from "zod";

export const ServiceKind = z.enum(["shell", "dev"]);
export type ServiceKind = z.infer<typeof ServiceKind>;

/** It names a folder of claims, and marks processes. */
export const ServiceId = z.string().regex(/^[a-z]{1,16}-[0-9a-f]{8}$/, "Name a shell by the id that it was given.");

export const Port = z.int().min(1).max(65_535);

export const Service = z.object({ id: ServiceId, kind: ServiceKind, command: z.string(), started_at: z.string() });
export type Service = z.infer<typeof Service>;

/** A run's latest dev server. It is `running` only while its port answers, and `silent` if it did and no longer does. */
export const DevServer = z.object({
  url: z.string(),
  service: ServiceId,
  command: z.string(),
  state: z.enum(["starting", "running", "silent", "stopped", "failed"]),
  /** Once it has ended, completes "The dev server …". */
  reason: z.string().nullable(),
});
export type DevServer = z.infer<typeof DevServer>;

/** A shell that this host has, and can show. `run` is null for one in the project's checkout. */
export const OpenShell = z.object({ id: ServiceId, run: z.string().nullable(), name: z.string() });
export type OpenShell = z.infer<typeof OpenShell>;

export const TerminalSize = z.object({ columns: z.int().min(2).max(1000), rows: z.int().min(1).max(500) });
export type TerminalSize = z.infer<typeof TerminalSize>;

/** To be applied to a terminal in the order of its fields. */
export const ScreenUpdate = z.object({
  /** Empty the terminal: `text` is all that it is to show. The first update of a stream has this. */
  reset: z.boolean().optional(),
  size: TerminalSize.optional(),
  text: z.string(),
});
export type ScreenUpdate = z.infer<typeof ScreenUpdate>;

export function devUrlOf(port: number): string {
  return `http://localhost:${port}`;
}

/** A browser sends a host name's cookies to all of its ports, so a preview goes by another name than the page around it. */
export function previewHostFor(pageHost: string): string {
  return pageHost === "localhost" ? "preview.localhost" : "localhost";
}

export function isUp(dev: DevServer | null): dev is DevServer {
  return dev !== null && dev.reason === null;
}

/** It can hold the project's text. */
export function describeDev({ state, url, reason }: DevServer): string {
  if (reason !== null) return `The dev server ${reason}.`;
  if (state === "running") return `The dev server answers at ${url}`;
  return state === "silent" ? `The dev server has stopped answering at ${url}` : `The dev server is starting at ${url}`;
}
