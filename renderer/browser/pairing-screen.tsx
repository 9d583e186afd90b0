import { useEffect, useState, type ReactNode } from "react";
import { MAX_NAME_CHARS } from "../../engine/contract/devices.ts";
import logo from "../../resources/icons/icon.svg";
import { pairAndReload, useConnection } from "../connection/http.ts";
import { isRemote } from "../connection/pairing.ts";
import { useAction } from "../connection/queries.ts";
import { Button } from "../ui/button.tsx";
import { focusOnMount } from "../ui/keys.tsx";

/** What a browser's own description says of the device, most telling first. */
const KINDS = ["iPhone", "iPad", "Android", "Mac", "Windows", "Linux"];

const WHY_AGAIN = isRemote
  ? "It was revoked, or the server has restarted and it wasn't remembered."
  : "The server has restarted.";

export function PairingScreen({ wasPaired }: { wasPaired: boolean }): ReactNode {
  const { problem, linkCode } = useConnection();
  const [typed, setTyped] = useState<string>();
  const [name, setName] = useState(() => KINDS.find((kind) => navigator.userAgent.includes(kind)) ?? "");
  const [remember, setRemember] = useState(false);
  const code = typed ?? linkCode ?? "";
  const pair = useAction(() => pairAndReload(code, isRemote ? { name, remember } : undefined));
  useEffect(
    () => useConnection.subscribe((now, before) => now.linkCode !== before.linkCode && setTyped(undefined)),
    [],
  );
  return (
    <main className="pairing">
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          pair.run();
        }}
      >
        <img src={logo} alt="" />
        <h1>{`Pair this ${isRemote ? "device" : "browser"}${wasPaired ? " again" : ""}`}</h1>
        {linkCode ? (
          <p className="dim">It can then do all that you can in Vibe.</p>
        ) : (
          <p className="dim">
            {wasPaired && `${WHY_AGAIN} Your runs and what you typed are kept. `}
            For a code, run <code>vibe pair</code> in the project, or open Settings in the desktop app.
          </p>
        )}
        <input
          ref={linkCode ? undefined : focusOnMount}
          className="input code-field"
          aria-label="Pairing code"
          aria-invalid={problem !== null}
          placeholder="XXXX-XXXX"
          autoCapitalize="characters"
          autoComplete="one-time-code"
          spellCheck={false}
          required
          value={code}
          onChange={(event) => {
            setTyped(event.target.value);
            useConnection.setState({ problem: null });
          }}
        />
        {isRemote && (
          <div className="device-choices stack">
            <label className="stack">
              Device name
              <input
                className="input"
                required
                maxLength={MAX_NAME_CHARS}
                value={name}
                onChange={(event) => setName(event.target.value)}
              />
            </label>
            <label className="row">
              <input type="checkbox" checked={remember} onChange={(event) => setRemember(event.target.checked)} />
              <span>
                Remember this device
                <span className="dim">It stays paired when the server restarts, until you revoke it.</span>
              </span>
            </label>
          </div>
        )}
        <Button type="submit" look="primary" busy={pair.pending}>
          Pair
        </Button>
        <div className="problem">
          {problem && (
            <p className="bad" role="alert">
              {problem}
            </p>
          )}
        </div>
      </form>
    </main>
  );
}
