import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Folder } from "../support/folder.ts";
import type { World } from "../support/world.ts";
import { owedMarkers } from "./ledger.ts";
import { CHECKOUT_MOVES, REPAIRS, WORKTREE_MOVES } from "./moves.ts";
import { COPIED } from "./repository.ts";

const HOOK = ".git/hooks/pre-commit";

/** Prints main's tip, and then all that the user hasn't committed. */
const DESCRIBE_CHECKOUT = `git rev-parse main
git --no-optional-locks status --porcelain --branch --ignore-submodules=all -- ':!.vibe'
grep -s '^uncommitted' *.txt
grep -s '' $(git ls-files --others -- ${COPIED.join(" ")}) </dev/null
true`;

export interface Checkout {
  tip: string;
  uncommitted: string;
}

/** Turns moves into shell scripts, and plays them or leaves them for the agent. */
export class Scripts {
  readonly #world: World;
  readonly #folder: Folder;
  /** The move that was given each marker. */
  readonly #authors = new Map<string, string>();

  constructor(world: World, repair: string) {
    this.#world = world;
    this.#folder = world.folder("scripts");
    this.#folder.write({ "repair.sh": REPAIRS[repair]!, ledger: "", output: "" });
    this.#folder.write({ checkout: this.#shell(world.project, "-c", DESCRIBE_CHECKOUT) });
    const args = [join(import.meta.dirname, "agent.sh"), this.#folder.path];
    world.addAgent("shell", {}, { acp: { command: "/bin/sh", args } });
  }

  /** Each marker that Vibe answers for, with the move that wrote it. */
  get owed(): Map<string, string> {
    const markers = [...owedMarkers(this.#folder.read("ledger"))];
    return new Map(markers.map((marker) => [marker, this.#authors.get(marker)!]));
  }

  /** What the moves have printed, which is mostly git's refusals. */
  get output(): string {
    return this.#folder.read("output");
  }

  /** As the user's last move left it, or Vibe's last change that was accepted. */
  get expectedCheckout(): Checkout {
    return parseCheckout(this.#folder.read("checkout"));
  }

  /** Whether the agent has made its moves in a turn that lasts until it is cancelled. */
  get isHolding(): boolean {
    return this.#folder.has("holding");
  }

  readCheckout(): Checkout {
    return parseCheckout(this.#shell(this.#world.project, "-c", DESCRIBE_CHECKOUT));
  }

  accept({ tip, uncommitted }: Checkout): void {
    this.#folder.write({ checkout: `${tip}\n${uncommitted}` });
  }

  setTurn(moves: string[]): void {
    this.#folder.write({ "turn.sh": this.#inWorktree(moves) });
  }

  async holdingTurn(action: () => Promise<void>): Promise<void> {
    this.#folder.write({ hold: "" });
    await action();
    for (const name of ["hold", "holding"]) rmSync(this.#folder.file(name), { force: true });
  }

  editByHand(worktree: Folder, moves: string[]): void {
    this.#folder.write({ "hand.sh": this.#inWorktree(moves) });
    this.#shell(worktree, join(import.meta.dirname, "play.sh"), this.#folder.path, this.#folder.file("hand.sh"));
  }

  moveInCheckout(move: string): void {
    this.#shell(this.#world.project, "-c", this.#inCheckout(move));
  }

  /** Makes a move in the checkout the first time that the action runs the pre-commit hook. */
  async movingDuringHook(move: string, action: () => Promise<void>): Promise<void> {
    const { project } = this.#world;
    const start = `rm '${project.file(HOOK)}'; unset $(git rev-parse --local-env-vars); cd '${project.path}' || exit`;
    project.write({ [HOOK]: `#!/bin/sh\n${start}\n${this.#inCheckout(move)}` });
    await action();
    rmSync(project.file(HOOK), { force: true });
  }

  #inWorktree(moves: string[]): string {
    return moves.map((move) => `(${this.#withMarker("marker", move)}; ${WORKTREE_MOVES[move]})\n`).join("");
  }

  /** What the user writes on main is theirs to lose, so it has other text than a marker. */
  #inCheckout(move: string): string {
    const [output, checkout] = ["output", "checkout"].map((name) => this.#folder.file(name));
    const script = `${this.#withMarker("user", move)}; ${CHECKOUT_MOVES[move]}`;
    return `(${script}) >>'${output}' 2>&1\n(${DESCRIBE_CHECKOUT}) >'${checkout}'\n`;
  }

  #withMarker(prefix: string, move: string): string {
    const marker = `${prefix}-${this.#authors.size + 1}-`;
    this.#authors.set(marker, move);
    return `marker=${marker}`;
  }

  #shell({ path: cwd }: Folder, ...args: string[]): string {
    return execFileSync("/bin/sh", args, { cwd, env: this.#world.env, encoding: "utf8", stdio: "pipe" });
  }
}

function parseCheckout(text: string): Checkout {
  const [tip = "", ...rest] = text.split("\n");
  return { tip, uncommitted: rest.join("\n") };
}
