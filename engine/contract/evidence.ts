// What every interface, and a pull request's text, says of a change beside its diff.
import { openTrialOf } from "./parts/evidence.ts";
import type { CheckResult, Run } from "./run.ts";
import { commandInBrief, listNames } from "./wording.ts";

export interface Evidence {
  tone: "good" | "warning" | "pending" | "unknown";
  /** It can hold an agent's text. */
  text: string;
}

/** @param quote Sets a command, a path or a test's name apart. */
export function evidenceOf(run: Run, quote = (text: string): string => text): Evidence[] {
  if (!run.evidence) return [];
  const { deleted_tests, check_files } = run.evidence;
  const warning = (lead: string, names: string[]): Evidence[] =>
    names.length > 0 ? [{ tone: "warning", text: `${lead}: ${listNames(names.map(quote), 5)}` }] : [];
  return [
    ...verdictOnTests(run, quote),
    ...warning("The change deletes tests", deleted_tests),
    ...warning("The change edits what defines the checks", check_files),
  ];
}

function verdictOnTests(run: Run, quote: (text: string) => string): Evidence[] {
  if (run.evidence?.tried) return [describeTried({ fail: run.tests_fail_without_change, ...run.evidence }, quote)];
  const isTrying = run.status === "waiting" && openTrialOf(run) !== null;
  return isTrying ? [{ tone: "pending", text: "Trying the new tests without this change" }] : [];
}

export function describeTried(
  { fail, detail }: { fail: boolean | null; detail: string | null },
  quote = (text: string): string => text,
): Evidence {
  if (fail)
    return { tone: "good", text: `The new tests fail without this change (${quote(commandInBrief(detail ?? ""))})` };
  if (fail === false)
    return { tone: "warning", text: "The new tests pass without this change, so they don't prove it" };
  return { tone: "unknown", text: `Whether the new tests need this change is unknown: ${detail}` };
}

/** What to say after a check's command, such as `fails on main too`. Empty if there is nothing. */
export function remarkOn({ passed, passed_on_base, waived }: CheckResult, base: string): string {
  const onBase = passed ? passed_on_base === false && `fails on ${base}` : comparedWith(passed_on_base, base);
  return [passed !== null && onBase, waived && "waived by you"].filter(Boolean).join(", ");
}

function comparedWith(passedOnBase: boolean | null, base: string): string | false {
  return passedOnBase !== null && (passedOnBase ? `passes on ${base}` : `fails on ${base} too`);
}
