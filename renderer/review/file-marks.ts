import type { ChangedFile } from "../../engine/contract/operations.ts";

const STATUS_NAMES = { added: "New", deleted: "Deleted", renamed: "Renamed", modified: undefined };
const KINDS: Partial<Record<string, string>> = {
  "100755": "Executable",
  "120000": "Symbolic link",
  "160000": "Submodule",
};

/** What a file's lines don't show of its change. */
export function marksOf({ status, old_mode, mode, generated }: ChangedFile): string[] {
  const [before, after] = [KINDS[old_mode], KINDS[mode]];
  const isChanged = status !== "added" && status !== "deleted" && old_mode !== mode;
  const steady = after ?? before;
  const kind = isChanged
    ? [before && `No longer ${phrase(before)}`, after && `Now ${phrase(after)}`]
    : [status === "added" || steady !== "Executable" ? steady : undefined];
  return [STATUS_NAMES[status], ...kind, generated && "Generated"].filter((mark) => typeof mark === "string");
}

function phrase(kind: string): string {
  return kind === "Executable" ? "executable" : `a ${kind.toLowerCase()}`;
}

/** Changes whenever there is something new to see of a file. */
export function versionOf({ blob, status, old_mode, mode }: ChangedFile): string {
  return mode === old_mode || (status === "added" && mode === "100644") ? blob : `${blob} ${mode}`;
}
