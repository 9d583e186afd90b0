import type { RunAction } from "../../engine/contract/actions.ts";
import { VibeError } from "../../engine/contract/errors.ts";
import { MERGE_METHOD_NAMES } from "../../engine/contract/forge-wording.ts";
import {
  describeRoute,
  describeUnpushed,
  isPushAgain,
  mergePullRequestForm,
  proposedPullRequest,
  pullRequestForm,
} from "../../engine/contract/forms.ts";
import type { Run } from "../../engine/contract/run.ts";
import type { App } from "./app.ts";
import { form, list } from "./dialogs.ts";
import type { TextField } from "./terminal/text-field.ts";

export async function openPullRequest(app: App, run: Run, { approval }: RunAction): Promise<void> {
  if (isPushAgain(run)) {
    await app.seam.call("pr", { run: run.id });
    return;
  }
  const { action, title: heading, detail } = pullRequestForm(run);
  const proposed = proposedPullRequest(run);
  const preview = await app.seam.call("prPreview", { run: run.id });
  if (preview.obstacle) throw new VibeError("not_found", preview.obstacle);
  const sentences = [describeUnpushed(preview), describeRoute(preview), detail];
  const words = { title: heading, detail: sentences.filter(Boolean).join(" ") };
  const line = (key: "title" | "branch" | "remote"): TextField =>
    app.field(`pull request ${key} ${run.id} ${proposed[key]}`, proposed[key]);
  const lines = [
    { label: "Title", field: line("title"), placeholder: run.title },
    { label: "Branch", field: line("branch"), placeholder: run.branch ?? "" },
    { label: "Remote", field: line("remote"), placeholder: `where ${run.base} is pushed` },
  ];
  const draft = { label: "Draft", isOn: proposed.draft };
  const follow = { label: "Follow it", isOn: proposed.follow ?? true };
  const accept = (): Promise<Run> => {
    const [title, branch, remote] = lines.map(({ field }) => field.text.trim() || undefined);
    const choices = { draft: draft.isOn, follow: preview.forge ? follow.isOn : undefined };
    return app.seam.call("pr", { run: run.id, approval, title, branch, remote, ...choices });
  };
  const entries = [...lines, draft, ...(preview.forge ? [follow] : [])];
  app.ask(form({ ...words, verb: action.toLowerCase(), entries, accept }));
}

/** It follows the action's own question, and asks how only if the repository leaves a choice. */
export async function mergePullRequest(app: App, run: Run): Promise<void> {
  const { merge_methods: methods } = await app.seam.call("following", { run: run.id });
  const { action, ...words } = mergePullRequestForm(run);
  const accept = (method = methods[0]): Promise<void> =>
    app.during(
      "Asking the forge to merge it…",
      app.seam.call("mergePullRequest", { run: run.id, method, commit: run.pull_request?.commit }),
    );
  if (methods.length < 2) return accept();
  const rows = methods.map((method) => MERGE_METHOD_NAMES[method]);
  app.ask(list({ ...words, verb: action.toLowerCase(), options: methods, rows, first: methods[0], accept }));
}
