import { mkdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { z } from "zod";
import { DIRECT, Profile } from "../../contract/agents.ts";
import { VibeError } from "../../contract/errors.ts";
import type { Parsed } from "../../contract/operations.ts";
import { changeConfig, readConfig } from "../../system/config-file.ts";
import { writeWhole } from "../../system/files.ts";
import { findAgent } from "../registry.ts";

const ProfilesFile = z.object({ profiles: z.array(Profile).default([]) });

function fileIn(dataDir: string): string {
  return join(dataDir, "profiles.json");
}

/** Each stored key has a file to itself, so that `profiles.json` can be shown or shared. */
export function keyFile(dataDir: string, profile: string): string {
  return join(dataDir, "keys", profile);
}

export function readProfiles(dataDir: string): Profile[] {
  return readConfig(fileIn(dataDir), ProfilesFile).profiles;
}

/** Undefined for the agent's own login. */
export function findProfile(dataDir: string, name = DIRECT): Profile | undefined {
  const wanted = name.toLowerCase();
  if (wanted === DIRECT) return undefined;
  const profiles = readProfiles(dataDir);
  const profile = profiles.find((candidate) => candidate.name === wanted);
  if (profile) return profile;
  const names = [DIRECT, ...profiles.map((other) => other.name)].join(", ");
  throw new VibeError("not_found", `There is no profile "${name}". The profiles are ${names}.`, {
    remedy: { action: "add_profile" },
  });
}

/** Hold the data folder's lock. */
export function saveProfile(dataDir: string, { key, agent, ...rest }: Parsed<"saveProfile">): void {
  const { name } = rest;
  const earlier = readProfiles(dataDir).find((other) => other.name === name);
  const profile = { ...rest, agent: agent && findAgent(dataDir, agent).id };
  const file = keyFile(dataDir, name);
  if (key?.source !== "stored") {
    writeProfile(dataDir, name, { ...profile, key });
    return rmSync(file, { force: true });
  }
  if (key.value) {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeWhole(file, key.value, { mode: 0o600 });
  } else if (earlier?.key?.source !== "stored") {
    throw new VibeError("invalid_input", `The profile "${name}" has no stored key yet. Give the key.`);
  }
  writeProfile(dataDir, name, { ...profile, key: { source: "stored" } });
}

/** Hold the data folder's lock. */
export function removeProfile(dataDir: string, name: string): void {
  findProfile(dataDir, name);
  writeProfile(dataDir, name, undefined);
  rmSync(keyFile(dataDir, name), { force: true });
}

function writeProfile(dataDir: string, name: string, profile: Profile | undefined): void {
  const change = ({ profiles }: { profiles: Profile[] }): { profiles: Profile[] } => {
    const index = profiles.findIndex((other) => other.name === name);
    return { profiles: profiles.toSpliced(index < 0 ? profiles.length : index, 1, ...(profile ? [profile] : [])) };
  };
  changeConfig(fileIn(dataDir), ProfilesFile, change, 0o600);
}
