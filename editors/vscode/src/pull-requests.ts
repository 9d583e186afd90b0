import { window } from "vscode";
import { VibeError } from "../../../engine/contract/errors.ts";
import { MERGE_METHOD_NAMES } from "../../../engine/contract/forge-wording.ts";
import {
  describeRoute,
  describeUnpushed,
  isPushAgain,
  mergePullRequestForm,
  proposedPullRequest,
  pullRequestForm,
} from "../../../engine/contract/forms.ts";
import { revealHidden } from "../../../engine/contract/wording.ts";
import { forNotification } from "./messages.ts";
import type { ProjectRun } from "./projects.ts";

/** @param approval The gate that was on the screen, if any was. */
export async function openPullRequest({ project, run }: ProjectRun, approval = run.approvals[0]): Promise<void> {
  if (isPushAgain(run)) {
    await project.client.call("pr", { run: run.id });
    return;
  }
  const { title: heading, detail } = pullRequestForm(run);
  const { title: value, branch, follow = true } = proposedPullRequest(run);
  const preview = await project.client.call("prPreview", { run: run.id });
  if (preview.obstacle) throw new VibeError("not_found", preview.obstacle);
  const title = await window.showInputBox({
    title: heading,
    prompt: forNotification([describeUnpushed(preview), describeRoute(preview), detail].filter(Boolean).join(" ")),
    value,
    ignoreFocusOut: true,
  });
  if (title === undefined) return;
  await project.client.call("pr", {
    run: run.id,
    approval: approval?.id,
    title: title.trim() || undefined,
    branch,
    follow: preview.forge ? follow : undefined,
  });
}

export async function mergePullRequest({ project, run }: ProjectRun): Promise<void> {
  const { title, detail, action } = mergePullRequestForm(run);
  const { merge_methods: methods } = await project.client.call("following", { run: run.id });
  const buttons = methods.length > 0 ? methods.map((method) => MERGE_METHOD_NAMES[method]) : [action];
  const options = { modal: true, detail: revealHidden(detail) };
  const choice = await window.showWarningMessage(revealHidden(title), options, ...buttons);
  if (choice === undefined) return;
  const method = methods[buttons.indexOf(choice)];
  await project.client.call("mergePullRequest", { run: run.id, method, commit: run.pull_request?.commit });
}
