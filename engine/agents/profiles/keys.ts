import { readFileSync } from "node:fs";
import type { Profile } from "../../contract/agents.ts";
import { VibeError } from "../../contract/errors.ts";
import type { Remedy } from "../../contract/remedies.ts";
import { homeOf } from "../../system/environment.ts";
import { ifExists } from "../../system/files.ts";
import { readOutput } from "../../system/read-output.ts";
import type { Installation } from "../installation.ts";
import { keyFile, readProfiles } from "./saved.ts";

/** A password manager may have to be unlocked first. */
const COMMAND_TIMEOUT_MS = 120_000;
const SECRET_NAME = /(API_?KEY|AUTH_TOKEN|ACCESS_KEY|_SECRET)$/i;

/** A profile's key can't be had. Like a lapsed login, this pauses a run. */
export class MissingKey extends VibeError {
  constructor({ name }: Profile, problem: string, remedy?: Remedy) {
    super("bad_config", `The profile "${name}" has no key: ${problem}`, { remedy });
  }
}

export async function readKey(
  profile: Profile,
  installation: Installation,
  signal?: AbortSignal,
): Promise<string | undefined> {
  const { key, name } = profile;
  if (!key) return undefined;
  if (key.source === "command") return runKeyCommand(profile, key.command, installation, signal);
  const value = keyAtHand(profile, installation);
  if (value) return value;
  throw new MissingKey(
    profile,
    key.source === "env"
      ? `${key.name} is not set where Vibe runs. Set it, or store the key.`
      : "its file is gone. Store it again.",
    { action: "store_key", target: name },
  );
}

/** The keys that can be known without running anything: those of profiles, and variables that are named like keys. */
export function knownKeys(installation: Installation): string[] {
  const profiles = usableProfiles(installation.dataDir);
  const variables = [installation.env, ...profiles.map(({ env }) => env ?? {})].flatMap((env) => Object.entries(env));
  return [
    ...profiles.flatMap((profile) => keyAtHand(profile, installation) ?? []),
    ...variables.flatMap(([name, value]) => (SECRET_NAME.test(name) ? value : [])),
  ];
}

/** A broken file is reported by whatever needs a profile. It must not stop the runs that use none. */
function usableProfiles(dataDir: string): Profile[] {
  try {
    return readProfiles(dataDir);
  } catch {
    return [];
  }
}

function keyAtHand({ name, key }: Profile, { env, dataDir }: Installation): string | undefined {
  if (key?.source === "env") return env[key.name]?.trim();
  return key?.source === "stored" ? ifExists(() => readFileSync(keyFile(dataDir, name), "utf8").trim()) : undefined;
}

/** It runs in the home folder, so that no project can supply the program. Its output is never quoted. */
async function runKeyCommand(
  profile: Profile,
  command: string,
  { env }: Installation,
  signal: AbortSignal | undefined,
): Promise<string> {
  const plan = { command, args: [], env, cwd: homeOf(env) };
  const { exit, stdout } = await readOutput(plan, { chore: "key", shell: true, timeoutMs: COMMAND_TIMEOUT_MS, signal });
  // Password managers print the secret first, and may add notes below it.
  const key = stdout.trim().split("\n", 1)[0]?.trim();
  if (exit.code === 0 && key) return key;
  const problem = exit.code === 0 ? "printed nothing" : exit.description;
  throw new MissingKey(profile, `its command ${problem}. Run the command yourself to see why.`);
}
