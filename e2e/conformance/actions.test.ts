import { createElement } from "react";
import { describe, expect, test, vi } from "vitest";
import { htmlOf, textOf } from "./window.ts";
import { choicesFor } from "../../cli/follow/questions.ts";
import { BINDINGS } from "../../cli/tui/actions.ts";
import { App } from "../../cli/tui/app.ts";
import { helpLines } from "../../cli/tui/views/help.ts";
import { allSteps, COMMANDS as CLI_COMMANDS } from "../../cli/views/next-steps.ts";
import manifest from "../../editors/vscode/package.json";
import { COMMANDS as EDITOR_COMMANDS, commandsFor } from "../../editors/vscode/src/commands.ts";
import { TRAY_ACTIONS, trayMenu, waitingIn } from "../../electron/attention/tray-menu.ts";
import { availableCommands, COMMANDS as ACP_COMMANDS } from "../../engine/acp/commands.ts";
import { ACTION_IDS, actionsOf } from "../../engine/contract/actions.ts";
import { Status } from "../../engine/contract/values.ts";
import { queryClient } from "../../renderer/connection/queries.ts";
import { Dock } from "../../renderer/run/dock.tsx";
import { RunHeader } from "../../renderer/run/run-header.tsx";
import { useFeed } from "../../renderer/state/runs.ts";
import { TaskForm } from "../../renderer/task/task-form.tsx";
import { RIVAL, RUNS } from "./logs.ts";

vi.mock("../../renderer/connection/bridge.ts", () => import("./no-bridge.ts"));
// A menu draws its items only once it is open.
vi.mock("../../renderer/ui/action-menu.tsx", () => ({
  ActionMenu: ({ actions }) =>
    actions.map(({ id, label }) => createElement("button", { key: id, "data-action": id }, label)),
}));

const agents = [{ id: "wren", has_terminal: true, has_sign_in: true }];
const CASES = Object.entries(RUNS).flatMap(([state, run]) => [
  { state, run, race: [run] },
  { state: `${state}, in a race`, run, race: [run, RIVAL] },
]);

const lacking = (table: object) => ACTION_IDS.filter((id) => table[id] === null);

test("the runs are in every status, and have every action between them", () => {
  expect(new Set(CASES.map(({ run }) => run.status))).toEqual(new Set(Status.options));
  const offered = CASES.flatMap(({ run, race }) => actionsOf(run, { race }).map(({ id }) => id));
  expect(new Set(offered)).toEqual(new Set(ACTION_IDS));
});

test("an interface lacks only these", () => {
  expect(lacking(CLI_COMMANDS)).toEqual(["edit"]);
  expect(lacking(EDITOR_COMMANDS)).toEqual([
    "always_allow",
    "allow_similar",
    "edit_document",
    "edit",
    "compare",
    "controls",
    "edit_checks",
  ]);
  // A prompt, cancel, a request's options, the config options and the auth method stand for eight of these.
  expect(lacking(ACP_COMMANDS).toSorted().join(" ")).toBe(
    "allow_similar always_allow carry_on compare controls discard_rivals edit edit_document follow follow_up launch " +
      "send_now sign_in stop sync unfollow",
  );
  expect(ACTION_IDS.filter((id) => TRAY_ACTIONS[id])).toEqual(["approve", "reject"]);
});

test("the terminal UI's help lists the key of every action", () => {
  const keys = helpLines([]).flatMap((line) => line.slice(0, 14).split(/ +/));
  expect(keys).toEqual(expect.arrayContaining(ACTION_IDS.map((id) => BINDINGS[id].key)));
});

describe.each(CASES)("$state", ({ run, race }) => {
  const actions = actionsOf(run, { race, agents });
  const ids = actions.map(({ id }) => id);

  test("the window has a button or a menu item for each action, with its label, and for no other", () => {
    queryClient.setQueryData(["agents", {}, "kept"], agents);
    useFeed.getInitialState().runs = new Map(race.map((each) => [each.id, each]));
    const project = {
      agents: [],
      problems: [],
      notices: [],
      branches: [],
      remote_branches: [],
      runners: [],
      defaults: run.settings,
    };
    const stored = { prompt: run.prompt, images: [], rivals: [] };
    const isForm = run.status === "draft";

    const html = isForm
      ? htmlOf(createElement(TaskForm, { project, stored, draft: run }))
      : htmlOf(createElement(RunHeader, { run }), createElement(Dock, { run }));

    const controls = [...html.matchAll(/<(button|a) [^>]*data-action="(\w+)".*?<\/\1>/g)]
      .filter(([, , id]) => ACTION_IDS.includes(id))
      .map(([control, , id]) => ({ id, words: `${textOf(control)} ${/aria-label="(.*?)"/.exec(control)?.[1]}` }));
    // These are fields: a draft's form has its own text and budget, and a follow-up has its box.
    const fields = isForm ? ["edit", "budget"] : [];
    expect(new Set([...controls.map(({ id }) => id), ...fields])).toEqual(new Set(ids));
    for (const { id, label } of actions) {
      if (fields.includes(id) || (id === "follow_up" && !(ids[0] === id && actions[0].isWayOn))) continue;
      expect(controls).toContainEqual({ id, words: expect.stringContaining(label) });
    }
  });

  test("the terminal UI has a key of its own for each, in order", () => {
    const app = new App({ seam: { async *subscribe() {} }, project: {}, onChange() {} });
    app.agents = agents;
    app.enter(run, race);

    expect(app.actions.map(({ does }) => does)).toEqual([
      ...actions.map(({ label }) => label.toLowerCase()),
      "new task",
    ]);
    expect(new Set(app.actions.map(({ key }) => key)).size).toBe(app.actions.length);
  });

  test("the CLI suggests a command for each, and asks with a letter for each answer", () => {
    const steps = Object.entries(allSteps(run, { race, agents })).filter(
      ([words]) => !/^(diff|spec|plan|shell|dev) /.test(words),
    );
    const meanings = actions.filter(({ id }) => CLI_COMMANDS[id]).map(({ meaning }) => meaning);
    expect(steps.map(([, meaning]) => meaning)).toEqual(meanings);

    const choices = run.approvals.flatMap((approval) => choicesFor(run, approval));
    const answers = choices.filter((choice) => choice !== "diff" && choice !== "later");
    expect(answers).toHaveLength(actions.filter(({ approval }) => approval).length);
    expect(new Set(choices.map((choice) => choice[0])).size).toBe(choices.length);
  });

  test("VS Code's menus for its row have the command of each", () => {
    const context = commandsFor(run, actions).join(" ");
    const { menus, commands } = manifest.contributes;
    const items = menus["view/item/context"].filter(({ when }) =>
      new RegExp(/=~ \/(.*)\//.exec(when)![1]).test(context),
    );

    const shown = new Set(items.map(({ command }) => command).filter((command) => !command.startsWith("vibe.show")));
    expect(shown).toEqual(new Set(ids.flatMap((id) => (EDITOR_COMMANDS[id] ? `vibe.${EDITOR_COMMANDS[id]}` : []))));
    expect(commands.map(({ command }) => command)).toEqual(expect.arrayContaining([...shown]));
  });

  test("an ACP client is given a command for each", () => {
    const meanings = actions.filter(({ id }) => ACP_COMMANDS[id]).map(({ meaning }) => meaning.toLowerCase());
    const commands = availableCommands(run, []).filter(({ name }) => name !== "status" && name !== "diff");
    expect(commands.map(({ description }) => description.toLowerCase())).toEqual(meanings);
  });

  test("the tray has the answers to a short command, and no others", () => {
    const menu = trayMenu(waitingIn([{ root: "/shop", project: "shop", run }]), {});
    const labels = menu.flatMap(({ submenu = [] }) => submenu.slice(1, -2).map(({ label }) => label));
    const answers = run.approvals[0]?.command ? actions.filter(({ id }) => TRAY_ACTIONS[id]) : [];
    expect(labels).toEqual(answers.map(({ label }) => label));
  });
});
