const MINUTE_MS = 60_000;
const ZONE = /\(([A-Za-z]+(?:\/[\w+-]+){1,2}|UTC)\)/;

/**
 * The first time that a text names, as people and agents write one: "02:00", "tomorrow 3pm (Europe/Paris)", "in 2 hours".
 * A time of day is its next coming after `now`, in this machine's zone unless the text has another.
 *
 * @returns `isWhole` if the text holds nothing else.
 */
export async function timeIn(text: string, now: number): Promise<{ time: number; isWhole: boolean } | undefined> {
  const { casual } = await import("chrono-node/en");
  const [named = "", zone] = ZONE.exec(text) ?? [];
  const words = text.replace(named, "").trim();
  const read = (offsetAt: number): { time: number; isWhole: boolean } | undefined => {
    const reference = { instant: new Date(now), timezone: zone === undefined ? undefined : offsetOf(zone, offsetAt) };
    const [found] = casual.parse(words, reference, { forwardDate: true });
    return found && { time: found.start.date().getTime(), isWhole: found.text.length >= words.length };
  };
  const first = read(now);
  // The zone's clocks may change before then.
  return first && zone !== undefined ? read(first.time) : first;
}

/** In minutes. Undefined for a zone that isn't known. */
function offsetOf(timeZone: string, time: number): number | undefined {
  try {
    const clock = new Date(time).toLocaleString("sv", { timeZone });
    return Math.round((Date.parse(`${clock.replace(" ", "T")}Z`) - time) / MINUTE_MS);
  } catch {
    return undefined;
  }
}
