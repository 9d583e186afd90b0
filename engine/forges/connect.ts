import type { ForgeSite } from "../contract/forge.ts";
import type { Forge, Line } from "./forge.ts";
import { Gitea } from "./gitea/gitea.ts";
import { GitHub } from "./github/github.ts";

/** Asks nothing yet. A connection remembers who the user is and who may write, so make a new one for each look. */
export function connect(site: ForgeSite, line: Line): Forge {
  return site.kind === "github" ? new GitHub(site, line) : new Gitea(site, line);
}
