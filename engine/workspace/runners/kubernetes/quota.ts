const EXCEEDED = /exceeded quota: .*, requested: (\S+), used: \S+, limited: (\S+)$/;
const QUANTITY = /^([\d.]+(?:e-?\d+)?)(?:([numkKMGTPE])(i?))?$/;
const POWERS: Record<string, number> = { n: -3, u: -2, m: -1, k: 1, K: 1, M: 2, G: 3, T: 4, P: 5, E: 6 };

/** Whether a refusal says that the pod asks for more than a quota allows in all, so that no room would be enough. */
export function exceedsWholeQuota(refusal: string): boolean {
  const [, requested = "", limited = ""] = EXCEEDED.exec(refusal) ?? [];
  const limits = amountsIn(limited);
  return [...amountsIn(requested)].some(([resource, amount]) => amount > (limits.get(resource) ?? Infinity));
}

/** @param list As in `limits.cpu=500m,pods=1`. */
function amountsIn(list: string): Map<string, number> {
  return new Map(
    list.split(",").map((entry) => {
      const [resource = "", quantity = ""] = entry.split("=");
      const [, number, prefix = "", binary] = QUANTITY.exec(quantity) ?? [];
      return [resource, Number(number) * (binary ? 1024 : 1000) ** (POWERS[prefix] ?? 0)];
    }),
  );
}
