import { ChevronRight } from "lucide-react";
import { useState, type ReactNode } from "react";

interface DisclosureProps {
  icon: ReactNode;
  summary: ReactNode;
  /** At the right of the line. */
  aside?: ReactNode;
  open: boolean;
  onToggle: () => void;
  /** Without any, the line doesn't open. */
  children?: ReactNode;
}

/** One quiet line that opens. */
export function Disclosure({ icon, summary, aside, open, onToggle, children }: DisclosureProps): ReactNode {
  if (!children) {
    return (
      <div className="disclosure row">
        {icon}
        <span className="grow verbatim">{summary}</span>
        {aside}
      </div>
    );
  }
  return (
    <>
      <button type="button" className="disclosure row" aria-expanded={open} onClick={onToggle}>
        {icon}
        <span className="clip">{summary}</span>
        <ChevronRight className="chevron" />
        <span className="grow" />
        {aside}
      </button>
      {open && <div className="disclosed stack">{children}</div>}
    </>
  );
}

/** A set of keys and the function that toggles one. A list keeps it for its rows, which unmount as they scroll away. */
export function useToggles(): [ReadonlySet<string>, (key: string) => void] {
  const [keys, setKeys] = useState<ReadonlySet<string>>(new Set());
  function toggle(key: string): void {
    const next = new Set(keys);
    if (!next.delete(key)) next.add(key);
    setKeys(next);
  }
  return [keys, toggle];
}
