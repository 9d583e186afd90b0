import { z } from "zod";
import type { Job } from "../../contract/forge.ts";
import { plainLog } from "../plain-log.ts";
import type { Rest } from "../rest.ts";
import { compare, latestBy, repositoryPath } from "../shapes.ts";
import { unlessRefused } from "../troubles.ts";

const Status = z.object({
  id: z.number(),
  context: z.string(),
  status: z.string(),
  description: z.string().nullish(),
  target_url: z.string().nullish(),
});
type Status = z.infer<typeof Status>;

const Linked = z.object({ id: z.number(), html_url: z.string() });

const ACTIONS_JOB = /(\/actions\/runs\/\d+)\/jobs\/\d+$/;

/** The latest for each name, sorted by it. */
export async function readStatuses(rest: Rest, repository: string, commit: string): Promise<Status[]> {
  const all = await rest.list(repositoryPath(repository, "commits", commit, "status"), Status, { field: "statuses" });
  return latestBy(all, ({ context }) => context).toSorted((first, second) => compare(first.context, second.context));
}

export function stateOf({ status }: Status): Job["state"] {
  if (status === "failure" || status === "error") return "failed";
  return ["success", "skipped", "warning"].includes(status) ? "passed" : "pending";
}

/**
 * Gitea 1.25 lists the runs of Actions only to a repository's owner, and Forgejo has no route for logs.
 *
 * @param readPublic Reads a path of the forge's own site.
 */
export async function readLog(
  rest: Rest,
  repository: string,
  commit: string,
  status: Status,
  readPublic: (path: string) => Promise<string>,
): Promise<string> {
  const [page, runPage] = ACTIONS_JOB.exec(status.target_url ?? "") ?? [];
  const log =
    page &&
    runPage &&
    ((await unlessRefused(readActionsLog(rest, repository, commit, page, runPage))) ??
      (await readPublic(`${repository}${page}/logs`)));
  return log || plainLog(status.description ?? "");
}

/** A status has only its job's page, whose numbers are not the API's. */
async function readActionsLog(
  rest: Rest,
  repository: string,
  commit: string,
  page: string,
  runPage: string,
): Promise<string> {
  const actions = repositoryPath(repository, "actions");
  const runs = await rest.list(`${actions}/runs`, Linked, { field: "workflow_runs", query: { head_sha: commit } });
  const run = runs.find(({ html_url }) => html_url.endsWith(runPage));
  if (!run) return "";
  const jobs = await rest.list(`${actions}/runs/${run.id}/jobs`, Linked, { field: "jobs" });
  const job = jobs.find(({ html_url }) => html_url.endsWith(page));
  return job ? rest.log(`${actions}/jobs/${job.id}/logs`) : "";
}
