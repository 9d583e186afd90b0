import { keepPreviousData, useQuery, type UseQueryResult } from "@tanstack/react-query";
import type { Following } from "../../engine/contract/forge-operations.ts";
import type { Run } from "../../engine/contract/run.ts";
import { seam } from "../connection/bridge.ts";
import { useSettledSeq } from "../review/use-settled-seq.ts";

/** A forge that has no news leaves no event, so when it was last asked must be read again by the clock. */
export const ASKING_REFRESH_MS = 3000;

/** The comments on a run's pull request, and when its forge is asked. It asks no forge itself. */
export function useFollowing(run: Run, refetchInterval?: number): UseQueryResult<Following> {
  const settled = useSettledSeq(run);
  return useQuery({
    queryKey: ["following", run.uuid, run.head, run.status === "running" ? settled : run.seq],
    queryFn: () => seam.call("following", { run: run.id }),
    enabled: run.pull_request !== null,
    placeholderData: keepPreviousData,
    refetchInterval,
  });
}
