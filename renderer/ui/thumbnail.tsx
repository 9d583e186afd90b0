import { Dialog } from "@base-ui/react/dialog";
import type { ReactNode } from "react";
import type { NewImage } from "../../engine/contract/operations.ts";

/** A small image that opens to its full size. */
export function Thumbnail({ image, label }: { image: NewImage; label: string }): ReactNode {
  const picture = <img src={`data:${image.mime};base64,${image.base64}`} alt={label} />;
  return (
    <Dialog.Root>
      <Dialog.Trigger className="thumbnail">{picture}</Dialog.Trigger>
      <Dialog.Portal>
        <Dialog.Backdrop className="backdrop" />
        <Dialog.Popup className="dialog lightbox" aria-label={label} data-modal>
          <Dialog.Close aria-label="Close">{picture}</Dialog.Close>
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
