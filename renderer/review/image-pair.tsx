import type { ReactNode } from "react";
import type { ChangedFile, Diff } from "../../engine/contract/operations.ts";
import { Picture } from "../code/picture.tsx";
import { useOperation } from "../connection/queries.ts";
import { Loaded } from "../ui/states.tsx";

/** It is fixed, so that nothing below moves when the images load. */
export const IMAGES_HEIGHT = 220;

export function ImagePair({ diff: { from, to }, file }: { diff: Diff; file: ChangedFile }): ReactNode {
  const { path, old_path = path, status } = file;
  return (
    <div className="image-pair" style={{ height: IMAGES_HEIGHT }}>
      {from && status !== "added" && <Side name="Before" side={from} path={old_path} />}
      {to && status !== "deleted" && <Side name="After" side={to} path={path} />}
    </div>
  );
}

function Side({ name, side, path }: { name: string; side: string; path: string }): ReactNode {
  const query = useOperation("contentAt", { side, path }, { version: side });
  return (
    <Loaded query={query} what="the image">
      {(content) => <Picture path={path} content={content} side={name} />}
    </Loaded>
  );
}
