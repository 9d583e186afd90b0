// Signing in by the methods that an agent offers over ACP.
import { VibeError } from "../contract/errors.ts";
import type { SignInMethod } from "../contract/offers.ts";
import type { Agent } from "./agent.ts";
import { Refusal } from "./refusal.ts";
import type { AgentEntry } from "./registry.ts";

/** Nobody is there to finish a sign-in that needs a browser. */
const UNATTENDED_MS = 15_000;

/** With no `id`, the only method there is. */
export function findMethod({ name }: AgentEntry, methods: SignInMethod[], id: string | undefined): SignInMethod {
  const method = id === undefined && methods.length === 1 ? methods[0] : methods.find((known) => known.id === id);
  if (method) return method;
  const advice = `Sign in the way that its manual says, or give it "sign_in" in agents.json.`;
  if (methods.length === 0) throw new VibeError("wrong_state", `${name} offers no way to sign in. ${advice}`);
  const listed = methods.map((known) => `\n  ${known.id}  ${known.name}`).join("");
  throw new VibeError("invalid_input", `Choose one of the ways to sign in to ${name}:${listed}`);
}

/**
 * Some agents must be told in each process how the user signs in. For those, the work is tried again after that.
 *
 * @param method The one that the user last chose.
 */
export async function signedIn<Result>(
  agent: Agent,
  method: string | undefined,
  work: () => Promise<Result>,
): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (method === undefined || !(error instanceof Refusal) || error.kind !== "sign_in") throw error;
    await agent.signIn(method, UNATTENDED_MS).catch(() => Promise.reject(error));
    return work();
  }
}
