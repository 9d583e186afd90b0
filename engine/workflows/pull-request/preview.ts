import type { PullRequestPreview } from "../../contract/forge-operations.ts";
import { NO_REMOTE } from "../../contract/forge-wording.ts";
import type { Parsed } from "../../contract/operations.ts";
import { remoteBranchOf } from "../../contract/parts/published.ts";
import type { Run } from "../../contract/run.ts";
import { pullRequestOrderOf } from "../../contract/stages/pull-request.ts";
import { routeOf } from "../../forges/remotes.ts";
import type { Git } from "../../git/git.ts";
import { countAhead, listRemotes, pushRemoteOf } from "../../git/remote.ts";
import { commitOfRef } from "../../git/repository.ts";
import { wholeText } from "../../store/attachments.ts";
import type { RunFolder } from "../../store/layout.ts";
import type { Reach } from "../common/remote-branch.ts";
import { proposedBody } from "./text.ts";
import { isStacked, pullRequestBaseOf } from "../../contract/stages/stack.ts";

const MOST_NAMED = 5;

/** It asks no remote, so it is quick and needs no password. */
export async function previewPullRequest(
  { git, forges }: Reach,
  { folder, run }: { folder: RunFolder; run: Run },
  named: Parsed<"prPreview">,
): Promise<PullRequestPreview> {
  const { base } = run;
  const order = pullRequestOrderOf(run);
  const wanted = named.remote ?? order?.remote ?? remoteBranchOf(run)?.remote ?? (await pushRemoteOf(git, base));
  const remotes = await listRemotes(git);
  const remote = wanted && remotes.includes(wanted) ? wanted : null;
  const route = remote
    ? await routeOf(git, forges.sites, base, { remote, into: named.into ?? order?.into })
    : undefined;
  const { from, into } = route ?? {};
  return {
    remote,
    ...(remotes.length === 0 && { obstacle: NO_REMOTE }),
    base: pullRequestBaseOf(run),
    unpushed: remote === null || isStacked(run) ? null : await unpushedOfBase(git, run, into?.remote ?? remote),
    forge:
      from && into
        ? { kind: into.site.kind, into: into.remote, repository: into.repository, from: from.repository }
        : null,
    body:
      order?.body === undefined
        ? await proposedBody(git, folder, run, into, named.commit_message)
        : wholeText(folder, order.body, order.body_file),
  };
}

async function unpushedOfBase(
  git: Git,
  { base, base_commit }: Run,
  remote: string,
): Promise<PullRequestPreview["unpushed"]> {
  const fetched = await commitOfRef(git, `refs/remotes/${remote}/${base}`);
  if (!fetched || !base_commit) return null;
  const options = [`--max-count=${MOST_NAMED}`, "--no-show-signature", "--format=%s"];
  const [count, subjects] = await Promise.all([
    countAhead(git, base_commit, fetched),
    git.lines(["log", ...options, `${fetched}..${base_commit}`, "--"]),
  ]);
  return { count, subjects };
}
