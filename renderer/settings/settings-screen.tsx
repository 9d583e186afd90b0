import { Tabs } from "@base-ui/react/tabs";
import type { ReactNode } from "react";
import { isDesktop } from "../connection/bridge.ts";
import { useOperation } from "../connection/queries.ts";
import { RunnerSettings } from "../runners/runner-settings.tsx";
import { navigate, useTab } from "../state/route.ts";
import { useSavedUnder } from "../state/saved.ts";
import { UnsavedMark } from "../ui/marks.tsx";
import { Loaded } from "../ui/states.tsx";
import { AllowedCommands } from "./allowed-commands.tsx";
import { ConfigForm } from "./config-form.tsx";
import { Devices } from "./devices.tsx";
import { PairBrowser } from "./pair-browser.tsx";
import { Profiles } from "./profiles.tsx";

export function SettingsScreen(): ReactNode {
  const tab = useTab() ?? "project";
  const edits = Object.keys(useSavedUnder("settings/"));
  const isEdited = (scope: string): boolean => edits.some((key) => key.startsWith(`${scope}/`));
  return (
    <Loaded query={useOperation("configuration", {})} what="the settings">
      {(configuration) => (
        <div className="page settings">
          <Tabs.Root value={tab} onValueChange={(next: string) => navigate({ screen: "settings" }, next)}>
            <h1>Settings</h1>
            <Tabs.List className="tabs" activateOnFocus>
              <Tabs.Tab value="project">This project{isEdited("project") && <UnsavedMark />}</Tabs.Tab>
              <Tabs.Tab value="user">All your projects{isEdited("user") && <UnsavedMark />}</Tabs.Tab>
              <Tabs.Tab value="profiles">Profiles</Tabs.Tab>
              <Tabs.Tab value="runners">Runners{isEdited("sandbox") && <UnsavedMark />}</Tabs.Tab>
              <Tabs.Tab value="allowed">
                Allowed commands
                {configuration.allowed_commands.length > 0 && (
                  <span className="badge">{configuration.allowed_commands.length}</span>
                )}
              </Tabs.Tab>
              {isDesktop && <Tabs.Tab value="browser">Browser</Tabs.Tab>}
              <Tabs.Tab value="devices">Devices</Tabs.Tab>
            </Tabs.List>
            <Tabs.Panel value="project" tabIndex={-1}>
              <ConfigForm scope="project" configuration={configuration} />
            </Tabs.Panel>
            <Tabs.Panel value="user" tabIndex={-1}>
              <ConfigForm scope="user" configuration={configuration} />
            </Tabs.Panel>
            <Tabs.Panel value="profiles" tabIndex={-1}>
              <Profiles chosen={configuration.user.values.profile} />
            </Tabs.Panel>
            <Tabs.Panel value="runners" tabIndex={-1}>
              <RunnerSettings configuration={configuration} />
            </Tabs.Panel>
            <Tabs.Panel value="allowed" tabIndex={-1}>
              <AllowedCommands commands={configuration.allowed_commands} prefixes={configuration.allowed_prefixes} />
            </Tabs.Panel>
            {isDesktop && (
              <Tabs.Panel value="browser" tabIndex={-1}>
                <PairBrowser />
              </Tabs.Panel>
            )}
            <Tabs.Panel value="devices" tabIndex={-1}>
              <Devices />
            </Tabs.Panel>
          </Tabs.Root>
        </div>
      )}
    </Loaded>
  );
}
