import { Plus } from "lucide-react";
import { useState, type ReactNode } from "react";
import { seam } from "../connection/bridge.ts";
import { refreshProject } from "../connection/queries.ts";
import { useSaved } from "../state/saved.ts";
import { Button } from "../ui/button.tsx";
import { FormDialog } from "../ui/form-dialog.tsx";

const BLANK = { name: "", command: "" };
const DETAIL =
  "Any program that speaks the Agent Client Protocol will do. Vibe starts it once to see what it offers, and sends nothing to a model.";

export function AddAgent({ onAdded }: { onAdded: (id: string) => void }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const [typed, setTyped] = useSaved("new-agent", BLANK);
  async function add(): Promise<void> {
    const { id } = await seam.call("addAgent", typed);
    setTyped(undefined);
    onAdded(id);
    await refreshProject();
  }
  const field = (key: keyof typeof BLANK, label: string, placeholder: string): ReactNode => (
    <label className="labelled">
      <small className="dim">{label}</small>
      <input
        className={key === "command" ? "input mono" : "input"}
        spellCheck={false}
        placeholder={placeholder}
        value={typed[key]}
        onChange={({ target }) => setTyped({ ...typed, [key]: target.value })}
      />
    </label>
  );
  return (
    <>
      <Button icon={Plus} onClick={() => setOpen(true)}>
        Add an agent
      </Button>
      {isOpen && (
        <FormDialog
          title="Add an agent"
          detail={DETAIL}
          action="Try and add"
          submit={add}
          canSubmit={typed.name.trim() !== "" && typed.command.trim() !== ""}
          onClose={() => setOpen(false)}
        >
          {field("name", "Name", "Goose")}
          {field("command", "Command", "goose acp")}
        </FormDialog>
      )}
    </>
  );
}
