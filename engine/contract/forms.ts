// The words of the actions that ask for more than a yes, in whichever interface asks.
import type { PullRequestOrder } from "./events/forge.ts";
import { evidenceOf } from "./evidence.ts";
import type { PullRequestPreview } from "./forge-operations.ts";
import { factsOf, pullRequestName, pushTarget } from "./forge-wording.ts";
import { deliveryOf, isClosed, remoteBranchOf } from "./parts/published.ts";
import { isQuestion, isWorking, type Run } from "./run.ts";
import type { Controls, Settings } from "./settings.ts";
import { failingChecks } from "./stages/checks.ts";
import { gate } from "./stages/gate.ts";
import { pullRequestOrderOf } from "./stages/pull-request.ts";
import type { Launch } from "./terminal-operations.ts";
import { commandInBrief, count, firstLine, listNames } from "./wording.ts";

export interface Form {
  title: string;
  detail: string;
  /** The label of the button that submits. */
  action: string;
}

export function budgetForm({ id }: Run): Form {
  return {
    title: `Budget of ${id}`,
    detail: "Reaching a limit pauses the run, and keeps its work. Cost is in the currency that the agent reports.",
    action: "Save",
  };
}

export function rewindForm(run: Run): Form {
  const stop = isWorking(run) ? "The agent is stopped. " : "";
  return {
    title: `Rewind ${run.id}`,
    detail: `${stop}The files go back to the end of the turn that you choose, and the agent is told. The later turns stay in this list, so you can return to them.`,
    action: "Rewind",
  };
}

/** Whether asking for a pull request only tries a push again, so that its form would have nothing to ask. */
export function isPushAgain(run: Run): boolean {
  return deliveryOf(run) === "push" && !isClosed(run);
}

export function pullRequestForm({ base }: Run): Form {
  return {
    title: "Open a pull request",
    detail: `Vibe pushes the change as one commit, and opens it on the remote's forge. Nothing is merged into your ${base}.`,
    action: "Push and open",
  };
}

/** Its detail can hold the forge's text. */
export function mergePullRequestForm(run: Run): Form {
  const doubts = factsOf(run).flatMap(({ subject, tone, text }) =>
    tone === "bad" || tone === "pending" ? `${subject}: ${text}.` : [],
  );
  const { base } = run;
  return {
    title: `Merge ${pullRequestName(run)} into ${base}?`,
    detail: [...doubts, `The forge merges it, and the run ends. Pull to get it in your own ${base}.`].join(" "),
    action: "Merge",
  };
}

/**
 * What a pull request's form starts with: the last try, if there was one. An empty remote is where the base is pushed.
 *
 * @param commitMessage One that the user has written.
 */
export function proposedPullRequest(run: Run, commitMessage?: string): PullRequestOrder {
  const earlier = pullRequestOrderOf(run);
  const title = firstLine(commitMessage?.trim() || (gate.stateOf(run).proposed_message ?? run.title), 255);
  const { name: branch = run.branch ?? "", remote = "" } = remoteBranchOf(run) ?? {};
  if (!earlier) return { title: run.pull_request?.status?.title ?? title, branch, remote, draft: false };
  return run.remedy?.action === "name_branch" ? { ...earlier, branch: nextName(earlier.branch) } : earlier;
}

/** `fix` is followed by `fix-2`, and that by `fix-3`. */
function nextName(name: string): string {
  const [, stem = name, number = "1"] = /^(.+)-([2-9])$/.exec(name) ?? [];
  return `${stem}-${Number(number) + 1}`;
}

/** What to know before a pull request is pushed, if anything. */
export function describeUnpushed(preview: PullRequestPreview): string | undefined {
  const { base, unpushed } = preview;
  const remote = preview.forge?.into ?? preview.remote;
  if (!remote || unpushed?.count === 0) return undefined;
  if (!unpushed) return `${base} was never fetched from ${remote}. Any commits of yours that it lacks are pushed too.`;
  const named = unpushed.subjects.map((subject) => `"${firstLine(subject)}"`).join(", ");
  const more = unpushed.count > unpushed.subjects.length ? " and more" : "";
  return `This also pushes ${count(unpushed.count, "commit")} of your ${base} that ${remote} lacks: ${named}${more}.`;
}

/** Where a pull request would go. */
export function describeRoute({ remote, obstacle, base, forge }: PullRequestPreview): string {
  if (!remote) return obstacle ?? "Name the remote to push to.";
  if (!forge) return `Vibe knows no forge at ${remote}. It pushes the branch, and can't follow a request there.`;
  return `It goes into ${base} of ${forge.repository}${forge.from === forge.repository ? "" : `, from ${forge.from}`}.`;
}

/** What to say once a run's agent, or its sign-in, is open in a terminal. */
export function describeLaunch(
  { agent, terminal, continues }: Pick<Launch, "agent" | "terminal" | "continues">,
  isSignIn: boolean,
): string {
  if (isSignIn) return `Opened the sign-in in ${terminal}.`;
  return `Opened ${agent} in ${terminal}.${continues ? "" : " The conversation is new, so tell it the task."}`;
}

export function controlsForm({ id }: Run): Form {
  const detail =
    "The agent takes its model and options from its next turn, and keeps its conversation. Permissions apply at once.";
  return { title: `Model and permissions of ${id}`, detail, action: "Save" };
}

export function checksForm({ id }: Run): Form {
  const detail = "For this run alone. A new setup runs in its worktree, and then every check runs again.";
  return { title: `Checks and setup of ${id}`, detail, action: "Save" };
}

/** Of the lines of that form, the lists that differ from the run's. Undefined if neither does. */
export function changedCommands(settings: Settings, typed: Pick<Settings, "checks" | "setup">): Controls | undefined {
  const [checks, setup] = (["checks", "setup"] as const).map((key) => {
    const commands = typed[key].map((line) => line.trim()).filter(Boolean);
    return commands.join("\0") === settings[key].join("\0") ? undefined : commands;
  });
  return (checks ?? setup) && { checks, setup };
}

/** Its detail can hold the project's text. */
export function despiteChecksForm(run: Run): Form {
  const failures = failingChecks(run).map(({ command, passed_on_base }) => {
    const onBase = passed_on_base ? `, but passes on ${run.base}` : `, on ${run.base} too`;
    return `${commandInBrief(command)} fails${passed_on_base === null ? "" : onBase}.`;
  });
  const unrun = run.settings.checks.filter((command) => !run.checks.some((check) => check.command === command));
  const rest = unrun.length > 0 ? ["The checks after it run first, and another failure stops the merge."] : [];
  const warnings = evidenceOf(run).map(({ text }) => `${text}.`);
  const [act, action] = {
    merge: [`Merge ${run.id} into ${run.base}`, "Merge anyway"],
    open: [`Open a pull request for ${run.id}`, "Open it anyway"],
    push: [`Push ${run.id} to ${pushTarget(run)}`, "Push anyway"],
  }[deliveryOf(run)] as [string, string];
  return {
    title: `${act} despite its checks?`,
    detail: [...failures, ...warnings, ...rest, "Your choice is kept in the run's history."].join(" "),
    action,
  };
}

/** The task that carries a run on. With no words, it is to build what an answer said. */
export function carriedOn({ id, title }: Run, text: string): { prompt: string; from: string } {
  return { prompt: text.trim() === "" ? `Now build it: ${title}` : text, from: id };
}

/** For an answer that saw uncommitted edits, which a new task lacks unless it brings them. */
export function bringingQuestion(
  run: Run,
): { title: string; detail: string; action: string; refusal: string } | undefined {
  if (!isQuestion(run) || run.brought_files.length === 0) return undefined;
  const detail = `The answer saw your edits to ${listNames(run.brought_files, 5)}. If you bring them, they land with the task. If not, the agent is told that they are gone.`;
  return { title: "Bring your uncommitted edits?", detail, action: "Bring them", refusal: "Start without" };
}

export const PREFIX_FORM: Form = {
  title: "Always allow commands that begin with",
  detail:
    "In this project, with any further arguments. A chained, redirected or substituted command is still asked about.",
  action: "Always allow",
};

/** Of all that a form holds, what differs from the run's settings. */
export function changedControls(settings: Settings, { model, effort, options = {}, permissions }: Controls): Controls {
  const before = settings.options ?? {};
  const isSame = Object.keys({ ...before, ...options }).every((id) => before[id] === options[id]);
  return {
    model: (model ?? undefined) === settings.model ? undefined : (model ?? null),
    effort: (effort ?? undefined) === settings.effort ? undefined : (effort ?? null),
    options: isSame ? undefined : options,
    permissions: permissions === settings.permissions ? undefined : permissions,
  };
}
