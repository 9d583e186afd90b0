// A task that begins from an issue or a pull request.
import { VibeError } from "../contract/errors.ts";
import type { Overrides } from "../contract/operations.ts";
import { addressOf, isSameName, topicAt, type TopicAt } from "../forges/address.ts";
import type { Forge } from "../forges/forge.ts";
import { homeOf, remoteFor, type ForgeRemote } from "../forges/remotes.ts";
import { fetchBranch } from "../git/fetch.ts";
import { currentBranch, tipOf } from "../git/repository.ts";
import { createTrackingBranch } from "../git/upstream.ts";
import type { Project } from "./project.ts";

export interface Task {
  prompt: string;
  overrides: Overrides;
  /** In place of the prompt's first line. */
  title?: string;
}

/** Makes sure of the issue or the pull request that a task names, and gives the task its address. It needs no other words. */
export async function withTopic(project: Project, task: Task): Promise<Task> {
  const { prompt, overrides } = task;
  const { issue, pr, workflow } = overrides;
  const named = issue ?? pr;
  if (named === undefined) return task;
  if (issue && pr)
    throw new VibeError("invalid_input", "A task begins from an issue or a pull request, and not both. Name one.");
  const topic = await findTopic(project, named, pr ? "pull_request" : "issue", overrides.base);
  const forge = await project.forges.connect(topic.site);
  const { title, settings } = await (pr ? fromPullRequest(project, forge, topic, overrides) : fromIssue(forge, topic));
  const settled = { ...overrides, ...settings };
  if (prompt.trim() !== "") return { prompt, overrides: settled };
  const [forIssue, forPullRequest] =
    workflow === "ask"
      ? [`What would it take to resolve issue #${topic.number}?`, `Review pull request #${topic.number}.`]
      : [
          `Resolve issue #${topic.number}.`,
          `Address the open comments and any failing CI of pull request #${topic.number}.`,
        ];
  return { prompt: pr ? forPullRequest : forIssue, overrides: settled, title };
}

/** Where the project's issues and pull requests are. */
export async function requireHome({ git, forges }: Project, base?: string): Promise<ForgeRemote> {
  const home = await homeOf(git, forges.sites, base ?? (await currentBranch(git)) ?? undefined);
  if (home) return home;
  const advice = `For Gitea, Forgejo or GitHub Enterprise, add it to "forges" in your config.`;
  throw new VibeError("not_found", `No remote of this project is on a forge that Vibe knows. ${advice}`);
}

async function findTopic(
  project: Project,
  named: string,
  kind: TopicAt["kind"],
  base: string | undefined,
): Promise<TopicAt> {
  const number = Number(/^#?(\d{1,9})$/.exec(named)?.[1]);
  if (number > 0) return { ...(await requireHome(project, base)), kind, number };
  const topic = topicAt(project.forges.sites, named);
  if (topic) return { ...topic, kind };
  const advice = URL.canParse(named)
    ? `If it is on another forge, add that to "forges" in your config.`
    : "Give its number or its address.";
  throw new VibeError(
    "invalid_input",
    `That is no ${kind === "issue" ? "issue" : "pull request"} on a forge that Vibe knows. ${advice}`,
  );
}

interface Found {
  title: string;
  settings: Overrides;
}

async function fromIssue(forge: Forge, topic: TopicAt): Promise<Found> {
  const { kind, title } = await forge.issue(topic.repository, topic.number);
  if (kind === "issue") return { title, settings: { issue: addressOf(topic) } };
  throw new VibeError("invalid_input", `#${topic.number} is a pull request, and no issue. Begin from it as one.`);
}

async function fromPullRequest(project: Project, forge: Forge, topic: TopicAt, overrides: Overrides): Promise<Found> {
  const { git, forges } = project;
  const { repository, number } = topic;
  const { remote } = await remoteFor(git, forges.sites, topic);
  const { title, base, state, head, letsMaintainersPush } = await forge.pullRequest(repository, number);
  const refuse = (problem: string): VibeError => new VibeError("invalid_input", `#${number} ${problem}`);
  if (overrides.with_changes)
    throw refuse("has a branch of its own, so a task on it can't bring your edits. Leave them out.");
  if ((overrides.base ?? base) !== base) throw refuse(`goes into ${base}. Name no other base.`);
  if (overrides.workflow !== "ask") {
    if (state !== "open") throw refuse(`is ${state}, so it takes no more commits. You can still ask about it.`);
    const mayPush = async (name: string): Promise<boolean> => (await forge.repository(name)).mayPush;
    const isOpenToUser =
      head &&
      ((await mayPush(head.repository)) ||
        (letsMaintainersPush && !isSameName(head.repository, repository) && (await mayPush(repository))));
    if (!isOpenToUser) throw refuse("is on a branch that you may not push to. You can still ask for a review of it.");
  }
  // A run's base is a local branch.
  if (!(await tipOf(git, base)) && (await fetchBranch(git.with(forges.tokens), remote, base)))
    await createTrackingBranch(git, { name: `${remote}/${base}`, branch: base, aliases: [] });
  return { title, settings: { pr: addressOf(topic), base } };
}
