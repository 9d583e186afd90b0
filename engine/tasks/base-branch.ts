import pLimit from "p-limit";
import { VibeError } from "../contract/errors.ts";
import { count, listNames } from "../contract/wording.ts";
import type { Git } from "../git/git.ts";
import { currentBranch, listRefs, tipOf } from "../git/repository.ts";
import {
  catchUp,
  compareWithRemote,
  createTrackingBranch,
  listRemoteBranches,
  type RemoteBranch,
} from "../git/upstream.ts";
import { checkoutOf } from "../git/worktree.ts";

const MAX_REMOTE_BRANCHES = 100;

/** A run lands on a local branch. If a remote's was asked for, that is the local one of the same name. */
export interface Base {
  branch: string;
  remote?: RemoteBranch;
}

/** Changes nothing. It fails if a run could not start from what was named. */
export async function findBase(git: Git, name: string | undefined): Promise<Base> {
  if (name && (await tipOf(git, name))) return { branch: name };
  const remote = name && (await findRemoteBranch(git, name));
  if (remote) {
    await refuseLagging(git, remote);
    return { branch: remote.branch, remote };
  }
  const branches = await branchesOf(git);
  if (branches.length === 0 && (await currentBranch(git))) {
    throw new VibeError("no_commits", "This repository has no commit yet. Make a first commit, then try again.");
  }
  if (!name)
    throw new VibeError("detached_head", "HEAD is detached. Switch to a branch, or name one as the base.", {
      remedy: { action: "name_base" },
    });
  const known = listNames([...branches, ...(await remoteOnlyBranches(git, branches))]);
  const advice = `The branches are ${known}. If it is new on a remote, run "git fetch" first.`;
  throw new VibeError("not_found", `There is no branch ${name} to start from. ${advice}`);
}

/** As with `git switch`, a plain name will do if only one remote has it. */
async function findRemoteBranch(git: Git, name: string): Promise<RemoteBranch | undefined> {
  const all = await listRemoteBranches(git);
  const full = name.replace(/^(refs\/)?remotes\//, "");
  const named = all.find((remote) => remote.name === full || remote.aliases.includes(full));
  const matches = named ? [named] : all.filter(({ branch }) => branch === name);
  if (matches.length < 2) return matches[0];
  const names = listNames(matches.map((remote) => remote.name));
  throw new VibeError("invalid_input", `Several remotes have a branch ${name}. Name one: ${names}.`);
}

/** Catching up is the user's to do where it takes a merge, or changes their files. */
async function refuseLagging(git: Git, remote: RemoteBranch): Promise<void> {
  const { name, branch } = remote;
  if (!(await tipOf(git, branch))) return;
  const { ahead, behind } = await compareWithRemote(git, remote);
  if (behind === 0) return;
  const checkout = await checkoutOf(git, branch);
  if (ahead === 0 && !checkout) return;
  const problem = `A run from ${name} merges into your branch ${branch}, which is ${count(behind, "commit")} behind it`;
  const remedy =
    ahead > 0
      ? `has ${count(ahead, "commit")} of its own. Merge or rebase it`
      : `is checked out in ${checkout}. Run "git merge --ff-only ${name}" there`;
  throw new VibeError("wrong_state", `${problem} and ${remedy}, or choose ${branch} as the base to take it as it is.`);
}

/** The runs of a race all ask for the same branch at once. */
const inTurn = pLimit(1);

/** Gives the local branch all that the remote's has, and says what the user should know of that. */
export function provideBase(git: Git, { branch, remote }: Base): Promise<string[]> {
  if (!remote) return Promise.resolve([]);
  const landing = `The run merges into ${branch}, and nothing is pushed.`;
  return inTurn(async () => {
    if (!(await tipOf(git, branch))) {
      await createTrackingBranch(git, remote);
      return [`Made the branch ${branch}, which tracks ${remote.name}. ${landing}`];
    }
    const { ahead, behind } = await compareWithRemote(git, remote);
    if (behind > 0) {
      await catchUp(git, remote);
      return [`Moved your branch ${branch} forward by ${count(behind, "commit")}, to ${remote.name}. ${landing}`];
    }
    const more = ahead > 0 ? ` and ${count(ahead, "commit")} more` : "";
    return [`The base is your branch ${branch}, which has all of ${remote.name}${more}. ${landing}`];
  });
}

/** The user's branches, without those of runs. */
export async function branchesOf(git: Git): Promise<string[]> {
  const names = (await listRefs(git, "refs/heads/")).map((ref) => ref.slice("refs/heads/".length));
  return names.filter((name) => !isRunBranch(name));
}

/** The latest of the remotes' branches that have no local one. */
export async function remoteOnlyBranches(git: Git, local: string[]): Promise<string[]> {
  const taken = new Set(local);
  const remotes = (await listRemoteBranches(git)).filter(({ branch }) => !taken.has(branch) && !isRunBranch(branch));
  return remotes.slice(0, MAX_REMOTE_BRANCHES).map(({ name }) => name);
}

function isRunBranch(name: string): boolean {
  return /^vibe\/\d+[a-z]-/.test(name);
}
