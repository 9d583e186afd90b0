import { whyOnlyShown, whyUpdateIsNeeded } from "../../engine/contract/later.ts";
import { canResume, isActive, type Approval, type Run } from "../../engine/contract/run.ts";
import { Workflow } from "../../engine/contract/settings.ts";
import { firstLine } from "../../engine/contract/wording.ts";
import type { App } from "./app.ts";
import { confirmation, prompt, type Choice } from "./dialogs.ts";

/** Something that one key does now. It is bound to the run and the approval that were on the screen. */
export interface Action {
  key: string;
  does: string;
  /** For a key that answers an approval. Nobody may allow a request of which they have seen only a part. */
  decision?: "yes" | "no";
  perform(): Promise<unknown> | void;
}

/** What applies to the selected run, most needed first. */
export function actionsFor(app: App, run: Run | undefined): Action[] {
  const [approval] = run?.approvals ?? [];
  return [
    ...(run && approval && !whyUpdateIsNeeded(run) ? decisions(app, run, approval) : []),
    ...(run && !whyOnlyShown(run) ? steering(app, run) : []),
    { key: "n", does: "new task", perform: () => newTask(app) },
  ];
}

function decisions(app: App, run: Run, { id, kind, command }: Approval): Action[] {
  const target = { run: run.id, approval: id };
  const approve = (always = false): Promise<Run> => app.seam.call("approve", { ...target, always });
  const reject = (title: string, placeholder: string): void => {
    const field = app.field(`reject ${run.id}`);
    const accept = async (): Promise<void> => {
      await app.seam.call("reject", { ...target, reason: field.text.trim() || undefined });
      field.clear();
    };
    app.ask(prompt({ title, verb: "send", field, placeholder, accept }));
  };

  if (kind !== "permission") {
    const merge = (): void => app.ask(confirmation(`Merge ${run.id} into ${run.base} now?`, "", approve));
    const askForChanges = (): void => reject(`What should change in ${run.id}?`, "With no reason, the run pauses");
    return [
      {
        key: "a",
        decision: "yes",
        ...(kind === "merge" ? { does: "merge", perform: merge } : { does: "approve", perform: approve }),
      },
      { key: "r", does: "request changes", decision: "no", perform: askForChanges },
    ];
  }
  const deny = (): void => reject(`Deny the request of ${run.id}`, "Tell the agent why, or leave this empty");
  const always = (): void =>
    app.ask(
      confirmation("Always allow this exact command in this project?", firstLine(command ?? ""), () => approve(true)),
    );
  return [
    { key: "a", does: "allow", decision: "yes", perform: approve },
    { key: "r", does: "deny", decision: "no", perform: deny },
    ...(command ? [{ key: "A", does: "always", decision: "yes", perform: always } as const] : []),
  ];
}

function steering(app: App, run: Run): Action[] {
  const { seam } = app;
  const target = { run: run.id };
  const isDraft = run.status === "draft";
  const cancel = confirmation(`Cancel ${run.id}?`, "Its work is kept, and it can be resumed.", () =>
    app.during(`Cancelling ${run.id}…`, seam.call("cancel", target)),
  );
  const discard = confirmation(
    `Discard ${run.id}?`,
    isDraft ? "" : "Its worktree is removed. Its work is kept under refs/vibe/.",
    () => app.during(`Discarding ${run.id}…`, seam.call("discard", target)),
  );
  const actions: (Action | false)[] = [
    isDraft && { key: "s", does: "start", perform: () => seam.call("start", target) },
    canResume(run) && { key: "s", does: "resume", perform: () => seam.call("resume", target) },
    (isActive(run) || canResume(run)) && { key: "f", does: "follow up", perform: () => followUp(app, run) },
    isActive(run) && { key: "c", does: "cancel", perform: () => app.ask(cancel) },
    run.status !== "done" && { key: "x", does: "discard", perform: () => app.ask(discard) },
  ];
  return actions.filter((action) => action !== false);
}

function followUp(app: App, run: Run): void {
  const field = app.field(`follow up ${run.id}`);
  const accept = async (): Promise<void> => {
    await app.seam.call("send", { run: run.id, text: field.text });
    field.clear();
  };
  const placeholder = "The agent gets it in its next turn";
  app.ask(prompt({ title: `Follow up on ${run.id}`, verb: "send", field, placeholder, accept }));
}

function newTask(app: App): void {
  const { agents, defaults } = app.project;
  const installed = agents.filter((each) => each.installed && !each.scripted).map(({ id }) => id);
  const agent: Choice = { key: "tab", label: "agent", options: installed, value: defaults.agent };
  const workflow: Choice = { key: "shift-tab", label: "workflow", options: Workflow.options, value: defaults.workflow };
  const field = app.field("new task");
  const accept = async (): Promise<void> => {
    const settings = { agent: agent.value, workflow: Workflow.parse(workflow.value) };
    app.enter(await app.seam.call("create", { prompt: field.text, ...settings }));
    field.clear();
  };
  const placeholder = "What should the agent do?";
  app.ask(prompt({ title: "New task", verb: "start", field, placeholder, choices: [agent, workflow], accept }));
}
