// Unsaved edits of something that can also be changed elsewhere, such as a config file or a draft.
import { dequal } from "dequal";

export interface FieldEdit {
  mine: unknown;
  /** What the field held when the edit began. An edit that an earlier Vibe kept has none. */
  base?: { value: unknown };
}

/** By the name of the field. */
export type Edits = Record<string, FieldEdit>;

export function withEdits<Values extends object>(stored: Values, edits: Edits): Values {
  return { ...stored, ...Object.fromEntries(Object.entries(edits).map(([field, { mine }]) => [field, mine])) };
}

/** Undefined if the field is back at its stored value. */
export function editOf(stored: unknown, earlier: FieldEdit | undefined, mine: unknown): FieldEdit | undefined {
  return dequal(mine, stored) ? undefined : { mine, base: earlier?.base ?? { value: stored } };
}

/** The fields in which saving would overwrite a value that the user hasn't seen. */
export function clashesIn(stored: object, edits: Edits): string[] {
  return Object.keys(edits).filter((field) => {
    const { mine, base } = edits[field] as FieldEdit;
    const value: unknown = Reflect.get(stored, field);
    return base !== undefined && !dequal(value, base.value) && !dequal(value, mine);
  });
}

/** What is left of a text or a list once an earlier state of it has been sent. A text that was changed within is all left. */
export function remainderOf<Value extends string | unknown[]>(now: Value, sent: Value): Value {
  if (typeof now === "string") return (now.startsWith(sent as string) ? now.slice(sent.length) : now) as Value;
  return now.filter((item) => !(sent as unknown[]).some((other) => dequal(item, other))) as Value;
}

type Entry = [key: string, value: unknown];

/** The first release kept a task's overrides, and a config's edits, as one object each, and no field's base. */
export function upgradeSaved(stored: Entry[]): { values: Record<string, unknown>; added: Entry[]; removed: string[] } {
  const added: Entry[] = [];
  const removed: string[] = [];
  for (const [key, value] of stored) {
    const [, owner, part] = /^(.+)\/task\/(\w+)$/.exec(key) ?? [];
    if (!owner && !/^settings\/\w+$/.test(key)) continue;
    const prefix = owner ? (owner === "new" ? "new/0/" : `${owner}/edit/`) : `${key}/`;
    const fields: Entry[] = part && part !== "overrides" ? [[part, value]] : Object.entries(Object(value));
    added.push(...fields.map(([field, mine]): Entry => [prefix + field, { mine }]));
    removed.push(key);
  }
  return {
    values: Object.fromEntries([...stored.filter(([key]) => !removed.includes(key)), ...added]),
    added,
    removed,
  };
}
