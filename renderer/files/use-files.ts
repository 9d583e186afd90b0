// Reading a run's files, and reading them again as they change.
import { useQueries } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import type { Input, OperationName } from "../../engine/contract/operations.ts";
import type { Run } from "../../engine/contract/run.ts";
import { seam } from "../connection/bridge.ts";
import { queryClient } from "../connection/queries.ts";
import { useSettledSeq } from "../review/use-settled-seq.ts";
import { parentsOf, type Folders } from "./rows.ts";

const TYPING_MS = 150;
const LIVE = new Set<unknown>(["folder", "content", "search", "files"] satisfies OperationName[]);

/** A read that is under way is left to end, or a slow one never would. */
export function rereadFiles(): void {
  void queryClient.invalidateQueries({ predicate: ({ queryKey: [name] }) => LIVE.has(name) }, { cancelRefetch: false });
}

/** The agent's edits come with events. Those made in an editor come with none, and are looked for when the user returns. */
export function useFollowEdits(run: Run): void {
  const seq = useSettledSeq(run);
  useEffect(rereadFiles, [seq]);
  useEffect(() => {
    addEventListener("focus", rereadFiles);
    return () => removeEventListener("focus", rereadFiles);
  }, []);
}

/** The top folder, and those of the open ones that can be seen. */
export function useFolders(run: Run, open: readonly string[]): Folders {
  const paths = ["", ...open.filter((path) => parentsOf(path).every((parent) => open.includes(parent)))];
  const results = useQueries({
    queries: paths.map((path) => {
      const input: Input<"folder"> = { run: run.id, ...(path && { path }) };
      return { queryKey: ["folder", input], queryFn: () => seam.call("folder", input) };
    }),
  });
  return new Map(paths.map((path, index) => [path, results[index]?.error ?? results[index]?.data]));
}

/** The text, once the user has stopped typing it. */
export function useTyped(text: string): string {
  const [typed, setTyped] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setTyped(text), TYPING_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return text && typed;
}
