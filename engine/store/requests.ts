import type { RunEvent } from "../contract/events.ts";
import type { Message } from "../contract/run.ts";

/** Vibe passes these on, but people wrote them. */
export const FROM_FORGE: Message["kind"][] = ["forge_context", "comments"];

/** What people have told a run's agent since the task, each as they last worded it. Give it the run's events in order. */
export class Requests {
  readonly #byId = new Map<string, Omit<Message, "sent">>();

  get all(): Omit<Message, "sent">[] {
    return [...this.#byId.values()];
  }

  add(event: RunEvent): void {
    if (event.type === "message_queued" && (event.by !== "vibe" || FROM_FORGE.includes(event.kind))) {
      this.#byId.set(event.message, {
        id: event.message,
        kind: event.kind,
        text: event.text,
        text_file: event.text_file,
      });
    } else if (event.type === "approval_resolved" && event.answers && event.comment) {
      this.#byId.set(event.approval, { id: event.approval, kind: "answer", text: event.comment });
    } else if (event.type === "message_edited") {
      const before = this.#byId.get(event.message);
      if (before) this.#byId.set(event.message, { ...before, text: event.text, text_file: event.text_file });
    } else if (event.type === "message_withdrawn") {
      this.#byId.delete(event.message);
    }
  }
}
