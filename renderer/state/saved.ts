import { createStore, del, entries, set, type UseStore } from "idb-keyval";
import { create } from "zustand";
import { showError } from "../ui/toasts.tsx";

/** What the user typed or chose and no event holds. It outlives the window, in one database for each project. */
const useValues = create<Record<string, unknown>>(() => ({}));
let database: UseStore | undefined;

export async function loadSaved(project: string): Promise<void> {
  database = createStore(project, "saved");
  useValues.setState(Object.fromEntries(await entries<string, unknown>(database)));
}

export function readSaved(key: string): unknown {
  return useValues.getState()[key];
}

/** `undefined` forgets the key. */
export function save(key: string, value: unknown): void {
  useValues.setState({ [key]: value });
  (value === undefined ? del(key, database) : set(key, value, database)).catch(showError);
}

/** Keys start with what they belong to, such as a run's UUID, so that they can be forgotten together. */
export function forgetSaved(prefix: string): void {
  for (const [key, value] of Object.entries(useValues.getState())) {
    if (key.startsWith(prefix) && value !== undefined) save(key, undefined);
  }
}

export function useSaved<Value>(key: string, initial: Value): [Value, (value: Value | undefined) => void] {
  const value = useValues((values) => values[key]) as Value | undefined;
  return [value ?? initial, (next) => save(key, next)];
}
