import { basename } from "node:path";
import { digestOf } from "../contract/digest.ts";
import { groupOf } from "../contract/groups.ts";
import type { inboxOperations } from "../contract/inbox.ts";
import { LIMITS } from "../contract/limits.ts";
import { storiesSince } from "../queries/news.ts";
import { listRuns } from "../runs/feed.ts";
import { lastLook, recordLook } from "../store/looks.ts";
import type { AgentCatalog } from "./agent-catalog.ts";
import type { Handlers } from "./caller.ts";
import { schedulesOf } from "./schedules/handlers.ts";

const DAY_MS = 24 * 60 * 60_000;

export const inboxHandlers: Pick<Handlers, keyof typeof inboxOperations> = {
  async inbox({ runs: manager, project }) {
    const { runs, warnings } = await listRuns(manager);
    const needy = runs.filter((run) => groupOf(run) === "Needs you");
    // A run at a gate still logs things, which must not move it under the user's hand.
    const since = ({ approvals, updated_at }: (typeof runs)[number]): string =>
      approvals[0]?.requested_at ?? updated_at;
    return {
      root: project.root,
      name: basename(project.root),
      runs: needy.toSorted((first, second) => since(first).localeCompare(since(second))),
      problems: [
        ...warnings,
        ...schedulesOf(project).flatMap(({ id, title, problem }) =>
          problem ? `Schedule ${id}, "${title}": ${problem}` : [],
        ),
      ],
    };
  },

  async digest({ runs: manager, project, catalog }, input) {
    // Taken first, so that what happens during the reading is told twice rather than never.
    const now = Date.now();
    const known = input.since ?? lastLook(project, input.view);
    const since = known ?? new Date(now - DAY_MS).toISOString();
    const ids = input.runs?.split(",");
    const runs = (await listRuns(manager)).runs.filter(({ id }) => ids?.includes(id) ?? true);
    const lines = digestOf(await storiesSince(project.store, runs, since), since, (id) => nameOf(catalog, id));
    return {
      since,
      is_first_look: known === undefined,
      until: new Date(now).toISOString(),
      lines: lines.slice(-LIMITS.digestLines),
      left_out: Math.max(0, lines.length - LIMITS.digestLines),
    };
  },

  markLooked({ project }, { view, until }) {
    // A look never goes back, nor ahead of the clock, which would hide what is still to come.
    const latest = Math.max(Date.parse(until), Date.parse(lastLook(project, view) ?? until));
    const looked_at = new Date(Math.min(latest, Date.now())).toISOString();
    recordLook(project, view, looked_at);
    return { looked_at };
  },
};

function nameOf(catalog: AgentCatalog, agent: string): string {
  try {
    return catalog.find(agent).name;
  } catch {
    // It has been removed since.
    return agent;
  }
}
