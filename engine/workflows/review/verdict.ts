import { z } from "zod";
import type { Finding } from "../../contract/values.ts";
import { parseJson } from "../../system/files.ts";

export interface Verdict {
  approved: boolean;
  summary: string;
  findings: Finding[];
}

/** As `resources/prompts/review.md` asks for it. */
const Answer = z.object({
  verdict: z
    .string()
    .trim()
    .toLowerCase()
    .pipe(z.enum(["approve", "request_changes"])),
  summary: z.string().nullish(),
  findings: z
    .array(z.object({ path: z.string().nullish(), line: z.int().min(0).nullish(), text: z.string().trim().min(1) }))
    .max(200)
    .nullish(),
});

/** Reads a reviewer's reply: the JSON alone, in a code block, or among prose. In doubt it gives the problem instead. */
export function readVerdict(reply: string): Verdict | { problem: string } {
  const blocks = [...reply.matchAll(/^ *```\w*\r?\n(.*?)^ *```/gms)].map(([, text = ""]) => text);
  const outermost = reply.slice(reply.indexOf("{"), reply.lastIndexOf("}") + 1);
  const objects = [...blocks, outermost].map(parseJson).filter((value) => typeof value === "object" && value !== null);
  const results = objects.map((value) => Answer.safeParse(value));
  const answers = results.flatMap(({ data }) => data ?? []);
  const answer = answers.at(-1);
  if (!answer) {
    const error = results.at(-1)?.error;
    return { problem: error ? z.prettifyError(error) : "It holds no valid JSON object." };
  }
  if (answers.some(({ verdict }) => verdict !== answer.verdict)) return { problem: "It holds two different verdicts." };
  const approved = answer.verdict === "approve";
  const summary = answer.summary?.trim() ?? "";
  const findings = (answer.findings ?? []).map(({ path, line, text }) => ({
    path: path || undefined,
    line: line || undefined,
    text,
  }));
  if (!approved && !summary && findings.length === 0) return { problem: "It requests changes but names none." };
  return { approved, summary, findings };
}
