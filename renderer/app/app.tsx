import { CSPProvider } from "@base-ui/react/csp-provider";
import { QueryClientProvider } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { BrowserFrame } from "../browser/browser-frame.tsx";
import { isDesktop } from "../connection/bridge.ts";
import { queryClient } from "../connection/queries.ts";
import { useWindowState } from "../state/window.ts";
import { Confirmation } from "../ui/confirm.tsx";
import { ErrorBoundary } from "../ui/error-boundary.tsx";
import { Toasts } from "../ui/toasts.tsx";
import { Welcome } from "../welcome/welcome.tsx";
import { ProjectWindow } from "./project-window.tsx";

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
