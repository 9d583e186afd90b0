import { Hono } from "hono";
import { secureHeaders } from "hono/secure-headers";
import { refuseAgent } from "../contract/access.ts";
import { parseInput, VibeError } from "../contract/errors.ts";
import {
  AGENT_HEADER,
  API_ROOT,
  OPERATION_NAMES,
  PairRequest,
  routeOf,
  type Pairing,
  type PairingCode,
} from "../contract/http.ts";
import { operations } from "../contract/operations.ts";
import type { Seam } from "../contract/seam.ts";
import type { OpenShell } from "../contract/services.ts";
import type { HostedProject } from "../host/hosted-project.ts";
import { eventStream, sseEvent } from "./event-stream.ts";
import { respondWithError } from "./failures.ts";
import {
  isSecure,
  refuseForeigners,
  requireToken,
  requireTokenOrCookie,
  setStreamCookie,
  type Context,
  type Guarded,
  type Keys,
} from "./guards.ts";
import { openApiDocument } from "./openapi.ts";
import { pageFile } from "./page.ts";
import type { Projects } from "./projects.ts";
import { bodyOf, clientNameOf, cursorOf, inputOf } from "./request.ts";
import { textFile } from "./text-file.ts";

const PROJECT = `${API_ROOT}/projects/:project`;
/** Anyone on the machine can send to this one route, so it reads next to nothing. */
const PAIR_REQUEST_BYTES = 1024;

interface Parts {
  keys: Keys;
  publicUrl: string | undefined;
  projects: Projects;
  /** The folder that holds the built renderer's. */
  programs: string;
  /** Operations wait for this. */
  ready: Promise<unknown> | undefined;
  pairingCode: (root: string, origin: string) => PairingCode;
}

/** Every route. Their order matters: each guard covers all that come after it. */
export function createApp({ keys, publicUrl, projects, programs, ready, pairingCode }: Parts): Hono<Guarded> {
  const { credentials, devices, visitors } = keys;
  const projectOf = ({ req }: Context): HostedProject => projects.find(req.param("project"));
  const seamOf = (context: Context): Seam =>
    projectOf(context).seam(clientNameOf(context.req), Boolean(context.req.header(AGENT_HEADER)));
  const app = new Hono<Guarded>();
  app.onError(respondWithError);
  app.use(secureHeaders({ strictTransportSecurity: false, xFrameOptions: "DENY" }), refuseForeigners(publicUrl));
  app.use(async (context, next) => {
    await next();
    context.header("Cache-Control", "no-store");
  });

  app.post(`${API_ROOT}/pair`, async (context) => {
    const { code, name, remember = false } = parseInput(PairRequest, await bodyOf(context.req, PAIR_REQUEST_BYTES));
    visitors.dropRevoked();
    const project = projects.describe(credentials.redeemCode(code), context.var.origin);
    // Not every proxy shows that it was in between, so a server behind one gives its own token to nobody.
    const own = publicUrl || remember ? devices.add(name ?? "Unnamed device", remember) : undefined;
    setStreamCookie(context, own?.keys.cookie ?? credentials.streamKey);
    return context.json<Pairing>({ token: own?.keys.token ?? credentials.token, project, device: own?.device });
  });

  app.get(`${PROJECT}/stream`, requireTokenOrCookie(keys), (context) =>
    eventStream((signal) => seamOf(context).feed(signal), sseEvent),
  );
  app.get(`${PROJECT}/runs/:run/stream`, requireTokenOrCookie(keys), async (context) => {
    const seam = seamOf(context);
    const after = cursorOf(context.req);
    // A run that isn't there gets a status, which can't be sent once the stream has begun.
    const { id } = await seam.call("show", { run: context.req.param("run") });
    return eventStream(
      (signal) => seam.subscribe(id, after, signal),
      (batch) => batch.map((envelope) => sseEvent(envelope, envelope.seq)).join(""),
    );
  });

  app.use("/api/*", requireToken(keys));
  app.get(`${API_ROOT}/openapi.json`, (context) => context.json(openApiDocument(context.var.origin)));
  app.get(`${API_ROOT}/projects`, (context) => context.json(projects.list(context.var.origin)));
  app.post(`${PROJECT}/pairing-codes`, (context) => {
    if (context.req.header(AGENT_HEADER)) refuseAgent(operations.pairDevice.access, {});
    return context.json(pairingCode(projectOf(context).root, context.var.origin), 201);
  });
  // Unlike the streams above, these take the token alone: the cookie must never show a shell.
  app.get(`${PROJECT}/shells/:shell/screen`, (context) =>
    eventStream((signal) => seamOf(context).watch({ shell: context.req.param("shell") }, signal), sseEvent),
  );
  app.get(`${PROJECT}/runs/:run/dev-screen`, (context) =>
    eventStream((signal) => seamOf(context).watch({ run: context.req.param("run") }, signal), sseEvent),
  );
  app.get(`${PROJECT}/runs/:run/tool-output/:call`, (context) => {
    const { run, call } = context.req.param();
    return textFile(
      projectOf(context).outputFile(parseInput(operations.output.input, { run, call })),
      context.req.header("Range"),
    );
  });
  for (const name of OPERATION_NAMES) {
    const { method, path, status } = routeOf(name);
    app.on(method, PROJECT + path, async (context) => {
      const seam = seamOf(context);
      const input = await inputOf(context.req, name);
      await ready;
      const output: unknown = await seam.call(name, input as never);
      const { device } = context.var;
      if (device && name === "shell") visitors.hold(device, () => closeShell(seam, output as OpenShell));
      return context.json(output ?? null, status);
    });
  }

  app.get("*", (context) =>
    pageFile(programs, context.req.url, isSecure(context) ? "device" : "browser").catch(() => context.notFound()),
  );
  app.notFound((context) => {
    const message = `There is no such route for ${context.req.method}. GET ${API_ROOT}/openapi.json lists them.`;
    return respondWithError(new VibeError("not_found", message), context);
  });
  return app;
}

function closeShell(seam: Seam, { id }: OpenShell): void {
  seam.call("closeShell", { shell: id }).catch(() => {});
}
