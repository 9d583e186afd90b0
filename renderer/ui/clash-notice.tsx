import { useEffect, type ReactNode } from "react";
import { capitalized, listNames } from "../../engine/contract/wording.ts";
import type { EditedForm } from "../state/use-edits.ts";
import { Button } from "./button.tsx";
import { Notice } from "./states.tsx";
import { dismissErrors } from "./toasts.tsx";

interface ClashNoticeProps<Values> {
  /** What was changed, such as `this draft`. */
  what: string;
  form: EditedForm<Values>;
  stored: Values;
}

/** Shows the newer values that saving a form would overwrite, and asks which are to stay. */
export function ClashNotice<Values extends object>({ what, form, stored }: ClashNoticeProps<Values>): ReactNode {
  const { clashes } = form;
  const hasClash = clashes.length > 0;
  // This says more than the refusal of the save that found the clash.
  useEffect(() => {
    if (hasClash) dismissErrors();
  }, [hasClash]);
  if (!hasClash) return null;
  return (
    <Notice>
      {capitalized(what)} was changed elsewhere after you began to edit its {listNames(clashes)}. It now has:
      <span className="quoted" tabIndex={0}>
        {clashes.map((field) => `${field}: ${describe(field, Reflect.get(stored, field))}`).join("\n")}
      </span>
      <span className="row wrap">
        <Button onClick={() => form.drop(clashes)}>Use the newer version</Button>
        <Button onClick={() => form.keep(clashes)}>Keep my edit</Button>
      </span>
    </Notice>
  );
}

function describe(field: string, value: unknown): string {
  if (field === "images" && Array.isArray(value)) return String(value.length);
  return typeof value === "string" ? value : (JSON.stringify(value) ?? "not set");
}
