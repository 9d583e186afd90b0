import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { VibeError } from "../contract/errors.ts";
import { ensureFile } from "../system/files.ts";
import { system } from "../system/os/index.ts";
import { shellWord } from "../system/shell-word.ts";
import type { Installation } from "./installation.ts";
import type { AgentEntry } from "./registry.ts";

const PRELOAD = `// Written by Vibe. It makes Electron pass for Node.
// The commands that an agent runs must not inherit this: it would break any Electron program among them.
delete process.env.ELECTRON_RUN_AS_NODE;
// Without that variable, an agent that starts itself again would open the app instead.
process.execPath = require("node:path").join(__dirname, "node");
// Argument parsers that see Electron take the script's name for an argument.
delete process.versions.electron;
`;

/** A program that behaves as Node: this process's own, or in the desktop app a script that makes the app one. */
export function ownNode({ env, dataDir }: Installation): string {
  if (!process.versions.electron) return process.execPath;
  if (!system.programs.hasShebangs) {
    // A script can't stand in for a program. npm, which installs the agents, comes with a Node.
    const node = system.programs.find("node", env);
    if (node) return node;
    throw new VibeError("agent_missing", "This agent needs Node.js, which was not found. Install it, then try again.");
  }
  const folder = join(dataDir, "runtime");
  const preload = ensureFile(join(folder, "preload.cjs"), PRELOAD);
  const command = `ELECTRON_RUN_AS_NODE=1 exec ${shellWord(process.execPath)} --require ${shellWord(preload)} "$@"`;
  return ensureFile(join(folder, "node"), `#!/bin/sh\n${command}\n`, 0o755);
}

/** The Node for a package that Vibe installed. If Vibe's own is too old for it, the one on the PATH may do. */
export function nodeFor({ name, package: pinned }: AgentEntry, installation: Installation): string {
  const least = pinned?.node ?? 0;
  if (Number.parseInt(process.versions.node) >= least) return ownNode(installation);
  const nodes = system.programs.findAll("node", installation.env);
  const node = nodes.find(
    (path) =>
      Number.parseInt(spawnSync(path, ["--version"], { encoding: "utf8", env: installation.env }).stdout?.slice(1)) >=
      least,
  );
  if (node) return node;
  throw new VibeError(
    "agent_missing",
    `${name} needs Node.js ${least} or later. Put one on your PATH, or use the desktop app, which has it.`,
  );
}
