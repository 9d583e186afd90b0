import { z } from "zod";
import type { ErrorBody } from "../errors.ts";
import { refusal } from "../parts/part.ts";
import { remoteBranchOf } from "../parts/published.ts";
import { answered, type Run } from "../run.ts";
import type { Settings } from "../settings.ts";
import { Commit } from "../values.ts";
import { defineStage } from "./stage.ts";

const Untrusted = z.object({ commit: Commit, author: z.string() });
export type Untrusted = z.infer<typeof Untrusted>;

const State = z.object({
  /** It is `stale` once a run with a branch on the remote is done, since nobody looks there any more. */
  fetched: z.enum(["never", "yes", "stale"]),
  /** The commit that the run begins from. A yes to a later one doesn't cover it, since a force push can hide it. */
  start: Untrusted.nullable(),
  incoming: Untrusted.nullable(),
});

/** What must be settled with the remote before any process starts: what it has, whose code that is, and whether the run is over. */
export const source = defineStage({
  name: "source",
  state: { schema: State, initial: { fetched: "never", start: null, incoming: null } },
  on: {
    forge_fetched: ({ commit, stranger: author }) => ({
      state: { fetched: "yes" as const, ...(commit && author !== undefined && { start: { commit, author } }) },
    }),
    pull_request_opened: () => ({ state: { fetched: "yes" as const } }),
    run_finished: ({ status }, { run }) =>
      status === "done" && remoteBranchOf(run) ? { state: { fetched: "stale" as const } } : {},
    branch_moved: ({ commit, stranger: author }) => ({
      state: { incoming: author === undefined ? null : { commit, author } },
    }),
    approval_resolved(answer, { run, state }) {
      const commit = answer.kind === "trust" && answer.approved && answered(run, answer)?.commit;
      const unless = (untrusted: Untrusted | null): Untrusted | null =>
        untrusted?.commit === commit ? null : untrusted;
      return { state: { start: unless(state.start), incoming: unless(state.incoming) } };
    },
  },
  next(run, { fetched, start, incoming }) {
    if (run.pull_request?.status?.state === "merged") return "conclude";
    if (fetched === "stale") return "look_again";
    if (fetched === "never" && isBoundForForge(run.settings)) return "fetch";
    return (start ?? incoming) ? "ask_trust" : undefined;
  },
  refuses: { startService: whyUntrusted, handOver: whyUntrusted },
});

/** Until a person trusts the commit that a run begins from, its worktree has a name and no files. */
export function whyUntrusted(run: Run): ErrorBody | false {
  return source.stateOf(run).start !== null && refusal(run, "has no worktree until you let its code run.");
}

export function isBoundForForge({ issue, pr, land }: Settings): boolean {
  return issue !== undefined || pr !== undefined || land === "pull_request";
}

/** The stranger's commit that needs a person's yes next, if any does. */
export function untrustedOf(run: Run): Untrusted | null {
  const { start, incoming } = source.stateOf(run);
  return start ?? incoming;
}
