import { isAbsolute } from "node:path";
import { parseArgsStringToArgv } from "string-argv";
import { VibeError } from "../contract/errors.ts";
import type { Parsed } from "../contract/operations.ts";
import { system } from "../system/os/index.ts";
import type { Installation } from "./installation.ts";
import { readRegistry, type AgentEntry } from "./registry.ts";

const ID_CHARS = 64;

/** The entry for an agent that a user names by its command. */
export function newEntry({ dataDir, env }: Installation, { name, command: given }: Parsed<"addAgent">): AgentEntry {
  const id = name
    .toLowerCase()
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .match(/[a-z0-9]+/g)
    ?.join("-")
    .slice(0, ID_CHARS);
  if (!id) throw new VibeError("invalid_input", "Give the agent a name with a letter from a to z, or a digit.");
  const taken = readRegistry(dataDir).find((entry) => entry.id === id || entry.aliases?.includes(id));
  if (taken) throw new VibeError("invalid_input", `There is an agent "${id}" already. Choose another name.`);
  const [command = "", ...args] = typeof given === "string" ? parseArgsStringToArgv(given) : given;
  // It runs in each run's own folder, where a relative path would lead nowhere.
  const isFound = (isAbsolute(command) || !/[\\/]/.test(command)) && system.programs.find(command, env);
  if (!isFound)
    throw new VibeError("agent_missing", `"${command}" is not on your PATH. Install it, or give its whole path.`);
  return { id, name, acp: { command, args }, limitations: ["untested"] };
}
