import { onNavigation } from "./route.ts";
import { readSaved, save } from "./saved.ts";

/** Goes back to the screen that the window last showed, and remembers each one from now on. */
export function restoreRoute(): void {
  const last = readSaved("route", "");
  if (!location.hash && last) history.replaceState(null, "", last);
  onNavigation(() => save("route", location.hash));
}
