import type { UseQueryResult } from "@tanstack/react-query";
import type { Diff, Parsed } from "../../engine/contract/operations.ts";
import type { Run } from "../../engine/contract/run.ts";
import { useOperation } from "../connection/queries.ts";
import { useSettledSeq } from "./use-settled-seq.ts";

/** The files that a run changes, kept up with its events. */
export function useDiff(run: Run, since: Parsed<"diff">["since"]): UseQueryResult<Diff> {
  const version = [run.uuid, run.head, run.status, useSettledSeq(run)];
  return useOperation("diff", { run: run.id, since }, { version });
}
