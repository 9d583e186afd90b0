import { app, nativeImage, Notification } from "electron";
import { firstLine } from "../../engine/contract/wording.ts";
import icon from "../../resources/icons/window.png?inline";
import type { Desktop } from "../desktop.ts";
import { notificationBody, visibleLine } from "../labels.ts";
import type { ProjectRun } from "../projects.ts";
import { alertsOf, type Alert } from "./alerts.ts";

interface Seen {
  root: string;
  run: string;
  /** Held so that the garbage collector leaves its click handler alone. */
  notification: Notification | undefined;
}

/** Raises one native notification for each alert that the user isn't looking at, and takes it back when it lapses. */
export class Notifications {
  readonly #desktop: Desktop;
  #seen = new Map<string, Seen>();
  readonly #onChanged = (news: ProjectRun[]): void => this.#update(news);

  constructor(desktop: Desktop) {
    this.#desktop = desktop;
    desktop.projects.on("changed", this.#onChanged);
    desktop.windows.on("looked", (root, run) => {
      for (const seen of this.#seen.values()) if (seen.root === root && seen.run === run) withdraw(seen);
    });
  }

  /** A notification that outlived the app would open nothing. */
  close(): void {
    this.#desktop.projects.off("changed", this.#onChanged);
    for (const seen of this.#seen.values()) withdraw(seen);
  }

  #update(news: ProjectRun[]): void {
    const changedRuns = new Set(news.map(({ run }) => run));
    const current = new Map<string, Seen>();
    for (const item of this.#desktop.projects.runs()) {
      const { root, run } = item;
      for (const alert of alertsOf(run)) {
        const key = JSON.stringify([root, run.id, alert.key]);
        const isNews = !this.#seen.has(key) && changedRuns.has(run);
        const notification = isNews ? this.#raise(item, alert) : undefined;
        current.set(key, this.#seen.get(key) ?? { root, run: run.id, notification });
      }
    }
    for (const [key, seen] of this.#seen) if (!current.has(key)) withdraw(seen);
    this.#seen = current;
  }

  #raise({ root, project, run }: ProjectRun, alert: Alert): Notification | undefined {
    if (this.#desktop.windows.of(root)?.watchedRun === run.id) return undefined;
    const notification = new Notification({
      title: visibleLine(firstLine(run.title)),
      body: notificationBody(`${project} ${run.id}: ${alert.text}`),
      icon: nativeImage.createFromDataURL(icon),
    });
    notification.on("click", () => {
      // Electron lets go of it after this handler, and some servers, such as dunst, would leave it on the screen.
      notification.close();
      this.#desktop.attempt(this.#desktop.openProject(root, run.id));
    });
    // macOS shows none for an app that isn't signed, and Windows none for one that wasn't installed.
    notification.on("failed", () => {
      if (app.dock) app.dock.bounce();
      else this.#desktop.windows.of(root)?.native.flashFrame(true);
    });
    notification.show();
    return notification;
  }
}

function withdraw(seen: Seen): void {
  seen.notification?.close();
  seen.notification = undefined;
}
