import "@fontsource-variable/inter";
import "@fontsource-variable/jetbrains-mono";
import "./styles.css";
import { createRoot } from "react-dom/client";
import type { Signal } from "../engine/contract/desktop.ts";
import { App } from "./app/app.tsx";
import { shell } from "./connection/bridge.ts";
import { refreshProject } from "./connection/queries.ts";
import { bindKeys, runCommand } from "./state/commands.ts";
import { restoreRoute } from "./state/last-route.ts";
import { claimNewTaskSlot } from "./state/new-task-slot.ts";
import { navigate } from "./state/route.ts";
import { followFeed } from "./state/runs.ts";
import { loadSaved } from "./state/saved.ts";
import { useWindowState } from "./state/window.ts";

function obey(signal: Signal): void {
  if (signal.type === "show_run") navigate({ screen: "run", run: signal.run });
  else if (signal.type === "menu") runCommand(signal.command);
  else {
    useWindowState.setState(signal.state);
    void refreshProject();
  }
}

const state = await shell.call("state", {});
useWindowState.setState(state);
if (state.root) {
  void followFeed();
  await loadSaved(state.root).catch(console.error);
  await claimNewTaskSlot(state.root);
  restoreRoute();
  bindKeys();
  addEventListener("focus", () => void refreshProject());
}
shell.onSignal(obey);

const container = document.querySelector("#root");
if (container) createRoot(container).render(<App />);
