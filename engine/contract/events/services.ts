import { z } from "zod";
import { Port, ServiceId, ServiceKind } from "../services.ts";
import { CallId } from "../values.ts";
import { commandResult, event, whole } from "./define.ts";

export const serviceEvents = [
  event("service_started", "A shell or the dev server began. It lives until the run ends, or the host that has it.", {
    service: ServiceId,
    kind: ServiceKind,
    command: z.string(),
    /** The run's port from now on. */
    port: Port,
    by: z.string(),
  }),
  event("dev_probed", "The dev server's port began to answer, or stopped.", {
    service: ServiceId,
    answers: z.boolean(),
    by: z.string(),
  }),
  event("service_ended", "A shell or the dev server is gone, with all that it started.", {
    service: ServiceId,
    kind: ServiceKind,
    /** Completes "It …". */
    reason: z.string(),
    failed: z.boolean(),
    by: z.string(),
  }),
  event("processes_stopped", "Vibe stopped these commands, which an agent had left running.", {
    commands: z.array(z.string()),
    commands_file: whole,
  }),
  event("teardown_started", "A `teardown` command began.", { call: CallId, command: z.string() }),
  event("teardown_finished", "A `teardown` command ended.", commandResult),
] as const;
