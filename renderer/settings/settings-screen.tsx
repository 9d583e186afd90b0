import { Tabs } from "@base-ui/react/tabs";
import type { ReactNode } from "react";
import { isDesktop } from "../connection/bridge.ts";
import { useOperation } from "../connection/queries.ts";
import { navigate, useTab } from "../state/route.ts";
import { Loaded } from "../ui/states.tsx";
import { AllowedCommands } from "./allowed-commands.tsx";
import { ConfigForm } from "./config-form.tsx";
import { PairBrowser } from "./pair-browser.tsx";
import { Profiles } from "./profiles.tsx";
import "./settings.css";

export function SettingsScreen(): ReactNode {
  const tab = useTab() ?? "project";
  return (
    <Loaded query={useOperation("configuration", {})} what="the settings">
      {({ project, user, allowed_commands: commands }) => (
        <div className="page settings">
          <Tabs.Root value={tab} onValueChange={(next: string) => navigate({ screen: "settings" }, next)}>
            <h1>Settings</h1>
            <Tabs.List className="tabs" activateOnFocus>
              <Tabs.Tab value="project">This project</Tabs.Tab>
              <Tabs.Tab value="user">All your projects</Tabs.Tab>
              <Tabs.Tab value="profiles">Profiles</Tabs.Tab>
              <Tabs.Tab value="allowed">
                Allowed commands{commands.length > 0 && <span className="badge">{commands.length}</span>}
              </Tabs.Tab>
              {isDesktop && <Tabs.Tab value="browser">Browser</Tabs.Tab>}
            </Tabs.List>
            <Tabs.Panel value="project" tabIndex={-1}>
              <ConfigForm scope="project" {...project} />
            </Tabs.Panel>
            <Tabs.Panel value="user" tabIndex={-1}>
              <ConfigForm scope="user" {...user} />
            </Tabs.Panel>
            <Tabs.Panel value="profiles" tabIndex={-1}>
              <Profiles chosen={user.values.profile} />
            </Tabs.Panel>
            <Tabs.Panel value="allowed" tabIndex={-1}>
              <AllowedCommands commands={commands} />
            </Tabs.Panel>
            {isDesktop && (
              <Tabs.Panel value="browser" tabIndex={-1}>
                <PairBrowser />
              </Tabs.Panel>
            )}
          </Tabs.Root>
        </div>
      )}
    </Loaded>
  );
}
