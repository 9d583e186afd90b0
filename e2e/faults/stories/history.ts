import { rmSync } from "node:fs";
import { expect } from "vitest";
import { numbered } from "../../support/take-back.ts";
import { World } from "../../support/world.ts";
import { approve, gateOf, inChapters, refusal, type Chapter, type Scene } from "../kills/chapters.ts";
import type { Story } from "../kills/trial.ts";
import { describeCheckout, expectTidy, leaveUncommitted, USERS_FILES } from "./checkout.ts";

const FIRST = numbered({ 5: "five" });
const SECOND = numbered({ 5: "five", 25: "twenty-five" });

const SCRIPT = {
  replies: [
    { to: "Do it", steps: [{ write: "a.txt", text: FIRST }, { run: "echo traced" }] },
    { to: "Go on", steps: [{ write: "a.txt", text: SECOND }] },
  ],
};

const PROGRAMS = {
  /** Each agent holds a lock for as long as it lives, so a second one of the same run can tell. */
  alone: '#!/bin/sh\nexec 9> "$HOME/$VIBE_RUN.agent"\nflock -n 9 || touch "$HOME/two-agents"\nexec "$@"\n',
  "own-cli": "#!/bin/sh\necho terminal > ~/typed && mv ~/typed terminal.txt\nexec sleep 600\n",
  "my-terminal": '#!/bin/sh\nshift\nexec "$@"\n',
};

/** Every detour of one run: take-backs, rewinds, a terminal, a discard and its undoing, a merge and its undoing, a prune. */
export const history: Story = {
  name: "a run's detours",
  sweeps: /^(take|put_back|rewind|rewound|terminal|revert|restored|pruned|committed|work_kept)/,
  async begin() {
    const world = new World({ files: { "a.txt": numbered(), ...USERS_FILES }, user: { agent: "mine" } });
    const { project } = world;
    const uncommitted = leaveUncommitted(world);
    world.bin.write(PROGRAMS);
    world.env.TERMINAL = "my-terminal";
    const { command, args } = world.agent.acp;
    world.agent.follow(SCRIPT);
    const agent = {
      acp: { command: "alone", args: [command, ...args] },
      terminal: { command: "alone", args: ["own-cli"] },
    };
    world.addAgent("mine", {}, agent);

    return inChapters(world, chaptersIn(world), {
      checkRecovered([run]) {
        expect(world.home.has("two-agents"), "two agents in one run").toBe(false);
        expect(describeCheckout(world), "the user's checkout").toBe(uncommitted);
        const added = project.git("rev-list", "--reverse", "main").split("\n").slice(1);
        expect(added, "the base").toEqual([run?.merged_commit, run?.revert_commit].filter(Boolean));
      },
      checkEnding([run]) {
        const log = world.log(run!.id);
        const landed = (file: string) => project.git("show", `${run!.merged_commit}:${file}`);
        expect([run!.outcome, landed("a.txt"), landed("terminal.txt")]).toEqual(["reverted", FIRST.trim(), "terminal"]);
        expect(project.git("diff", "main~2", "main")).toBe("");
        for (const type of ["taken_back", "put_back", "rewound", "restored", "merged", "reverted"] as const)
          expect(log.all(type), type).toHaveLength(1);
        expectTidy(world);
      },
    });
  },
};

function chaptersIn(world: World): Chapter[] {
  const { project } = world;
  let isPruned = false;
  let firstCommit: string | null;
  const holds = (text: string) => (scene: Scene) => {
    expect(world.worktree(scene.run.id).read("a.txt")).toBe(text);
    expect(project.git("show", `${scene.run.head}:a.txt`)).toBe(text.trim());
  };
  const takeBack = async ({ host, run: { id: run } }: Scene) => {
    const { from, to } = await host.call("diff", { run });
    return host.call("takeBack", { run, from: from!, to: to!, path: "a.txt", line: 25 });
  };
  const rewind = async ({ host, run: { id: run } }: Scene) => {
    const { turn } = (await host.call("turns", { run })).find(({ commit }) => commit === firstCommit)!;
    return host.call("rewind", { run, turn });
  };
  /** A chapter in which git can't write the file as the first turn left it. */
  const inVain = (type: "take_back_abandoned" | "rewind_abandoned", act: typeof rewind, words: string): Chapter => ({
    before() {
      const filter = { clean: "cat", smudge: "awk '/^line 25$/ { exit 1 } { print }'", required: "true" };
      for (const [key, value] of Object.entries(filter)) project.git("config", `filter.fussy.${key}`, value);
      project.write({ ".git/info/attributes": "a.txt filter=fussy\n" });
    },
    act: (scene) => refusal(act(scene), words),
    logs: { type },
    after(scene) {
      rmSync(project.file(".git/info/attributes"));
      holds(SECOND)(scene);
    },
  });

  return [
    {
      act: ({ host }) => host.call("create", { prompt: "Do it" }),
      logs: { type: "run_created" },
      after: ({ run }) => (firstCommit = run.head),
    },
    {
      act: ({ host, run }) => host.call("send", { run: run.id, text: "Go on" }),
      logs: { type: "message_queued", text: "Go on" },
    },
    inVain("take_back_abandoned", takeBack, "could not be written"),
    { act: takeBack, logs: { type: "taken_back" }, after: holds(FIRST) },
    { act: ({ host, run }) => host.call("putBack", { run: run.id }), logs: { type: "put_back" }, after: holds(SECOND) },
    inVain("rewind_abandoned", rewind, "could not be taken back"),
    {
      before: ({ run }) => world.worktree(run.id).write({ "by-hand.txt": "mine\n" }),
      act: rewind,
      logs: { type: "rewound" },
      after(scene) {
        holds(FIRST)(scene);
        const { ref } = world.log(scene.run.id).all("rewound")[0]!;
        expect(project.git("show", `${ref}:by-hand.txt`, `${ref}:a.txt`)).toBe(`mine\n${SECOND.trim()}`);
        expect(world.worktree(scene.run.id).has("by-hand.txt")).toBe(false);
      },
    },
    {
      async act({ host, run: { id: run, reason_code } }) {
        if (reason_code !== "in_terminal") {
          await host.call("launch", { run });
          await host.until(() => world.worktree(run).has("terminal.txt"), "an edit in the terminal");
        }
        await host.call("resume", { run });
      },
      isOver: ({ run }) => gateOf(run) && world.log(run.id).all("committed", { cause: "terminal" }).length > 0,
    },
    {
      act: ({ host, run }) => host.call("discard", { run: run.id }),
      logs: { type: "run_finished", outcome: "discarded" },
    },
    { act: ({ host, run }) => host.call("undo", { run: run.id }), logs: { type: "restored" } },
    {
      act: ({ host, run }) => (run.status === "paused" ? host.call("resume", { run: run.id }) : approve(host, run)),
      isOver: ({ run }) => run.outcome === "merged",
    },
    { act: ({ host, run }) => host.call("undo", { run: run.id }), logs: { type: "reverted" } },
    {
      async act({ host }) {
        const { runs, warnings } = await host.call("prune", { older_than_days: 0 });
        expect(warnings).toEqual([]);
        isPruned = runs.length === 0;
      },
      isOver: () => isPruned,
      after({ run }) {
        const traces = world.log(run.id).all("tool_returned");
        expect(traces.filter(({ output_file }) => project.has(output_file))).toEqual([]);
      },
    },
  ];
}
