import { z } from "zod";
import { Device, DeviceName, PairingCode } from "./devices.ts";
import { operations, type OperationName } from "./operations.ts";

export const API_ROOT = "/api/v1";

/** A request header that names the interface, for the `by` of its decisions. */
export const CLIENT_HEADER = "Vibe-Client";

/** A request header with the `VIBE_RUN` of an agent that calls. It can't then do what only a person may. */
export const AGENT_HEADER = "Vibe-Run";

/** A quiet stream gets a comment this often. */
export const HEARTBEAT_MS = 15_000;

/** The name of the SSE event that ends a stream with an error. Every other event has no name. */
export const FAILURE_EVENT = "failure";

export interface Route {
  /** A GET has its input in the query, and a POST in a JSON body. */
  method: "GET" | "POST";
  /** Under a project's `api`. `:run` stands for the input's `run`. */
  path: string;
  status: 200 | 201;
}

const FIXED_ROUTES: Partial<Record<OperationName, Partial<Route>>> = {
  list: { path: "/runs" },
  show: { path: "/runs/:run" },
  create: { path: "/runs", status: 201 },
  // It only reads, but was released as a POST.
  installProgress: { method: "POST" },
};

export const OPERATION_NAMES = Object.keys(operations) as OperationName[];

/** An operation that reads is a GET, and any other a POST, to its name in kebab case, under its run if it needs one, unless it is listed above. */
export function routeOf(name: OperationName): Route {
  const run = inputFields(name).run;
  const scope = run && !run.safeParse(undefined).success ? "/runs/:run" : "";
  const path = `${scope}/${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
  return { method: operations[name].access.writes ? "POST" : "GET", path, status: 200, ...FIXED_ROUTES[name] };
}

export function inputFields(name: OperationName): Partial<Record<string, z.ZodType>> {
  const input: z.ZodType = operations[name].input;
  return input instanceof z.ZodObject ? input.shape : {};
}

export const ServedProject = z.object({
  /** The same at every start, since it comes from `root`. */
  id: z.string(),
  name: z.string(),
  root: z.string(),
  /** The base address of the project's routes. */
  api: z.string(),
});
export type ServedProject = z.infer<typeof ServedProject>;

export { PairingCode };

export const PairRequest = z.strictObject({
  code: z.string(),
  /** For the list of devices. */
  name: DeviceName.optional(),
  /** Whether the token is to outlast the server. */
  remember: z.boolean().optional(),
});
export type PairRequest = z.infer<typeof PairRequest>;

/** What a pairing code is traded for. `project` is the one that the code was made for. */
export const Pairing = z.object({
  token: z.string(),
  project: ServedProject,
  /** Set if the token is this device's own, and not the server's. */
  device: Device.optional(),
});
export type Pairing = z.infer<typeof Pairing>;
