import { z } from "zod";
import type { Job } from "../../contract/forge.ts";
import { plainLog } from "../plain-log.ts";
import type { Rest } from "../rest.ts";
import { compare, jobOf, latestBy, repositoryPath } from "../shapes.ts";
import { unlessRefused } from "../troubles.ts";

const Text = z.string().nullish();

const CheckRun = z.object({
  id: z.number(),
  name: z.string(),
  status: z.string(),
  conclusion: Text,
  html_url: Text,
  app: z.object({ slug: Text }).nullish(),
  output: z.object({ title: Text, summary: Text, text: Text }).nullish(),
});

const Status = z.object({
  id: z.number(),
  context: z.string(),
  state: z.string(),
  description: Text,
  target_url: Text,
});

const BEST_FIRST: Job["state"][] = ["passed", "pending", "failed"];

interface Result {
  job: Job;
  summary: string;
  /** Set for a job of GitHub Actions. */
  actionsId?: number;
  isCancelled?: boolean;
}

export async function readJobs(rest: Rest, site: string, repository: string, commit: string): Promise<Result[]> {
  const path = repositoryPath(repository, "commits", commit);
  const runs = await rest.list(`${path}/check-runs`, CheckRun, { field: "check_runs" });
  const statuses = await rest.list(`${path}/status`, Status, { field: "statuses" });
  const results: Result[] = [
    ...latestBy(statuses, ({ context }) => context).map(({ context, state, description, target_url }) => ({
      job: jobOf(context, stateOf(state), target_url, site),
      summary: description ?? "",
    })),
    ...latestBy(runs, ({ name }) => name).map(({ id, name, status, conclusion, html_url, app, output }) => ({
      job: jobOf(name, status === "completed" ? stateOf(conclusion) : "pending", html_url, site),
      summary: [output?.title, output?.summary, output?.text].filter(Boolean).join("\n\n"),
      actionsId: app?.slug === "github-actions" ? id : undefined,
      isCancelled: conclusion === "cancelled",
    })),
  ];
  // Where a status and a check run share a name, both must pass.
  const rank = ({ job }: Result): number => BEST_FIRST.indexOf(job.state);
  const worst = new Map(
    results.toSorted((first, second) => rank(first) - rank(second)).map((one) => [one.job.name, one]),
  );
  // One failure cancels the rest of a matrix, and only the first few logs are read.
  return [...worst.values()].toSorted(
    (first, second) =>
      Number(first.isCancelled ?? false) - Number(second.isCancelled ?? false) ||
      compare(first.job.name, second.job.name),
  );
}

export async function readLog(rest: Rest, repository: string, { actionsId, summary }: Result): Promise<string> {
  // A log expires, and a check run that an action made has none.
  const log =
    actionsId && (await unlessRefused(rest.log(repositoryPath(repository, "actions", "jobs", actionsId, "logs"))));
  return log || plainLog(summary);
}

function stateOf(word: string | null | undefined): Job["state"] {
  if (word === "success" || word === "neutral" || word === "skipped") return "passed";
  // What waits for a person's approval has not failed.
  return word === "pending" || word === "action_required" ? "pending" : "failed";
}
