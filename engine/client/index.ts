// `vibe/client`. It loads in browsers and in Node.
export { VibeError, type ErrorCode } from "../contract/errors.ts";
export type { Envelope, EventOf, RunEvent } from "../contract/events.ts";
export { applyEvent, fold } from "../contract/fold.ts";
export type { Pairing, PairingCode, ServedProject } from "../contract/http.ts";
export type { Input, OperationName, Output } from "../contract/operations.ts";
export type { Approval, Run } from "../contract/run.ts";
export type { FeedUpdate, Seam } from "../contract/seam.ts";
export type { DevServer, OpenShell, ScreenUpdate } from "../contract/services.ts";
export { describeStatus } from "../contract/status.ts";
export { VibeClient, type ClientOptions, type ConnectionState } from "./client.ts";
export { pair, type Endpoint } from "./requests.ts";
