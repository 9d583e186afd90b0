import { z } from "zod";
import { decides } from "./access.ts";
import { Settings } from "./settings.ts";
import { RunRef } from "./values.ts";

export const Launch = z.object({
  agent: z.string(),
  command: z.string(),
  args: z.array(z.string()),
  cwd: z.string(),
  /** What is added to the user's environment, with keys masked. */
  env: z.record(z.string(), z.string()),
  /** The terminal's name, or null with `here` and in a dry run that finds none. */
  terminal: z.string().nullable(),
  /** Whether the agent continues the run's conversation. */
  continues: z.boolean(),
  /** With `here`, the folder to give the launcher. */
  launcher: z.string().nullable(),
  /** Trouble that doesn't stop the launch, such as an MCP config that can't be refreshed. */
  warnings: z.array(z.string()),
});
export type Launch = z.infer<typeof Launch>;

export const terminalOperations = {
  launch: {
    summary: "Open an agent's own CLI in a terminal: in the project, or continuing a run in its worktree",
    access: decides("open a terminal", ({ dry_run }) => !dry_run),
    input: z.strictObject({
      agent: Settings.shape.agent.optional(),
      profile: Settings.shape.agent.optional(),
      run: RunRef.optional(),
      /** Opens the agent's sign-in instead. A run that waits for it resumes afterwards. */
      sign_in: z.boolean().default(false),
      /** With `sign_in`, one of the methods that the agent offers. */
      method: Settings.shape.agent.optional(),
      /** Opens no terminal: the caller runs the launcher in its own. */
      here: z.boolean().default(false),
      dry_run: z.boolean().default(false),
    }),
    output: Launch,
  },
} as const;
