import { Menu } from "@base-ui/react/menu";
import type { LucideIcon } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { Keys } from "./keys.tsx";

export interface MenuAction {
  /** If it is a command's id, the command's keys are shown. */
  id: string;
  label: string;
  icon: LucideIcon;
  run: () => void;
}

export function ActionMenu({ trigger, actions }: { trigger: ReactElement; actions: MenuAction[] }): ReactNode {
  return (
    <Menu.Root>
      <Menu.Trigger render={trigger} />
      <Menu.Portal>
        <Menu.Positioner align="start" sideOffset={4}>
          <Menu.Popup className="popup">
            {actions.map(({ id, label, icon: Icon, run }) => (
              <Menu.Item key={id} className="option" onClick={() => run()}>
                <Icon className="dim" />
                <span className="grow clip">{label}</span>
                <Keys command={id} />
              </Menu.Item>
            ))}
          </Menu.Popup>
        </Menu.Positioner>
      </Menu.Portal>
    </Menu.Root>
  );
}
