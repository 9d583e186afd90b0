import { z } from "zod";
import type { UsageLimit } from "../contract/offers.ts";
import { valueAt, type AgentEntry } from "./registry.ts";

const STATUSES = { allowed: "fine", allowed_warning: "near", rejected: "reached" } as const;
const LAST_SECOND = 1e11;

const Reported = z.object({
  status: z.enum(["allowed", "allowed_warning", "rejected"]),
  resetsAt: z.number().min(0).max(LAST_SECOND).nullish(),
  rateLimitType: z.string().max(100).nullish(),
  utilization: z.number().nullish(),
});

/** ACP has no field for it, so an agent's entry says where it is. */
export function limitIn(update: unknown, { limit_field }: AgentEntry): UsageLimit | undefined {
  const limit = Reported.safeParse(valueAt(update, limit_field)).data;
  if (!limit) return undefined;
  const resets_at = limit.resetsAt ? new Date(limit.resetsAt * 1000).toISOString() : undefined;
  return {
    status: STATUSES[limit.status],
    used: limit.utilization ?? undefined,
    window: limit.rateLimitType ?? undefined,
    resets_at,
  };
}
