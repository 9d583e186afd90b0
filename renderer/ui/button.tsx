import type { LucideIcon } from "lucide-react";
import { use, type ComponentProps, type MouseEvent, type ReactNode } from "react";
import { Keys } from "./keys.tsx";
import { IsSettling } from "./settling.tsx";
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
  onClick,
  ...rest
}: ButtonProps): ReactNode {
  const isSettling = use(IsSettling);
  function click(event: MouseEvent<HTMLButtonElement>): void {
    // The second half of a double click would act twice, or on a button that has only just appeared.
    if (isSettling || event.detail > 1) event.preventDefault();
    else onClick?.(event);
  }
  return (
    <button
      type="button"
      className={`button ${look} ${className}`}
      aria-busy={busy}
      aria-disabled={isSettling || undefined}
      onClick={click}
      {...rest}
    >
      {busy ? <Spinner /> : Icon && <Icon />}
      {children}
      {command && <Keys command={command} />}
    </button>
  );
}

export function IconButton({ label, ...rest }: ButtonProps & { label: string; icon: LucideIcon }): ReactNode {
  return <Button look="quiet" aria-label={label} title={label} {...rest} className="icon" />;
}
