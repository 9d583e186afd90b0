// These are imported by path. The headless package's `module` field names a file that it doesn't have, and the addons'
// own types would bring the DOM's into the engine.
declare module "@xterm/headless/lib-headless/xterm-headless.mjs" {
  export * from "@xterm/headless";
}

declare module "@xterm/addon-serialize/lib/addon-serialize.mjs" {
  import type { ITerminalAddon } from "@xterm/headless";
  export const SerializeAddon: new () => ITerminalAddon & { serialize(options: { scrollback: number }): string };
}

declare module "@xterm/addon-unicode11/lib/addon-unicode11.mjs" {
  import type { ITerminalAddon } from "@xterm/headless";
  export const Unicode11Addon: new () => ITerminalAddon;
}
