import { messageOf } from "../../engine/contract/errors.ts";
import { deliveryOf } from "../../engine/contract/parts/published.ts";
import type { Approval, Run } from "../../engine/contract/run.ts";
import type { Seam } from "../../engine/contract/seam.ts";
import { DocumentKind, isRequest } from "../../engine/contract/values.ts";
import { printableLines } from "../terminal/printable.ts";
import { dim, red } from "../terminal/style.ts";
import { approvalLines } from "../views/approval.ts";
import { Activity } from "./activity.ts";
import { LoadedLines } from "./loaded-lines.ts";
import { wrapExactly, wrapProse } from "./terminal/cells.ts";
import { Pager } from "./terminal/pager.ts";
import { DiffReader } from "./views/diff.ts";
import { documentLines, reviewLines } from "./views/documents.ts";
import { raceLines } from "./views/race.ts";

/** A run opens with this many of its latest events. The rest are read if the user scrolls up to them. */
const RECENT_EVENTS = 3000;

export type Tab = "activity" | "diff" | DocumentKind | "review" | "race" | "request";

/** The selected run: its live activity, what each of its tabs shows, and how far each is scrolled. */
export class OpenRun {
  run: Run;
  /** The runs of its task. */
  race: Run[];
  activity: Activity;
  readonly #seam: Seam;
  readonly #onChange: () => void;
  readonly #diffReader: DiffReader;
  readonly #closing = new AbortController();
  readonly #loaded: Record<"diff" | DocumentKind | "request", LoadedLines>;
  readonly #pagers: Record<Tab, Pager> = {
    activity: new Pager(wrapProse, true),
    diff: new Pager(wrapExactly),
    spec: new Pager(wrapProse),
    plan: new Pager(wrapProse),
    review: new Pager(wrapProse),
    race: new Pager(wrapExactly),
    request: new Pager(wrapExactly),
  };
  #chosenTab: Tab | undefined;
  #hasEarlierEvents: boolean;

  constructor(seam: Seam, run: Run, race: Run[], onChange: () => void) {
    this.run = run;
    this.race = race;
    this.#seam = seam;
    this.#onChange = onChange;
    this.#diffReader = new DiffReader(seam, run.id, this.#closing.signal);
    const loaded = (): LoadedLines => new LoadedLines(onChange);
    this.#loaded = { diff: loaded(), spec: loaded(), plan: loaded(), request: loaded() };
    this.activity = new Activity(Math.max(0, run.seq - RECENT_EVENTS));
    this.#hasEarlierEvents = this.activity.seq > 0;
    void this.#follow(this.activity);
  }

  /** The one that keys answer. Any others come after it. */
  get approval(): Approval | undefined {
    return this.run.approvals[0];
  }

  /** Tells this approval from every other in the project. */
  get approvalKey(): string | undefined {
    return this.approval && `${this.run.uuid} ${this.approval.id}`;
  }

  get tabs(): Tab[] {
    const { documents, review } = this.run;
    return [
      "activity",
      "diff",
      ...DocumentKind.options.filter((kind) => documents[kind]),
      ...(review ? (["review"] as const) : []),
      ...(this.race.length > 1 ? (["race"] as const) : []),
      ...(this.approval && isRequest(this.approval.kind) ? (["request"] as const) : []),
    ];
  }

  /** At the gate of a spec or a plan, that is shown unless the user chooses another tab. */
  get tab(): Tab {
    const { tabs } = this;
    return tabs.find((tab) => tab === this.#chosenTab) ?? tabs.find((tab) => tab === this.approval?.kind) ?? "activity";
  }

  set tab(tab: Tab) {
    this.#chosenTab = tab;
  }

  get pager(): Pager {
    return this.#pagers[this.tab];
  }

  update(run: Run, race: Run[]): void {
    const before = this.approval;
    this.run = run;
    this.race = race;
    if (this.approval?.id === before?.id) return;
    this.#pagers.request = new Pager(wrapExactly);
    const document = DocumentKind.safeParse(this.approval?.kind).data;
    if (document) this.#pagers[document] = new Pager(wrapProse);
    // A tab that the user chose stays open while permission requests come and go.
    const hasLeftGate = before !== undefined && !isRequest(before.kind);
    if (document || hasLeftGate || this.#chosenTab === "request") this.#chosenTab = undefined;
  }

  /** What a tab shows. Undefined while it is first read. */
  linesOf(tab: Tab, width: number): readonly string[] | undefined {
    const { run, approval } = this;
    const seam = this.#seam;
    switch (tab) {
      case "activity":
        return this.activity.lines;
      case "diff": {
        const since = approval?.kind === "merge" && deliveryOf(run) === "push" ? "push" : "base";
        return this.#loaded.diff.latest(run.seq, (show) => this.#diffReader.read(since, show));
      }
      case "review":
        return run.review ? reviewLines(run.review, run) : [];
      case "race":
        return raceLines(this.race, run, width);
      case "request":
        return approval && this.#loaded.request.exactly(approval.id, () => approvalLines(seam, run, approval));
      case "spec":
      case "plan": {
        const document = run.documents[tab];
        if (!document) return [];
        const version = `${document.status} ${document.text_file ?? document.text}`;
        return this.#loaded[tab].exactly(version, () => documentLines(seam, run, tab));
      }
    }
  }

  /** Call it after scrolling. */
  readEarlierIfWanted(): void {
    if (this.tab !== "activity" || !this.#hasEarlierEvents || !this.pager.isAtStart) return;
    this.#hasEarlierEvents = false;
    this.activity.lines[0] = dim("Reading the earlier events…");
    void this.#follow(new Activity(0));
  }

  close(): void {
    this.#closing.abort();
  }

  /** An activity that starts earlier replaces the one on show once it has caught up with it. */
  async #follow(activity: Activity): Promise<void> {
    let wasShown = activity === this.activity;
    try {
      for await (const envelopes of this.#seam.subscribe(this.run.id, activity.seq, this.#closing.signal)) {
        if (wasShown && activity !== this.activity) return;
        activity.add(envelopes, this.run);
        if (!wasShown && activity.seq >= this.activity.seq) {
          this.#pagers.activity.shift(activity.lines.length - this.activity.lines.length);
          this.activity = activity;
          wasShown = true;
        }
        this.#onChange();
      }
    } catch (error) {
      this.activity.lines.push(...printableLines(messageOf(error)).map(red));
      this.#onChange();
    }
  }
}
