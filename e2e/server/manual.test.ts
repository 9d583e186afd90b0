import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { missingPrograms } from "../support/display.ts";
import { PACKAGE_ROOT } from "../support/paths.ts";
import { RunLog } from "../support/run-log.ts";
import { suite } from "../support/suite.ts";
import { createWorld } from "../support/world.ts";
import { serve } from "./serve.ts";

suite("docs/guides/scripting.md", missingPrograms("bash", "curl", "jq"), () => {
  test("its commands, as written, stream a run and approve it to the merge", async () => {
    const manual = readFileSync(join(PACKAGE_ROOT, "docs", "guides", "scripting.md"), "utf8");
    const [find, stream, approve, create] = [...manual.matchAll(/```bash\n(.*?)```/gs)].map(([, block]) => block);
    const world = createWorld();
    const bash = (block?: string) => world.spawn("bash", ["-c", `${find}${block}wait`]);
    const server = await serve(world, { flags: ["--sample"] });
    const log = new RunLog((await server.client.call("project", {})).root, "1a");

    const streaming = bash(stream);
    await log.permission();
    expect(await bash(approve).ended).toMatchObject({ stderr: "", json: { id: "1a" } });
    await streaming.printed('"kind":"merge"');
    await bash(approve).ended;
    await streaming.printed('"type":"merged"');
    expect((await bash(create).ended).json).toMatchObject({ id: "2a", title: "Add a --verbose flag" });
  });
});
