import { Switch } from "@base-ui/react/switch";
import type { ReactNode } from "react";

interface ToggleProps {
  label: string;
  checked: boolean;
  disabled?: boolean;
  onChange: (checked: boolean) => void;
}

/** For a change that takes effect at once. One that waits for Save is a checkbox. */
export function Toggle({ label, checked, disabled, onChange }: ToggleProps): ReactNode {
  return (
    <label className="row fixed">
      <Switch.Root className="toggle" checked={checked} disabled={disabled} onCheckedChange={(on) => onChange(on)}>
        <Switch.Thumb />
      </Switch.Root>
      {label}
    </label>
  );
}
