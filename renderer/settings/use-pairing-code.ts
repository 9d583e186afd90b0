import { useEffect, useState } from "react";
import type { PairingCode } from "../../engine/contract/http.ts";
import { useAction, type Action } from "../connection/queries.ts";

/** The latest code that was made, until it expires. */
export function usePairingCode(make: () => Promise<PairingCode>): [PairingCode | undefined, Action<void>] {
  const [pairing, setPairing] = useState<PairingCode>();
  const makeCode = useAction(async () => setPairing(await make()));
  useEffect(() => {
    if (!pairing) return undefined;
    const timer = setTimeout(() => setPairing(undefined), Date.parse(pairing.expires_at) - Date.now());
    return () => clearTimeout(timer);
  }, [pairing]);
  return [pairing, makeCode];
}
