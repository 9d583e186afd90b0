import { Uri, window, workspace, type Disposable } from "vscode";
import type { Approval } from "../../../engine/contract/run.ts";
import { wholeText } from "../../../engine/contract/whole-text.ts";
import { revealHidden } from "../../../engine/contract/wording.ts";
import { planAsList } from "./plan-list.ts";
import type { ProjectRun } from "./projects.ts";

const SCHEME = "vibe";

/** Read-only editors. Each shows one fixed text, so that nothing changes under someone who is deciding on it. */
export class Documents implements Disposable {
  readonly #texts = new Map<string, string>();
  readonly #provider = workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: ({ query }) => this.#texts.get(query) ?? "Open this again from Vibe's Runs view.",
  });

  async showDiff({ project, run }: ProjectRun, since: "base" | "push" = "base"): Promise<void> {
    const { base64 } = await project.client.call("patch", { run: run.id, since });
    await this.#show(
      `${run.id}.diff`,
      Buffer.from(base64, "base64").toString() || "This run has changed nothing yet.\n",
    );
  }

  /** All that an approval is about, never cut short. */
  async showApproval(target: ProjectRun, approval: Approval): Promise<void> {
    const { project, run } = target;
    const whole = (preview: string, file: string | undefined): Promise<string> =>
      wholeText(project.client, run.id, preview, file);
    const { kind, command, patch, input, paths = [] } = approval;
    if (kind === "merge") return this.showDiff(target, "push");
    if (kind === "trust") return this.showDiff(target);
    if (kind === "spec" || kind === "plan") {
      const text = await whole(run.documents[kind]?.text ?? "", run.documents[kind]?.text_file);
      return this.#show(`${run.id} ${kind}.txt`, run.settings.workflow === "split" ? planAsList(text) : text);
    }
    const parts = [
      command && (await whole(command, approval.command_file)),
      patch && (await whole(patch, approval.patch_file)),
    ];
    const shown = parts.some(Boolean)
      ? parts
      : [approval.title, ...paths, await whole(JSON.stringify(input ?? {}, null, 2), approval.input_file)];
    return this.#show(`${run.id} request.${patch ? "diff" : command ? "sh" : "txt"}`, shown.filter(Boolean).join("\n"));
  }

  dispose(): void {
    this.#provider.dispose();
  }

  async #show(name: string, text: string): Promise<void> {
    const key = crypto.randomUUID();
    this.#texts.set(key, revealHidden(text.replaceAll("\r\n", "\n")));
    const document = await workspace.openTextDocument(Uri.from({ scheme: SCHEME, path: name, query: key }));
    this.#texts.delete(key);
    await window.showTextDocument(document);
  }
}
