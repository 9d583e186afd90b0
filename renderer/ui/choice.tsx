import { Select } from "@base-ui/react/select";
import { Check, ChevronDown, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

export interface Option<Value extends string = string> {
  value: Value;
  label: string;
  hint?: string;
}

interface ChoiceProps<Value extends string> {
  label: string;
  value: Value;
  options: Option<Value>[];
  onChange: (value: Value) => void;
  icon?: LucideIcon;
  look?: "plain" | "quiet";
}

export function Choice<Value extends string>({
  label,
  value,
  options,
  onChange,
  icon: Icon,
  look = "quiet",
}: ChoiceProps<Value>): ReactNode {
  const chosen = options.find((option) => option.value === value);
  return (
    <Select.Root value={value} onValueChange={(next) => next !== null && next !== value && onChange(next)}>
      <Select.Trigger className={`button ${look}`} aria-label={label} title={label}>
        {Icon && <Icon />}
        <span className="grow clip">{chosen?.label ?? (value || label)}</span>
        <ChevronDown />
      </Select.Trigger>
      <Options label={label} options={options} />
    </Select.Root>
  );
}

interface ChoicesProps {
  label: string;
  /** Goes before what is chosen. */
  lead?: string;
  /** Shown while nothing is chosen. */
  none: string;
  /** In the order in which they were chosen. */
  values: string[];
  options: Option[];
  onChange: (values: string[]) => void;
}

/** Any number of options. A value that is no longer among them is listed too, so that it can be taken out. */
export function Choices({ label, lead = "", none, values, options, onChange }: ChoicesProps): ReactNode {
  const chosen = values.map((value) => options.find((option) => option.value === value) ?? { value, label: value });
  const all = [...new Set([...options, ...chosen])];
  const words = chosen.length > 0 ? `${lead} ${chosen.map((option) => option.label).join(", ")}`.trim() : none;
  return (
    <Select.Root
      multiple
      value={values}
      disabled={all.length === 0}
      // When an option goes, the list reports a change of its own, made from the values that it had before.
      onValueChange={(next, { reason }) => reason === "item-press" && onChange(next)}
    >
      <Select.Trigger className="button plain" aria-label={label} title={words}>
        <span className="grow clip">{words}</span>
        <ChevronDown />
      </Select.Trigger>
      <Options label={label} options={all} />
    </Select.Root>
  );
}

function Options({ label, options }: { label: string; options: Option[] }): ReactNode {
  return (
    <Select.Portal>
      <Select.Positioner align="start" sideOffset={4} alignItemWithTrigger={false}>
        <Select.Popup className="popup" aria-label={label}>
          {options.map((option) => (
            <Select.Item key={option.value} value={option.value} label={option.label} className="option">
              <Select.ItemText className="grow">
                {option.label}
                {option.hint && <small className="dim">{option.hint}</small>}
              </Select.ItemText>
              <Select.ItemIndicator render={<Check />} />
            </Select.Item>
          ))}
        </Select.Popup>
      </Select.Positioner>
    </Select.Portal>
  );
}
