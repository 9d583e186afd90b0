import { mkdirSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import which from "which";
import { VibeError } from "../../contract/errors.ts";
import type { CommandStatus } from "../../contract/integration.ts";
import { homeOf } from "../../system/environment.ts";
import { realPathOf } from "../../system/files.ts";
import { system } from "../../system/os/index.ts";
import type { Installation } from "../installation.ts";
import { isPresent } from "./locations.ts";
import { commandFile, writeCommand } from "./stable-command.ts";

export function commandStatus({ env, dataDir, programs }: Installation): CommandStatus {
  const file = commandFile(dataDir);
  const link = system.programs.hasShebangs ? join(homeOf(env), ".local", "bin", "vibe") : null;
  const isOurs = (path: string): boolean =>
    [file, join(programs, "vibe.js")].map(realPathOf).includes(realPathOf(path));
  const onPath = which.sync("vibe", { path: env.PATH, nothrow: true });
  const found = onPath ?? (link && isPresent(link) ? link : null);
  if (found && !isOurs(found)) {
    const advice = `${found} is another "vibe", and was left alone. Remove it, or link ${file} under another name.`;
    return { file, link, state: "taken", advice };
  }
  const folder = dirname(link ?? file);
  const isReached = onPath !== null || env.PATH?.split(delimiter).includes(folder);
  return { file, link, state: found ? "linked" : "unlinked", advice: isReached ? null : `Add ${folder} to your PATH.` };
}

/** Never replaces or hides another program of the same name. */
export function linkCommand(installation: Installation): CommandStatus {
  writeCommand(installation);
  const { file, link, state, advice } = commandStatus(installation);
  if (state === "taken") throw new VibeError("wrong_state", advice ?? "");
  if (state === "unlinked" && link) {
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(file, link);
  }
  return commandStatus(installation);
}
