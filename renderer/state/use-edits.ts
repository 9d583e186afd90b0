import { dequal } from "dequal";
import { clashesIn, editOf, withEdits, type FieldEdit } from "./edits.ts";
import { readSavedUnder, save, useSavedUnder } from "./saved.ts";

export interface EditedForm<Values> {
  /** What is stored, with the user's edits. */
  values: Values;
  /** The names of the fields that the user has edited. */
  edited: string[];
  /** Those of them that were changed elsewhere meanwhile. Don't save while there are any. */
  clashes: string[];
  /** A function is given the values as they are by then, so it can be used after a wait. */
  change: (more: Partial<Values> | ((latest: Values) => Partial<Values>)) => void;
  /** The user's edits of these fields are to replace the newer values. */
  keep: (fields: string[]) => void;
  drop: (fields: string[]) => void;
  /** Call it once `values` are saved, with what is then stored. An edit that was made meanwhile stays. */
  noteSaved: (stored: Values) => void;
}

/** A form over stored values. Its edits are kept as they are typed, field by field, under `prefix`. */
export function useEdits<Values extends object>(prefix: string, stored: Values): EditedForm<Values> {
  const edits = useSavedUnder<FieldEdit>(prefix);
  const latest = (): Record<string, FieldEdit> => readSavedUnder(prefix);
  const put = (field: string, edit: FieldEdit | undefined): void => save(prefix + field, edit);
  return {
    values: withEdits(stored, edits),
    edited: Object.keys(edits),
    clashes: clashesIn(stored, edits),
    change(more) {
      const before = latest();
      const changes = more instanceof Function ? more(withEdits(stored, before)) : more;
      for (const [field, mine] of Object.entries(changes))
        put(field, editOf(Reflect.get(stored, field), before[field], mine));
    },
    keep(fields) {
      for (const field of fields) put(field, editOf(Reflect.get(stored, field), undefined, latest()[field]?.mine));
    },
    drop(fields) {
      for (const field of fields) put(field, undefined);
    },
    noteSaved(after) {
      const now = latest();
      for (const [field, sent] of Object.entries(edits)) {
        const { mine } = now[field] ?? { mine: Reflect.get(stored, field) as unknown };
        put(field, dequal(mine, sent.mine) ? undefined : editOf(Reflect.get(after, field), undefined, mine));
      }
    },
  };
}
