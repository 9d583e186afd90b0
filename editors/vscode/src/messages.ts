import { window } from "vscode";
import { VibeError } from "../../../engine/contract/errors.ts";
import { withCommand } from "../../../engine/contract/remedies.ts";
import { revealHidden } from "../../../engine/contract/wording.ts";

/** A notification makes `[text](command:…)` a link that runs the command, and shows a line break as a space. */
export function forNotification(text: string): string {
  return revealHidden(text).replace(/\s+/g, " ").replaceAll("](", "] (");
}

export function showError(error: unknown): void {
  void window.showErrorMessage(forNotification(withCommand(VibeError.from(error))));
}
