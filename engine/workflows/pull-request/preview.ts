import type { PullRequestPreview } from "../../contract/history.ts";
import type { Run } from "../../contract/run.ts";
import { pullRequestOrderOf } from "../../contract/stages/pull-request.ts";
import type { Git } from "../../git/git.ts";
import { countAhead, listRemotes, pushRemoteOf } from "../../git/remote.ts";
import { commitOfRef } from "../../git/repository.ts";

const MOST_NAMED = 5;

/** It asks no remote, so it is quick and needs no password. */
export async function previewPullRequest(git: Git, run: Run, named: string | undefined): Promise<PullRequestPreview> {
  const { base, base_commit } = run;
  const remote = named ?? pullRequestOrderOf(run)?.remote ?? (await pushRemoteOf(git, base));
  if (!remote || !(await listRemotes(git)).includes(remote)) return { remote: null, base, unpushed: null };
  const fetched = await commitOfRef(git, `refs/remotes/${remote}/${base}`);
  if (!fetched || !base_commit) return { remote, base, unpushed: null };
  const log = [
    "log",
    `--max-count=${MOST_NAMED}`,
    "--no-show-signature",
    "--format=%s",
    `${fetched}..${base_commit}`,
    "--",
  ];
  const [count, subjects] = await Promise.all([countAhead(git, base_commit, fetched), git.lines(log)]);
  return { remote, base, unpushed: { count, subjects } };
}
