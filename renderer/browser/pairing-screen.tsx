import { useState, type ReactNode } from "react";
import logo from "../../resources/icons/icon.svg";
import { pairAndReload, useConnection } from "../connection/http.ts";
import { useAction } from "../connection/queries.ts";
import { Button } from "../ui/button.tsx";
import { focusOnMount } from "../ui/keys.tsx";

export function PairingScreen({ hasRestarted }: { hasRestarted: boolean }): ReactNode {
  const [code, setCode] = useState("");
  const problem = useConnection((connection) => connection.problem);
  const pair = useAction(pairAndReload);
  return (
    <main className="pairing">
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          pair.run(code);
        }}
      >
        <img src={logo} alt="" />
        <h1>{hasRestarted ? "Pair this browser again" : "Pair this browser"}</h1>
        <p className="dim">
          {hasRestarted && "The server has restarted. Your runs and what you typed are kept. "}
          For a code, run <code>vibe pair</code> in the project, or open Settings in the desktop app.
        </p>
        <input
          ref={focusOnMount}
          className="input"
          aria-label="Pairing code"
          aria-invalid={problem !== null}
          placeholder="XXXX-XXXX"
          autoCapitalize="characters"
          autoComplete="one-time-code"
          spellCheck={false}
          required
          value={code}
          onChange={(event) => {
            setCode(event.target.value);
            useConnection.setState({ problem: null });
          }}
        />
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
