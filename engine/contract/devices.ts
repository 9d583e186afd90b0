// Phones and other browsers that have a token of their own, which can be revoked.
import { z } from "zod";
import { decides, READS } from "./access.ts";

export const DeviceId = z.string().regex(/^[0-9a-f]{8}$/, "Name a device by its id, which is in the list of devices.");

export const MAX_NAME_CHARS = 60;
const BAD_NAME = `A device's name is one line of 1 to ${MAX_NAME_CHARS} characters.`;
export const DeviceName = z
  .string()
  .trim()
  .max(MAX_NAME_CHARS, BAD_NAME)
  .regex(/^\P{Cc}+$/u, BAD_NAME);

export const Device = z.object({
  id: DeviceId,
  /** As it was typed on the device. */
  name: z.string(),
  /** Whether it stays paired once the server that paired it has stopped. */
  remembered: z.boolean(),
  paired_at: z.string(),
  /** Its latest request, to within a minute. */
  last_seen_at: z.string(),
});
export type Device = z.infer<typeof Device>;

export const PairingCode = z.object({
  code: z.string(),
  /** Opens the project in a browser, and pairs it. The code is in the fragment, which a browser never sends. */
  link: z.string(),
  expires_at: z.string(),
});
export type PairingCode = z.infer<typeof PairingCode>;

const nothing = z.strictObject({});

export const deviceOperations = {
  devices: {
    summary: "The user's paired devices, oldest first, and the public address at which this project is served now",
    access: READS,
    input: nothing,
    output: z.object({ devices: z.array(Device), public_url: z.string().nullable() }),
  },
  pairDevice: {
    summary: "Get a pairing code from the server that has this project at a public address",
    access: decides("pair a device"),
    input: nothing,
    output: PairingCode,
  },
  revokeDevice: {
    summary: "End a device's access. Every server then cuts its connections and closes the shells that it opened",
    access: decides("revoke a device"),
    input: z.strictObject({ device: DeviceId }),
    output: Device,
  },
} as const;
