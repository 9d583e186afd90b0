import type { Command } from "commander";
import { refuseAgent } from "../../engine/contract/access.ts";
import { deviceOperations, type Device } from "../../engine/contract/devices.ts";
import { parseInput } from "../../engine/contract/errors.ts";
import type { Devices } from "../../engine/system/devices.ts";
import type { Context } from "../context.ts";
import { examples } from "../help.ts";
import { printableLine } from "../terminal/printable.ts";
import { dim } from "../terminal/style.ts";
import { table } from "../terminal/table.ts";

export function addDevices(program: Command, context: Context): void {
  const list = async (): Promise<void> => {
    const all = (await pairedDevices(context)).list();
    context.output(all, () => deviceTable(all));
  };
  const devices = program
    .command("devices")
    .summary("list and revoke paired phones")
    .description('Lists the devices that were paired with "vibe serve --public-url". It works in any folder.')
    .addHelpText("after", examples({ "vibe devices revoke 3fa94c1e": "cut a lost phone off" }))
    .action(list);
  devices.command("list").description("list the devices").action(list);
  devices
    .command("revoke")
    .argument("<id>", "a device's id, from the list")
    .description("end a device's access, with its connections and the shells that it opened")
    .action(async (id: string) => {
      const { access, input } = deviceOperations.revokeDevice;
      if (context.insideRun) refuseAgent(access, {});
      const revoked = (await pairedDevices(context)).revoke(parseInput(input, { device: id }).device);
      context.output(revoked, () => [printableLine(`Revoked "${revoked.name}". It needs a new code to get in again.`)]);
    });
}

/** They are the user's and no project's, so a lost phone can be revoked from any folder. */
async function pairedDevices(context: Context): Promise<Devices> {
  const [{ dataDir }, stored] = await Promise.all([context.host(), import("../../engine/system/devices.ts")]);
  return new stored.Devices(dataDir);
}

function deviceTable(devices: Device[]): string[] {
  if (devices.length === 0) return ['No device is paired. To pair one, run "vibe serve --public-url URL".'];
  const when = (at: string): string => new Date(at).toLocaleString("sv", { dateStyle: "short", timeStyle: "short" });
  return table([
    ["ID", "PAIRED", "LAST SEEN", "LASTS", "NAME"].map(dim),
    ...devices.map(({ id, name, remembered, paired_at, last_seen_at }) => [
      id,
      when(paired_at),
      when(last_seen_at),
      remembered ? "until revoked" : "until its server stops",
      printableLine(name),
    ]),
  ]);
}
