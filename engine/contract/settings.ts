import { z } from "zod";
import { LIMITS } from "./limits.ts";

export const Workflow = z.enum(["quick"]);
export type Workflow = z.infer<typeof Workflow>;

export const Gate = z.enum(["spec", "plan", "merge"]);
export type Gate = z.infer<typeof Gate>;

export const Permissions = z.enum(["ask", "edits", "all"]);
export type Permissions = z.infer<typeof Permissions>;

const Name = z.string().trim().min(1).max(255);
const Entries = z.array(z.string().trim().min(1).max(LIMITS.entryChars)).max(LIMITS.listEntries);

/** How a run is to be done. Recorded when it is created, so neither an agent nor a later edit of config changes it. */
export const Settings = z.object({
  agent: Name,
  model: Name.optional(),
  workflow: Workflow,
  base: Name,
  gates: z.array(Gate),
  permissions: Permissions,
  checks: Entries,
  setup: Entries,
  copy: Entries,
});
export type Settings = z.infer<typeof Settings>;

/** `.vibe/config.json`. It can come with a clone, so it can't loosen anything. */
export const ProjectConfig = Settings.omit({ permissions: true, model: true }).partial().strict();
export type ProjectConfig = z.infer<typeof ProjectConfig>;

/** `$VIBE_DATA_DIR/config.json`. */
export const UserConfig = ProjectConfig.extend({
  permissions: Permissions.optional(),
  concurrency: z.int().min(1).max(256).optional(),
  terminal: z.string().trim().min(1).max(LIMITS.entryChars).optional(),
  editor: z.string().trim().min(1).max(LIMITS.entryChars).optional(),
});
export type UserConfig = z.infer<typeof UserConfig>;

export const ConfigScope = z.enum(["project", "user"]);
export type ConfigScope = z.infer<typeof ConfigScope>;

export const DEFAULT_CONCURRENCY = 4;
