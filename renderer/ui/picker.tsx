import { Autocomplete } from "@base-ui/react/autocomplete";
import { Dialog } from "@base-ui/react/dialog";
import { Search } from "lucide-react";
import { useState, type ReactNode } from "react";
import { fold, search } from "./search.ts";

const MOST_SHOWN = 50;

export interface Pick {
  id: string;
  label: string;
  /** What is searched, if that is more than the label. */
  words?: string;
  icon?: ReactNode;
  detail?: ReactNode;
  run: () => void;
}

interface PickerProps {
  title: string;
  placeholder: string;
  picks: Pick[];
  /** More picks, for what is typed. They come after those that it finds. */
  picksNamedBy?: (typed: string) => Pick[];
  empty?: string;
  /** Why the list may not be whole. */
  notes?: string[];
  onClose: () => void;
}

/** A dialog that narrows a list as the user types. */
export function Picker({
  title,
  placeholder,
  picks,
  picksNamedBy,
  empty = "Nothing matches.",
  notes = [],
  onClose,
}: PickerProps): ReactNode {
  const [query, setQuery] = useState("");
  const matches = search(picks, query, ({ label, words = label }) => fold(words)).slice(0, MOST_SHOWN);
  const found = [...matches, ...(picksNamedBy?.(query.trim()) ?? [])];
  function choose(pick: Pick): void {
    onClose();
    // Closing gives the focus back, which must not undo what the pick does with it.
    setTimeout(pick.run);
  }
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Backdrop className="backdrop" />
        <Dialog.Popup className="dialog picker" aria-label={title} data-modal>
          <Autocomplete.Root
            open
            inline
            items={found}
            filter={null}
            value={query}
            onValueChange={(text) => setQuery(text)}
            itemToStringValue={(pick) => pick.label}
            autoHighlight="always"
            keepHighlight
          >
            <div className="row">
              <Search className="dim" />
              <Autocomplete.Input aria-label={title} placeholder={placeholder} />
            </div>
            <Autocomplete.Empty>
              <p className="dim">{empty}</p>
            </Autocomplete.Empty>
            <Autocomplete.List aria-label="Matches">
              {(pick: Pick) => (
                <Autocomplete.Item key={pick.id} value={pick} className="option" onClick={() => choose(pick)}>
                  {pick.icon}
                  <span className="grow clip">{pick.label}</span>
                  {pick.detail}
                </Autocomplete.Item>
              )}
            </Autocomplete.List>
          </Autocomplete.Root>
          {notes.map((note) => (
            <small key={note} className="note dim">
              {note}
            </small>
          ))}
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
