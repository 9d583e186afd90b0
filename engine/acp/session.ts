import {
  RequestError,
  type ContentBlock,
  type McpServerStdio,
  type SessionConfigOption,
  type StopReason,
} from "@agentclientprotocol/sdk";
import pLimit from "p-limit";
import { actionsOf, type ActionId } from "../contract/actions.ts";
import { meanwhileStep } from "../contract/decide.ts";
import { VibeError } from "../contract/errors.ts";
import { changedControls } from "../contract/forms.ts";
import type { ProjectInfo } from "../contract/operations.ts";
import { withCommand } from "../contract/remedies.ts";
import { isWorking, type Approval, type Run } from "../contract/run.ts";
import type { Seam } from "../contract/seam.ts";
import { availableCommands, commandIn, requireOffer, type Typed } from "./commands.ts";
import { Follower } from "./follower.ts";
import { runsOf } from "./listing.ts";
import { plain } from "./markdown.ts";
import { OpenRequests } from "./open-requests.ts";
import { choicesOf, choose, configOptions, type Choices } from "./options.ts";
import type { Drive, Editor, OpenProject } from "./ports.ts";
import { readPrompt, type Alias, type Message } from "./prompt.ts";
import { putToEditor } from "./requests.ts";
import { headlineOf, subjectOf } from "./standing.ts";
import { Transcript } from "./transcript.ts";
import { View } from "./view.ts";

/** How often a turn that waits at a gate looks whether any process is still trying the tests. */
const PROBE_MS = 500;

export interface Opening {
  id: string;
  cwd: string;
  servers: McpServerStdio[];
  editor: Editor;
  project: OpenProject;
  info: ProjectInfo;
}

/** A thread in an editor. It has one run at a time, and a turn lasts until that run needs a person or is over. */
export class Session {
  readonly #opening: Opening;
  readonly #seam: Seam;
  readonly #drive: Drive;
  readonly #view: View;
  readonly #requests: OpenRequests;
  /** Prompts and cancels are applied in the order in which they came. */
  readonly #inOrder = pLimit(1);
  /** The prompts that have no answer yet. */
  readonly #turns = new Set<AbortController>();
  readonly #closing = new AbortController();
  readonly #typed: string[] = [];
  #info: ProjectInfo;
  #choices: Choices = {};
  #follower: Follower | undefined;
  /** Whether the editor has been answered, and so knows the session's id. */
  #isOpen = false;

  #showing: { seq: number; done: Promise<void> } | undefined;
  /** The prompt that was answered with a call to sign in. The run has it, and editors then send it again. */
  #awaitsSignIn: string | undefined;

  constructor(opening: Opening) {
    const { id, editor, project, servers, info } = opening;
    this.#opening = opening;
    this.#info = info;
    this.#seam = project.seam;
    this.#drive = project.driveWith(servers);
    this.#view = new View(id, editor, project.seam, info.root);
    this.#requests = new OpenRequests(
      (run, approval, withdrawn) => this.#ask(run, approval, withdrawn),
      () => this.#follower?.poke(),
    );
  }

  get options(): SessionConfigOption[] {
    return configOptions(this.#info, this.#choices);
  }

  /** Takes up the runs of an earlier session, oldest first. */
  async takeUp(runs: Run[], replays: boolean): Promise<void> {
    for (const run of replays ? runs : runs.slice(-1)) await this.#follow(run, replays);
    const run = this.#follower?.run;
    if (run && replays && !isWorking(run)) await this.#view.replayStanding(run);
  }

  /** Call it once the editor has the answer that opened the session. */
  async begin(): Promise<void> {
    this.#isOpen = !this.#closing.signal.aborted;
    await this.#keepUp();
  }

  async prompt(blocks: ContentBlock[], abandoned: AbortSignal): Promise<StopReason> {
    if (this.#closing.signal.aborted) throw RequestError.sessionNotFound(this.#opening.id);
    const turn = new AbortController();
    const { signal: closing } = this.#closing;
    const signal = AbortSignal.any([turn.signal, abandoned, closing]);
    // An editor that goes away abandons all its requests, and takes none of them back.
    const isTakenBack = (): boolean => turn.signal.aborted || (abandoned.aborted && !closing.aborted);
    // What is shown after the person has pressed Enter is not what they answered.
    const { shown } = this.#view;
    this.#turns.add(turn);
    this.#showing = undefined;
    try {
      const message = readPrompt(blocks, this.#aliases);
      const command = commandIn(blocks, this.#aliases);
      const applied = await this.#inOrder(() => (isTakenBack() ? undefined : this.#apply(message, command, shown)));
      if (applied) await this.#seeThrough(applied, message, command?.name === "status", signal);
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      // A cancelled turn ends after the last update, which is that of the stop.
      if (signal.aborted) await this.settled();
      this.#turns.delete(turn);
    }
    return signal.aborted ? "cancelled" : "end_turn";
  }

  /** Stops the work, and keeps the conversation. */
  cancel(): Promise<void> {
    const stopping = this.#inOrder(async () => {
      const run = await this.#latest();
      if (!run || !isWorking(run)) return;
      const target = { run: run.id };
      // Its turn may end before the stop reaches it.
      const stopped = offers(run, "stop") ? await this.#drive("stop", target).catch(() => undefined) : undefined;
      const after = stopped ?? (await this.#latest());
      if (after && isWorking(after)) await this.#drive("cancel", target);
      await this.#latest();
    });
    for (const turn of this.#turns) turn.abort();
    return stopping;
  }

  setOption(id: string, value: unknown): Promise<SessionConfigOption[]> {
    return this.#inOrder(async () => {
      const run = await this.#latest();
      const choices = choose(this.#info, this.#choices, id, value);
      if (run && run.status !== "done" && !isSameKind(run, choices)) {
        const advice = id === "agent" ? ', or stop it and send "/resume AGENT"' : "";
        const problem = `Run ${run.id} keeps its ${id}. Merge or discard it first, or begin a new thread${advice}.`;
        throw new VibeError("wrong_state", problem);
      }
      if (run && isSameKind(run, choices) && offers(run, "controls")) {
        const controls = changedControls(run.settings, { ...run.settings, ...choices });
        if (controls.model !== undefined || controls.permissions)
          await this.#drive("set", { run: run.id, ...controls });
      }
      this.#choices = choices;
      await this.#latest();
      return this.options;
    });
  }

  /** Opens the agent's own sign-in in a terminal, if the run waits for one. */
  async signIn(): Promise<void> {
    const run = await this.#latest();
    if (run && offers(run, "sign_in")) await this.#seam.call("launch", { run: run.id, sign_in: true });
  }

  /** Resolves once all that the editor has sent so far has reached the run. */
  settled(): Promise<void> {
    return this.#inOrder(() => {});
  }

  /** Leaves the run working or not, as it is once it has all that was sent. The editor is told no more. */
  async close(): Promise<void> {
    this.#isOpen = false;
    this.#closing.abort();
    this.#view.close();
    this.#requests.withdrawAll();
    await this.settled();
    this.#follower?.stop();
  }

  get #aliases(): Alias[] {
    // The project's folder is that of whichever session was opened last.
    const { root, defaults } = this.#opening.info;
    const worktree = this.#follower?.run.worktree;
    const aliases = [{ path: root }, { path: this.#opening.cwd, folder: defaults.folder }];
    return worktree ? [{ path: worktree }, ...aliases] : aliases;
  }

  /** Gives the run as the prompt left it, or nothing if there is no more to say. */
  async #apply(message: Message, command: Typed | undefined, shown: string | undefined): Promise<Run | undefined> {
    // Any other command is meant for the run that this editor shows.
    if (!command || command.name === "status") await this.#takeUpLater();
    const run = await this.#latest();
    const isRepeat = this.#awaitsSignIn === JSON.stringify(message);
    this.#awaitsSignIn = undefined;
    if (command) return this.#perform(run, command, shown);
    if (run && isRepeat) return offers(run, "resume") ? this.#drive("resume", { run: run.id }) : run;
    if (run && this.#requests.isStuck(run) && offers(run, "answer") && message.images.length === 0)
      return this.#perform(run, { name: "answer", words: message.text }, shown);
    this.#typed.push(message.text);
    if (run && (run.status !== "done" || (offers(run, "follow_up") && isSameKind(run, this.#choices))))
      return this.#drive("send", { run: run.id, ...message, now: offers(run, "send_now") || undefined });
    const created = await this.#drive("create", {
      ...this.#choices,
      prompt: message.text,
      images: message.images,
      editor_session: this.#opening.id,
      from: run && offers(run, "carry_on") ? run.id : undefined,
    });
    await this.#follow(created, true);
    return created;
  }

  async #perform(run: Run | undefined, { name, words }: Typed, shown: string | undefined): Promise<Run | undefined> {
    if (!run) throw new VibeError("wrong_state", `There is no run yet for /${name}. Write a task first.`);
    if (name === "status") return run;
    if (name === "diff") return this.#view.showDiff(run).then(() => undefined);
    const { action, command } = requireOffer(run, name, words);
    if (command.isYes && (await subjectOf(this.#seam, run)).key !== shown) {
      await this.#view.showStanding(run, true);
      const problem = "Nothing was done, since you may not have seen this as it is now.";
      throw new VibeError("wrong_state", `${problem} Send /${name} again to go on.`);
    }
    if (action.id === "reject" && words) this.#typed.push(words);
    const order = { run, words, approval: action.approval ?? "", drive: this.#drive, seam: this.#seam };
    const result = await command.perform(order);
    return typeof result === "string" ? this.#view.say(result).then(() => undefined) : result;
  }

  /** Waits for the run's next stop, and shows it. */
  async #seeThrough(applied: Run, message: Message, isStatus: boolean, signal: AbortSignal): Promise<void> {
    const follower = this.#follower;
    if (!follower) return;
    const isLook = isStatus && !isWorking(applied);
    // Only the process that has just brought a run to its gate tries the new tests, so an old gate isn't waited on.
    const isTrying = (run: Run): boolean =>
      isWorking(applied) && meanwhileStep(run) !== undefined && this.#opening.project.isHeld(run.id);
    // If that process ends, no event need tell of it.
    const probe = setInterval(() => follower.poke(), PROBE_MS);
    const run = await follower
      .until((now) => now.seq >= applied.seq && (isWorking(now) ? this.#requests.isStuck(now) : !isTrying(now)), signal)
      .finally(() => clearInterval(probe));
    // Prompts that were sent during a turn all end with it, and its stop is shown once.
    if (this.#showing?.seq !== run.seq) this.#showing = { seq: run.seq, done: this.#view.showStanding(run, isLook) };
    await this.#showing.done;
    // The agent names its models once it has run.
    this.#info = await this.#seam.call("project", {});
    await this.#keepUp();
    if (isLook || !offers(run, "sign_in")) return;
    this.#awaitsSignIn = JSON.stringify(message);
    throw RequestError.authRequired({ run: run.id }, run.reason ?? undefined);
  }

  /** The run as it is now, once the editor has been told of that. */
  async #latest(): Promise<Run | undefined> {
    const follower = this.#follower;
    if (!follower) return undefined;
    const run = await this.#seam.call("show", { run: follower.run.id });
    // As after a full disk, which may have room again.
    if (follower.hasEnded) await this.#follow(run, false);
    else await follower.until(({ seq }) => seq >= run.seq);
    return run;
  }

  /** Another editor with this session may have begun its next run. */
  async #takeUpLater(): Promise<void> {
    const run = await this.#latest();
    if (run?.status !== "done") return;
    const all = runsOf(this.#opening.id, await this.#seam.call("list", {}));
    for (const later of all.filter(({ task }) => task > run.task)) await this.#follow(later, true);
    await this.#keepUp();
  }

  async #follow(run: Run, replays: boolean): Promise<void> {
    let settings = JSON.stringify(choicesOf(run));
    let wasWorking = isWorking(run);
    this.#follower?.stop();
    this.#choices = choicesOf(run);
    this.#follower = new Follower({
      seam: this.#seam,
      transcript: new Transcript(this.#seam, this.#info.root, this.#typed),
      run,
      replays,
      send: (updates) => this.#view.send(updates),
      onChange: async (now) => {
        if (settings !== JSON.stringify(choicesOf(now))) this.#choices = choicesOf(now);
        settings = JSON.stringify(choicesOf(now));
        // A client may drop what comes between turns, so this doesn't count as showing it.
        if (wasWorking && !isWorking(now) && now.approvals.length > 0 && this.#turns.size === 0)
          await this.#view.say(`${headlineOf(now)}\n\nSend \`/status\` to see it.`);
        wasWorking = isWorking(now);
        await this.#keepUp();
      },
    });
    await this.#follower.until(() => true);
  }

  /** Brings the editor's requests, commands and options in line with the run. */
  async #keepUp(): Promise<void> {
    if (!this.#isOpen) return;
    if (this.#follower) this.#requests.sync(this.#follower.run);
    const { agent = this.#info.defaults.agent } = this.#choices;
    const own = agent ? await this.#seam.call("commands", { agent }).catch(() => []) : [];
    await this.#view.sendIfNew({
      sessionUpdate: "available_commands_update",
      availableCommands: availableCommands(this.#follower?.run, own),
    });
    await this.#view.sendIfNew({ sessionUpdate: "config_option_update", configOptions: this.options });
  }

  async #ask(run: Run, approval: Approval, withdrawn: AbortSignal): Promise<boolean> {
    const { id: sessionId, editor } = this.#opening;
    const asking = { sessionId, editor, seam: this.#seam, drive: this.#drive, root: this.#info.root };
    try {
      return (await putToEditor(asking, run, approval, withdrawn)) !== undefined;
    } catch (cause) {
      const error = VibeError.from(cause);
      if (error.code === "already_decided") return true;
      await this.#view.say(plain(withCommand(error))).catch(() => {});
      return false;
    }
  }
}

function offers(run: Run, action: ActionId): boolean {
  return actionsOf(run).some(({ id }) => id === action);
}

function isSameKind({ settings }: Run, { agent, workflow }: Choices): boolean {
  return agent === settings.agent && workflow === settings.workflow;
}
