import { LOCAL, portThere, runnerOf } from "../contract/runners.ts";
import type { Seam } from "../contract/seam.ts";
import { describeDev, devUrlOf } from "../contract/services.ts";
import { withoutTerminalCodes } from "../contract/wording.ts";

/** An agent gives up on a tool after about a minute. */
const START_WAIT_MS = 30_000;
const OUTPUT_CHARS = 12_000;

/** Answers once the server does, or has ended, or is taking long. */
export async function startDev(seam: Seam, run: string, restart: boolean): Promise<string> {
  await seam.call("dev", { run, restart });
  const { seq, dev } = await seam.call("show", { run });
  if (dev?.state === "starting") {
    for await (const batch of seam.subscribe(run, seq, AbortSignal.timeout(START_WAIT_MS))) {
      const isNews = batch.some(
        ({ event }) => event.type === "dev_probed" || (event.type === "service_ended" && event.kind === "dev"),
      );
      if (isNews) break;
    }
  }
  return readDev(seam, run);
}

export async function readDev(seam: Seam, run: string): Promise<string> {
  const [{ dev, port, settings }, { text }] = await Promise.all([
    seam.call("show", { run }),
    seam.call("devOutput", { run }),
  ]);
  if (!dev) return "This run has had no dev server yet. Start it with start_dev_server.";
  const output = withoutTerminalCodes(text).trim().slice(-OUTPUT_CHARS);
  const url = port && runnerOf(settings) !== LOCAL ? devUrlOf(portThere(port)) : dev.url;
  return `${describeDev({ ...dev, url })}\n\n${output ? `The end of its output:\n\n${output}` : "It has printed nothing."}`;
}
