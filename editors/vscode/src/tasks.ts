import { basename, relative, sep } from "node:path";
import { realpathSync } from "node:fs";
import { window, type TextEditor } from "vscode";
import { VibeError } from "../../../engine/contract/errors.ts";
import { bringingQuestion, carriedOn } from "../../../engine/contract/forms.ts";
import { revealHidden } from "../../../engine/contract/wording.ts";
import { showError } from "./messages.ts";
import type { Project, ProjectRun, Projects } from "./projects.ts";

const NOT_SERVED = 'Vibe isn\'t serving this folder. Open it in the desktop app, or run "vibe serve" in it.';

export async function newTask(projects: Projects): Promise<ProjectRun | undefined> {
  const picks = projects.connected.map((project) => ({ label: basename(project.root), detail: project.root, project }));
  if (picks.length === 0) throw new VibeError("unreachable", NOT_SERVED);
  const project = (picks.length === 1 ? picks[0] : await window.showQuickPick(picks))?.project;
  return project && create(project, "New task", "");
}

export async function taskFromSelection(projects: Projects): Promise<ProjectRun | undefined> {
  const editor = window.activeTextEditor;
  if (!editor || editor.selection.isEmpty) throw new VibeError("invalid_input", "Select some code first.");
  const project = editor.document.uri.scheme === "file" ? projects.holding(editor.document.uri) : undefined;
  if (!project) throw new VibeError("unreachable", NOT_SERVED);
  const place = placeOf(editor, project);
  const code = editor.document.getText(editor.selection).trimEnd();
  const fence = "`".repeat((code.match(/`+/g) ?? []).reduce((longest, { length }) => Math.max(longest, length), 2) + 1);
  return create(
    project,
    `New task about ${place}`,
    `\n\n${place}\n\n${fence}${editor.document.languageId}\n${code}\n${fence}`,
  );
}

export async function sendFollowUp({ project, run }: ProjectRun, isUrgent: boolean): Promise<void> {
  await askUntilSent(`Follow-up for ${run.id}`, (text) =>
    project.client.call("send", { run: run.id, text, now: isUrgent || undefined }),
  );
}

export async function carryOn({ project, run }: ProjectRun): Promise<void> {
  const question = bringingQuestion(run);
  const choice =
    question &&
    (await window.showInformationMessage(
      question.title,
      { modal: true, detail: revealHidden(question.detail) },
      question.action,
      question.refusal,
    ));
  if (question && !choice) return;
  const with_changes = (question && choice === question.action) || undefined;
  await askUntilSent(`New task, carrying on ${run.id}`, (text) =>
    project.client.call("create", { ...carriedOn(run, text), with_changes }),
  );
}

async function create(project: Project, title: string, context: string): Promise<ProjectRun | undefined> {
  const run = await askUntilSent(title, (text) => project.client.call("create", { prompt: text + context }));
  return run && { project, run };
}

/** After a failure the box comes back with the text, so that it isn't lost. */
async function askUntilSent<Result>(
  title: string,
  send: (text: string) => Promise<Result>,
  value = "",
): Promise<Result | undefined> {
  const text = await window.showInputBox({
    title,
    value,
    placeHolder: "What should the agent do?",
    ignoreFocusOut: true,
  });
  if (!text?.trim()) return undefined;
  return send(text).catch((error: unknown) => {
    showError(error);
    return askUntilSent(title, send, text);
  });
}

/** `src/login.ts:3-9`. */
function placeOf({ document, selection: { start, end } }: TextEditor, { root }: Project): string {
  const path = relative(root, realpathSync.native(document.uri.fsPath)).replaceAll(sep, "/");
  // A selection of whole lines ends at the start of the next one.
  const last = end.character === 0 ? end.line : end.line + 1;
  return `${path}:${start.line + 1}${last > start.line + 1 ? `-${last}` : ""}`;
}
