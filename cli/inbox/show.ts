import { messageOf } from "../../engine/contract/errors.ts";
import { openEveryProject } from "../../engine/host/every-project.ts";
import type { InboxFlags } from "../commands/inbox.ts";
import type { Context } from "../context.ts";
import { warn } from "../terminal/print.ts";
import { inboxLines, type Entry } from "../views/inbox.ts";
import { answerEach } from "./answer.ts";

const HOUR_MS = 60 * 60_000;

export async function showInbox(context: Context, { answer, hours }: InboxFlags): Promise<void> {
  const host = await context.host();
  // Being in no project is fine, unless the user named one.
  const here = await (context.folder === undefined ? context.project().catch(() => undefined) : context.project());
  const since = hours === undefined ? undefined : new Date(Date.now() - hours * HOUR_MS).toISOString();
  const { projects, problems } = await openEveryProject(host.dataDir, (root) => host.open(root), here && [here.root]);
  const found = [];
  for (const hosted of projects) {
    const seam = hosted.seam("cli", context.insideRun);
    try {
      const entry: Entry = { ...(await seam.call("inbox", {})), digest: await seam.call("digest", { since }) };
      found.push({ seam, entry });
    } catch (error) {
      problems.push(`${hosted.root} can't be read. ${messageOf(error)}`);
    }
  }

  const inbox = { projects: found.map(({ entry }) => entry), problems };
  const own = context.folder === undefined ? here?.root : undefined;
  context.output(inbox, () => inboxLines(inbox, { here: own, hours, withSteps: !answer }));
  if (context.json || context.insideRun) return;
  for (const { seam, entry } of hours === undefined ? found : []) {
    await seam.call("markLooked", { until: entry.digest.until }).catch((error: unknown) => warn(messageOf(error)));
  }
  if (answer) await answerEach(context, found);
}
