import type { ReactNode } from "react";
import type { Run } from "../../engine/contract/run.ts";

export function FilesTab({ run }: { run: Run }): ReactNode {
  return run.id;
}
