import type { StartNotice } from "../contract/operations.ts";
import { count, listNames } from "../contract/wording.ts";
import type { Git } from "../git/git.ts";
import { listUncommitted } from "../git/repository.ts";
import { listLagging } from "../git/upstream.ts";

const NAMED_FILES = 5;

/** What the user has and a run that started now would lack. With no `base`, it covers every branch. */
export async function startNotices(
  git: Git,
  { copy, base }: { copy: string[]; base?: string },
): Promise<StartNotice[]> {
  const copied = copy.map((written) => written.replaceAll("\\", "/").replace(/^\.\/|\/$/g, ""));
  const [uncommitted, lagging] = await Promise.all([listUncommitted(git, copied), listLagging(git, base)]);
  const files = uncommitted.filter((path) => !path.startsWith(".vibe/"));
  const notices = lagging.map(({ branch, upstream, behind }): StartNotice => {
    const advice = `To include ${behind === 1 ? "it" : "them"}, pull before you start a task.`;
    return { base: branch, message: `${branch} is ${count(behind, "commit")} behind ${upstream}. ${advice}` };
  });
  if (files.length === 0) return notices;
  const problem = `A run starts from the last commit, without your uncommitted changes to ${listNames(files, NAMED_FILES)}.`;
  return [
    {
      base: null,
      message: `${problem} To include them, commit first, or start the task with your changes.`,
      uncommitted: files.length,
    },
    ...notices,
  ];
}
