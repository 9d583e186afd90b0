// Whose words and whose code may reach an agent without a person's yes.
import { isSameName, ownerOf } from "./address.ts";
import type { Forge, PullRequest } from "./forge.ts";

/** The user themselves, and those who may write to the repository. */
export async function isTrusted(forge: Forge, repository: string, user: string): Promise<boolean> {
  return isSameName(user, await forge.user()) || forge.mayWrite(repository, user);
}

/**
 * Who is behind a pull request's branch, if that is a stranger. Anyone can open a request from anyone's fork, so both its
 * author and the fork's owner count.
 */
export async function strangerBehind(
  forge: Forge,
  repository: string,
  { author, head }: PullRequest,
): Promise<string | undefined> {
  if (!head || !(await isTrusted(forge, repository, author))) return author;
  const owner = ownerOf(head.repository);
  return isSameName(head.repository, repository) || (await isTrusted(forge, repository, owner)) ? undefined : owner;
}
