// Each message names what it carries, so one event both queues it and marks it as given.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Job } from "../../contract/forge.ts";
import { LIMITS } from "../../contract/limits.ts";
import { commentsThatAre } from "../../contract/parts/discussion.ts";
import { remoteBranchOf } from "../../contract/parts/published.ts";
import { jobsToFix } from "../../contract/stages/news.ts";
import { ForgeError } from "../../forges/forge.ts";
import { readComments } from "../../store/comments.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { codeAt } from "../common/commented-line.ts";
import { lookNow } from "../common/look.ts";
import { quoteComment, quoteOutput } from "../common/quote.ts";
import { connectTo } from "../common/remote-branch.ts";

const LOG_CHARS = 16 * 1024;
/** A matrix can fail in dozens of ways that are all the same. */
const MOST_LOGS = 4;

export async function handOverComments({ journal, git }: Workspace): Promise<void> {
  await journal.write();
  const due = commentsThatAre(journal.run, "due");
  const quotes: string[] = [];
  const comments: number[] = [];
  for (const comment of (await readComments(journal.folder)).filter((each) => due.includes(each.comment))) {
    // The rest go in the next message.
    if (quotes.join("").length > LIMITS.quotedChars) break;
    quotes.push(quoteComment({ ...comment, code: await codeAt(git, journal.run, comment.place) }));
    comments.push(comment.comment);
  }
  const message = { message: journal.nextId("m"), kind: "comments", by: "vibe" } as const;
  await journal.write({ type: "message_queued", ...message, text: quotes.join("\n\n"), comments });
}

export async function handOverCi(workspace: Workspace, signal: AbortSignal): Promise<void> {
  const { journal } = workspace;
  const jobs = jobsToFix(journal.run);
  const reports: string[] = [];
  for (const [index, job] of jobs.entries()) {
    const heading = `The job ${JSON.stringify(job.name)} failed${job.url ? ` (${job.url})` : ""}.`;
    reports.push(index < MOST_LOGS ? `${heading} ${await reportOn(workspace, job, index, signal)}` : heading);
    // The forge is in trouble, or the jobs are no longer those of the branch's tip.
    if (journal.run.pull_request?.trouble || !jobsToFix(journal.run).some(({ name }) => name === job.name)) return;
  }
  const message = { message: journal.nextId("m"), kind: "ci_failure", by: "vibe" } as const;
  await journal.write({
    type: "message_queued",
    ...message,
    text: reports.join("\n\n"),
    jobs: jobs.map(({ name }) => name),
  });
}

async function reportOn(workspace: Workspace, { name }: Job, index: number, signal: AbortSignal): Promise<string> {
  const { journal, forges, venue } = workspace;
  const { run, folder } = journal;
  let log: string;
  try {
    const { forge, repository } = await connectTo(forges, run, { signal });
    log = journal.secrets.mask(await forge.log(repository, remoteBranchOf(run)?.tip ?? "", name));
  } catch (error) {
    if (!(error instanceof ForgeError)) throw error;
    // Logs can be on a host of their own, so only a look tells whether the forge is worth waiting for.
    await lookNow(workspace, signal);
    return `Its log could not be had. ${error.message}`;
  }
  if (log.trim() === "") return "The forge holds no log of it.";
  if (log.length <= LOG_CHARS) return `Its log:\n\n${quoteOutput(log)}`;
  const part = quoteOutput(partThatMatters(log));
  // An agent on a runner can't read the run's folder.
  if (!venue.isLocal) return `Its log is long, and this is a part:\n\n${part}`;
  const file = join(folder.traces, `ci-${run.seq}-${index + 1}.txt`);
  mkdirSync(folder.traces, { recursive: true });
  writeFileSync(file, log);
  return `Its whole log is in ${file}, and this is a part:\n\n${part}`;
}

/** GitHub Actions marks an error, and goes on to log its cleaning up. */
function partThatMatters(log: string): string {
  const error = log.lastIndexOf("##[error]");
  const end = error < 0 ? log.length : Math.min(log.length, error + LOG_CHARS / 16);
  return log.slice(Math.max(0, end - LOG_CHARS), end);
}
