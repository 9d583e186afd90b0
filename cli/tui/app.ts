import type { AgentStatus } from "../../engine/contract/agents.ts";
import { VibeError } from "../../engine/contract/errors.ts";
import type { ProjectInfo } from "../../engine/contract/operations.ts";
import { withCommand } from "../../engine/contract/remedies.ts";
import type { Run } from "../../engine/contract/run.ts";
import type { FeedUpdate, Seam } from "../../engine/contract/seam.ts";
import { listNames } from "../../engine/contract/wording.ts";
import { EXIT } from "../exit-codes.ts";
import { actionsFor, type Action } from "./actions.ts";
import { ApprovalGuard } from "./approval-guard.ts";
import { confirmation, type Dialog } from "./dialogs.ts";
import { OpenRun } from "./open-run.ts";
import { RunList } from "./run-list.ts";
import { wrapProse } from "./terminal/cells.ts";
import type { Key } from "./terminal/keyboard.ts";
import { Pager } from "./terminal/pager.ts";
import { TextField } from "./terminal/text-field.ts";

const ROW_KEYS = new Map(
  Object.entries({ up: -1, k: -1, down: 1, j: 1, home: -Infinity, g: -Infinity, end: Infinity, G: Infinity }),
);
const PAGE_KEYS = new Map(Object.entries({ pageup: -1, b: -1, pagedown: 1, space: 1 }));

interface AppOptions {
  seam: Seam;
  project: ProjectInfo;
  /** Whether this is an agent's process, which must not answer approvals. */
  insideRun: boolean;
  /** The runs that quitting would interrupt. */
  working: () => Run[];
  /** The screen is out of date. */
  onChange: () => void;
  quit: (exitCode: number) => void;
}

/** The state of the terminal UI, and what each key does to it. It draws nothing. */
export class App {
  readonly seam: Seam;
  readonly list = new RunList();
  readonly guard: ApprovalGuard;
  project: ProjectInfo;
  /** Empty until they are read. */
  agents: AgentStatus[] = [];
  open: OpenRun | undefined;
  /** Where the arrow keys go. A narrow terminal shows only this pane. */
  focus: "list" | "run" = "list";
  help: Pager | undefined;
  dialog: Dialog | undefined;
  /** Whether the dialog has been answered, and the engine has yet to reply. */
  isBusy = false;
  /** Why the last key did nothing, or what went wrong. It stays until the next key. */
  notice: string | undefined;
  /** The last approval that was on the screen in full, or scrolled to its end. */
  readApproval: string | undefined;
  readonly #options: AppOptions;
  readonly #fields = new Map<string, TextField>();
  #quitQuestion: Dialog | undefined;

  constructor(options: AppOptions) {
    this.#options = options;
    this.seam = options.seam;
    this.project = options.project;
    this.guard = new ApprovalGuard(options.onChange);
  }

  get actions(): Action[] {
    return actionsFor(this, this.open?.run);
  }

  update(update: FeedUpdate): void {
    this.list.update(update);
    this.#openSelected();
  }

  enter(run: Run, rivals: Run[] = []): void {
    this.list.select(run, rivals);
    this.focus = "run";
    this.#openSelected();
  }

  /** Shows a run's race, with that run as the one that keys act on. */
  compare(run: Run, rivals: Run[] = []): void {
    this.enter(run, rivals);
    if (this.open) this.open.tab = "race";
  }

  /** Reads again what changes with no event. A failure leaves what was known. */
  refresh(): void {
    const reads = [
      this.seam.call("project", {}).then((project) => (this.project = project)),
      this.seam.call("agents", {}).then((agents) => (this.agents = agents)),
    ];
    for (const read of reads) read.then(this.#options.onChange, () => {});
  }

  ask(dialog: Dialog | undefined): void {
    this.dialog = dialog;
    this.isBusy = false;
  }

  /** Says what is going on, for work that can take a while. */
  async during(notice: string, work: Promise<unknown>): Promise<void> {
    this.notice = notice;
    await work;
    if (this.notice === notice) this.notice = undefined;
  }

  /** Text outlives its dialog, so closing one by mistake loses nothing. */
  field(name: string, initial = ""): TextField {
    const field = this.#fields.get(name) ?? new TextField(initial);
    this.#fields.set(name, field);
    return field;
  }

  press(key: Key): void {
    this.notice = undefined;
    if (key.name === "ctrl-c") this.interrupt();
    else if (this.dialog) this.#answer(this.dialog, key);
    else if (this.help) this.#pressInHelp(this.help, key.name);
    else if (key.name === "q") this.#quit(EXIT.done);
    else if (key.name === "?") this.help = new Pager(wrapProse);
    else if (!this.#navigate(key.name)) this.#act(key.name);
  }

  /** Ctrl-C closes a dialog, or else quits. At the question whether to quit, it means yes. */
  interrupt(): void {
    if (!this.dialog) this.#quit(EXIT.cancelled);
    else if (this.dialog === this.#quitQuestion) this.#options.quit(EXIT.cancelled);
    else this.ask(undefined);
  }

  #quit(exitCode: number): void {
    const { working, quit } = this.#options;
    const ids = working().map(({ id }) => id);
    if (ids.length === 0) return quit(exitCode);
    const detail = "This terminal drives the work. It is kept, and can be resumed.";
    this.#quitQuestion = confirmation(`Quit and interrupt ${listNames(ids)}?`, detail, () => quit(exitCode));
    this.ask(this.#quitQuestion);
  }

  #answer(dialog: Dialog, key: Key): void {
    if (key.name === "escape") return this.ask(undefined);
    const answer = this.isBusy ? undefined : dialog.press(key);
    if (answer === "decline") this.ask(undefined);
    if (answer !== "accept") return;
    // Stopping a stubborn agent takes a while, and keys must work meanwhile.
    if (dialog.isCorrectable) this.isBusy = true;
    else this.ask(undefined);
    void this.#attempt(() => dialog.accept()).then((succeeded) => {
      if (this.dialog === dialog) this.ask(succeeded ? undefined : dialog);
    });
  }

  #pressInHelp(help: Pager, key: string): void {
    if (!scroll(help, key)) this.help = undefined;
  }

  /** False if the key is not for getting around. */
  #navigate(key: string): boolean {
    const { open, list } = this;
    if (!open) return false;
    const steps = ROW_KEYS.get(key);
    if (steps && this.focus === "list") {
      list.move(steps);
      this.#openSelected();
    } else if (scroll(open.pager, key)) {
      open.readEarlierIfWanted();
    } else if (key === "tab" || key === "shift-tab") {
      const { tabs } = open;
      open.tab = tabs.at((tabs.indexOf(open.tab) + (key === "tab" ? 1 : -1)) % tabs.length) ?? "activity";
      this.focus = "run";
    } else if (key === "d") {
      open.tab = open.tab === "diff" && this.focus === "run" ? "activity" : "diff";
      this.focus = "run";
    } else if (key === "w") {
      const next = list.nextNeedingUser();
      if (next) this.enter(next);
      else this.notice = "No other run needs you.";
    } else if (["enter", "right", "l"].includes(key)) {
      this.focus = "run";
    } else if (["escape", "left", "h"].includes(key)) {
      this.focus = "list";
    } else {
      return false;
    }
    return true;
  }

  #act(key: string): void {
    const action = this.actions.find((each) => each.key === key);
    if (!action) return;
    if (action.decision && this.open) this.notice = this.#objection(this.open, action);
    if (!this.notice) void this.#attempt(() => action.perform());
  }

  /** Why the key must not answer the approval, if it must not. It then brings the approval into view instead. */
  #objection(open: OpenRun, { decision }: Action): string | undefined {
    if (this.#options.insideRun) return "An agent can't answer approvals (VIBE_RUN is set). Ask the user to decide.";
    if (!this.guard.admit(open.approvalKey)) {
      this.focus = "run";
      return "Nothing was answered: that key came too soon. Read the question, then press again.";
    }
    if (decision === "no" || this.readApproval === open.approvalKey) return undefined;
    this.focus = "run";
    open.tab = "request";
    return "Read the whole request first. Space scrolls, and G goes to its end.";
  }

  async #attempt(work: () => Promise<unknown> | void): Promise<boolean> {
    try {
      await work();
      return true;
    } catch (error) {
      this.notice = withCommand(VibeError.from(error));
      return false;
    } finally {
      this.#options.onChange();
    }
  }

  #openSelected(): void {
    const run = this.list.selected;
    if (run && this.open?.run.uuid === run.uuid) return this.open.update(run, this.list.raceOf(run));
    this.open?.close();
    this.open = run && new OpenRun(this.seam, run, this.list.raceOf(run), this.#options.onChange);
  }
}

/** False if the key doesn't scroll. */
function scroll(pager: Pager, key: string): boolean {
  const [rows, pages] = [ROW_KEYS.get(key), PAGE_KEYS.get(key)];
  if (rows) pager.scroll(rows);
  if (pages) pager.page(pages);
  return Boolean(rows ?? pages);
}
