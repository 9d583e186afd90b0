import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { Keys } from "./keys.tsx";
import { Spinner } from "./states.tsx";

interface ButtonProps extends ComponentProps<"button"> {
  look?: "primary" | "plain" | "quiet";
  icon?: LucideIcon;
  /** The id of the command whose keys the button shows. */
  command?: string;
  busy?: boolean;
}

export function Button({
  look = "plain",
  icon: Icon,
  command,
  busy,
  className = "",
  children,
  ...rest
}: ButtonProps): ReactNode {
  return (
    <button type="button" className={`button ${look} ${className}`} aria-busy={busy} {...rest}>
      {busy ? <Spinner /> : Icon && <Icon />}
      {children}
      {command && <Keys command={command} />}
    </button>
  );
}

export function IconButton({ label, ...rest }: ButtonProps & { label: string; icon: LucideIcon }): ReactNode {
  return <Button look="quiet" aria-label={label} title={label} {...rest} className="icon" />;
}
