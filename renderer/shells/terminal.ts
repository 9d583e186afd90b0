// xterm.js as Vibe sets it up. It is loaded with the first terminal that is shown.
import { FitAddon } from "@xterm/addon-fit";
import { SearchAddon } from "@xterm/addon-search";
import { Unicode11Addon } from "@xterm/addon-unicode11";
import { WebLinksAddon } from "@xterm/addon-web-links";
import { Terminal, type ITheme } from "@xterm/xterm";
import "@xterm/xterm/css/xterm.css";
import { LIMITS } from "../../engine/contract/limits.ts";
import { revealHidden } from "../../engine/contract/wording.ts";
import { shell } from "../connection/bridge.ts";
import { useWindowState } from "../state/window.ts";
import { confirm } from "../ui/confirm.tsx";
import { showError } from "../ui/toasts.tsx";
import { withOwnStyles } from "./styles.ts";

export const FONT = '"JetBrains Mono Variable", ui-monospace, monospace';
export const FONT_SIZE = 12;

const DARK: ITheme = {
  background: "#17181b",
  foreground: "#e7e8ea",
  cursor: "#e7e8ea",
  cursorAccent: "#17181b",
  selectionBackground: "#8aa4ff4d",
  black: "#2a2c32",
  red: "#ff8580",
  green: "#5fcf8e",
  yellow: "#f0b849",
  blue: "#8aa4ff",
  magenta: "#d39cf5",
  cyan: "#62cfdc",
  white: "#cdcfd6",
  brightBlack: "#8d919c",
  brightRed: "#ffa5a1",
  brightGreen: "#8be0ae",
  brightYellow: "#f7d183",
  brightBlue: "#adbfff",
  brightMagenta: "#e2bdf9",
  brightCyan: "#93e0e9",
  brightWhite: "#ffffff",
};
const LIGHT: ITheme = {
  background: "#f7f7f8",
  foreground: "#1b1c20",
  cursor: "#1b1c20",
  cursorAccent: "#f7f7f8",
  selectionBackground: "#3554d133",
  black: "#1b1c20",
  red: "#b92b26",
  green: "#136c41",
  yellow: "#8a5700",
  blue: "#3554d1",
  magenta: "#8b35b8",
  cyan: "#0b6b78",
  white: "#cdcfd6",
  brightBlack: "#595e69",
  brightRed: "#d23b35",
  brightGreen: "#1a8752",
  brightYellow: "#a66900",
  brightBlue: "#4a68e3",
  brightMagenta: "#a24bd0",
  brightCyan: "#108291",
  brightWhite: "#ffffff",
};

/** A program's questions about its terminal. The host answers them, once, however many windows show the shell. */
const QUESTIONS = [
  { final: "c" },
  { prefix: ">", final: "c" },
  { final: "n" },
  { prefix: "?", final: "n" },
  { intermediates: "$", final: "p" },
  { prefix: "?", intermediates: "$", final: "p" },
];

export interface OpenTerminal {
  terminal: Terminal;
  fit: FitAddon;
  search: SearchAddon;
}

interface Options {
  /** A dev server's output comes from pipes, and takes no keys. */
  isOutput: boolean;
  onFind: () => void;
  /** Closes the terminal. */
  signal: AbortSignal;
}

export function openTerminal(container: HTMLElement, { isOutput, onFind, signal }: Options): OpenTerminal {
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const terminal = new Terminal({
    allowProposedApi: true,
    fontFamily: FONT,
    fontSize: FONT_SIZE,
    lineHeight: 1.15,
    minimumContrastRatio: 4.5,
    scrollback: LIMITS.scrollbackLines,
    theme: dark.matches ? DARK : LIGHT,
    convertEol: isOutput,
    disableStdin: isOutput,
    // Such a link's text need not be its address.
    linkHandler: {
      activate: (_event, url) =>
        void confirm({ title: "Open this link?", detail: revealHidden(url), action: "Open" }).then(
          (yes) => yes && openLink(url),
        ),
    },
  });
  const [fit, search] = [new FitAddon(), new SearchAddon()];
  for (const addon of [fit, search, new Unicode11Addon(), new WebLinksAddon((_event, url) => openLink(url))])
    terminal.loadAddon(addon);
  terminal.unicode.activeVersion = "11";
  for (const question of QUESTIONS) terminal.parser.registerCsiHandler(question, () => true);
  terminal.parser.registerDcsHandler({ intermediates: "$", final: "q" }, () => true);
  terminal.attachCustomKeyEventHandler(
    (event) => event.type !== "keydown" || (takeKey(terminal, event, onFind) && !isOutput),
  );
  withOwnStyles(signal, () => terminal.open(container));
  dark.addEventListener("change", () => (terminal.options.theme = dark.matches ? DARK : LIGHT), { signal });
  signal.addEventListener("abort", () => terminal.dispose());
  return { terminal, fit, search };
}

/** False for a key that the program is not to get. */
function takeKey(terminal: Terminal, event: KeyboardEvent, onFind: () => void): boolean {
  const { platform } = useWindowState.getState();
  const { ctrlKey, metaKey, shiftKey, altKey, code } = event;
  const key = event.key.toLowerCase();
  if (ctrlKey && code === "Backquote") return false;
  // Escape must not stop the agent's turn, nor Ctrl+Enter merge. On a Mac, the app's other keys are no shell's.
  if (!metaKey || key === "enter") event.stopPropagation();
  if (altKey || !(platform === "darwin" ? metaKey : ctrlKey)) return true;
  const isOwn = platform === "darwin" || shiftKey;
  if (key === "f" && isOwn) {
    event.preventDefault();
    onFind();
  } else if (key === "c" && (isOwn || terminal.hasSelection())) {
    event.preventDefault();
    if (terminal.hasSelection()) navigator.clipboard.writeText(terminal.getSelection()).catch(showError);
    terminal.clearSelection();
  } else {
    // The browser pastes if the key is left to it.
    return key !== "v" || !(isOwn || platform === "win32");
  }
  return false;
}

function openLink(url: string): void {
  shell.call("openLink", { url }).catch(showError);
}
