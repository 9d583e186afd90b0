import type { Run } from "../../engine/contract/run.ts";
import type { DocumentKind } from "../../engine/contract/values.ts";
import { useSaved } from "../state/saved.ts";

interface DocumentEdit {
  /** The user's version of the document as it now stands. */
  text: string | undefined;
  /** Their version of one that the agent has since replaced. It is never approved unless they take it up again. */
  earlier: string | undefined;
  setText: (text: string | undefined) => void;
  /** Unless the user has typed on since `text` was read. */
  forgetSent: () => void;
  isEditing: boolean;
  setEditing: (isEditing: boolean) => void;
}

/** The user's edits to a spec or a plan, which are saved as they are typed. */
export function useDocumentEdit({ uuid, documents }: Run, kind: DocumentKind): DocumentEdit {
  const [edit, setEdit] = useSaved<{ of: string; text: string } | null>(`${uuid}/${kind}/edit`, null);
  const [isEditing, setEditing] = useSaved(`${uuid}/${kind}/editing`, false);
  const of = documents[kind]?.text_file ?? documents[kind]?.text ?? "";
  return {
    text: edit?.of === of ? edit.text : undefined,
    earlier: edit?.of === of ? undefined : edit?.text,
    setText: (text) => setEdit(text === undefined ? undefined : { of, text }),
    forgetSent: () => setEdit((latest) => (edit?.of === of && latest?.text === edit.text ? null : latest)),
    isEditing,
    setEditing,
  };
}
