import type { ShellInput, ShellName, ShellOutput, Signal } from "../../engine/contract/desktop.ts";

/** All that the page asks of the program around it. Everything about a project goes through the `Seam`. */
export interface Shell {
  call<Name extends ShellName>(name: Name, input: ShellInput<Name>): Promise<ShellOutput<Name>>;
  /** Returns the function that stops listening. */
  onSignal(listener: (signal: Signal) => void): () => void;
}
