// A runner as its form holds it, and as the config takes it.
import { VibeError } from "../../engine/contract/errors.ts";
import { isRemote, RunnerConfig, RunnerName } from "../../engine/contract/runners.ts";

export interface TypedRunner {
  kind: "ssh" | "kubernetes";
  name: string;
  host: string;
  image: string;
  context: string;
  namespace: string;
  concurrency: string;
}

export const BLANK_RUNNER: TypedRunner = {
  kind: "ssh",
  name: "",
  host: "",
  image: "",
  context: "",
  namespace: "",
  concurrency: "",
};

export function storableRunner(typed: TypedRunner, taken: string[]): { name: string; config: RunnerConfig } {
  const { data: name, error: badName } = RunnerName.safeParse(typed.name);
  if (name === undefined) throw new VibeError("invalid_input", badName?.issues[0]?.message ?? "");
  if (!isRemote(name) || taken.includes(name))
    throw new VibeError("invalid_input", `There is a runner "${name}" already. Choose another name.`);
  const given = (...keys: (keyof TypedRunner)[]): object =>
    Object.fromEntries(keys.filter((key) => typed[key].trim() !== "").map((key) => [key, typed[key]]));
  const { data: config, error } = RunnerConfig.safeParse({
    [typed.kind]: typed.kind === "ssh" ? given("host") : given("context", "namespace", "image"),
    ...(typed.concurrency.trim() !== "" && { concurrency: Number(typed.concurrency) }),
  });
  if (config) return { name, config };
  const [issue] = error.issues;
  const isLimit = issue?.path[0] === "concurrency";
  throw new VibeError(
    "invalid_input",
    isLimit ? "Runs at once: Give a whole number from 1 to 1000." : (issue?.message ?? ""),
  );
}
