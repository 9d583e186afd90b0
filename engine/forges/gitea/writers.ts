// Gitea tells a user's permission only to admins, so for anyone else it is worked out from what a reader may see.
// A review's `official` is no proof: a reader can be allowed to approve, and the mark outlasts a permission.
import { z } from "zod";
import type { Rest } from "../rest.ts";
import { Account, isSameName, ownerOf, repositoryPath } from "../shapes.ts";
import { isRefusal, unlessRefused } from "../troubles.ts";

const WRITING = ["write", "admin", "owner"];
const NOT_AN_ORGANISATION = 405;

const Permission = z.object({ permission: z.string() });
const Standing = z.object({ is_owner: z.boolean() });
const Team = Permission.extend({ id: z.number(), units_map: z.record(z.string(), z.string()).nullish() });
type Team = z.infer<typeof Team>;

export async function isWriter(rest: Rest, repository: string, user: string, signedIn: string): Promise<boolean> {
  const owner = ownerOf(repository);
  if (isSameName(user, owner)) return true;
  const path = repositoryPath(repository, "collaborators", user, "permission");
  const told = (await unlessRefused(rest.get(path, Permission)))?.permission;
  if (told === "admin" || told === "owner") return true;

  // These are all who may write, and also the members of any team that may read pull requests or write anything.
  const assignees = await unlessRefused(rest.get(repositoryPath(repository, "assignees"), z.array(Account)));
  if (!assignees?.some(({ login }) => isSameName(login, user))) return false;
  const teams = await unlessRefused(teamsOf(rest, repository));
  if (!teams) return false;
  const others = teams.filter((team) => !writesCode(team));
  if (others.length === 0) return true;
  // A team can have `write` without having it for the code.
  if (told === "write" && others.every(({ permission }) => permission !== "write")) return true;

  const [organisation, name] = [encodeURIComponent(owner), encodeURIComponent(user)];
  for (const { id } of teams.filter(writesCode)) {
    if (await unlessRefused(rest.get(`teams/${id}/members/${name}`, Account))) return true;
  }
  const standing = await unlessRefused(rest.get(`users/${name}/orgs/${organisation}/permissions`, Standing));
  if (standing?.is_owner) return true;
  // Someone in no team is there as a collaborator who may write. Only a member is shown all the others.
  const members = await unlessRefused(rest.list(`orgs/${organisation}/members`, Account));
  const isMember = (who: string): boolean => members?.some(({ login }) => isSameName(login, who)) ?? false;
  return isMember(signedIn) && !isMember(user);
}

async function teamsOf(rest: Rest, repository: string): Promise<Team[]> {
  try {
    return await rest.get(repositoryPath(repository, "teams"), z.array(Team));
  } catch (error) {
    if (isRefusal(error, NOT_AN_ORGANISATION)) return [];
    throw error;
  }
}

function writesCode({ permission, units_map: units }: Team): boolean {
  return permission === "owner" || permission === "admin" || WRITING.includes(units?.["repo.code"] ?? "");
}
