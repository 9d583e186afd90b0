// The schemas of errors and remedies. They stand apart from errors.ts and remedies.ts, which every program loads at once.
import { z } from "zod";

export const RemedyAction = z.enum([
  "list",
  "show",
  "trace",
  "answer",
  "carry_on",
  "cancel",
  "force_cancel",
  "budget",
  "undo",
  "name_remote",
  "name_branch",
  "name_base",
  "follow",
  "comments",
  "agents",
  "sessions",
  "install_agent",
  "sign_in",
  "launch_here",
  "store_key",
  "add_profile",
  "use_own_login",
  "pair",
  "devices",
  "serve_publicly",
  "init",
  "runners",
  "allow_domain",
  "allow_write",
]);
export type RemedyAction = z.infer<typeof RemedyAction>;

/** `target` is the run, the agent, the profile or the runner that the action is for. */
export const Remedy = z.object({ action: RemedyAction, target: z.string().optional() });
export type Remedy = z.infer<typeof Remedy>;

export const ErrorCode = z.enum([
  "invalid_input",
  "too_large",
  "forbidden",
  "unauthorized",
  "locked_out",
  "unreachable",
  "not_found",
  "wrong_state",
  "already_decided",
  "not_a_repository",
  "no_commits",
  "detached_head",
  "no_identity",
  "bad_config",
  "unknown_agent",
  "agent_missing",
  "agent_failed",
  "git_failed",
  "owner_unresponsive",
  "damaged",
  "storage",
  "internal",
]);
export type ErrorCode = z.infer<typeof ErrorCode>;

/** An error as it crosses a process boundary: over IPC, in `--json`, and in the inbox. */
export const ErrorBody = z.object({ code: ErrorCode, message: z.string(), remedy: Remedy.optional() });
export type ErrorBody = z.infer<typeof ErrorBody>;
