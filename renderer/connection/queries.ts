import {
  MutationCache,
  QueryClient,
  useMutation,
  useQuery,
  type QueryFilters,
  type UseQueryResult,
} from "@tanstack/react-query";
import type { Input, OperationName, Output } from "../../engine/contract/operations.ts";
import { showError } from "../ui/toasts.tsx";
import { seam } from "./bridge.ts";

export const queryClient = new QueryClient({
  // The host is on this machine, so being offline is no reason to wait.
  defaultOptions: {
    queries: { retry: false, networkMode: "always", gcTime: 60_000 },
    mutations: { networkMode: "always" },
  },
  mutationCache: new MutationCache({ onError: showError }),
});

interface ReadOptions {
  /** The answer is kept until this changes, and stays on screen while the next one loads. */
  version?: unknown;
  enabled?: boolean;
}

export function useOperation<Name extends OperationName>(
  name: Name,
  input: Input<Name>,
  { version, enabled }: ReadOptions = {},
): UseQueryResult<Output<Name>> {
  return useQuery<Output<Name>>({
    queryKey: [name, input, version],
    queryFn: () => seam.call(name, input),
    staleTime: version === undefined ? 0 : Infinity,
    placeholderData: (previous) => previous,
    enabled,
  });
}

/** These change with no event. */
const UNANNOUNCED = new Set<unknown>([
  "project",
  "configuration",
  "diff",
  "conflicts",
  "agents",
  "profiles",
  "integrations",
  "commandStatus",
  "history",
] satisfies OperationName[]);

/** For when the user returns, or changes settings. */
export async function refreshProject(): Promise<void> {
  const filters: QueryFilters = { predicate: ({ queryKey: [name] }) => UNANNOUNCED.has(name) };
  // A first read that is under way would otherwise be taken for the fresh one.
  await queryClient.cancelQueries(filters);
  await queryClient.invalidateQueries(filters);
}

export interface Action<Value> {
  /** Does nothing while the last attempt is under way. A failure is shown as a toast. */
  run: (value: Value) => void;
  pending: boolean;
}

export function useAction<Value = void>(perform: (value: Value) => Promise<unknown>): Action<Value> {
  const { mutate, isPending } = useMutation({ mutationFn: perform });
  return { run: (value) => (isPending ? undefined : mutate(value)), pending: isPending };
}

export function useAgentName(id: string): string {
  const { data } = useQuery({
    queryKey: ["project", {}, undefined],
    queryFn: () => seam.call("project", {}),
    staleTime: Infinity,
  });
  return data?.agents.find((agent) => agent.id === id)?.name ?? id;
}
