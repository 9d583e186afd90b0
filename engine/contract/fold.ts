import { z } from "zod";
import { VibeError } from "./errors.ts";
import type { Envelope, RunEvent } from "./events.ts";
import { brought } from "./parts/brought.ts";
import { checkout } from "./parts/checkout.ts";
import { conflicts } from "./parts/conflicts.ts";
import { discussion } from "./parts/discussion.ts";
import { documents } from "./parts/documents.ts";
import { evidence } from "./parts/evidence.ts";
import { gauges } from "./parts/gauges.ts";
import { lifecycle, taskOf } from "./parts/lifecycle.ts";
import { order } from "./parts/order.ts";
import type { Part, Reducer } from "./parts/part.ts";
import { place } from "./parts/place.ts";
import { published } from "./parts/published.ts";
import { queue } from "./parts/queue.ts";
import { services } from "./parts/services.ts";
import { session } from "./parts/session.ts";
import { Run } from "./run.ts";
import { STAGES } from "./stages/workflows.ts";
import { SCHEMA } from "./values.ts";

/** Raise this whenever the same events would fold to a different run. Every `run.json` is then rebuilt. */
export const FOLD_VERSION = 18;

/** What a run has beside its stages. */
export const PARTS: Part[] = [
  lifecycle,
  order,
  session,
  queue,
  gauges,
  checkout,
  brought,
  conflicts,
  documents,
  services,
  place,
  evidence,
  published,
  discussion,
];

/** Every stage hears every event, since a draft can change its workflow, and a later workflow must still be shown. */
const KEEPERS = [...PARTS, ...STAGES];

const listeners = new Map<string, { part: Part; reduce: Reducer }[]>();

/** The run after one more event. Pure. Pass no run with the first event. */
export function applyEvent(previous: Run | undefined, { seq, at, event }: Envelope): Run {
  const run = previous ?? create(event, at);
  const after = { ...run, seq, updated_at: at };
  for (const { part, reduce } of listenersOf(event.type)) {
    const change = reduce(event, { run, state: part.stateOf(run), at });
    for (const field of part.fields) if (field in change) (after as Record<string, unknown>)[field] = change[field];
    if (change.state) after.progress = { ...after.progress, [part.name]: { ...part.stateOf(after), ...change.state } };
  }
  return after;
}

/** The run after these events, or undefined if there were none and no run to start from. */
export function fold(envelopes: readonly Envelope[], start?: Run): Run | undefined {
  return envelopes.reduce<Run | undefined>(applyEvent, start);
}

/** The schema of a run with each part's state checked too, for a fold that was stored. */
export function foldedRunSchema(): z.ZodType<Run, Run> {
  const states = KEEPERS.flatMap(({ name, schema }) => (schema ? [[name, schema.optional()] as const] : []));
  return Run.extend({ progress: z.object(Object.fromEntries(states)) });
}

function listenersOf(type: string): { part: Part; reduce: Reducer }[] {
  const known = listeners.get(type);
  if (known) return known;
  const found = KEEPERS.flatMap((part) => part.reducersFor(type).map((reduce) => ({ part, reduce })));
  listeners.set(type, found);
  return found;
}

function create(event: RunEvent, at: string): Run {
  if (event.type !== "run_created") throw new VibeError("damaged", "The log does not begin with run_created.");
  return {
    schema: SCHEMA,
    id: event.run,
    uuid: event.uuid,
    task: event.task,
    requires: event.requires ?? [],
    ...taskOf(event),
    status: event.draft ? "draft" : "queued",
    outcome: null,
    phase: null,
    reason: null,
    reason_code: null,
    remedy: null,
    resumes_at: null,
    parent: null,
    after: [],
    subtasks: [],
    silent: false,
    branch: null,
    worktree: null,
    seq: 0,
    approvals: [],
    usage: { input_tokens: null, output_tokens: null, total_tokens: null, cost: null, currency: null },
    shares: [],
    active_ms: 0,
    created_at: at,
    updated_at: at,
    ended_at: null,
    session: null,
    options: [],
    context: null,
    usage_limit: null,
    carried_on_in: [],
    brought_files: [],
    queue: [],
    todo: [],
    documents: { spec: null, plan: null },
    review: null,
    checks: [],
    tests_fail_without_change: null,
    evidence: null,
    place: { where: null, waiting: null },
    port: null,
    services: [],
    dev: null,
    changes: { files: 0, additions: 0, deletions: 0 },
    base_commit: null,
    head: null,
    reviewed_commit: null,
    merged_commit: null,
    revert_commit: null,
    pull_request: null,
    kept_ref: null,
    kept_files: [],
    warning: null,
    progress: {},
    fold_version: FOLD_VERSION,
  };
}
