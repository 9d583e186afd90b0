import { CSPProvider } from "@base-ui/react/csp-provider";
import { QueryClientProvider } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { isDesktop } from "../connection/bridge.ts";
import { queryClient } from "../connection/queries.ts";
import { useWindowState } from "../state/window.ts";
import { Confirmation } from "../ui/confirm.tsx";
import { ErrorBoundary } from "../ui/error-boundary.tsx";
import { onDemand } from "../ui/on-demand.tsx";
import { Toasts } from "../ui/toasts.tsx";
import { ProjectWindow } from "./project-window.tsx";

const BrowserFrame = onDemand(async () => (await import("../browser/browser-frame.tsx")).BrowserFrame);
const Welcome = onDemand(async () => (await import("../welcome/welcome.tsx")).Welcome);

export function App(): ReactNode {
  const hasProject = useWindowState(({ root }) => root !== null);
  const project = hasProject ? <ProjectWindow /> : null;
  return (
    <CSPProvider disableStyleElements>
      <QueryClientProvider client={queryClient}>
        <Toasts />
        <ErrorBoundary what="the window">
          {isDesktop ? (project ?? <Welcome />) : <BrowserFrame>{project}</BrowserFrame>}
        </ErrorBoundary>
        <Confirmation />
      </QueryClientProvider>
    </CSPProvider>
  );
}
