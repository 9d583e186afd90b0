import { Plus, X } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button, IconButton } from "./button.tsx";
import { focusOnMount } from "./keys.tsx";

interface ListFieldProps {
  /** What one entry is, in lower case. */
  noun: string;
  example: string;
  entries: string[];
  onChange: (entries: string[]) => void;
}

export function ListField({ noun, example, entries, onChange }: ListFieldProps): ReactNode {
  const [added, setAdded] = useState<number>();
  function add(): void {
    setAdded(entries.length);
    onChange([...entries, ""]);
  }
  return (
    <div className="list-field stack">
      {entries.map((entry, index) => (
        <div key={index} className="row">
          <input
            ref={index === added ? focusOnMount : undefined}
            className="input mono"
            aria-label={`${noun} ${index + 1}`}
            placeholder={example}
            value={entry}
            onChange={(event) => onChange(entries.with(index, event.target.value))}
          />
          <IconButton
            icon={X}
            label={`Remove ${noun} ${index + 1}`}
            onClick={() => onChange(entries.toSpliced(index, 1))}
          />
        </div>
      ))}
      <Button look="quiet" icon={Plus} onClick={add}>
        Add a {noun}
      </Button>
    </div>
  );
}

export function withoutBlanks(entries: string[]): string[] {
  return entries.filter((entry) => entry.trim() !== "");
}
