// The three places that the panel has: under a run's tabs, as one of them, and as the project's own screen.
import type { ReactNode } from "react";
import { Group, Panel, Separator, useDefaultLayout } from "react-resizable-panels";
import { canBeTried } from "../../engine/contract/actions.ts";
import type { Run } from "../../engine/contract/run.ts";
import { ShellPanel } from "./shell-panel.tsx";
import { useShells } from "./use-shells.ts";

export function WithShells({ run, children }: { run: Run; children: ReactNode }): ReactNode {
  const shells = useShells(run, canBeTried(run));
  const isOpen = canBeTried(run) && (shells.shown ?? shells.problem) !== undefined;
  const panelIds = isOpen ? ["tabs", "shells"] : ["tabs"];
  const { defaultLayout, onLayoutChanged } = useDefaultLayout({
    id: "shells",
    panelIds,
    onlySaveAfterUserInteractions: true,
  });
  return (
    <>
      <Group className="grow" orientation="vertical" defaultLayout={defaultLayout} onLayoutChanged={onLayoutChanged}>
        <Panel id="tabs" className="pane" minSize={120}>
          {children}
        </Panel>
        {isOpen && (
          <>
            <Separator className="divider level" aria-label="Resize the shell" />
            <Panel id="shells" className="pane" defaultSize="34%" minSize={120}>
              <ShellPanel shells={shells} folds />
            </Panel>
          </>
        )}
      </Group>
      {!isOpen && canBeTried(run) && <ShellPanel shells={shells} folds />}
    </>
  );
}

/** Without a run, the project's own shells. */
export function Shells({ run }: { run?: Run }): ReactNode {
  return <ShellPanel shells={useShells(run, true)} />;
}
