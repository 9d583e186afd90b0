import { useCallback, useRef, useState } from "react";
import { VibeError } from "../../engine/contract/errors.ts";
import { describeContent } from "../../engine/contract/file-wording.ts";
import type { ChangedFile, Diff } from "../../engine/contract/operations.ts";
import { linesOfFile } from "../code/highlight.ts";
import { readPatch } from "../code/patch.ts";
import { seam } from "../connection/bridge.ts";
import { withMoreShown, type Context, type Expansion } from "./context-lines.ts";
import { isPicture, type FileBody } from "./diff-rows.ts";
import { versionOf } from "./file-marks.ts";

interface FileBodies {
  bodyOf: (file: ChangedFile) => FileBody | undefined;
  load: (file: ChangedFile) => void;
  contextOf: (file: ChangedFile) => Context | undefined;
  /** Shows more of the unchanged lines. The first time, it reads the whole file. */
  expand: (file: ChangedFile, expansion: Expansion) => Promise<void>;
}

/** Each file's changes, fetched when asked for. A new checkpoint keeps those of the files that it left alone. */
export function useFileBodies({ from, to }: Diff): FileBodies {
  const [bodies, setBodies] = useState<ReadonlyMap<string, FileBody>>(new Map());
  const [contexts, setContexts] = useState<ReadonlyMap<string, Context>>(new Map());
  const asked = useRef(new Set<string>());
  const keyOf = useCallback(
    (file: ChangedFile): string => [from, versionOf(file), file.old_path, file.path].join("\0"),
    [from],
  );

  const bodyOf = useCallback(
    (file: ChangedFile) => (file.binary ? binaryBody(file) : bodies.get(keyOf(file))),
    [bodies, keyOf],
  );
  const load = useCallback(
    (file: ChangedFile): void => {
      const key = keyOf(file);
      if (!from || !to || asked.current.has(key)) return;
      asked.current.add(key);
      void seam
        .call("fileDiff", { from, to, path: file.path, old_path: file.old_path })
        .then(({ patch }) => readBody(file, patch))
        .catch((error: unknown) => {
          asked.current.delete(key);
          return VibeError.from(error);
        })
        .then((body) => setBodies((known) => new Map(known).set(key, body)));
    },
    [from, to, keyOf],
  );
  const contextOf = useCallback((file: ChangedFile) => contexts.get(keyOf(file)), [contexts, keyOf]);
  async function expand(file: ChangedFile, expansion: Expansion): Promise<void> {
    const key = keyOf(file);
    const first = contexts.get(key) ?? (await readContext(to ?? "", file.path));
    setContexts((known) => new Map(known).set(key, withMoreShown(known.get(key) ?? first, expansion)));
  }
  return { bodyOf, load, contextOf, expand };
}

function binaryBody(file: ChangedFile): FileBody {
  return isPicture(file) ? [] : "A binary file. Open the worktree to see it.";
}

async function readContext(side: string, path: string): Promise<Context> {
  const content = await seam.call("contentAt", { side, path });
  if (content.kind !== "text") throw new VibeError("too_large", `${path}: ${describeContent(content)}`);
  return { ...linesOfFile(path, content.text), shown: {} };
}

function readBody(file: ChangedFile, patch: string | null): FileBody {
  if (patch === null) return "This file's diff is over 1 MiB, too large to show here. Open the worktree to read it.";
  const hunks = readPatch(patch).flatMap((part) => part.hunks);
  if (hunks.length > 0) return hunks;
  if (file.status === "renamed") return "Renamed, with the same content.";
  return file.status === "modified" ? "Only the file's mode changed." : "An empty file.";
}
