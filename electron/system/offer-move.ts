import { app } from "electron";
import type { Desktop } from "../desktop.ts";

/** The `vibe` command names the app's path, so agents lose Vibe's tools once that path is gone. */
export async function offerMove(desktop: Desktop): Promise<void> {
  const { response } = await desktop.ask({
    type: "question",
    message: "Move Vibe to your Applications folder?",
    detail: "It is running from a place that won't last. The vibe command and your agents' tools need it to stay put.",
    buttons: ["Move", "Not Now"],
    defaultId: 0,
    cancelId: 1,
  });
  if (response === 0) app.moveToApplicationsFolder();
}
