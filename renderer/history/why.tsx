import { Autocomplete } from "@base-ui/react/autocomplete";
import { useState, type ReactNode } from "react";
import { messageOf } from "../../engine/contract/errors.ts";
import { parsePlace, type Origin } from "../../engine/contract/history.ts";
import { seam } from "../connection/bridge.ts";
import { useAction, useOperation } from "../connection/queries.ts";
import { useSaved } from "../state/saved.ts";
import { Button } from "../ui/button.tsx";
import { Notice } from "../ui/states.tsx";
import { OriginView } from "./origin-view.tsx";

const MOST_SUGGESTED = 8;

export function Why(): ReactNode {
  const [place, setPlace] = useSaved("history/place", "");
  const [answer, setAnswer] = useState<Origin | string>();
  const lookUp = useAction(async () => {
    const input = parsePlace(place.trim());
    if (!input) return setAnswer("Name a file and a line, such as src/login.ts:42.");
    setAnswer(await seam.call("why", input).catch(messageOf));
  });
  return (
    <>
      <p className="dim">
        Follows a line of your checkout, through moves and renames, to the run that wrote it and who approved it.
      </p>
      <form
        className="row"
        onSubmit={(event) => {
          event.preventDefault();
          lookUp.run();
        }}
      >
        <PlaceField place={place} onChange={setPlace} />
        <Button look="primary" type="submit" busy={lookUp.pending}>
          Look up
        </Button>
      </form>
      {typeof answer === "string" ? <Notice>{answer}</Notice> : answer && <OriginView origin={answer} />}
    </>
  );
}

/** Completes the file's path, and leaves the caret where the line goes. */
function PlaceField({ place, onChange }: { place: string; onChange: (place: string) => void }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const isNamingFile = place !== "" && !place.includes(":");
  const { data = [] } = useOperation("files", { query: place.slice(0, 255) }, { enabled: isNamingFile });
  const paths = isNamingFile ? data.slice(0, MOST_SUGGESTED) : [];
  return (
    <Autocomplete.Root
      mode="none"
      items={paths}
      itemToStringValue={(path) => `${path}:`}
      value={place}
      onValueChange={(text) => onChange(text)}
      open={isOpen && paths.length > 0}
      onOpenChange={(open) => setOpen(open)}
    >
      <Autocomplete.Input className="input mono" aria-label="File and line" placeholder="src/login.ts:42" />
      <Autocomplete.Portal>
        <Autocomplete.Positioner align="start" sideOffset={4}>
          <Autocomplete.Popup className="popup">
            <Autocomplete.List aria-label="Files">
              {(path: string) => (
                <Autocomplete.Item key={path} value={path} className="option">
                  <code className="clip">{path}</code>
                </Autocomplete.Item>
              )}
            </Autocomplete.List>
          </Autocomplete.Popup>
        </Autocomplete.Positioner>
      </Autocomplete.Portal>
    </Autocomplete.Root>
  );
}
