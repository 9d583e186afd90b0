import type { ComponentProps, MouseEvent, ReactNode } from "react";
import { revealHidden } from "../../engine/contract/wording.ts";
import { shell } from "../connection/bridge.ts";
import { showError } from "./toasts.tsx";

export function isWebAddress(address: string): boolean {
  return /^https?:\/\//i.test(address);
}

/** Opens in the user's browser. With any other address than a web page's, it is only its words. */
export function WebLink({ href = "", children, ...rest }: ComponentProps<"a">): ReactNode {
  if (!isWebAddress(href)) return children;
  function open(event: MouseEvent): void {
    event.preventDefault();
    shell.call("openLink", { url: href }).catch(showError);
  }
  return (
    <a href={href} title={revealHidden(href)} target="_blank" rel="noreferrer" onClick={open} {...rest}>
      {children}
    </a>
  );
}
