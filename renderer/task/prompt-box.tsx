// No native element offers completions in a textarea.
// oxlint-disable jsx-a11y/prefer-tag-over-role
import { FileText, ImagePlus, X } from "lucide-react";
import { useId, useRef, type KeyboardEvent, type ReactNode, type RefObject, type SyntheticEvent } from "react";
import type { NewImage } from "../../engine/contract/operations.ts";
import { IconButton } from "../ui/button.tsx";
import { Thumbnail } from "../ui/thumbnail.tsx";
import { showError } from "../ui/toasts.tsx";
import { IMAGE_TYPES, withFiles } from "./images.ts";
import { useMentions } from "./use-mentions.ts";
import "./task.css";

interface PromptBoxProps {
  label: string;
  placeholder: string;
  field: RefObject<HTMLTextAreaElement | null>;
  text: string;
  onText: (text: string) => void;
  images: NewImage[];
  onImages: (images: NewImage[]) => void;
  /** Gets the keys that `@` completion leaves. */
  onKeyDown?: (event: KeyboardEvent) => void;
  /** The controls under the text. */
  children: ReactNode;
}

/** Where the user writes to an agent: text with `@` completion, and images that are pasted, dropped or picked. */
export function PromptBox({
  label,
  placeholder,
  field,
  text,
  onText,
  images,
  onImages,
  onKeyDown,
  children,
}: PromptBoxProps): ReactNode {
  const listId = useId();
  const filePicker = useRef<HTMLInputElement>(null);
  const mentions = useMentions(field, onText);
  const isCompleting = mentions.paths.length > 0;

  function attach(event: SyntheticEvent, files: FileList | null): void {
    if (!files?.length) return;
    event.preventDefault();
    withFiles(images, [...files]).then(onImages, showError);
  }

  function handleKey(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing) return;
    mentions.onKeyDown(event);
    if (!event.defaultPrevented) onKeyDown?.(event);
  }

  return (
    <div className="prompt-box">
      <div className="prompt-text">
        <textarea
          ref={field}
          aria-label={label}
          aria-autocomplete="list"
          aria-controls={isCompleting ? listId : undefined}
          aria-activedescendant={isCompleting ? `${listId}-${mentions.highlighted}` : undefined}
          placeholder={placeholder}
          value={text}
          onChange={(event) => {
            onText(event.target.value);
            mentions.track();
          }}
          onSelect={mentions.track}
          onBlur={mentions.dismiss}
          onKeyDown={handleKey}
          onPaste={(event) => attach(event, event.clipboardData.files)}
          onDrop={(event) => attach(event, event.dataTransfer.files)}
        />
        {isCompleting && (
          <div id={listId} className="mentions popup" role="listbox" aria-label="Files">
            {mentions.paths.map((path, index) => (
              <div
                key={path}
                id={`${listId}-${index}`}
                className="option"
                role="option"
                tabIndex={-1}
                aria-selected={index === mentions.highlighted}
                data-highlighted={index === mentions.highlighted || undefined}
                onMouseDown={(event) => {
                  // The text keeps the focus.
                  event.preventDefault();
                  mentions.choose(path);
                }}
              >
                <FileText className="dim" />
                <code className="clip">{path}</code>
              </div>
            ))}
          </div>
        )}
      </div>
      {images.length > 0 && (
        <ul className="attached row wrap">
          {images.map((image, index) => (
            <li key={index}>
              <Thumbnail image={image} label={`Image ${index + 1}`} />
              <IconButton
                icon={X}
                label={`Remove image ${index + 1}`}
                onClick={() => onImages(images.toSpliced(index, 1))}
              />
            </li>
          ))}
        </ul>
      )}
      <div className="prompt-controls row wrap">
        <IconButton icon={ImagePlus} label="Attach an image" onClick={() => filePicker.current?.click()} />
        <input
          ref={filePicker}
          hidden
          type="file"
          multiple
          accept={IMAGE_TYPES}
          onChange={(event) => {
            attach(event, event.target.files);
            event.target.value = "";
          }}
        />
        {children}
      </div>
    </div>
  );
}
