// The operations with which a person tries a change: its shells and its dev server.
import { z } from "zod";
import { decides, READS, WRITES } from "./access.ts";
import { LIMITS } from "./limits.ts";
import { Run } from "./run.ts";
import { DevServer, OpenShell, ServiceId, TerminalSize } from "./services.ts";
import { RunRef } from "./values.ts";

const target = z.strictObject({ run: RunRef });
const shell = z.strictObject({ shell: ServiceId });
const USES_SHELL = decides("use a person's shell");

/** What `Seam.watch` shows: a shell, or the output of a run's dev server. */
export const WatchTarget = z.union([shell, target], "Name a shell or a run.");
export type WatchTarget = z.infer<typeof WatchTarget>;

export const serviceOperations = {
  path: {
    summary: "The path of a run's worktree",
    access: READS,
    input: target,
    output: z.object({ path: z.string() }),
  },
  shell: {
    summary:
      "Open the user's shell in a run's worktree, or in the project. It ends with the run, or with this Vibe process",
    access: USES_SHELL,
    input: target.partial().extend(TerminalSize.partial().shape),
    output: OpenShell,
  },
  shells: {
    summary: "The shells that this Vibe process has open for a run, or else for the project itself, oldest first",
    access: READS,
    input: target.partial(),
    output: z.array(OpenShell),
  },
  typeInShell: {
    summary: "Send keys to a shell",
    access: USES_SHELL,
    input: shell.extend({ text: z.string().max(LIMITS.promptChars, "That is over 1,000,000 characters. Use a file.") }),
    output: z.void(),
  },
  resizeShell: {
    summary: "Give a shell's terminal another size",
    access: USES_SHELL,
    input: shell.extend(TerminalSize.shape),
    output: z.void(),
  },
  closeShell: { summary: "End a shell", access: USES_SHELL, input: shell, output: z.void() },
  dev: {
    summary: "Start the config's `dev` command in a run's worktree, on the run's port, unless it is up already",
    access: WRITES,
    input: target.extend({ restart: z.boolean().default(false) }),
    output: DevServer,
  },
  stopDev: { summary: "Stop a run's dev server, whichever host has it", access: WRITES, input: target, output: Run },
  devOutput: {
    summary: "The end of what a run's latest dev server has printed",
    access: READS,
    input: target,
    output: z.object({ text: z.string() }),
  },
} as const;
