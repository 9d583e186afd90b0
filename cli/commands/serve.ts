import { InvalidArgumentError, Option, type Command } from "commander";
import { VibeError } from "../../engine/contract/errors.ts";
import type { PairingCode } from "../../engine/contract/http.ts";
import { parsePublicUrl } from "../../engine/server/public-url.ts";
import { PLAIN_TASK, SAMPLE_AGENT, TOUR_TASK } from "../../resources/demo/sample.ts";
import type { Context } from "../context.ts";
import { examples } from "../help.ts";
import { printableLine } from "../terminal/printable.ts";
import { bold, dim, indent } from "../terminal/style.ts";

/** The same at each start where it can be, so that a browser's tab and an SSH tunnel find the server again. */
const USUAL_PORT = 7428;

interface ServeFlags {
  port?: number;
  publicUrl?: string;
  sample?: boolean;
  tour?: boolean;
}

export function addServe(program: Command, context: Context): void {
  program
    .command("serve")
    .option("--port <number>", `0 for any free port (default: ${USUAL_PORT}, or any if that is taken)`, parsePort)
    .option("--public-url <url>", "the https:// address of your own TLS proxy to this port, for a phone")
    .option("--sample", "serve the sample project, which is made the first time, and start its scripted task")
    .addOption(new Option("--tour", "with --sample, its agent asks a question too: for npm start").hideHelp())
    .summary("serve the project to a browser, editors and scripts")
    .description(
      "Serves the window and the HTTP API on 127.0.0.1, and prints a link that pairs a browser. It drives the runs " +
        "that are started through it. Ctrl-C stops it, and leaves those that are working interrupted.",
    )
    .addHelpText(
      "after",
      examples({
        "vibe serve": "then open the link",
        "vibe serve --public-url https://box.tailnet.ts.net": "then scan the QR code",
        "vibe serve --json": "print the API's address and its token",
      }),
    )
    .action(async ({ port, sample, tour, ...flags }: ServeFlags) => {
      refuseAgents(context);
      const publicUrl = flags.publicUrl === undefined ? undefined : parsePublicUrl(flags.publicUrl);
      // A proxy forwards to one port, so no other will do.
      const usualPorts = publicUrl ? [USUAL_PORT] : [USUAL_PORT, 0];
      const run = sample ? await startSample(context, tour ? TOUR_TASK : PLAIN_TASK) : undefined;
      const [hosted, { Server }] = await Promise.all([context.project(), import("../../engine/server/server.ts")]);
      const stopped = new Promise<void>((stop) => context.signals.handle({ interrupt: stop, terminate: stop }));
      const server = await Server.start((await context.host()).keepAgents().keepWatch(), {
        ports: port === undefined ? usualPorts : [port],
        publicUrl,
      });
      try {
        const { api, root } = server.serve(hosted);
        const pairing = server.pairingCode(root, server.url, run);
        const invitation = await describePairing(pairing);
        context.output({ url: server.url, public_url: publicUrl, api, token: server.token, ...pairing }, () => [
          `Serving ${printableLine(root)} at ${server.url}`,
          ...(publicUrl ? [`Have your proxy forward ${publicUrl} to that address.`] : []),
          ...invitation,
          dim(printableLine(`For another link: ${context.suggest("pair")}`)),
          dim("Ctrl-C stops the server."),
        ]);
        await stopped;
      } finally {
        await server.close();
      }
    });
}

export function addPair(program: Command, context: Context): void {
  program
    .command("pair")
    .summary("print a link or a QR code that pairs a browser")
    .description(
      'Asks the desktop app or "vibe serve", whichever has the project open, for a pairing code. ' +
        "A server with a public URL comes first, and its link is shown as a QR code too.",
    )
    .addHelpText("after", examples({ "vibe pair": "the code works once, within two minutes" }))
    .action(async () => {
      refuseAgents(context);
      const pairing = await askForCode(context);
      const invitation = await describePairing(pairing);
      context.output(pairing, () => invitation);
    });
}

async function askForCode(context: Context): Promise<PairingCode> {
  const seam = await context.seam();
  if ((await seam.call("devices", {})).public_url) return seam.call("pairDevice", {});
  const [{ root }, { VibeClient }, { findServer }] = await Promise.all([
    context.project(),
    import("../../engine/client/client.ts"),
    import("../../engine/client/local.ts"),
  ]);
  const endpoint = findServer(root);
  if (endpoint) return new VibeClient({ endpoint }).pairingCode();
  const advice = `Run "${context.suggest("serve")}", or open the project in the desktop app.`;
  throw new VibeError("wrong_state", `No server has this project open. ${advice}`);
}

/** Gives the run to open on: the latest that isn't done, if there is one. */
async function startSample(context: Context, prompt: string): Promise<string | undefined> {
  const { servedSampleProject } = await import("../../engine/host/sample.ts");
  context.folder = await servedSampleProject(await context.host());
  const seam = await context.seam();
  const runs = await seam.call("list", {});
  if (runs.length === 0) return (await seam.call("create", { prompt })).id;
  const open = runs.findLast(({ status }) => status !== "done");
  // Only the scripted task goes on unasked. Any other run is the user's, and may cost money.
  if (open?.status === "interrupted" && open.agent === SAMPLE_AGENT) await seam.call("resume", { run: open.id });
  return open?.id;
}

/** A link to loopback would lead a phone to itself, so only a public one is drawn as a QR code. */
async function describePairing({ code, link }: PairingCode): Promise<string[]> {
  const picture = link.startsWith("https:") ? (await import("../terminal/qr-code.ts")).qrCode(link) : undefined;
  return [
    "",
    ...indent([...(picture ? [...picture, ""] : []), bold(link)]),
    "",
    `${picture ? "Scan the code, open" : "Open"} the link, or type ${bold(code)} in the page. It works once, for two minutes.`,
  ];
}

/** A token or a code would let an agent answer its own approvals. */
function refuseAgents(context: Context): void {
  if (context.insideRun)
    throw new VibeError("forbidden", "An agent can't be given the server's keys (VIBE_RUN is set).");
}

function parsePort(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError("Give a number from 0 to 65535.");
}
