export { revealHidden } from "../../engine/contract/wording.ts";

// oxlint-disable-next-line no-control-regex
const TERMINAL_CODES = /\u001b\[[0-?]*[ -/]*[@-~]/g;

export function withoutTerminalCodes(text: string): string {
  return text.replace(TERMINAL_CODES, "");
}
