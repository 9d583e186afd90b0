import { createStore, del, delMany, entries, set, setMany, type UseStore } from "idb-keyval";
import { create } from "zustand";
import { useShallow } from "zustand/react/shallow";
import { showError } from "../ui/toasts.tsx";
import { remainderOf, upgradeSaved } from "./edits.ts";

/** What the user typed or chose and no event holds. It outlives the window, in one database for each project. */
const useValues = create<Record<string, unknown>>(() => ({}));
let database: UseStore | undefined;
/** Every tab of the project hears each change, so that none writes an old value over it. */
let otherTabs: BroadcastChannel | undefined;

export async function loadSaved(project: string): Promise<void> {
  database = createStore(project, "saved");
  otherTabs = new BroadcastChannel(`saved ${project}`);
  otherTabs.addEventListener("message", ({ data }: MessageEvent<Record<string, unknown>>) => useValues.setState(data));
  const { values, added, removed } = upgradeSaved(await entries<string, unknown>(database));
  useValues.setState((heard) => ({ ...values, ...heard }));
  await setMany(added, database);
  await delMany(removed, database);
}

export function readSaved<Value>(key: string, initial: Value): Value {
  return (useValues.getState()[key] as Value | undefined) ?? initial;
}

/** `undefined` forgets the key. */
export function save(key: string, value: unknown): void {
  useValues.setState({ [key]: value });
  otherTabs?.postMessage({ [key]: value });
  (value === undefined ? del(key, database) : set(key, value, database)).catch(showError);
}

/** Forgets a text or a list once it is sent, but for what the user has added meanwhile. */
export function forgetSent(key: string, sent: string | unknown[]): void {
  const rest = remainderOf(readSaved(key, sent), sent);
  save(key, rest.length > 0 ? rest : undefined);
}

/** A function is given the value as it is by then, so it can be used after a wait. */
export type SetSaved<Value> = (next: Value | undefined | ((latest: Value) => Value)) => void;

export function useSaved<Value>(key: string, initial: Value): [Value, SetSaved<Value>] {
  const value = useValues((values) => values[key]) as Value | undefined;
  return [value ?? initial, (next) => save(key, next instanceof Function ? next(readSaved(key, initial)) : next)];
}

/** Keys start with what they belong to, such as a run's UUID. This gives the values under one, by the rest of their keys. */
export function readSavedUnder<Value>(prefix: string, values = useValues.getState()): Record<string, Value> {
  const under = Object.entries(values).filter(([key, value]) => key.startsWith(prefix) && value !== undefined);
  return Object.fromEntries(under.map(([key, value]) => [key.slice(prefix.length), value as Value]));
}

export function useSavedUnder<Value>(prefix: string): Record<string, Value> {
  return useValues(useShallow((values) => readSavedUnder<Value>(prefix, values)));
}
