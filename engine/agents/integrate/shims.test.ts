import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Folder } from "../../../e2e/support/folder.ts";
import { isOwnCommand } from "./stable-command.ts";

const OWN = '#!/bin/sh\nexec node "$basedir/node_modules/vibe/dist/vibe.js" "$@"\n';
const OTHER = "#!/usr/bin/python\nfrom vibe.cli import main\n";

test.for([
  ["asdf or mise", "shims/vibe", { "installs/nodejs/22.1.0/bin/vibe": OWN, "installs/python/3.12/bin/pip": "" }, true],
  ["mise on Windows", "shims/vibe.exe", { "installs/node/22.1.0/vibe.cmd": OWN, "installs/.manifest": "" }, true],
  ["nodenv", "shims/vibe", { "versions/22.1.0/bin/vibe": OWN }, true],
  ["Volta", "bin/vibe", { "tools/image/packages/vibe/bin/vibe": OWN }, true],
  ["pyenv, for another product", "shims/vibe", { "versions/3.12/bin/vibe": OTHER }, false],
  ["asdf, for both", "shims/vibe", { "installs/nodejs/22/bin/vibe": OWN, "installs/python/3/bin/vibe": OTHER }, false],
  ["no manager", "bin/vibe", {}, false],
] as const)("a shim of %s is judged by what it starts", ([, shim, installed, isOwn]) => {
  const root = new Folder(mkdtempSync(join(tmpdir(), "vibe-shims-")), {});
  onTestFinished(() => rmSync(root.path, { recursive: true }));
  root.write({ [shim]: '#!/bin/sh\nexec manager exec vibe "$@"\n', ...installed });

  expect(isOwnCommand(root.file(shim), root.file("programs"))).toBe(isOwn);
});
