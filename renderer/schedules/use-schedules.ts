import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import type { Schedule } from "../../engine/contract/schedules.ts";
import { seam } from "../connection/bridge.ts";
import { queryClient } from "../connection/queries.ts";

/** A schedule is no run, so no feed tells of a change to one. */
const REFRESH_MS = 5000;

export function useSchedules(): UseQueryResult<Schedule[]> {
  return useQuery({
    queryKey: ["schedules"],
    queryFn: () => seam.call("schedules", {}),
    refetchInterval: ({ state }) => (state.data?.length ? REFRESH_MS : false),
  });
}

export function refreshSchedules(): Promise<void> {
  return queryClient.invalidateQueries({ queryKey: ["schedules"] });
}
