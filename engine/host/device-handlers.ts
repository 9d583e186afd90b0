import { PairingCode, type deviceOperations } from "../contract/devices.ts";
import { VibeError } from "../contract/errors.ts";
import { findPublicServer } from "../system/announcements.ts";
import { Devices } from "../system/devices.ts";
import type { Caller, Handlers } from "./caller.ts";

const ANSWER_MS = 10_000;

export const deviceHandlers: Pick<Handlers, keyof typeof deviceOperations> = {
  devices: ({ project: { dataDir, root } }) => ({
    devices: new Devices(dataDir).list(),
    public_url: findPublicServer(dataDir, root)?.publicUrl ?? null,
  }),
  pairDevice,
  revokeDevice: ({ project }, { device }) => new Devices(project.dataDir).revoke(device),
};

/** A code lives in the server that is to redeem it, which is seldom this process. */
async function pairDevice({ project: { dataDir, root } }: Caller): Promise<PairingCode> {
  const remedy = { action: "serve_publicly" } as const;
  const server = findPublicServer(dataDir, root);
  if (!server) throw new VibeError("wrong_state", "No server has this project at a public address.", { remedy });
  try {
    const response = await fetch(`${server.project.api}/pairing-codes`, {
      method: "POST",
      headers: { Authorization: `Bearer ${server.token}` },
      signal: AbortSignal.timeout(ANSWER_MS),
    });
    return PairingCode.parse(await response.json());
  } catch (cause) {
    throw new VibeError("wrong_state", `The server for ${server.publicUrl} gave no code. Restart it.`, { cause });
  }
}
