import { Dialog } from "@base-ui/react/dialog";
import { X } from "lucide-react";
import { createContext, useState, type ReactNode } from "react";
import type { Run } from "../../engine/contract/run.ts";
import { revealHidden } from "../../engine/contract/wording.ts";
import { useOperation } from "../connection/queries.ts";
import { IconButton } from "../ui/button.tsx";
import { CopyButton } from "../ui/copy.tsx";
import { Loaded } from "../ui/states.tsx";
import { FileText } from "./file-text.tsx";
import type { Place } from "./places.ts";

/** Unset where there are no files to show. */
export const ShowPlace = createContext<((place: Place) => void) | undefined>(undefined);

/** Lets the links inside it open a run's files. */
export function FileViewer({ run, children }: { run: Run; children: ReactNode }): ReactNode {
  const [place, setPlace] = useState<Place>();
  return (
    <ShowPlace value={setPlace}>
      {children}
      {place && <FileDialog run={run} place={place} onClose={() => setPlace(undefined)} />}
    </ShowPlace>
  );
}

function FileDialog({ run, place, onClose }: { run: Run; place: Place; onClose: () => void }): ReactNode {
  const query = useOperation("file", { run: run.id, path: place.path }, { isExact: true });
  const name = `${query.data?.path ?? place.path}${place.line ? `:${place.line}` : ""}`;
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Backdrop className="backdrop" />
        <Dialog.Popup className="dialog file-viewer" data-modal>
          <header className="row">
            <Dialog.Title className="mono clip">{revealHidden(name)}</Dialog.Title>
            <small className="grow clip dim">as {run.id} has it</small>
            <CopyButton what="its path" text={name} />
            <Dialog.Close render={<IconButton icon={X} label="Close" />} />
          </header>
          <Loaded query={query} what="the file">
            {(file) => <FileText {...file} line={place.line} />}
          </Loaded>
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
