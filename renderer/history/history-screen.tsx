import { Tabs } from "@base-ui/react/tabs";
import type { ReactNode } from "react";
import { navigate, useTab } from "../state/route.ts";
import { Overview } from "./overview.tsx";
import { Prune } from "./prune.tsx";
import { Why } from "./why.tsx";

export function HistoryScreen(): ReactNode {
  return (
    <div className="page history">
      <Tabs.Root value={useTab() ?? "overview"} onValueChange={(tab: string) => navigate({ screen: "history" }, tab)}>
        <h1>History</h1>
        <Tabs.List className="tabs" activateOnFocus>
          <Tabs.Tab value="overview">Overview</Tabs.Tab>
          <Tabs.Tab value="why">Why is this line here?</Tabs.Tab>
          <Tabs.Tab value="prune">Disk space</Tabs.Tab>
        </Tabs.List>
        <Tabs.Panel value="overview" className="stack" tabIndex={-1}>
          <Overview />
        </Tabs.Panel>
        <Tabs.Panel value="why" className="stack" tabIndex={-1}>
          <Why />
        </Tabs.Panel>
        <Tabs.Panel value="prune" className="stack" tabIndex={-1}>
          <Prune />
        </Tabs.Panel>
      </Tabs.Root>
    </div>
  );
}
