import { window, type Disposable } from "vscode";
import { revealHidden } from "../../../engine/contract/wording.ts";
import type { ProjectRun } from "./projects.ts";
import { RowWriter } from "./row-writer.ts";

/** Streams one run at a time into the Output panel: what the agent says, and a line for each thing that happens. */
export class Transcript implements Disposable {
  // As Markdown, a `command:` link in the agent's text could be clicked.
  readonly #channel = window.createOutputChannel("Vibe", "plaintext");
  #following = new AbortController();

  /** Resolves when another run is shown. */
  async show({ project, run }: ProjectRun): Promise<void> {
    this.#following.abort();
    this.#following = new AbortController();
    this.#channel.replace(`${run.id} ${revealHidden(run.title)}\n`);
    this.#channel.show(true);
    const writer = new RowWriter();
    for await (const batch of project.client.subscribe(run.id, 0, this.#following.signal)) {
      this.#channel.append(batch.map((envelope) => writer.textOf(envelope)).join(""));
    }
  }

  dispose(): void {
    this.#following.abort();
    this.#channel.dispose();
  }
}
