import { remoteBranchOf } from "../../contract/parts/published.ts";
import { untrustedOf } from "../../contract/stages/source.ts";
import { changesOf } from "../../workspace/checkpoint.ts";
import type { Workspace } from "../../workspace/workspace.ts";

/** Even an agent's start can run what a branch holds, through its own config files there. */
export async function askTrust(workspace: Workspace): Promise<void> {
  const { journal } = workspace;
  const { run } = journal;
  const { commit = "", author = "" } = untrustedOf(run) ?? {};
  const tip = remoteBranchOf(run)?.tip ?? commit;
  const isFirst = tip === commit;
  const { copy } = run.settings;
  await journal.write({
    type: "approval_requested",
    changes: isFirst ? run.changes : await changesOf(workspace, tip, commit),
    approval: journal.nextId("a"),
    kind: "trust",
    title: `Run ${isFirst ? "the code" : "the new commits"} of ${author}`,
    commit,
    cautions: [
      `${author} is not known to have write access to the repository. The agent, the setup and the checks would run their code as you, so read it first.`,
      ...(copy.length > 0 ? [`That code could read what "copy" names: ${copy.join(", ")}.`] : []),
    ],
  });
}
