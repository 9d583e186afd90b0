/** `rule` is the same for every case that breaks it, so that failures can be counted by it. */
export class BrokenPromise extends Error {
  readonly rule: string;

  constructor(rule: string, details: string) {
    super(`${rule}: ${details}`);
    this.rule = rule;
  }
}

/** Holds that there is no offender. */
export function forbid(rule: string, offenders: string[]): void {
  if (offenders.length > 0) throw new BrokenPromise(rule, offenders.map((text) => JSON.stringify(text)).join(", "));
}
