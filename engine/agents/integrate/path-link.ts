import { mkdirSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { VibeError } from "../../contract/errors.ts";
import type { CommandStatus } from "../../contract/integration.ts";
import { homeOf } from "../../system/environment.ts";
import { system } from "../../system/os/index.ts";
import type { Installation } from "../installation.ts";
import { isPresent } from "./locations.ts";
import { commandFile, isOwnCommand, writeCommand } from "./stable-command.ts";

export function commandStatus({ env, dataDir, programs }: Installation): CommandStatus {
  const file = commandFile(dataDir);
  const link = system.programs.hasShebangs ? join(homeOf(env), ".local", "bin", "vibe") : null;
  const onPath = system.programs.find("vibe", env);
  const found = onPath ?? (link && isPresent(link) ? link : null);
  if (found && !isOwnCommand(found, programs)) {
    const advice = `${found} is another "vibe", and was left alone. ${adviceOnSharing(file)}`;
    return { file, link, state: "taken", advice };
  }
  const folder = dirname(link ?? file);
  const isReached = onPath !== undefined || env.PATH?.split(delimiter).includes(folder);
  return { file, link, state: found ? "linked" : "unlinked", advice: isReached ? null : `Add ${folder} to your PATH.` };
}

/** What to know if the PATH has another product's `vibe`, as Mistral Vibe's is. */
export function describeClash({ env, dataDir, programs }: Installation): string | undefined {
  const found = system.programs.findAll("vibe", env);
  const other = found.find((path) => !isOwnCommand(path, programs));
  if (!other) return undefined;
  const fact = `${other} is another "vibe", such as Mistral's. Vibe never runs or changes it.`;
  return other === found[0]
    ? `${fact} It is the one that your shell starts. ${adviceOnSharing(commandFile(dataDir))}`
    : `${fact} Your shell finds ${found[0]} first, so start the other by its whole path, or give it an alias.`;
}

function adviceOnSharing(file: string): string {
  return `To have both, make an alias such as "vb" for ${file}, and type that wherever Vibe says "vibe".`;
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
