import { FileText, ImagePlus, X } from "lucide-react";
import { useId, useRef, useState, type KeyboardEvent, type ReactNode, type RefObject } from "react";
import type { SlashCommand } from "../../engine/contract/offers.ts";
import type { NewImage } from "../../engine/contract/operations.ts";
import { revealHidden } from "../../engine/contract/wording.ts";
import { unsettle } from "../state/settling.ts";
import { IconButton } from "../ui/button.tsx";
import { isSubmitKey } from "../ui/keys.tsx";
import { Thumbnail } from "../ui/thumbnail.tsx";
import { dismissErrors, showError } from "../ui/toasts.tsx";
import { Completions, type Completion } from "./completions.tsx";
import { IMAGE_TYPES, readImages } from "./images.ts";
import { useMentions, type FileSource } from "./use-mentions.ts";
import { useSlashCommands } from "./use-slash-commands.ts";

interface PromptBoxProps {
  label: string;
  placeholder: string;
  field: RefObject<HTMLTextAreaElement | null>;
  text: string;
  onText: (text: string) => void;
  images: NewImage[];
  onImages: (change: (latest: NewImage[]) => NewImage[]) => void;
  /** What else goes with the message. */
  attached?: ReactNode;
  files: FileSource;
  /** Whose commands `/` lists. */
  agent: string | undefined;
  /** For a box in which Enter sends. */
  onEnter?: () => void;
  /** Gets the keys that completion leaves. */
  onKeyDown?: (event: KeyboardEvent) => void;
  /** The controls under the text. */
  children: ReactNode;
}

/** Where the user writes to an agent: text with `@` and `/` completion, and images that are pasted, dropped or picked. */
export function PromptBox({
  label,
  placeholder,
  field,
  text,
  onText,
  images,
  onImages,
  attached,
  files,
  agent,
  onEnter,
  onKeyDown,
  children,
}: PromptBoxProps): ReactNode {
  const listId = useId();
  const filePicker = useRef<HTMLInputElement>(null);
  const mentions = useMentions(field, text, onText, files, onEnter);
  const commands = useSlashCommands(agent, text, onText);
  const options: Completion[] = [
    ...commands.matches.map((command) => ({
      key: command.name,
      content: <CommandLine command={command} />,
      isHighlighted: command === commands.highlighted,
      choose: () => commands.choose(command),
    })),
    ...mentions.paths.map((path) => ({
      key: path,
      content: (
        <>
          <FileText className="dim" />
          <code className="grow clip">{path}</code>
        </>
      ),
      isHighlighted: path === mentions.highlighted,
      choose: () => mentions.choose(path),
    })),
  ];
  const highlighted = options.findIndex(({ isHighlighted }) => isHighlighted);
  const [reading, setReading] = useState(0);

  function attach(chosen: FileList | null): void {
    if (!chosen?.length) return;
    dismissErrors();
    setReading((before) => before + 1);
    void readImages([...chosen], images.length)
      .then((added) => onImages((latest) => [...latest, ...added]), refuse)
      .finally(() => setReading((before) => before - 1));
  }

  function refuse(error: unknown): void {
    showError(error);
    // The box may be left empty, so the Ctrl+Enter that was to send the image would answer an approval.
    unsettle();
  }

  function handleKey(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing) return;
    const { key, ctrlKey, metaKey, shiftKey, altKey } = event;
    const isEnter = onEnter && key === "Enter" && !ctrlKey && !metaKey && !shiftKey && !altKey;
    // The message isn't whole until its images are read, and may even look empty.
    if (reading > 0 && (isEnter || isSubmitKey(event))) return event.preventDefault();
    commands.onKeyDown(event);
    mentions.onKeyDown(event);
    if (event.defaultPrevented) return;
    if (!isEnter) return onKeyDown?.(event);
    event.preventDefault();
    onEnter();
  }

  return (
    <div className="prompt-box">
      <div className="prompt-text">
        <textarea
          ref={field}
          aria-label={label}
          aria-autocomplete="list"
          aria-controls={options.length > 0 ? listId : undefined}
          aria-activedescendant={highlighted < 0 ? undefined : `${listId}-${highlighted}`}
          placeholder={placeholder}
          value={text}
          onChange={(event) => {
            onText(event.target.value);
            mentions.onTyped();
          }}
          onSelect={mentions.onCaretMoved}
          onBlur={() => {
            mentions.dismiss();
            commands.dismiss();
          }}
          onKeyDown={handleKey}
          // Any text that comes with an image is pasted as ever.
          onPaste={({ clipboardData }) => attach(clipboardData.files)}
          onDrop={(event) => {
            if (event.dataTransfer.files.length > 0) event.preventDefault();
            attach(event.dataTransfer.files);
          }}
        />
        {options.length > 0 && (
          <Completions id={listId} label={commands.matches.length > 0 ? "Commands" : "Files"} options={options} />
        )}
      </div>
      {commands.begun && (
        <div className="command-hint row">
          <CommandLine command={commands.begun} />
        </div>
      )}
      {attached}
      {images.length > 0 && (
        <ul className="attached row wrap">
          {images.map((image, index) => (
            <li key={index}>
              <Thumbnail image={image} label={`Image ${index + 1}`} />
              <IconButton
                icon={X}
                label={`Remove image ${index + 1}`}
                onClick={() => onImages((latest) => latest.toSpliced(index, 1))}
              />
            </li>
          ))}
        </ul>
      )}
      <div className="prompt-controls row wrap">
        <IconButton
          icon={ImagePlus}
          label="Attach an image"
          busy={reading > 0}
          onClick={() => filePicker.current?.click()}
        />
        <input
          ref={filePicker}
          hidden
          type="file"
          multiple
          accept={IMAGE_TYPES}
          onChange={(event) => {
            attach(event.target.files);
            event.target.value = "";
          }}
        />
        {children}
      </div>
    </div>
  );
}

function CommandLine({ command: { name, hint, description } }: { command: SlashCommand }): ReactNode {
  return (
    <>
      <code className="command clip">
        /{revealHidden(name)} <span className="dim">{revealHidden(hint ?? "")}</span>
      </code>
      <small className="grow clip dim" title={description}>
        {revealHidden(description)}
      </small>
    </>
  );
}
