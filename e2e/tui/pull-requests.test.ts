import { expect, test } from "vitest";
import { WHY_NO_TERMINAL } from "../cli/terminal.ts";
import { gitHubSuite } from "../support/forges/index.ts";
import { suite } from "../support/suite.ts";
import { createWorld } from "../support/world.ts";
import { Tui } from "./tui.ts";

suite("pull requests in the terminal UI", WHY_NO_TERMINAL, () => {
  gitHubSuite((makeForge) => {
    test("one is opened, fixed for CI, left, followed again and merged", async () => {
      const turns = [[{ write: "a.txt", text: "first\n" }], [{ write: "b.txt", text: "fix\n" }]];
      const world = createWorld({ script: { turns } });
      const forge = await makeForge(world);
      await world.user.run({ prompt: "Write a file", land: "pull_request" });
      const tui = await Tui.open(world);

      await tui.offers("H merge here");
      await tui.choose("p open pull request");
      await tui.shows(/Follow it +\[x\]/);
      await tui.choose("enter push and open");
      await tui.choose("U ask the forge now");
      await tui.shows(/Pull request[^]*#1 awaits review/);

      await forge.setStatus((await forge.pullRequests())[0]!.commit, "test", "failed", "It broke");
      await forge.comment("stranger", 1, "A wish");
      await tui.choose("U ask the forge now");
      await tui.shows(/Push to #1\? 1 file[^]*CI: test failed/);
      expect(tui.screen).not.toContain("won this race");
      tui.press("d");
      await tui.shows(/Since the last push[^]*\+fix/);
      expect(tui.screen).not.toContain("+first");
      await tui.choose("a push");
      await tui.choose("y yes");
      await tui.offers("M merge #1");
      await tui.choose("U ask the forge now");
      await tui.shows(/#1 awaits review[^]*to read 1 held comment/);

      await tui.choose("W stop following");
      await tui.choose("y yes");
      await tui.choose("W follow #1");
      await tui.choose("M merge #1");
      await tui.choose("y yes");
      await tui.shows("› Squash and merge");
      await tui.choose("enter merge");
      await tui.shows(/┃ Merged/);
      expect(await forge.files("main")).toMatchObject({ "a.txt": "first", "b.txt": "fix" });
    });

    test("a stranger's code can be read before it runs", async () => {
      const world = createWorld({ script: { turns: [[{ say: "It looks fine." }]] } });
      const forge = await makeForge(world);
      await forge.openPullRequest("stranger", { branch: "patch", files: { "a.txt": "theirs\n" }, title: "A patch" });
      await world.user.ask({ prompt: "", pr: "1" });
      const tui = await Tui.open(world);

      await tui.shows("Let this code run as you? 1 file");
      tui.press("d");
      await tui.shows("+theirs");
      await tui.choose("a run it");
      expect(world.agent.prompts).toEqual([]);
      await tui.choose("y yes");
      await tui.shows("Answered");
    });
  });
});
