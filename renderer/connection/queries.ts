import { QueryClient, useQuery, type QueryFilters, type UseQueryResult } from "@tanstack/react-query";
import { useCallback, useId } from "react";
import { create } from "zustand";
import type { Input, OperationName, Output } from "../../engine/contract/operations.ts";
import { dismissErrors, showError } from "../ui/toasts.tsx";
import { seam } from "./bridge.ts";

export const queryClient = new QueryClient({
  // The host is on this machine, so being offline is no reason to wait.
  defaultOptions: { queries: { retry: false, networkMode: "always", gcTime: 60_000 } },
});

interface ReadOptions {
  /** The answer is kept until this changes, and stays on screen while the next one loads. */
  version?: unknown;
  enabled?: boolean;
  /** For an answer that the user acts on: one that was read earlier, or for another input, is never shown. */
  isExact?: boolean;
}

export function useOperation<Name extends OperationName>(
  name: Name,
  input: Input<Name>,
  { version, enabled, isExact }: ReadOptions = {},
): UseQueryResult<Output<Name>> {
  return useQuery<Output<Name>>({
    queryKey: [name, input, version],
    queryFn: () => seam.call(name, input),
    staleTime: version === undefined ? 0 : Infinity,
    ...(isExact ? { gcTime: 0 } : { placeholderData: (previous) => previous }),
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
  "turns",
  "prPreview",
  "shells",
  "schedules",
  "runners",
] satisfies OperationName[]);

/** For when the user returns, or changes settings. */
export async function refreshProject(): Promise<void> {
  const filters: QueryFilters = { predicate: ({ queryKey: [name] }) => UNANNOUNCED.has(name) };
  // A first read that is under way would otherwise be taken for the fresh one.
  await queryClient.cancelQueries(filters);
  await queryClient.invalidateQueries(filters);
}

export interface Action<Value> {
  /** Does nothing while an action of its scope is under way. A failure is shown until the user next acts. */
  run: (value: Value) => void;
  pending: boolean;
}

/** By scope, the action that is under way. It is not React's state, which a slow machine updates after the next click. */
const useUnderWay = create<Record<string, string | undefined>>(() => ({}));

/** @param scope Shared by actions that exclude each other, such as the answers to one approval. It outlives the screen. */
export function useAction<Value = void>(perform: (value: Value) => Promise<unknown>, scope?: string): Action<Value> {
  const id = useId();
  const key = scope ?? id;
  async function attempt(value: Value): Promise<void> {
    if (useUnderWay.getState()[key]) return;
    useUnderWay.setState({ [key]: id });
    dismissErrors();
    try {
      await perform(value);
    } catch (error) {
      showError(error);
    } finally {
      useUnderWay.setState({ [key]: undefined });
    }
  }
  return { run: (value) => void attempt(value), pending: useUnderWay((actions) => actions[key] === id) };
}

/** Gives the function that gives an agent's name for its id. */
export function useAgentNames(): (id: string) => string {
  const { data } = useQuery({
    queryKey: ["project", {}, undefined],
    queryFn: () => seam.call("project", {}),
    staleTime: Infinity,
  });
  return useCallback((id) => data?.agents.find((agent) => agent.id === id)?.name ?? id, [data]);
}

export function useAgentName(id: string): string {
  return useAgentNames()(id);
}
