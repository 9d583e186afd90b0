import { evidenceOf, remarkOn, type Evidence } from "../../engine/contract/evidence.ts";
import type { Run } from "../../engine/contract/run.ts";
import { printableLine } from "../terminal/printable.ts";
import { dim, mark, yellow } from "../terminal/style.ts";

const EVIDENCE_STYLES: Record<Evidence["tone"], (text: string) => string> = {
  good: (text) => `${mark(true)} ${text}`,
  warning: (text) => yellow(`! ${text}`),
  pending: (text) => dim(`… ${text}`),
  unknown: (text) => dim(`? ${text}`),
};

export function checkLines(run: Run): string[] {
  return [...resultLines(run), ...evidenceLines(run)];
}

export function resultLines({ checks, base }: Run): string[] {
  return checks.map((check) => {
    const remark = remarkOn(check, base);
    return `${mark(check.passed)} ${printableLine(check.command)}${remark && dim(printableLine(`  ${remark}`))}`;
  });
}

export function evidenceLines(run: Run): string[] {
  return evidenceOf(run).map(({ tone, text }) => EVIDENCE_STYLES[tone](printableLine(text)));
}
