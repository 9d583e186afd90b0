import { useEffect, type ReactNode } from "react";
import { useConnection } from "../connection/http.ts";
import { queryClient } from "../connection/queries.ts";
import { Spinner } from "../ui/states.tsx";
import { dismissErrors } from "../ui/toasts.tsx";
import { PairingScreen } from "./pairing-screen.tsx";

/** What a browser shows around a project, or in place of one: whether it is paired, and whether it is in touch. */
export function BrowserFrame({ children }: { children: ReactNode }): ReactNode {
  const state = useConnection((connection) => connection.state);
  useEffect(() => useConnection.subscribe(readAgainOnReturn), []);
  if (!children || state === "unauthorized") return <PairingScreen wasPaired={state === "unauthorized"} />;
  return (
    <div className="browser-frame pane">
      {state === "disconnected" && (
        <div className="disconnected notice row" role="alert">
          <Spinner />
          <p>
            <strong>Disconnected.</strong> What you see may be out of date. It catches up when the server answers.
          </p>
        </div>
      )}
      {children}
    </div>
  );
}

/** The streams catch up by themselves. What was read, or could not be, does not. */
function readAgainOnReturn(now: { state: string }, before: { state: string }): void {
  if (now.state !== "connected" || before.state !== "disconnected") return;
  dismissErrors();
  void queryClient.invalidateQueries();
}
