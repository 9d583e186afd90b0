import { agentsOnMachine } from "../agents/sandboxed.ts";
import { VibeError } from "../contract/errors.ts";
import { editConfigFile, readUserConfig, userConfigFile } from "../store/config.ts";
import type { Handlers } from "./caller.ts";

export const sandboxHandlers: Pick<Handlers, "allowInSandbox"> = {
  async allowInSandbox({ project }, added) {
    const { whyNotReadable, whyNotWritable } = await import("../workspace/runners/sandbox/view.ts");
    const { env, dataDir, root } = project;
    const machine = { env, dataDir, root, agents: agentsOnMachine(project) };
    const problem =
      added.write?.map((path) => whyNotWritable(machine, path)).find(Boolean) ??
      added.read?.map((path) => whyNotReadable(machine, path)).find(Boolean);
    if (problem) throw new VibeError("invalid_input", problem);
    const before = readUserConfig(project.dataDir).sandbox;
    const sandbox = { ...before };
    for (const key of ["domains", "write", "read"] as const)
      if (added[key]?.length) sandbox[key] = [...new Set([...(sandbox[key] ?? []), ...added[key]])];
    await editConfigFile(userConfigFile(project.dataDir), { sandbox }, { sandbox: before ?? null });
    return { domains: [], write: [], read: [], ...sandbox };
  },
};
