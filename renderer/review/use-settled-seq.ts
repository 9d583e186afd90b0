import { useEffect, useEffectEvent, useState } from "react";
import type { Run } from "../../engine/contract/run.ts";

/** The run's seq, changing at most once a second. It versions reads that cost too much to repeat at each event. */
export function useSettledSeq({ seq }: Run): number {
  const [settled, setSettled] = useState(seq);
  const isBehind = settled !== seq;
  const catchUp = useEffectEvent(() => setSettled(seq));
  useEffect(() => {
    if (!isBehind) return undefined;
    const timer = setInterval(() => catchUp(), 1000);
    return () => clearInterval(timer);
  }, [isBehind]);
  return settled;
}
