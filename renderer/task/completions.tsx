// No native element offers completions in a textarea.
// oxlint-disable jsx-a11y/prefer-tag-over-role
import type { ReactNode } from "react";

export interface Completion {
  key: string;
  content: ReactNode;
  isHighlighted: boolean;
  choose: () => void;
}

/** Each option's id is the list's, a dash and its index. */
export function Completions({ id, label, options }: { id: string; label: string; options: Completion[] }): ReactNode {
  const taken = options.find(({ isHighlighted }) => isHighlighted) ?? options[0];
  return (
    // A click on its scroll bar must leave the focus in the text too.
    <div
      id={id}
      className="mentions popup"
      role="listbox"
      aria-label={label}
      tabIndex={-1}
      onMouseDown={(event) => event.preventDefault()}
    >
      {options.map((option, index) => (
        <div
          key={option.key}
          id={`${id}-${index}`}
          ref={option.isHighlighted ? reveal : undefined}
          className="option"
          role="option"
          tabIndex={-1}
          aria-selected={option.isHighlighted}
          data-highlighted={option.isHighlighted || undefined}
          onMouseDown={option.choose}
        >
          {option.content}
          {option === taken && <kbd className="tab-key" aria-hidden />}
        </div>
      ))}
    </div>
  );
}

function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}
