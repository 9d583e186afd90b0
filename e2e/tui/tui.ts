import { stripVTControlCharacters } from "node:util";
import { Terminal } from "../cli/terminal.ts";
import { until } from "../support/until.ts";
import type { World } from "../support/world.ts";

// oxlint-disable-next-line no-control-regex
const BOLD = /\x1b\[(0;)?1m/g;

/** `vibe tui` in a real terminal of 100 by 40. */
export class Tui extends Terminal {
  static async open(world: World): Promise<Tui> {
    const tui = new Tui(world, "tui");
    await tui.shows("? help");
    return tui;
  }

  /** The rows that are on the screen, as they are. */
  get rows(): string[] {
    return this.tmux("capture-pane", "-p").split("\n").slice(0, -1);
  }

  override get screen(): string {
    return this.rows.join("\n").trimEnd();
  }

  /** The modes that a full-screen program turns on, by tmux's account. */
  get modes(): string {
    const format = "alternate=#{alternate_on} cursor=#{cursor_flag} wrap=#{wrap_flag}";
    return this.tmux("display-message", "-p", format).trim();
  }

  async hides(text: string): Promise<void> {
    await until(
      () => !this.screen.includes(text),
      () => `${text} to leave:\n${this.screen}`,
    );
  }

  /** Waits until one of the last two rows offers a key, as in `a merge`. It is bold once it works. */
  async offers(hint: string): Promise<void> {
    const isOffered = () => {
      const row = this.tmux("capture-pane", "-p", "-e").trimEnd().split("\n").slice(-2).join("\n");
      return stripVTControlCharacters(row.replace(BOLD, "*")).includes(`*${hint}`);
    };
    await until(isOffered, () => `the key "${hint}" in:\n${this.screen}`);
  }

  async choose(hint: string): Promise<void> {
    await this.offers(hint);
    this.press(hint.split(" ")[0]!.replace("ctrl-", "C-"));
  }

  async newTask(text: string): Promise<void> {
    this.press("n");
    await this.shows("What should the agent do?");
    this.type(text);
    await this.hides("New task");
  }

  paste(text: string): void {
    this.tmux("set-buffer", "--", text);
    this.tmux("paste-buffer", "-p");
  }

  resize(width: number, height: number): void {
    this.tmux("resize-window", "-x", String(width), "-y", String(height));
  }
}
