import { VibeError } from "../contract/errors.ts";
import { Git } from "./git.ts";
import { hasIdentity } from "./repository.ts";

export async function requireIdentity(git: Git): Promise<void> {
  if (await hasIdentity(git)) return;
  const advice = `Run git config --global user.name "Your Name" and git config --global user.email you@example.com.`;
  throw new VibeError("no_identity", `git doesn't know who you are, so it can't commit. ${advice}`);
}
